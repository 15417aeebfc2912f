"""The way to a video. PyAV is imported only in the processes that this module starts."""

import re
from collections.abc import Generator, Mapping
from pathlib import Path
from typing import NamedTuple

from PIL import Image

from albums.files import dates
from albums.files.tags import Tags, camera_name, valid_point
from albums.video.isolation import isolated, started

SUFFIXES = frozenset(
    ".3g2 .3gp .avi .flv .m2ts .m4v .mkv .mov .mp .mp4 .mpeg .mpg .mts .mv .webm .wmv".split()  # noqa: SIM905
)
PATIENCE = 120  # seconds, beyond a video's own length
_PROSE = ("title", "description", "keywords")
_DECODING = "albums.video.decoding"


class Clip(NamedTuple):
    size: tuple[int, int]  # as displayed
    duration: float
    tags: Tags


def probe(path: Path) -> Clip:
    """Like the others, it raises UnreadableError for bad content, and OSError when the file cannot be reached."""
    size, duration, metadata = isolated(f"{_DECODING}.probe", path, seconds=PATIENCE)
    return Clip(size, duration, tags_of(metadata))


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


def tags_of(metadata: Mapping[str, str]) -> Tags:
    """Apple's date is local and survives an export. `creation_time` is UTC, but local in GoPro and AVI files."""
    said = {key.lower().removeprefix("com.apple.quicktime."): value for key, value in metadata.items()}
    # The FFmpeg of PyAV 19 joins a repeated tag's values with ";". Earlier ones keep the last.
    said |= {key: value.rpartition(";")[2] for key, value in said.items() if key not in _PROSE}
    local = next((text for key in ("creationdate", "date", "camcorder") if "T" in (text := said.get(key, ""))), "")
    created = dates.from_tag(said.get("creation_time", ""))
    if created and "gopro" in said.get("handler_name", "").lower():
        created = created.removesuffix("Z")
    position = re.match(r"([+-]\d\d?(?:\.\d+)?)([+-]\d{1,3}(?:\.\d+)?)([+-]\d+(?:\.\d+)?)?(?![\d.])", _position(said))
    make, model = (
        said.get("make", said.get("com.android.manufacturer")),
        said.get("model", said.get("com.android.model")),
    )
    offset = re.search(r"([+-]\d\d):?(\d\d)$", local)
    return Tags(
        taken=dates.from_tag(local) or created,
        offset=dates.offset_of(f"{offset[1]}:{offset[2]}") if offset else None,
        point=valid_point(float(position[1]), float(position[2])) if position else None,
        descriptions=[said.get("description", "")],
        titles=[said.get("title", "")],
        keywords=said.get("keywords", "").split(","),
        details={
            "camera": camera_name(make or "", model or ""),
            "altitude": float(position[3]) if position and position[3] else None,
        },
        pairing=said.get("content.identifier"),
    )


def _position(said: Mapping[str, str]) -> str:
    return said.get("location.iso6709") or said.get("location", "")
