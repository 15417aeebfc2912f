"""What one source of metadata says about a photo, and the readers of EXIF and IPTC."""

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import timedelta
from typing import Any

from PIL.ExifTags import GPS, Base

from albums.files import dates
from albums.files.captions import is_mode, tidy

_SCANNER = re.compile(
    r"scan|perfection|fastfoto|ff-6\d\d|opticfilm|plustek|reflecta|noritsu|frontier|silverfast|fuji.* sp-?\d{3}", re.I
)
_IPTC_CHARSETS = {b"%G": "utf-8", b"A": "cp1252", b"B": "iso8859-2", b"F": "iso8859-7", b"L": "iso8859-5"}
_SPEED_UNITS = {"M": 1.609, "N": 1.852}  # miles an hour, and knots
MISREAD = "its IPTC text names no character set, so it may be misread. Save it as UTF-8 in a tag editor"


@dataclass
class Tags:
    taken: str | None = None  # a final "Z" marks UTC
    digitised: str | None = None  # the same moment for a camera, but years later for a scan
    offset: timedelta | None = None  # of the camera's clock from UTC
    scanned: str | None = None  # when a scanner made the file; empty if it does not say
    gps_time: str | None = None
    point: tuple[float, float] | None = None
    speed: float | None = None  # km/h
    place: tuple[str, str, str, str] = ("", "", "", "")  # spot, town, region, country
    descriptions: list[str] = field(default_factory=list)
    titles: list[str] = field(default_factory=list)
    keywords: list[str] = field(default_factory=list)
    people: list[str] = field(default_factory=list)
    equipment: list[str] = field(default_factory=list)
    details: dict[str, Any] = field(default_factory=dict)  # by the names of `Details`
    regions: list[tuple[str, float, float]] = field(default_factory=list)  # a face's name and middle, before turning
    pairing: str | None = None  # what a Live Photo's still and clip share
    trashed: bool = False
    doubt: str = ""  # about how it was read


def valid_point(lat: float | None, lon: float | None) -> tuple[float, float] | None:
    """A receiver without a fix writes 0, 0."""
    if lat is None or lon is None or not (abs(lat) <= 90 and abs(lon) <= 180) or lat == lon == 0:
        return None
    return round(lat, 7), round(lon, 7)


def in_km_per_hour(speed: float | None, unit: str) -> float | None:
    return speed and speed * _SPEED_UNITS.get(unit[:1].upper(), 1)


def from_exif(main: Mapping[int, Any], details: Mapping[int, Any], gps: Mapping[int, Any]) -> Tags:
    """The three are EXIF's directories. Its plain DateTime is the last edit's, and is left unread."""
    tags = {**main, **details}
    make, model, *others = (text_of(tags.get(tag)) for tag in (Base.Make, Base.Model, Base.Software, Base.Artist))
    digitised = dates.from_tag(text_of(tags.get(Base.DateTimeDigitized)))
    description = text_of(tags.get(Base.ImageDescription))
    is_scan = _SCANNER.search(f"{make} {model} {others[0]}") or tags.get(Base.FileSource) in (b"\1", b"\2", 1, 2)
    return Tags(
        taken=dates.from_tag(text_of(tags.get(Base.DateTimeOriginal))),
        digitised=digitised,
        offset=dates.offset_of(text_of(tags.get(Base.OffsetTimeOriginal))),
        scanned=(digitised or dates.from_tag(text_of(tags.get(Base.DateTime))) or "") if is_scan else None,
        gps_time=_gps_time(gps),
        point=valid_point(
            _degrees(gps.get(GPS.GPSLatitude), gps.get(GPS.GPSLatitudeRef)),
            _degrees(gps.get(GPS.GPSLongitude), gps.get(GPS.GPSLongitudeRef)),
        ),
        speed=in_km_per_hour(_number(gps.get(GPS.GPSSpeed)), text_of(gps.get(GPS.GPSSpeedRef))),
        descriptions=["" if is_mode(description, make) else description, _comment(tags.get(Base.UserComment))],
        titles=[_windows_text(tags.get(tag)) for tag in (Base.XPTitle, Base.XPSubject, Base.XPComment)],
        keywords=_windows_text(tags.get(Base.XPKeywords)).split(";"),
        equipment=[make, model, f"{make} {model}", *others, text_of(tags.get(Base.Copyright))],
        pairing=_live_identifier(tags.get(Base.MakerNote)),
        details={
            "camera": camera_name(make, model),
            "lens": tidy(text_of(tags.get(Base.LensModel))).strip("- "),
            "iso": _number(tags.get(Base.ISOSpeedRatings)) or None,
            "focal_length": _number(tags.get(Base.FocalLength)) or None,
            "aperture": _number(tags.get(Base.FNumber)) or None,
            "exposure": _number(tags.get(Base.ExposureTime)) or None,
            "altitude": _altitude(gps),
            "rating": _number(tags.get(Base.Rating)) or None,
        },
    )


