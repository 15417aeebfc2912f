"""Capture times from tags, file names and folder names, as ISO text at the precision that is known."""

import re
from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

from albums.text import fold

FIRST_PHOTOGRAPH = 1826
MONTHS = "january february march april may june july august september october november december".split()  # noqa: SIM905
_FURTHEST_ZONE = timedelta(hours=14)
_UNSET_CLOCKS = ("1899-12-30", "1904-01-01T00:00:00", "1970-01-01T", "1980-01-01T00:00:00", "2000-01-01T00:00:00")

_TAG = re.compile(
    r"(\d{4})(?:[-:/.](\d\d?)(?:[-:/.](\d\d?)(?:[T ]+(\d\d?):(\d\d)(?::(\d\d))?(?:[.,]\d+)?)?)?)?"
    r" ?(Z|[+-]\d\d(?::?\d\d)?)?",
    re.ASCII,
)
_IN_NAME = re.compile(
    r"(?<!\d)((?:19|20)\d\d)(?P<dash>[-_.]?)(\d\d)(?P=dash)(\d\d)"
    r"(?:(?:[-_ T]| at )?(\d\d|\d(?=[.:]))[-_.:h]?(\d\d)[-_.:m]?(\d\d)\d{0,3}(?:\s?([AP]M))?)?(?!\d)"
)
_MILLISECONDS = re.compile(r"(?:FB_IMG_|mmexport|wx_camera_)?(1\d{9})\d{3}")
_RANDOM_NAME = re.compile(r"(?=.*[a-f])[0-9a-f]{8}[0-9a-f-]{8,}", re.IGNORECASE)
_YEAR = re.compile(r"(?<![^\W_])(?:18[4-9]\d|19\d\d|20\d\d)(?![^\W_])|(?<=[^\W\d_]{3})(?:19|20)\d\d$")


def iso(*parts: int) -> str | None:
    """A year, month, day or time as text. None if it is impossible, in the future or from a clock never set."""
    year, month, day, hour, minute, second = (*parts, *(1, 1, 0, 0, 0)[len(parts) - 1 :])
    try:
        moment = datetime(year, month, day, hour, minute, second, tzinfo=UTC)
    except ValueError:
        return None
    text = moment.isoformat()[: {1: 4, 2: 7, 3: 10}.get(len(parts), 19)]
    possible = year >= FIRST_PHOTOGRAPH and moment <= datetime.now(UTC) + _FURTHEST_ZONE
    return text if possible and not text.startswith(_UNSET_CLOCKS) else None


def from_tag(text: str) -> str | None:
    """An EXIF, XMP or IPTC date. Its digits are the wall clock, so an offset is dropped; "Z" (UTC) is kept."""
    match = _TAG.fullmatch(text.strip("\0 \t\r\n:"))
    if not match:
        return None
    taken = iso(*(int(part) for part in match.groups()[:6] if part))
    return f"{taken}Z" if taken and match[4] and match[7] == "Z" else taken


def from_timestamp(seconds: int) -> str | None:
    try:
        taken = iso(*(datetime(1970, 1, 1) + timedelta(seconds=seconds)).timetuple()[:6])
    except OverflowError:
        return None
    return taken and f"{taken}Z"


def from_file_name(stem: str) -> str | None:
    """The date that cameras, messengers and screenshots put in a name. Day-first dates are ambiguous, and unused."""
    if match := _MILLISECONDS.fullmatch(stem):
        return from_timestamp(int(match[1]))
    if _RANDOM_NAME.fullmatch(stem):
        return None
    for match in _IN_NAME.finditer(stem):
        year, _, month, day, hour, minute, second, half = match.groups()
        if not (taken := iso(int(year), int(month), int(day))):
            continue
        if hour:
            hours = int(hour) % 12 + 12 * (half == "PM") if half else int(hour)
            if timed := iso(int(year), int(month), int(day), hours, int(minute), int(second)):
                return f"{timed}Z" if stem.startswith("PXL_") else timed  # Pixel phones name files in UTC
        return taken
    return None


def from_folders(names: Sequence[str]) -> str | None:
    """The date of the innermost folder that has one: "Italy 2015", "2015-06", "June 2015" or "2015/06/14"."""
    for depth in reversed(range(len(names))):
        name, years = names[depth], set(_YEAR.findall(names[depth]))
        if len(years) > 1:  # a span such as "2015-2018"
            return None
        if (day := from_file_name(name)) and not day.endswith("Z"):
            return day[:10]
        if years:
            year = years.pop()
            inner = names[depth + 1 :] if name == year else []
            return _narrowed(int(year), name, inner)
    return None


def _narrowed(year: int, name: str, inner: Sequence[str]) -> str | None:
    numbered = re.search(rf"{year}[-_.](\d\d)(?!\d)", name)
    month = int(numbered[1]) if numbered else _month_in(name)
    if inner:
        month = int(inner[0][:2]) if re.match(r"\d\d(?!\d)", inner[0]) else _month_in(inner[0])
    if month and len(inner) > 1 and re.fullmatch(r"\d\d", inner[1]) and (day := iso(year, month, int(inner[1]))):
        return day
    return (iso(year, month) if month else None) or iso(year)


def _month_in(name: str) -> int | None:
    words = set(fold(name).split())
    months = [number for number, month in enumerate(MONTHS, 1) if words & {month, month[:3]}]
    return months[0] if len(months) == 1 else None


def wall_clock(candidates: Sequence[str | None], zone: str | None) -> str | None:
    """The first candidate, in local time. A later one may add the time of day that an earlier one lacks."""
    known = [taken for taken in candidates if taken]
    if not known:
        return None
    best = known[0]
    if not best.endswith("Z"):
        finer = (wall_clock([taken], zone) or "" for taken in known[1:] if "T" not in best)
        return max([best, *(taken for taken in finer if taken.startswith(best))], key=len)
    moment = datetime.fromisoformat(best)
    if zone:
        return moment.astimezone(ZoneInfo(zone)).isoformat()[:19]
    for taken in known[1:]:  # with no place, only another source can tell the local time or day
        if len(taken) >= len("2024-05-01") and not taken.endswith("Z"):
            slack = timedelta(0) if "T" in taken else timedelta(hours=12)
            if abs(datetime.fromisoformat(taken).replace(tzinfo=UTC) + slack - moment) <= _FURTHEST_ZONE + slack:
                return taken
    return best[:10]
