"""Reads the words of a time limit: days, months, seasons, holidays, ranges and "two years ago"."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from datetime import date, datetime, time, timedelta

from dateutil.easter import easter
from dateutil.relativedelta import SA, TH, relativedelta

from albums.photo import Period, period_of
from assistant.plan import During
from pretrained.text.words import with_digits

Yearly = Callable[[int], list[Period]]  # something that comes round every year: a season, a month, a holiday

DAY = timedelta(days=1)
NEARBY = timedelta(days=7)  # "just after", "around"
_ORDINALS = {"first": 1, "second": 2, "third": 3, "fourth": 4, "last": 0}
_DECADES = {"fifties": 50, "sixties": 60, "seventies": 70, "eighties": 80, "nineties": 90, "noughties": 0}
_FIRST_MONTHS = {"spring": 3, "summer": 6, "autumn": 9, "fall": 9, "winter": 12}  # north of the equator
_HOLIDAYS: dict[str, tuple[Callable[[int], date], int]] = {  # the first day, and how many days it lasts
    "christmas": (lambda year: date(year, 12, 24), 3),
    "christmas eve": (lambda year: date(year, 12, 24), 1),
    "christmas day": (lambda year: date(year, 12, 25), 1),
    "boxing day": (lambda year: date(year, 12, 26), 1),
    "new year": (lambda year: date(year - 1, 12, 31), 2),
    "new year eve": (lambda year: date(year, 12, 31), 1),
    "new year day": (lambda year: date(year, 1, 1), 1),
    "valentine day": (lambda year: date(year, 2, 14), 1),
    "easter": (lambda year: easter(year) - 2 * DAY, 4),
    "good friday": (lambda year: easter(year) - 2 * DAY, 1),
    "easter sunday": (easter, 1),
    "easter monday": (lambda year: easter(year) + DAY, 1),
    "fourth july": (lambda year: date(year, 7, 4), 1),
    "halloween": (lambda year: date(year, 10, 31), 1),
    "thanksgiving": (lambda year: date(year, 11, 1) + relativedelta(weekday=TH(4)), 1),
}
_THIRDS = {"early": 0, "start": 0, "beginning": 0, "mid": 1, "middle": 1, "late": 2, "end": 2}
_PLAINLY = {
    "a couple": "2",
    "yrs?": "years",
    r"(a|1|(?<=past )|(?<=last )) ?fortnight": " 2 weeks",
    "(pre[- ]|(older|earlier) than|prior to)": "before ",
    "(newer|later|more recent) than": "after ",
    "(earlier this|so far this)": "this",
    "past (?=day|week|month|year)": "past 1 ",
    "(lately|recently)": "past 3 months",
    "last night": "yesterday",
    "this (morning|afternoon|evening)": "today",
    r"q([1-4])": r"\1 quarter",
    r"(\d\d)(\d\d) (or|to) (\d\d)(?![-/\d])": r"\1\2 \3 \1\4",
}
_YEAR = r"(?<![\d/.-])(?:1[89]|2[01])\d\d(?![\d/.-])"


class _Unreadable(Exception):
    pass


@dataclass(frozen=True)
class Calendar:
    today: date
    years: Sequence[int]  # a date without a year means any of these
    month_first: bool = False

    def read(self, words: str) -> During | None:
        """The days that `words` mean, or None if they are no date."""
        text = self._plain(words)
        try:
            periods = tuple(self._limit(text))
        except (_Unreadable, ValueError, OverflowError):  # the last two: a date off the calendar's ends
            return None
        ambiguous = re.search(r"(?<![\d/.-])(0?[1-9]|1[0-2])[/.-](?!0?\1\b)(0?[1-9]|1[0-2])[/.-]\d{2,4}", text)
        if not ambiguous or not (day := self._parsed(ambiguous[0])):
            return During(periods, words)
        return During(periods, words, f"I read {ambiguous[0]} as {day[0].day} {day[0]:%B %Y}.")

    def going_on(self, earlier: During, new: During) -> During:
        """After "Easter 2019", "2018" means that year's Easter, and "May" means May 2019."""
        (old_year, old_part), (year, part) = (self._year_and_part(each.label) for each in (earlier, new))
        if year and not part and self._recurs(old_part):
            return self.read(f"{old_part.title()} {year}") or new
        if old_year and not year and self._recurs(part) and not re.search(r"\b(last|this)\b", new.label):
            return self.read(f"{part.title()} {old_year}") or new
        return new

    def _year_and_part(self, words: str) -> tuple[int | None, str]:
        year, rest = self._year_in(self._plain(words))
        return year, re.sub(r"^((from|last|this)\b ?)+", "", rest)

    def _recurs(self, words: str) -> bool:
        one, other = (replace(self, years=[year]).read(words) for year in (2004, 2008))
        return one != other

    def _plain(self, words: str) -> str:
        text = re.sub(r"'(\d\d)\b(?!s)", lambda short: f" {self._full_year(int(short[1]))}", words.lower())
        text = re.sub(r"(?<=s) back\b|(?<=[kh]) back\b|(?<=year) back\b", " ago", text)
        text = re.sub(r"(?<=year|tine)'?s\b|\b(the|of|back|on|in|at|during|for|sometime|holidays?)\b|[,']", " ", text)
        text = re.sub(r"\b(early|mid|late)-", r"\1 ", text.replace("xmas", "christmas").replace("–", "-"))
        text = re.sub("|".join(_DECADES), lambda decade: f"{_DECADES[decade[0]]:02}s", with_digits(text))
        for said, plain in _PLAINLY.items():
            text = re.sub(rf"\b{said}\b", plain, " ".join(text.split()))
        return " ".join(text.split())

    def _full_year(self, short: int) -> int:
        return self.today.year - (self.today.year - short) % 100

    def _limit(self, text: str) -> list[Period]:
        if season := re.fullmatch(r"(?:from )?(winter|summer) (\d{4})[/-](?:\d\d){1,2}", text):  # over New Year
            return [period for period in _season(season[1])(int(season[2])) if period.last.year > int(season[2])]
        if ends := (
            re.fullmatch(r"between (.+) and (.+)", text)
            or re.fullmatch(r"(?:from )?(?!from |up )(.+) (?:to|until|till|through|-) (.+)", text)
            or re.fullmatch(r"(?:from )?(\d{4})-(\d{4})", text)
            or re.fullmatch(r"(?:from )?(\d\d?)-(\d\d? [a-z].+)", text)
        ):
            return self._range(ends[1], ends[2])
        if len(either := re.split(r" (?:or|and) ", text, maxsplit=1)) == 2:
            return self._limit(_completed(*either)) + self._limit(either[1])
        closeness = r"just|right|shortly|soon|(?:\d{1,3} )?(?:day|week|month|year)s?"
        side = rf"(?:({closeness}) )?(before|after|since|until|up to|around|about) (.+)"
        if beside := re.fullmatch(side, text):
            open_ended = not beside[1] and beside[2] not in ("around", "about")  # "since Easter" means the last one
            return [_beside(period, beside[1], beside[2]) for period in self._moment(beside[3], open_ended)]
        return self._moment(re.sub(r"^(from|over) ", "", text))

    def _range(self, start: str, end: str) -> list[Period]:
        starts, periods = self._moment(_completed(start, end)), []
        if not starts:
            raise _Unreadable
        for last in self._moment(end):
            earlier = [period.first for period in starts if period.first <= last.last]
            first = max(earlier, default=starts[0].first - relativedelta(years=1))  # "November to February 2020"
            periods.append(replace(last, first=first) if first <= last.last else Period(last.first, starts[0].last))
        return periods

    def _moment(self, text: str, latest_only: bool = False) -> list[Period]:
        if third := re.fullmatch(rf"({'|'.join(_THIRDS)}) (.+)", text):
            return [_third(period, _THIRDS[third[1]]) for period in self._moment(third[2])]
        if share := re.fullmatch(rf"({'|'.join(_ORDINALS)}|[1-4])(?:st|nd|rd|th)? (half|quarter|week|day)\b(.*)", text):
            number, whole = _ORDINALS.get(share[1]) if share[1].isalpha() else int(share[1]), share[3].strip()
            if whole not in ("", "ago") or share[2] in ("half", "quarter"):
                return [_share(period, share[2], number or 0) for period in self._moment(whole or "this year")]
        if (earlier := re.fullmatch(r"(\w+) before last", text)) and (yearly := self._yearly(earlier[1])):
            return self._latest(yearly, 2)
        if earlier and earlier[1] in ("year", "month", "week"):
            return self._moment(f"2 {earlier[1]}s ago")
        if decade := re.fullmatch(r"(\d\d)?(\d0)s", text):
            start = int(text[:-1]) if decade[1] else self._full_year(int(decade[2]))
            return [Period(date(start, 1, 1), date(start + 9, 12, 31))]
        if recent := re.fullmatch(r"(?:last|past) (\d{1,4}) (day|week|month|year)s?", text):
            return [Period(self._ago(recent[2], int(recent[1])), self.today)]
        if back := re.fullmatch(rf"([1-9]\d?) ({'|'.join(_FIRST_MONTHS)})s ago", text):
            return self._latest(_season(back[2]), int(back[1]))
        year, rest = self._year_in(text)
        if year and not rest:
            return [period_of(str(year))]
        relative = re.fullmatch(r"(last|this|this past) (.+)", rest)
        if not (yearly := self._yearly(relative[2] if relative else rest)):
            return [self._single(text)]
        if year:
            if not (periods := yearly(year)):  # 29 February
                raise _Unreadable
            return periods
        if relative and relative[1] == "this":
            return yearly(self.today.year)
        if relative or latest_only:
            return self._latest(yearly, 1)
        return [period for year in self.years or [self.today.year] for period in yearly(year)]

    def _year_in(self, text: str) -> tuple[int | None, str]:
        found = re.search(rf"({_YEAR})|\b(last|this) year\b|\b(\d{{1,3}}|a) years? ago\b", text)
        if not found:
            return None, text
        ago = {"last": 1, "this": 0, "a": 1}.get(word := found[2] or found[3] or "")
        year = int(found[1]) if found[1] else self.today.year - (int(word) if ago is None else ago)
        return year, " ".join(text.replace(found[0], " ").split())

    def _yearly(self, text: str) -> Yearly | None:
        if text in _FIRST_MONTHS:
            return _season(text)
        if text in _HOLIDAYS:
            start, days = _HOLIDAYS[text]
            return lambda year: [Period(start(year), start(year) + (days - 1) * DAY)]
        has_month = re.search(r"\b(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)", text)
        if not has_month or not (parsed := self._parsed(f"{text} 2000")):  # a leap year, so that 29 February reads
            return None
        day, grain = parsed
        if grain == "month":
            return lambda year: [period_of(f"{year}-{day.month:02}")]

        def that_day(year: int) -> list[Period]:
            moved = day + relativedelta(year=year)
            return [Period(moved, moved)] if moved.day == day.day else []

        return that_day

    def _latest(self, yearly: Yearly, back: int) -> list[Period]:
        """The one that ended last (or `back` times ago), in each hemisphere."""
        past = [period for year in range(self.today.year - back - 8, self.today.year + 2) for period in yearly(year)]
        return [
            sorted({p for p in past if p.hemisphere == side and p.last < self.today}, key=lambda p: p.last)[-back]
            for side in dict.fromkeys(period.hemisphere for period in past)
        ]

    def _single(self, text: str) -> Period:
        if text in ("last weekend", "this weekend"):
            saturday = self.today + relativedelta(days=-2 if text == "last weekend" else 0, weekday=SA(-1))
            return Period(saturday, saturday + DAY)
        if text.isdigit() or not (parsed := self._parsed(re.sub(r"^last (?=\w+day)", "", text))):
            raise _Unreadable
        day, grain = parsed
        if grain == "week":
            return Period(day - day.weekday() * DAY, day + (6 - day.weekday()) * DAY)
        return period_of(day.isoformat()[: {"year": 4, "month": 7}.get(grain, 10)])

    def _ago(self, unit: str, count: int) -> date:
        return self.today - relativedelta(**{f"{unit}s": count})

    def _parsed(self, text: str) -> tuple[date, str] | None:
        from dateparser.date import DateDataParser  # a third of a second, which most questions need not wait

        order = "YMD" if re.match(r"\d{4}", text) else "MDY" if self.month_first else "DMY"
        now = datetime.combine(self.today, time(12))
        settings = {"RELATIVE_BASE": now, "DATE_ORDER": order, "PREFER_DATES_FROM": "past"}
        found = DateDataParser(languages=["en"], settings=settings).get_date_data(text)
        return (found.date_obj.date(), found.period) if found.date_obj else None


