"""Decodes videos with PyAV: upright, at their displayed shape, and in ordinary colours."""

import functools
import heapq
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import pairwise
from pathlib import Path
from typing import Any

import av
import numpy as np
from PIL import Image, ImageFilter

from albums.files.decode import UnreadableError
from albums.files.disk import reading

STEP = 2.5  # seconds between the frames that are compared, so that none of five seconds is missed
MOST_FRAMES = 240  # of a long recording, those with the greatest change are kept
CHANGED = 30  # of 255, in any one of 12 x 12 blocks
FLAT = 4  # a frame that varies less shows nothing
MAX_PIXELS = 8192 * 4320
_CONTAINERS = "mov,avi,mpegts,mpeg,matroska,asf,flv"  # no playlists, which would open other files and addresses
# Tags need not be UTF-8. PyAV 19 always reads them this way, and has dropped the option.
_ANY_TAGS: dict[str, Any] = {"metadata_errors": "surrogateescape"} if int(av.__version__.split(".")[0]) < 19 else {}
_PQ, _HLG = 16, 18
_FROM_BT2020 = np.array([[1.6605, -0.5876, -0.0728], [-0.1246, 1.1329, -0.0083], [-0.0182, -0.1006, 1.1187]])


@contextmanager
def opened(path: Path) -> Iterator[tuple[Any, Any]]:
    """The container and its video stream."""
    with reading(path) as file:
        try:
            with av.open(file, "r", container_options={"format_whitelist": _CONTAINERS}, **_ANY_TAGS) as clip:
                if not (stream := clip.streams.best("video")):
                    raise UnreadableError("the video has no pictures")
                if stream.codec_context is None or stream.width * stream.height > MAX_PIXELS:
                    raise UnreadableError("a video in a codec or of a size that Lookback does not read")
                yield clip, stream
        except (av.FFmpegError, StopIteration, OSError) as error:  # a fault of the disk is raised by `reading`
            raise UnreadableError(f"damaged video ({getattr(error, 'strerror', None) or 'no frame'})") from None


def probe(path: Path) -> tuple[tuple[int, int], float, bool, dict[str, str]]:
    with opened(path) as (clip, stream):
        frame = next(clip.decode(stream))
        metadata = {**stream.metadata, **clip.metadata}
        metadata |= _camcorder_date(path) if clip.format.name == "mpegts" else {}
        return displayed(frame, stream), (clip.duration or 0) / av.time_base, _is_mirrored(frame), metadata


def scenes(path: Path, side: int) -> dict[float, Image.Image]:
    kept: list[tuple[float, float, Image.Image]] = []
    last = None
    for second, image in _samples(path, side):
        blocks = np.asarray(image.resize((12, 12), Image.Resampling.BOX), float)
        change = np.inf if last is None else float(np.abs(blocks - last).max())
        if change > CHANGED:
            (heapq.heappush if len(kept) < MOST_FRAMES else heapq.heappushpop)(kept, (change, second, image))
            last = blocks
    if not (frames := dict(sorted((second, image) for _, second, image in kept))):
        raise UnreadableError("damaged video (no frame)")
    return {second: image for second, image in frames.items() if np.asarray(image).std() > FLAT} or frames


def frame_at(path: Path, second: float, side: int) -> Image.Image:
    with opened(path) as (clip, stream):
        seek(clip, stream, second)
        frames = clip.decode(stream)
        frame = next(frames)
        while second_of(frame, stream) < second - 0.002 and (later := next(frames, None)):
            frame = later
        return picture(frame, stream, side)


def seek(clip: Any, stream: Any, second: float) -> None:
    """To a key frame before it. A camcorder's stream has no index, so a seek there may land late."""
    if (early := second - 4 * (clip.format.name in ("mpegts", "mpeg"))) > 0:
        clip.seek(round(early / stream.time_base) + (stream.start_time or 0), stream=stream)


def second_of(frame: Any, stream: Any) -> float:
    return round((frame.time or 0) - float((stream.start_time or 0) * stream.time_base), 3)


