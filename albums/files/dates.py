"""Capture times from tags, as ISO text at the precision that is known."""

import re
from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

FIRST_PHOTOGRAPH = 1826
ZONE_STEP = 15 * 60  # seconds; every zone's offset is a multiple
_FURTHEST_ZONE = timedelta(hours=14)
_ROUNDING = timedelta(minutes=1)  # some programs drop the seconds
_ANDROID_STAND_IN = "2002-12-08T12:00:00"  # what many phones' camera drivers write where they have no time
_UNSET_CLOCKS = (
    "1899-12-30",
    "1904-01-01T00:00:00",
    "1970-01-01T",
    "1980-01-01T00:00:00",
    "2000-01-01T00:00:00",
    _ANDROID_STAND_IN,
)

_TAG = re.compile(
    r"(\d{4})(?:[-:/.](\d\d?)(?:[-:/.](\d\d?)(?:[T ]+(\d\d?):(\d\d)(?::(\d\d))?(?:[.,]\d+)?)?)?)?"
    r" ?(Z|[+-]\d\d(?::?\d\d)?)?",
    re.ASCII,
)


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
    if taken and seconds % ZONE_STEP == 0 and is_same_moment(taken, _ANDROID_STAND_IN):  # as Takeout passes it on
        return None
    return taken and f"{taken}Z"


def offset_of(text: str) -> timedelta | None:
    """From EXIF's "+09:00", or a video's "+0900"."""
    if not (match := re.match(r"([+-])(0\d|1[0-4]):?([0-5]\d)", text)):
        return None
    return timedelta(hours=int(match[1] + match[2]), minutes=int(match[1] + match[3]))


def corrects(edited: str, recorded: str) -> bool:
    """Whether a sidecar's date says something else than the camera's, and not only in another time zone."""
    if "T" not in edited or "T" not in recorded:
        if edited.endswith("Z"):
            return not is_same_moment(edited, recorded)
        return not (edited.startswith(recorded[:10]) or recorded.startswith(edited[:10]))
    apart = abs(_clock(edited) - _clock(recorded))
    if edited.endswith("Z"):  # Takeout applies the account's zone, which it does not name
        return apart > _FURTHEST_ZONE
    return apart > _FURTHEST_ZONE + _ROUNDING or (apart + _ROUNDING) % timedelta(minutes=15) > 2 * _ROUNDING


def is_same_moment(one: str, other: str) -> bool:
    """Whether some time zone makes them so."""
    if min(len(one), len(other)) < len("2024-05-01"):
        return one.startswith(other) or other.startswith(one)
    slack = timedelta(hours=12) * sum("T" not in taken for taken in (one, other))
    return abs(_clock(one) - _clock(other)) <= _FURTHEST_ZONE + slack


def in_utc(taken: str, offset: timedelta) -> str:
    return f"{(_clock(taken) - offset).isoformat()}Z"


def at_offset(utc: str, offset: timedelta) -> str:
    return (_clock(utc) + offset).isoformat()


def unix_time(taken: str | None, zone: str | None) -> int | None:
    """Of a time in UTC, or of a wall clock in a known zone."""
    if not taken or "T" not in taken or not (zone := "UTC" if taken.endswith("Z") else zone):
        return None
    return int(_clock(taken).replace(tzinfo=ZoneInfo(zone)).timestamp())


def _clock(taken: str) -> datetime:
    """A bare day stands for its noon."""
    return datetime.fromisoformat(taken.removesuffix("Z") if "T" in taken else f"{taken}T12")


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
        if len(taken) >= len("2024-05-01") and not taken.endswith("Z") and is_same_moment(best, taken):
            return taken
    return best[:10]
