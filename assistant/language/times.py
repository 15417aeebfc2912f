"""The words of a time as filters: its hedges, its weekdays and its hours, and then its days from the calendar."""

import re
from collections.abc import Callable
from dataclasses import replace

from albums.photo import Condition
from assistant.language.periods import Calendar
from assistant.plan import AnyOf, During, Filter, Has, Perhaps, UnclearError
from pretrained.text.words import with_digits

WEEKDAYS = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"]
HEDGE = re.compile(
    r"\b(maybe|perhaps|possibly|probably|roughly|approximately|or so|or thereabouts|thereabouts|near enough|"
    r"i (think|believe|guess|reckon)|(not|fairly|pretty) sure|must have been|could have sworn|if i remember)\b|"
    r"(?<=\d)-?ish\b|[- ]ish\b"
)
_VAGUE = re.compile(
    r"(.*\b(few|several|many|some|ages|long|while|good|or)\b.*|(years|months|weeks)) (ago|back)|once|one (day|time)|"
    r"ever|years ago|back then|the other day|all time|so far|some ?time|day|daily|(each|every) year"
)
_HOURS = {
    "early (in the |one )?morning": (4, 9),
    "(late at night|late night|late evening)": (22, 4),
    "(dawn|sunrise|daybreak)": (4, 9),
    "(dusk|sunset|twilight)": (16, 23),
    "(after dark|nights?|nighttime)": (20, 5),
    "mornings?": (4, 12),
    "(lunch ?times?|(?<!before )(?<!after )(noon|midday))": (11, 14.5),
    "afternoons?": (12, 18),
    "evenings?": (18, 24),
    "daytime": (7, 19),
}
_CLOCK = r"(\d\d?)(?:[:.](\d\d))? ?(am|pm|o'clock)?"
_LEADS = re.compile(r"\b(on|in|at|of|the|a|an|one|every|any|and|or|during|very|time|from)\b|[,.]|'s\b")


def read_time(words: str, calendar: Calendar, has_photos: Callable[[During], bool]) -> list[Filter] | None:
    """None if the words are no time. One that is too vague to be a limit gives no filter."""
    text = " ".join(HEDGE.sub(" ", words.lower().replace("’", "'")).replace(" ,", ",").split()).strip(" ,.")
    is_hedged = bool(HEDGE.search(words.lower()) or re.search(r"\b(about|around|like)\b.*(\d{4}|ago|back)", text))
    if _VAGUE.fullmatch(text):
        return []
    if re.fullmatch(r"(on )?this (day|date)( in (history|past years|other years))?", text):
        return [Has(Condition("day_of_year", "among", (f"{calendar.today:%m-%d}",)), "on this day")]
    recurs = (
        _day_of_month(text) or _weekdays(text)[0] or (_hours(text)[0] and not text.startswith(("this ", "last night")))
    )
    if not recurs and (days := _days(text.removeprefix("about "), calendar, has_photos, words)):
        return [Perhaps(days) if is_hedged else days]
    filters: list[Filter] = []
    for read in (_hours, _weekdays):
        found, text = read(text)
        filters += filter(None, [found])
    if _LEADS.sub("", text).strip():
        rest = re.sub(r"^\W*((on|in|at|of|the|a|one) )*|( (on|in|at|of|the|a|one))*\W*$", "", " ".join(text.split()))
        if of_any_month := _day_of_month(rest):
            return [*filters, of_any_month]
        if not (days := _days(rest, calendar, has_photos, rest)):
            if (year := re.fullmatch(r"[a-z ]+ in (\d{4})", rest)) and (
                days := _days(year[1], calendar, has_photos, year[1])
            ):
                return [*filters, days]  # "for a while in 2019"
            if re.search(r"\d", rest) and not is_hedged:
                raise UnclearError(f"I can't read “{words}” as a date. Try a form like 30 April 2022.")
            return None
        filters.append(days)
    return [Perhaps(each) if is_hedged else each for each in filters] or None