def from_iptc(records: Mapping[tuple[int, int], Any]) -> Tags:
    named = records.get((1, 90))
    charset = _IPTC_CHARSETS.get(named[-2:]) or _IPTC_CHARSETS.get(named[-1:]) if isinstance(named, bytes) else None

    def raw(number: int) -> list[bytes]:
        values = records.get((2, number))
        return [value or b"" for value in (values if isinstance(values, list) else [values])]

    def every(number: int) -> list[str]:
        return [text_of(value, charset if charset != "utf-8" else None) for value in raw(number)]

    def is_guessed(*numbers: int) -> bool:
        texts = (value for number in numbers for value in raw(number))
        return charset in (None, "utf-8") and any(text.decode(errors="ignore").encode() != text for text in texts)

    def moment(day: str, time: str) -> str | None:
        text = f"{day[:4]}-{day[4:6]}-{day[6:]}".removesuffix("-00").removesuffix("-00")  # 00 is "not known"
        return dates.from_tag(f"{text} {time[:2]}:{time[2:4]}:{time[4:6]}") or dates.from_tag(text)

    spot, town, region, country = ("" if is_guessed(number) else every(number)[0] for number in (92, 90, 95, 101))
    return Tags(
        taken=moment(every(55)[0], every(60)[0]),
        digitised=moment(every(62)[0], every(63)[0]),
        place=(spot, town, region, country),
        descriptions=every(120),
        titles=every(5) + every(105),
        keywords=every(25),
        doubt=MISREAD if is_guessed(5, 25, 90, 92, 95, 101, 105, 120) else "",
    )


def text_of(value: Any, charset: str | None = None) -> str:
    """EXIF and IPTC predate Unicode: programs write UTF-8 or Windows' Latin, and seldom say which."""
    data = value.encode("latin-1", "replace") if isinstance(value, str) else value  # undoes Pillow's decoding
    if not isinstance(data, bytes):
        return ""
    try:
        return data.decode()
    except UnicodeDecodeError:
        return data.decode(charset or "cp1252", "replace")


def _comment(value: Any) -> str:
    """UserComment's first eight bytes name its encoding, but not UTF-16's byte order."""
    if not isinstance(value, bytes):
        return text_of(value)
    code, text = value[:8], value[8:]
    if code.startswith(b"UNICODE"):
        readings = [text.decode(order, "replace") for order in ("utf-16-le", "utf-16-be")]
        return max(readings, key=_plausibility)
    comment = text_of(text) if code in (b"ASCII\0\0\0", bytes(8)) else ""
    return comment if comment.split("\0")[0].replace("\n", " ").isprintable() else ""  # makers keep data here too


def _plausibility(text: str) -> tuple[bool, int, int]:
    """In the wrong byte order, text turns into rare Chinese characters and unassigned ones."""
    common = sum(any(char.encode(charset, "ignore") for charset in ("gb2312", "shift_jis", "euc_kr")) for char in text)
    return text.startswith("\ufeff"), sum(char < "\u0800" for char in text), common


def camera_name(make: str, model: str) -> str:
    maker, model = tidy(make).partition(" ")[0], tidy(model)
    return model if maker.lower() in model.lower() else f"{maker} {model}".strip()


def _live_identifier(note: Any) -> str | None:
    """Tag 17 of Apple's maker note: 37 characters, at an offset from the note's start."""
    entry = isinstance(note, bytes) and re.match(
        rb"Apple iOS.{7}(?:.{12})*?\0\x11\0\x02\0\0\0\x25(.{4})", note, re.DOTALL
    )
    return text_of(note[int.from_bytes(entry[1]) :][:36]) if entry else None


def _number(value: Any) -> float | None:
    try:
        number = float(value[0] if isinstance(value, tuple) else value)
    except (TypeError, ValueError, IndexError, ZeroDivisionError):
        return None
    return number if math.isfinite(number) else None


def _altitude(gps: Mapping[int, Any]) -> float | None:
    """A receiver with no height writes 0."""
    metres = _number(gps.get(GPS.GPSAltitude))
    return (-metres if gps.get(GPS.GPSAltitudeRef) in (1, b"\1") else metres) if metres else None


def _windows_text(value: Any) -> str:
    return value.decode("utf-16-le", "replace") if isinstance(value, bytes) else ""


def _degrees(parts: Any, side: Any) -> float | None:
    try:
        numbers = [float(part) for part in (parts if isinstance(parts, tuple) else (parts,))]
    except (TypeError, ValueError, ZeroDivisionError):
        return None
    degrees = sum(abs(number) / 60**place for place, number in enumerate(numbers[:3]))
    negative = text_of(side).upper().startswith(("S", "W")) or any(number < 0 for number in numbers)
    return -degrees if negative else degrees


def _gps_time(gps: Mapping[int, Any]) -> str | None:
    try:
        hour, minute, second = (int(float(part)) for part in gps[GPS.GPSTimeStamp])
    except (KeyError, TypeError, ValueError, OverflowError, ZeroDivisionError):
        return None
    return dates.from_tag(f"{text_of(gps.get(GPS.GPSDateStamp))} {hour:02}:{minute:02}:{second:02}Z")
