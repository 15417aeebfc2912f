"""Dates in the names of files and folders. What a name leaves open stays open: 03.04.2015 gives only the year."""

import functools
import re
from collections.abc import Sequence

from albums.files.dates import from_timestamp, iso
from albums.places.gazetteer import gazetteer
from pretrained.text.words import fold

MONTHS = "january february march april may june july august september october november december".split()  # noqa: SIM905
_ENGLISH = {name: number for number, month in enumerate(MONTHS, 1) for name in (month, month[:3])} | {"sept": 9}
_LANGUAGES = "bg ca cs da de el es et fi fr hr hu id is it lt lv nb nl pl pt ro ru sk sl sv tr uk"
_BEFORE_NAMES = {"and", "with", "aunt", "auntie", "uncle", "baby", "und", "mit", "del", "de"}  # "Anna and Jan 2015"

_TIME = r"(?:(?:[-_ T]| at )?(\d\d|\d(?=[.:]))[-_.:h]?(\d\d)[-_.:m]?(\d\d)\d{0,3}(?:\s?([AP]M))?)?(?!\d)"
_YEAR_FIRST = re.compile(rf"(?<!\d)((?:19|20)\d\d)(?P<dash>[-_.]?)(\d\d)(?P=dash)(\d\d){_TIME}")
_YEAR_LAST = re.compile(rf"(?<!\d)(\d\d?)(?P<dash>[-_.])(\d\d?)(?P=dash)((?:19|20)\d\d)(?!\d){_TIME}")
_EAST_ASIAN = re.compile(r"(\d{4}) ?[年년] ?(\d\d?) ?[月월](?: ?(\d\d?) ?[日일])?")
_MILLISECONDS = re.compile(r"(?:FB_IMG_|mmexport|wx_camera_)?(1\d{9})\d{3}")
_RANDOM_NAME = re.compile(r"(?=.*[a-f])[0-9a-f]{8}[0-9a-f-]{8,}", re.IGNORECASE)
_YEAR = re.compile(r"(?<![^\W_])(?:18[4-9]\d|19\d\d|20\d\d)(?![0-9a-zA-Z])|(?<=[^\W\d_]{3})(?:19|20)\d\d$")
# Such a name gives the day on which the photos were scanned, saved or handed over.
_HANDLING = re.compile(
    r"^(takeout|facebook|instagram|twitter|flickr|snapchat|meta) .*\d{4} ?\d\d ?\d\d"
    r"|(\b|(?<=\d))(scan(s|ned)?|digiti[sz]ed|(chat)?export(s|ed)?|import(s|ed)?|back ?ups?|download(s|ed)?)"
    r"( (on|in|of|from))? ?(\d|$)"
)


def from_file_name(stem: str) -> str | None:
    """The date that cameras, messengers, screenshots and people put in a name."""
    if match := _MILLISECONDS.fullmatch(stem):
        return from_timestamp(int(match[1]))
    if _RANDOM_NAME.fullmatch(stem) or _dates_its_handling(stem):
        return None
    taken = _in_digits(stem) or _in_words(stem)
    return f"{taken}Z" if taken and "T" in taken and stem.startswith("PXL_") else taken  # Pixels name files in UTC


def from_folders(names: Sequence[str]) -> str | None:
    """The date of the innermost folder that has one: "Italy 2015", "2015-06", "25 juin 2015" or "2015/06/14"."""
    for depth in reversed(range(len(names))):
        name, years = names[depth], set(_YEAR.findall(names[depth]))
        if len(years) > 1 or _dates_its_handling(name):  # a span such as "2015-2018"
            return None
        if not (taken := _in_digits(name) or _in_words(name) or _year_or_month(name, years)):
            continue
        for inner in names[depth + 1 :] if not re.search(r"[^\W\d]", name) or len(taken) > len("2015") else ():
            if not (finer := _narrowed(taken, inner)):
                break
            taken = finer
        return taken[:10]
    return None


def _dates_its_handling(name: str) -> bool:
    """ "1985 picnic scan 3" still gives its year."""
    match = _HANDLING.search(words := fold(name))
    return bool(match and re.search(r"(19|20)\d\d", words[match.start() :]))


