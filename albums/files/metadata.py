"""Reads one file, with its sidecars and its path, and settles what the sources disagree on."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple, TypeVar

from PIL import IptcImagePlugin
from PIL.ExifTags import Base

from albums.files import captions, named_dates, raw
from albums.files.capture_time import capture_time, video_time
from albums.files.decode import NotAnImageError, Opened, opened, turned
from albums.files.disk import digest_of, reading
from albums.files.facts import Facts
from albums.files.sidecars import MAX_BYTES, read_sidecar
from albums.files.tags import Tags, from_exif, from_iptc
from albums.files.versions import shared_name
from albums.files.xmp import from_xmp
from albums.places.locations import resolve, time_zone
from albums.video import clips
from pretrained.text.words import fold

T = TypeVar("T")

VERSION = 3  # raise it when this package reads more or better: every file is then read again, and nothing embedded
_IMAGES = raw.SUFFIXES | set(
    ".avif .bmp .gif .heic .heif .hif .jfif .jp2 .jpe .jpeg .jpg .jxl .mpo .png .psd .tif .tiff .webp".split()  # noqa: SIM905
)
MEDIA = _IMAGES | clips.SUFFIXES
_SCREENSHOT = re.compile(
    r"screen ?(shot|cap)|bildschirmfoto|capture decran|captura de (pantalla|tela|ecra)|schermata|schermafbeelding|"
    r"sk(ae|a|je)rm(bil|avbild)|zrzut ekranu|снимок экрана|スクリーンショット|截[屏图圖]|" + fold("스크린샷")
)
_VIDEO_BRANDS = (b"qt", b"mp4", b"iso", b"3g", b"M4V", b"avc")
# Of phones, for a PNG that has lost its name.
_SCREEN_WIDTHS = {640, 720, 750, 828, 1080, 1125, 1170, 1179, 1206, 1242, 1284, 1290, 1320, 1440}


@dataclass(frozen=True)
class Reading:
    digest: str
    facts: Facts
    ignored: dict[Path, str] = field(default_factory=dict)  # sidecars that could not be used, and why
    is_whole: bool = True  # False if a sidecar was out of reach
    trashed: bool = False


class _Inside(NamedTuple):
    """What a file says of itself. A video's own tags take the place of EXIF, and Windows' that of IPTC."""

    size: tuple[int, int]
    exif: Tags
    xmp: Tags
    iptc: Tags
    png: Tags
    format: str | None = None
    orientation: int = 1
    is_raw: bool = False
    duration: float | None = None
    is_mirrored: bool = False


def read_photo(
    path: Path,
    sidecars: Sequence[Path],
    root: Path,
    digest: str | None = None,
    name: str = "",
    listed: Tags | None = None,
) -> Reading:
    """Folder names count from `root` down. `digest` is given where it is known, and `name` where it had another.

    `listed` is what a list of the whole folder says of it, and counts as its last sidecar.
    """
    source, stem = _inside(path), Path(name).stem or path.stem
    exif, xmp, iptc, png = source.exif, source.xmp, source.iptc, source.png
    beside, ignored, is_whole = list[Tags](), {path: iptc.doubt} if iptc.doubt else {}, True
    for sidecar in sidecars:
        try:
            beside.append(read_sidecar(sidecar))
        except (OSError, ValueError) as error:
            ignored[sidecar] = f"sidecar ignored: {getattr(error, 'strerror', None) or error}"
            is_whole = is_whole and not isinstance(error, OSError)
    if listed:
        beside.append(listed)

    edits = [*beside, xmp, iptc, exif, png]  # a sidecar holds the latest edit
    point = _first(tags.point for tags in (*beside, exif, xmp))
    place = _first(tags.place for tags in edits if any(map(captions.tidy, tags.place))) or ("", "", "", "")
    spot, town, region, country = map(captions.tidy, place)
    located = point or (resolve(town, region, country).centre if town else None)
    below_root = path.parent.relative_to(root).parts
    named, filed = named_dates.from_file_name(stem), named_dates.from_folders([root.name, *below_root])
    if source.duration is not None:
        exif.taken = video_time(exif.taken, xmp.taken, named)
    time = capture_time([exif, xmp, iptc], beside, named, filed, time_zone(located) if located else None)
    texts = [text for tags in edits for text in tags.descriptions] + [text for tags in edits for text in tags.titles]
    details = {name: value for tags in reversed(edits) for name, value in tags.details.items() if value}
    shot, version = shared_name(stem, source.is_raw, source.duration)
    is_screenshot = "camera" not in details and _is_screenshot(path.with_name(name or path.name), texts, source)
    regions = _first(tags.regions for tags in edits) or []
    facts = Facts(
        width=source.size[0],
        height=source.size[1],
        taken=None if _is_vaguer(time.taken, filed) and time.is_named else time.taken,
        named_date=time.is_named,
        moment=time.moment,
        folder_date=filed,
        point=point,
        speed=_first(tags.speed for tags in edits),
        place=(spot, town, region, country),
        captions=captions.written_by_people(texts, exif.equipment),
        keywords=captions.distinct(keyword for tags in edits for keyword in tags.keywords),
        people=captions.distinct(name for tags in edits for name in tags.people),
        album=captions.album_title(below_root or [root.name]),
        shot=shot,
        version=version,
        kind="video" if source.duration is not None else "screenshot" if is_screenshot else "photo",
        duration=source.duration,
        is_mirrored=source.is_mirrored,
        pairing=exif.pairing,
        regions=[(captions.tidy(who), *turned(x, y, source.orientation)) for who, x, y in regions],
        details=details,
        size=path.stat().st_size,
    )
    return Reading(digest or digest_of(path), facts, ignored, is_whole, any(tags.trashed for tags in beside))


def _inside(path: Path) -> _Inside:
    """By its content: a photo with a video's ending is still a photo."""
    try:
        with opened(path) as source:
            packet = source.directories[0].get(Base.XMLPacket) or source.image.info.get("xmp")
            tags = from_exif(*source.directories), _embedded_xmp(packet), _iptc(source), _png_text(source)
            # pillow-heif turns the picture itself, and resets the tag. Face regions are still as it was stored.
            turn = source.image.info.get("original_orientation") or source.directories[0].get(Base.Orientation, 1)
            return _Inside(source.size, *tags, source.image.format, turn, source.raw)
    except NotAnImageError:
        with reading(path) as file:
            head = file.read(12)
        if not head or not (
            path.suffix.lower() in clips.SUFFIXES or (head[4:8] == b"ftyp" and head[8:].startswith(_VIDEO_BRANDS))
        ):
            raise
    clip = clips.probe(path)
    tags = clip.tags, _embedded_xmp(clip.xmp), clip.windows, Tags()
    return _Inside(clip.size, *tags, duration=clip.duration, is_mirrored=clip.is_mirrored)


def _is_vaguer(named: str | None, filed: str | None) -> bool:
    return bool(named and filed and filed != named and filed.startswith(named))


def _is_screenshot(path: Path, texts: Sequence[str], source: _Inside) -> bool:
    """By its name, by the comment that Apple writes, or as a PNG in a screenshots folder or of a phone's shape."""
    if _SCREENSHOT.search(fold(path.stem)) or "screenshot" in map(fold, texts):
        return True
    is_phone_shaped = source.size[0] in _SCREEN_WIDTHS and 1.75 < source.size[1] / source.size[0] < 2.35
    return source.format == "PNG" and (is_phone_shaped or bool(_SCREENSHOT.search(fold(path.parent.name))))


def _first(values: Iterable[T | None]) -> T | None:
    return next(filter(None, values), None)


def _embedded_xmp(packet: object) -> Tags:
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
