"""Settles when a photo was taken, where its clocks, sidecars and names disagree."""

from collections.abc import Sequence
from typing import NamedTuple

from albums.files import dates
from albums.files.tags import Tags

FIRST_SCANS = "1995"  # an earlier date on a scan is the owner's


class CaptureTime(NamedTuple):
    taken: str | None  # the local wall clock
    moment: int | None  # Unix time
    is_named: bool  # only the file's name gives it


def capture_time(
    inside: Sequence[Tags], beside: Sequence[Tags], named: str | None, filed: str | None, zone: str | None
) -> CaptureTime:
    """`inside` starts with the EXIF. `named` and `filed` are the dates in the names of the file and its folders."""
    exif = inside[0]
    recorded, edited = (
        [tags.taken for tags in each if tags.taken and not _is_scan_time(tags.taken, exif)] for each in (inside, beside)
    )
    corrected = [taken for taken in edited if recorded and dates.corrects(taken, recorded[0])]
    digitised = [
        tags.digitised
        for tags in (*inside, *beside)
        if tags.digitised and exif.scanned is None and not _is_long_after(tags.digitised, named or filed)
    ]
    times = [*corrected, *recorded, *edited, *digitised, *filter(None, [exif.gps_time])]
    taken = dates.wall_clock([*times, named], zone)
    moment = dates.unix_time(next(iter(times), named), zone)
    is_only_utc = exif.taken and exif.taken.endswith("Z") and times[:1] == [exif.taken] and "T" not in (taken or "")
    if exif.taken and is_only_utc and exif.offset is not None:
        taken = dates.at_offset(exif.taken, exif.offset)
    elif taken and "T" in taken and taken == exif.taken and exif.offset is not None:
        instant = dates.in_utc(taken, exif.offset)
        if not _gps_confirms(exif, moment):  # else only the offset is wrong
            taken, moment = dates.wall_clock([instant], zone) if zone else taken, dates.unix_time(instant, None)
    return CaptureTime(taken, moment, not times)


def video_time(own: str | None, edited: str | None, named: str | None) -> str | None:
    """A video's own time, unless its XMP or its name shows it to be that of an export or of a tape's transfer."""
    if not own:
        return None
    is_utc = own.endswith("Z")
    if edited and (dates.corrects(edited, own) or (is_utc and "T" in edited)):
        return None
    return None if is_utc and named and not dates.is_same_moment(own, named) else own


def _is_scan_time(taken: str, exif: Tags) -> bool:
    return bool(exif.scanned) and taken >= FIRST_SCANS and dates.is_same_moment(taken, exif.scanned or "")


def _is_long_after(digitised: str, written: str | None) -> bool:
    """Then it is a scan's time, from a scanner that does not say what it is."""
    return bool(written) and int(digitised[:4]) > int((written or "")[:4]) + 1


def _gps_confirms(exif: Tags, moment: int | None) -> bool:
    fix = dates.unix_time(exif.gps_time, None)
    return fix is not None and moment is not None and abs(fix - moment) < 15 * 60