def displayed(frame: Any, stream: Any) -> tuple[int, int]:
    width = round(frame.width * (stream.sample_aspect_ratio or 1))
    return (frame.height, width) if round(frame.rotation / 90) % 2 else (width, frame.height)


def picture(frame: Any, stream: Any, side: int) -> Image.Image:
    size, quarters = displayed(frame, stream), round(frame.rotation / 90)
    width, height = (
        max(2, round(length * min(1, side / max(size)) / 2) * 2) for length in size[:: 1 - quarters % 2 * 2]
    )
    image = frame.to_image(width=width, height=height, interpolation="AREA")
    if _is_mirrored(frame):  # its rotation says where the rows point, which leaves the columns to be reversed
        image = image.transpose(Image.Transpose.FLIP_TOP_BOTTOM)
    image = image.rotate(90 * quarters, expand=True)
    return image.filter(_tone_map(frame.color_trc)) if frame.color_trc in (_PQ, _HLG) else image


def _is_mirrored(frame: Any) -> bool:
    """As a front camera's clip may be. Its display matrix then has a negative determinant."""
    with suppress(KeyError, ValueError):  # it has no matrix, or has side data that PyAV does not know
        matrix = np.frombuffer(frame.side_data["DISPLAYMATRIX"], np.int32).reshape(3, 3)
        return bool(np.linalg.det(matrix[:2, :2]) < 0)
    return False


def _samples(path: Path, side: int) -> Iterator[tuple[float, Image.Image]]:
    """Phones write a key frame each second or so, and then no other frame need be decoded."""
    with opened(path) as (clip, stream):
        packets = [
            (each.pts or 0, each.is_keyframe) for each in clip.demux(stream) if each.size and not each.is_corrupt
        ]
        if not packets or (clip.format.name.startswith("mov") and len(packets) < 0.9 * stream.frames):
            raise UnreadableError("damaged video (it is cut off)")
        keys = sorted([max(packets)[0], *(time for time, is_key in packets if is_key)])
        longest = max((later - earlier for earlier, later in pairwise(keys)), default=np.inf) * stream.time_base
    with opened(path) as (clip, stream):
        stream.codec_context.skip_frame, due = "NONKEY" if longest <= STEP else "NONREF", -np.inf
        for frame in clip.decode(stream):
            if (second := second_of(frame, stream)) >= due:
                due = second + STEP
                yield max(0.0, second), picture(frame, stream, side)


def _camcorder_date(path: Path) -> dict[str, str]:
    """AVCHD keeps its local time inside the pictures' stream, as two tags of decimal digits."""
    with reading(path) as file:
        head = file.read(2**16).replace(b"\0\0\3", b"\0\0")
    if not (found := re.search(rb"MDPM.(?:.{5}){0,30}?\x18.(...)\x19(....)", head, re.DOTALL)):
        return {}
    digits = (found[1] + found[2]).hex()
    return {"camcorder": "{}{}-{}-{}T{}:{}:{}".format(*re.findall("..", digits))}


@functools.cache
def _tone_map(transfer: int) -> ImageFilter.Color3DLUT:
    """From HDR (ITU-R BT.2100) to sRGB, without which it looks washed out."""
    signal = np.stack(np.meshgrid(*[np.linspace(0, 1, 17)] * 3, indexing="ij")[::-1], axis=-1)
    if transfer == _PQ:
        root = signal ** (1 / 78.84375)
        nits = 10_000 * (np.maximum(root - 0.8359375, 0) / (18.8515625 - 18.6875 * root)) ** (1 / 0.1593017578125)
    else:
        scene = np.where(signal <= 0.5, signal**2 / 3, (np.exp((signal - 0.55991073) / 0.17883277) + 0.28466892) / 12)
        nits = 1000 * scene**1.2
    light = (nits / 150 @ _FROM_BT2020.T).clip(0)
    return ImageFilter.Color3DLUT(17, ((light / np.hypot(1, light)) ** (1 / 2.2)).astype(np.float32))