def _in_digits(name: str) -> str | None:
    for match in _YEAR_FIRST.finditer(name):
        if taken := _timed((int(match[1]), int(match[3]), int(match[4])), *match.groups()[4:]):
            return taken
    for match in _YEAR_LAST.finditer(name):
        one, other, year = int(match[1]), int(match[3]), int(match[4])
        readings = {_timed((year, *order), *match.groups()[4:]) for order in ((one, other), (other, one))} - {None}
        if readings:
            return readings.pop() if len(readings) == 1 else iso(year)
    written = _EAST_ASIAN.search(name)
    return iso(*(int(part) for part in written.groups() if part)) if written else None


def _timed(day: tuple[int, ...], hour: str | None, minute: str, second: str, half: str | None) -> str | None:
    if not hour:
        return iso(*day)
    hours = int(hour) % 12 + 12 * (half == "PM") if half else int(hour)
    return iso(*day, hours, int(minute), int(second)) or iso(*day)


def _in_words(name: str) -> str | None:
    """A month's name counts only beside its year: "25 de marzo de 2015", "June 14, 2015", "2015 June"."""
    words = re.sub(r"(?<=\d)(st|nd|rd|th|er)\b|(?<=\d) (de|of)\b| de(?= \d{4})", "", fold(name))
    words = re.sub(r"(?<=[^\W\d]{3})(?=\d)|(?<=\d)(?=[^\W\d]{3})", " ", words)
    for pattern in (
        r"(?:\b(?P<before>\w+) )?\b(?P<month>[^\W\d]{3,}) (?:(?P<day>\d\d?) )?(?P<year>\d{4})\b",
        r"^(?P<before>)(?P<year>\d{4}) (?P<month>[^\W\d]{3,})(?: (?P<day>\d\d?)\b|$)",
    ):
        for match in re.finditer(pattern, words):
            year, before = int(match["year"]), match["before"] or ""
            if not iso(year) or not (month := _month(match["month"])) or _is_a_name(before, match["month"]):
                continue
            day = match["day"] or (before if _is_lone_day(before, words[: match.start()]) else "")
            return (iso(year, month, int(day)) if day else None) or iso(year, month)
    return None


def _is_lone_day(word: str, earlier: str) -> bool:
    """Not the end of "3-5 May", nor the number in "Day 2 May"."""
    return bool(re.fullmatch(r"\d\d?", word)) and not re.search(r"(\d|\b(day|part|roll|week|to)) $", earlier)


def _is_a_name(before: str, month: str) -> bool:
    """As in "Aunt May" and "Cape May"."""
    return before in _BEFORE_NAMES or (before.isalpha() and bool(gazetteer().towns_named(f"{before} {month}")))


def _year_or_month(name: str, years: set[str]) -> str | None:
    for year in years:
        numbered = re.search(rf"{year}[-_.](\d\d)(?![-_.]?\d)|^(\d\d)[-.]{year}\b", name)
        month = int(numbered[1] or numbered[2]) if numbered else 0
        is_span = month == int(year[2:]) + 1 and not name.startswith(year)  # "Winter 2011-12"
        return (None if is_span else iso(int(year), month)) or iso(int(year))
    return None


def _narrowed(taken: str, inner: str) -> str | None:
    """A folder in a year's or a month's. "04.03 Zoo" and "01 Skiing" do not say which month they mean."""
    known, words = [int(part) for part in taken[:10].split("-")], fold(inner).split()
    if len(known) < 3 and re.fullmatch(r"[0-9]{2}", inner):
        return iso(*known, int(inner))
    named = [word for word in words if not word.isdigit()]
    month = _month(named[0]) if len(known) == len(named) == 1 else None
    return iso(*known, month) if month else None


def _month(word: str) -> int | None:
    return _ENGLISH.get(word) or _other_months().get(word)


@functools.cache
def _other_months() -> dict[str, int]:
    """Whole names only, and none that two languages give to different months."""
    from dateparser.languages.loader import default_loader

    numbers: dict[str, set[int]] = {}
    for locale in default_loader.get_locales(languages=_LANGUAGES.split()):
        for number, month in enumerate(MONTHS, 1):
            names = [fold(name) for name in locale.info[month]]
            for name in names:
                if len(name) > 4 or not any(other != name and other.startswith(name) for other in names):
                    numbers.setdefault(name, set()).add(number)
    return {name: found.pop() for name, found in numbers.items() if len(found) == 1}