def _season(name: str) -> Yearly:
    """By whole months. The season that spans New Year belongs to both years: "winter 2020" may mean either."""

    def in_year(year: int) -> list[Period]:
        periods = []
        for side, month in (("north", _FIRST_MONTHS[name]), ("south", (_FIRST_MONTHS[name] + 5) % 12 + 1)):
            for start in [date(year - 1, 12, 1)] * (month == 12) + [date(year, month, 1)]:
                periods.append(Period(start, start + relativedelta(months=3) - DAY, side))  # type: ignore[arg-type]
        return periods

    return in_year


def _completed(start: str, end: str) -> str:
    """In "3 to 5 May 2020" and "May or June 2020", the first part takes what it lacks from the second."""
    if re.fullmatch(r"\d\d?(st|nd|rd|th)?", start):
        return " ".join([start, *end.split()[1:]])
    year = re.search(_YEAR, end)
    return f"{start} {year[0]}" if year and not re.search(r"\d{4}|\d[/.]\d|year", start) else start


def _third(period: Period, index: int) -> Period:
    length = period.last - period.first
    return replace(period, first=period.first + index * length / 3, last=period.first + (index + 1) * length / 3)


def _share(period: Period, kind: str, number: int) -> Period:
    """The second half, first quarter or last week (number 0) of a month or a year."""
    days, parts = (period.last - period.first).days + 1, {"half": 2, "quarter": 4}.get(kind)
    if parts and days > 300:  # of a year, by whole months
        step = relativedelta(months=12 // parts)
    else:
        step = relativedelta(days=days // parts if parts else 7 if kind == "week" else 1)
    first = period.first + step * (number - 1) if (number := number or parts or 0) else period.last + DAY - step
    last = period.last if number == parts else first + step - DAY
    if first > period.last:
        raise _Unreadable
    return replace(period, first=first, last=min(last, period.last))


def _beside(period: Period, closeness: str | None, side: str) -> Period:
    if side in ("around", "about"):
        return replace(period, first=period.first - NEARBY, last=period.last + NEARBY)
    length = re.fullmatch(r"(\d*) ?(day|week|month|year)s?", closeness or "")
    reach = relativedelta(**{f"{length[2]}s": int(length[1] or 1)}) if length else NEARBY
    if side in ("after", "since"):
        first = period.last + DAY if side == "after" else period.first
        return replace(period, first=first, last=period.last + reach if closeness else date.max)
    last = period.first - DAY if side == "before" else period.last
    return replace(period, first=period.first - reach if closeness else date.min, last=last)
