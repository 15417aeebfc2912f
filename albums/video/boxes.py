"""What FFmpeg leaves unread in a MOV or MP4 file: XMP, Windows' tags, and the camera makers' own boxes."""

import re
import struct
from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import islice
from typing import Any, BinaryIO

from PIL.ExifTags import Base

from albums.files import dates, raw
from albums.files.sidecars import MAX_BYTES
from albums.files.tags import Tags, camera_name, from_exif

MOST_BOXES = 2000  # a fragmented file has one for every few frames, after those that matter
XMP, WINDOWS = b"XMP_", b"Xtra"
_NIKON, _SONY = b"NCTG", b"meta"
_CANON_DIRECTORIES = (b"CMT1", b"CMT2", b"CMT4")
# Of Canon, Panasonic, Leica, Fujifilm, Pentax, Olympus and Casio. Many makers' older cameras share the last.
_OTHER_MAKERS = (b"CNTH", b"PANA", b"LEIC", b"MVTG", b"PENT", b"OLYM", b"QVMI", b"TAGS")
_WANTED = {XMP, WINDOWS, _NIKON, _SONY, *_CANON_DIRECTORIES, *_OTHER_MAKERS}
_PARENTS = {b"moov", b"udta", b"NCDT", b"Canon"}
_DEEPEST = 3
_NAMES_OF_UUIDS = {
    bytes.fromhex("be7acfcb97a942e89c71999491e3afac"): XMP,
    bytes.fromhex("85c0b687820f11e08111f4ce462b6a48"): b"Canon",
}

_EXIF_DATE = re.compile(rb"\d{4}:\d\d:\d\d \d\d:\d\d:\d\d")
_NIKON_TAGS = {1: Base.Make, 2: Base.Model, 0x12: Base.DateTimeOriginal}  # its zone may leave out summer time
_NIKON_GPS = 0x1200000
_EXIF_SIZES = {1: 1, 2: 1, 3: 2, 4: 4, 5: 8, 6: 1, 7: 1, 8: 2, 9: 4, 10: 8, 11: 4, 12: 8}  # by the value's type
_RATIONAL = 5
_WINDOWS_TEXT = 8
_WINDOWS_STARS = {1: 1, 25: 2, 50: 3, 75: 4, 99: 5}

Boxes = Mapping[bytes, bytes]


def read_boxes(file: BinaryIO) -> Boxes:
    """The contents of those that hold tags, by name. A damaged box ends the search of its parent."""
    found = {}
    for name, start, end in islice(_walk(file, 0, file.seek(0, 2), depth=0), MOST_BOXES):
        if name in _WANTED and end - start <= MAX_BYTES:
            file.seek(start)
            content = file.read(end - start)
            if name != _SONY or b"<NonRealTimeMeta" in content:  # others have boxes of that name too
                found[name] = content
    return found


def from_camera(boxes: Boxes) -> Tags | None:
    """None unless a camera has left its own box. The date is that of its clock."""
    if _NIKON in boxes:
        return _from_nikon(boxes[_NIKON])
    if _SONY in boxes:
        return _from_sony(boxes[_SONY].decode(errors="replace"))
    if _CANON_DIRECTORIES[0] in boxes:
        return from_exif(*(raw.read_exif(boxes.get(name, b""))[0] for name in _CANON_DIRECTORIES))
    for content in (boxes[name] for name in _OTHER_MAKERS if name in boxes):
        tags = from_exif(*raw.read_exif(content))  # of a thumbnail
        if not tags.taken and (date := _EXIF_DATE.search(content)):  # each model has a layout of its own
            tags.taken = dates.from_tag(date[0].decode())
        return tags
    return None


def from_windows(content: bytes) -> Tags:
    """What Explorer calls Tags, Subtitle and Rating."""
    texts: dict[bytes, list[str]] = {b"WM/Category": [], b"WM/SubTitle": []}
    stars = None
    for name, kind, value in _windows_values(content):
        if name in texts and kind == _WINDOWS_TEXT:
            texts[name].append(value.decode("utf-16-le", "replace"))
        elif name == b"WM/SharedUserRating":
            stars = _WINDOWS_STARS.get(int.from_bytes(value, "little"))
    return Tags(keywords=texts[b"WM/Category"], titles=texts[b"WM/SubTitle"], details={"rating": stars})


def _walk(file: BinaryIO, at: int, end: int, depth: int) -> Iterator[tuple[bytes, int, int]]:
    """Each box's name, and where its content starts and ends."""
    while at + 8 <= end:
        file.seek(at)
        head = file.read(32)
        size, name, start = int.from_bytes(head[:4]), head[4:8], 8
        if size == 1:  # too large for four bytes
            size, start = int.from_bytes(head[8:16]), 16
        if name == b"uuid":
            name, start = _NAMES_OF_UUIDS.get(head[start : start + 16], name), start + 16
        if not start <= size <= end - at:
            return
        yield name, at + start, at + size
        if name in _PARENTS and depth < _DEEPEST:
            yield from _walk(file, at + start, at + size, depth + 1)
        at += size


def _from_nikon(content: bytes) -> Tags:
    """A row of EXIF values, each after its tag, type and count."""
    values: dict[int, Any] = {}
    at = 0
    with suppress(struct.error, KeyError):  # keep what came before the damage
        while at < len(content):
            tag, kind, count = struct.unpack_from(">IHH", content, at)
            value = content[at + 8 : at + 8 + count * _EXIF_SIZES[kind]]
            at += 8 + len(value)
            values[tag] = _fractions(value) if kind == _RATIONAL else value
    main = {name.value: values.get(tag) for tag, name in _NIKON_TAGS.items()}
    return from_exif(main, {}, {tag - _NIKON_GPS: value for tag, value in values.items()})


def _fractions(value: bytes) -> tuple[float, ...]:
    return tuple(above / (below or 1) for above, below in struct.iter_unpack(">II", value))


def _from_sony(xml: str) -> Tags:
    def attribute(pattern: str) -> str:
        found = re.search(rf'{pattern}="([^"]*)"', xml)
        return found[1] if found else ""

    created = attribute("<CreationDate value")
    return Tags(
        taken=dates.from_tag(created),
        offset=dates.offset_of(created[-6:]),
        details={"camera": camera_name(attribute("<Device manufacturer"), attribute(" modelName"))},
    )


def _windows_values(content: bytes) -> Iterator[tuple[bytes, int, bytes]]:
    """Each value with its name and type. An entry is its size, its name, a count and then the values."""
    at = 0
    with suppress(struct.error):
        while at < len(content):
            size, name_size = struct.unpack_from(">II", content, at)
            name, end = content[at + 8 : at + 8 + name_size], at + size
            at += 8 + name_size + 4
            while at < end:
                value_size, kind = struct.unpack_from(">IH", content, at)
                yield name, kind, content[at + 6 : at + value_size]
                at += max(value_size, 6)
