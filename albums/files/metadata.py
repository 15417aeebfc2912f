"""Reads one file, with its sidecars and its path, and settles what the sources disagree on."""

import hashlib
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeVar

from PIL import IptcImagePlugin
from PIL.ExifTags import Base

from albums.copies import shared_name
from albums.files import captions, dates
from albums.files.decode import Opened, opened
from albums.files.facts import Facts
from albums.files.sidecars import MAX_BYTES, read_sidecar
from albums.files.tags import Tags, from_exif, from_iptc
from albums.files.xmp import from_xmp
from albums.places.locations import resolve, time_zone

T = TypeVar("T")


@dataclass(frozen=True)
class Reading:
    digest: str
    facts: Facts
    ignored: dict[Path, str] = field(default_factory=dict)  # sidecars that could not be used, and why


def read_photo(path: Path, sidecars: Sequence[Path], root: Path) -> Reading:
    """Decodes no pixels. Folder names count from `root` down."""
    with opened(path) as source:
        exif, xmp, iptc = from_exif(*source.directories), _embedded_xmp(source), _iptc(source)
        png = _png_text(source)
    with path.open("rb") as file:
        digest = hashlib.file_digest(file, "sha256").hexdigest()
    beside, ignored = [], {}
    for sidecar in sidecars:
        try:
            beside.append(read_sidecar(sidecar))
        except (OSError, ValueError) as error:
            ignored[sidecar] = f"sidecar ignored: {getattr(error, 'strerror', None) or error}"

    # The camera knows best when a photo was taken; for the rest, a sidecar holds the latest edit.
    edits = [*beside, xmp, iptc, exif, png]
    clocks = [exif, xmp, iptc, *beside]
    point = _first(tags.point for tags in (*beside, exif, xmp))
    place = _first(tags.place for tags in edits if any(map(captions.tidy, tags.place))) or ("", "", "", "")
    spot, town, region, country = map(captions.tidy, place)
    located = point or (resolve(town, region, country).centre if town else None)
    times = [tags.taken for tags in clocks] + [tags.digitised for tags in clocks]
    times += [exif.gps_time, dates.from_file_name(path.stem)]
    below_root = path.parent.relative_to(root).parts
    texts = [text for tags in edits for text in tags.descriptions] + [text for tags in edits for text in tags.titles]
    shot, version = shared_name(path.stem, source.raw)
    facts = Facts(
        width=source.size[0],
        height=source.size[1],
        taken=dates.wall_clock(times, time_zone(located) if located else None),
        folder_date=dates.from_folders([root.name, *below_root]),
        point=point,
        place=(spot, town, region, country),
        captions=captions.written_by_people(texts, exif.equipment),
        keywords=captions.distinct(keyword for tags in edits for keyword in tags.keywords),
        people=captions.distinct(name for tags in edits for name in tags.people),
        album=captions.album_title(below_root or [root.name]),
        shot=shot,
        version=version,
    )
    return Reading(digest, facts, ignored)


def _first(values: Iterable[T | None]) -> T | None:
    return next(filter(None, values), None)


def _embedded_xmp(source: Opened) -> Tags:
    packet = source.directories[0].get(Base.XMLPacket) or source.image.info.get("xmp")
    packet = packet.encode() if isinstance(packet, str) else packet
    if isinstance(packet, bytes) and len(packet) <= MAX_BYTES:
        with suppress(ValueError):  # damaged tags don't cost the picture
            return from_xmp(packet)
    return Tags()


def _iptc(source: Opened) -> Tags:
    with suppress(SyntaxError, OSError, ValueError, TypeError, IndexError):
        return from_iptc(IptcImagePlugin.getiptcinfo(source.image) or {})  # type: ignore[arg-type]
    return Tags()


def _png_text(source: Opened) -> Tags:
    text = {key: value for key, value in source.image.info.items() if isinstance(value, str)}
    return Tags(descriptions=[text.get("Description", "")], titles=[text.get("Title", "")])
