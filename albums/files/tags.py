"""What one source of metadata says about a photo, and the readers of EXIF and IPTC."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from PIL.ExifTags import GPS, Base

from albums.files import dates


@dataclass
class Tags:
    taken: str | None = None  # a final "Z" marks UTC
    digitised: str | None = None  # the same moment for a camera, but years later for a scan
    gps_time: str | None = None
    point: tuple[float, float] | None = None
    place: tuple[str, str, str, str] = ("", "", "", "")  # spot, town, region, country
    descriptions: list[str] = field(default_factory=list)
    titles: list[str] = field(default_factory=list)
    keywords: list[str] = field(default_factory=list)
    people: list[str] = field(default_factory=list)
    equipment: list[str] = field(default_factory=list)


def valid_point(lat: float | None, lon: float | None) -> tuple[float, float] | None:
    """A receiver without a fix writes 0, 0."""
    if lat is None or lon is None or not (abs(lat) <= 90 and abs(lon) <= 180) or lat == lon == 0:
        return None
    return round(lat, 7), round(lon, 7)


def from_exif(main: Mapping[int, Any], details: Mapping[int, Any], gps: Mapping[int, Any]) -> Tags:
    """The three are EXIF's directories. Its plain DateTime is the last edit's, and is left unread."""
    tags = {**main, **details}
    make, model, *others = (_text(tags.get(tag)) for tag in (Base.Make, Base.Model, Base.Software, Base.Artist))
    return Tags(
        taken=dates.from_tag(_text(tags.get(Base.DateTimeOriginal))),
        digitised=dates.from_tag(_text(tags.get(Base.DateTimeDigitized))),
        gps_time=_gps_time(gps),
        point=valid_point(
            _degrees(gps.get(GPS.GPSLatitude), gps.get(GPS.GPSLatitudeRef)),
            _degrees(gps.get(GPS.GPSLongitude), gps.get(GPS.GPSLongitudeRef)),
        ),
        descriptions=[_text(tags.get(Base.ImageDescription))],
        titles=[_windows_text(tags.get(tag)) for tag in (Base.XPTitle, Base.XPSubject, Base.XPComment)],
        keywords=_windows_text(tags.get(Base.XPKeywords)).split(";"),
        equipment=[make, model, f"{make} {model}", *others, _text(tags.get(Base.Copyright))],
    )


def from_iptc(records: Mapping[tuple[int, int], Any]) -> Tags:
    def every(number: int) -> list[str]:
        values = records.get((2, number))
        return [_text(value) for value in (values if isinstance(values, list) else [values])]

    def moment(day: str, time: str) -> str | None:
        text = f"{day[:4]}-{day[4:6]}-{day[6:]}".removesuffix("-00").removesuffix("-00")  # 00 is "not known"
        return dates.from_tag(f"{text} {time[:2]}:{time[2:4]}:{time[4:6]}") or dates.from_tag(text)

    return Tags(
        taken=moment(every(55)[0], every(60)[0]),
        digitised=moment(every(62)[0], every(63)[0]),
        place=(every(92)[0], every(90)[0], every(95)[0], every(101)[0]),
        descriptions=every(120),
        titles=every(5) + every(105),
        keywords=every(25),
    )


def _text(value: Any) -> str:
    """Both formats predate Unicode: programs write UTF-8 or Windows' Latin, and seldom say which."""
    data = value.encode("latin-1", "replace") if isinstance(value, str) else value  # undoes Pillow's decoding
    if not isinstance(data, bytes):
        return ""
    try:
        return data.decode()
    except UnicodeDecodeError:
        return data.decode("cp1252", "replace")


def _windows_text(value: Any) -> str:
    return value.decode("utf-16-le", "replace") if isinstance(value, bytes) else ""


def _degrees(parts: Any, side: Any) -> float | None:
    try:
        numbers = [float(part) for part in (parts if isinstance(parts, tuple) else (parts,))]
    except (TypeError, ValueError, ZeroDivisionError):
        return None
    degrees = sum(abs(number) / 60**place for place, number in enumerate(numbers[:3]))
    negative = _text(side).upper().startswith(("S", "W")) or any(number < 0 for number in numbers)
    return -degrees if negative else degrees


def _gps_time(gps: Mapping[int, Any]) -> str | None:
    try:
        hour, minute, second = (int(float(part)) for part in gps[GPS.GPSTimeStamp])
    except (KeyError, TypeError, ValueError, OverflowError, ZeroDivisionError):
        return None
    return dates.from_tag(f"{_text(gps.get(GPS.GPSDateStamp))} {hour:02}:{minute:02}:{second:02}Z")