def _days(text: str, calendar: Calendar, has_photos: Callable[[During], bool], label: str) -> During | None:
    """03/04/2022 is 3 April, unless only 4 March has photos."""
    days = calendar.read(text.replace(", ", " or ") if re.match(r"\d{4}, ", text) else text)
    if days and days.note and not has_photos(days):
        month_first = replace(calendar, month_first=True).read(text)
        days = month_first if month_first and has_photos(month_first) else days
    return days and replace(days, label=label)


def _day_of_month(text: str) -> Filter | None:
    if not (day := re.fullmatch(r"(?:on )?(?:the )?(([12]?\d|3[01])(?:st|nd|rd|th))", text)):
        return None
    days = tuple(f"{month:02}-{int(day[2]):02}" for month in range(1, 13))
    return Has(Condition("day_of_year", "among", days), f"on the {day[1]}")


def _weekdays(text: str) -> tuple[Filter | None, str]:
    pattern = rf"(?<!last )(?<!this )(?<!easter )\b({'|'.join(WEEKDAYS)}|weekend|weekday)(?:'?s)?\b"
    groups = {"weekend": (5, 6), "weekday": (0, 1, 2, 3, 4)}
    names = re.findall(pattern, text, re.IGNORECASE)
    numbers = tuple(day for name in names for day in groups.get(name) or [WEEKDAYS.index(name.title())])
    label = "on " + " or ".join(f"{name if name in groups else name.title()}s" for name in names)
    return Has(Condition("weekday", "among", numbers), label) if names else None, re.sub(pattern, " ", text, flags=re.I)


def _hours(text: str) -> tuple[Filter | None, str]:
    text = re.sub(r"(\d) in the (morning|afternoon|evening)", lambda m: m[1] + ("am" if m[2][0] == "m" else "pm"), text)
    clock = re.sub(r"\b(noon|midday)\b", "12pm", with_digits(text)).replace("midnight", "12am")
    ends = re.search(rf"(?:between |from )?\b{_CLOCK} ?(?:and|to|till|until|-) ?{_CLOCK}(?![\w/])", clock)
    if ends and (ends[3] or ends[6] or ends[2] or ends[0] == clock):
        end = _hour(ends[4], ends[5], ends[6])
        start = _hour(ends[1], ends[2], ends[3] or ends[6])
        return _between(start - 12 * (not ends[3] and start > end >= 12), end, ends[0]), clock.replace(ends[0], " ")
    one = re.search(rf"(?:\b(before|after|past|until|since|around|about|at) )?\b{_CLOCK}(?![\w/-])", clock)
    if one and (one[3] or one[4] or (one[1] and one[0] == clock)) and int(one[2]) <= 24:
        hour = _hour(one[2], one[3], one[4])
        before, after = (0, hour or 24), (hour, 24 if hour >= 4 else 5)
        spans = {"before": before, "until": before, "after": after, "past": after, "since": after}
        return _between(*spans.get(one[1], ((hour - 1) % 24, hour + 1)), one[0]), clock.replace(one[0], " ")
    for pattern, (start, end) in _HOURS.items():
        if named := re.search(rf"\b{pattern}\b", text):
            lead = "in the " if re.search("ing|noon", named[0]) else "" if " " in named[0] else "at "
            return _between(start, end, lead + named[0]), text.replace(named[0], " ")
    return None, text


def _hour(hour: str, minutes: str | None, half: str | None) -> float:
    return (int(hour) % 12 + 12 * (half == "pm") if half in ("am", "pm") else int(hour)) + int(minutes or 0) / 60


def _between(start: float, end: float, label: str) -> Filter:
    spans = [(start, end)] if start < end else [(start, 24), (0, end)]
    parts = tuple(Has(Condition("clock", "between", (60 * first, 60 * last - 1)), label) for first, last in spans)
    return parts[0] if len(parts) == 1 else AnyOf(parts)
