"""The way to a video. PyAV is imported only in the processes that this module starts."""

import re
from collections.abc import Generator, Mapping
from datetime import timedelta
from pathlib import Path
from typing import NamedTuple

from PIL import Image

from albums.files import dates
from albums.files.disk import reading
from albums.files.tags import Tags, camera_name, valid_point
from albums.video import boxes
from albums.video.isolation import isolated, started

SUFFIXES = frozenset(
    ".3g2 .3gp .avi .flv .m2ts .m4v .mkv .mov .mp .mp4 .mpeg .mpg .mts .mv .webm .wmv".split()  # noqa: SIM905
)
PATIENCE = 120  # seconds, beyond a video's own length
_PROSE = ("title", "description", "keywords", "wm/category")
_DECODING = "albums.video.decoding"


class Clip(NamedTuple):
    size: tuple[int, int]  # as displayed
    duration: float
    is_mirrored: bool
    tags: Tags
    xmp: bytes
    windows: Tags


def probe(path: Path) -> Clip:
    """Like the others, it raises UnreadableError for bad content, and OSError when the file cannot be reached."""
    size, duration, is_mirrored, metadata = isolated(f"{_DECODING}.probe", path, seconds=PATIENCE)
    with reading(path) as file:
        found = boxes.read_boxes(file)
    windows = boxes.from_windows(found.get(boxes.WINDOWS, b""))
    if boxes.WINDOWS in found:  # in other files, the comment is a program's
        windows.titles.append(metadata.get("comment", ""))
    tags = tags_of(metadata, boxes.from_camera(found))
    return Clip(size, duration, is_mirrored, tags, found.get(boxes.XMP, b""), windows)


def scenes(path: Path, side: int, duration: float) -> dict[float, Image.Image]:
    """A frame for each change of scene, by its second."""
    return isolated(f"{_DECODING}.scenes", path, side, seconds=PATIENCE + 4 * duration)


def frame_at(path: Path, second: float, side: int) -> Image.Image:
    return isolated(f"{_DECODING}.frame_at", path, second, side, seconds=PATIENCE)


def playable(path: Path, start: float) -> Generator[bytes, None, None]:
    """Its media type, and then the video from `start` on. It is made as it is read, and never stored."""
    with started("albums.video.playback", str(path), str(start)) as process:
        output = process.stdout
        assert output
        try:
            yield output.readline().strip()
            yield from iter(lambda: output.read(2**14), b"")
        finally:
            process.kill()


def tags_of(metadata: Mapping[str, str], camera: Tags | None = None) -> Tags:
    """`metadata` is FFmpeg's, and `camera` is from the maker's own box."""
    said = {key.lower().removeprefix("com.apple.quicktime."): value for key, value in metadata.items()}
    # The FFmpeg of PyAV 19 joins a repeated tag's values with ";". Earlier ones keep the last.
    said |= {key: value.rpartition(";")[2] for key, value in said.items() if key not in _PROSE}
    taken, offset = _time(said, camera)
    position = re.match(r"([+-]\d\d?(?:\.\d+)?)([+-]\d{1,3}(?:\.\d+)?)([+-]\d+(?:\.\d+)?)?(?![\d.])", _position(said))
    make, model = (
        said.get("make", said.get("com.android.manufacturer")),
        said.get("model", said.get("com.android.model")),
    )
    camera = camera or Tags()
    details = {
        "camera": camera_name(make or "", model or ""),
        "altitude": float(position[3]) if position and position[3] else None,
    }
    return Tags(
        taken=taken,
        offset=offset,
        point=valid_point(float(position[1]), float(position[2])) if position else camera.point,
        descriptions=[said.get("description", "")],
        titles=[said.get("title", "")],
        keywords=[*said.get("keywords", "").split(","), *said.get("wm/category", "").split(";")],
        details=camera.details | {name: value for name, value in details.items() if value},
        pairing=said.get("content.identifier"),
    )


def _time(said: Mapping[str, str], camera: Tags | None) -> tuple[str | None, timedelta | None]:
    """With its offset. Apple's date is local and survives an export. `creation_time` is meant to be UTC."""
    for key in ("creationdate", "date", "camcorder"):
        if "T" in (text := said.get(key, "")) and (local := dates.from_tag(text)):
            return local, dates.offset_of(text[len("2024-05-01T") :].lstrip("0123456789:."))
    if camera and camera.taken:
        return camera.taken, camera.offset
    created = dates.from_tag(said.get("creation_time", ""))
    knows_no_zone = camera or "gopro" in said.get("handler_name", "").lower()
    if created and knows_no_zone:
        return created.removesuffix("Z"), None
    offset = next((value for key, value in said.items() if key.endswith("utc_offset")), "")  # Samsung's
    return created, dates.offset_of(offset)


def _position(said: Mapping[str, str]) -> str:
    return said.get("location.iso6709") or said.get("location", "")
