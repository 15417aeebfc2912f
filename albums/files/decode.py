"""Opens an image by its content, and decodes it upright, in sRGB and no larger than it is needed."""

import functools
import io
import struct
import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
import pillow_heif
from PIL import Image, ImageCms, PngImagePlugin, UnidentifiedImageError
from PIL.ExifTags import IFD, Base

from albums.files.disk import reading
from albums.files.raw import Directories, open_raw

MAX_PIXELS = 300_000_000
FORMATS = ("JPEG", "PNG", "WEBP", "AVIF", "HEIF", "TIFF", "GIF", "BMP")  # JPEG includes MPO
_SHORTEST_SIDE = 224  # what the models look at; a panorama may be up to four times longer to keep it
_HUGE = 50_000_000
_ONE_HUGE_IMAGE = threading.Lock()
_TURNS = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}

pillow_heif.register_heif_opener()
Image.MAX_IMAGE_PIXELS = MAX_PIXELS  # Pillow's own limit is below a 200-megapixel phone photo
warnings.filterwarnings("ignore", module=r"PIL\.")  # a damaged file is reported as skipped, or read in spite of it


class UnreadableError(Exception):
    """The file's content is at fault, so trying again won't help."""


class NotAnImageError(UnreadableError):
    pass


@dataclass(frozen=True)
class Opened:
    image: Image.Image  # not decoded yet
    size: tuple[int, int]  # as displayed
    orientation: int  # what is still to be applied after decoding
    directories: Directories
    raw: bool


@contextmanager
def opened(path: Path) -> Iterator[Opened]:
    """Raises UnreadableError for bad content, and OSError when the file cannot be reached."""
    with reading(path) as file:
        try:
            yield _open(file)
        except UnidentifiedImageError as error:
            raise NotAnImageError("not an image in a format that Lookback reads") from error
        except Image.DecompressionBombError as error:
            raise UnreadableError(f"larger than the limit of {MAX_PIXELS // 10**6} megapixels") from error
        except MemoryError as error:
            raise OSError("not enough memory to decode it") from error
        except Exception as error:  # each decoder has errors of its own, and Pillow's are OSErrors with no number
            if isinstance(error, OSError) and error.errno:
                raise
            raise UnreadableError(f"damaged image ({error})") from error


def decode(path: Path, side: int) -> Image.Image:
    """RGB, with no metadata, and about `side` pixels long unless it is smaller."""
    with opened(path) as source:
        image = source.image
        profile = image.info.get("icc_profile")
        scale = max(side / max(image.size), min(_SHORTEST_SIDE / min(image.size), 4 * side / max(image.size)))
        wanted = (max(1, round(image.width * scale)), max(1, round(image.height * scale)))
        # JPEG decodes at a half, quarter or eighth of its size for less work. A little under `side` will do.
        image.draft(None, (max(1, wanted[0] * 7 // 8), max(1, wanted[1] * 7 // 8)))
        with _ONE_HUGE_IMAGE if image.width * image.height > _HUGE else nullcontext():
            image.load()
            image = _eight_bit(image)
            if image.width > wanted[0]:
                image = image.resize(wanted, Image.Resampling.BICUBIC, reducing_gap=2.0)
        image = _srgb(image, profile)
        if source.orientation in _TURNS:
            image = image.transpose(_TURNS[source.orientation])
        image.info = {}
        return image


def turned(x: float, y: float, orientation: int) -> tuple[float, float]:
    """A point of the stored picture, as shares of the upright one."""
    points = [(x, y), (1 - x, y), (1 - x, 1 - y), (x, 1 - y), (y, x), (1 - y, x), (1 - y, 1 - x), (y, 1 - x)]
    return points[orientation - 1] if orientation in range(1, 9) else (x, y)


def _open(file: BinaryIO) -> Opened:
    if raw := open_raw(file, MAX_PIXELS):
        return Opened(raw.preview, _displayed(raw.size, raw.orientation), raw.orientation, raw.directories, raw=True)
    image = Image.open(file, formats=FORMATS)
    if image.width * image.height > MAX_PIXELS:
        raise Image.DecompressionBombError
    main: dict[int, Any] = {}
    details: dict[int, Any] = {}
    gps: dict[int, Any] = {}
    with suppress(SyntaxError, OSError, ValueError, TypeError, KeyError, struct.error):  # keep what was read
        if image.format == "PNG":
            _read_late_chunks(file, image)
        exif = Image.Image.getexif(image)  # PNG's own method would decode the pixels
        main = dict(exif)
        details = exif.get_ifd(IFD.Exif)
        gps = exif.get_ifd(IFD.GPSInfo)
    orientation = 1 if image.format in ("TIFF", "HEIF") else main.get(Base.Orientation, 1)  # those two turn it
    return Opened(image, _displayed(image.size, orientation), orientation, (main, details, gps), raw=False)


def _read_late_chunks(file: BinaryIO, image: Image.Image) -> None:
    """A PNG's tags may follow its pixels."""
    file.seek(8)
    stream = PngImagePlugin.PngStream(file)
    while (chunk := stream.read())[0] != b"IEND":
        name, start, length = chunk
        if name in (b"eXIf", b"iTXt", b"tEXt", b"zTXt"):
            stream.call(name, start, length)
        file.seek(start + length + 4)
    image.info.update(stream.im_info)


def _displayed(size: tuple[int, int], orientation: int) -> tuple[int, int]:
    return (size[1], size[0]) if orientation in (5, 6, 7, 8) else size


def _eight_bit(image: Image.Image) -> Image.Image:
    """In a mode that can be resized smoothly. Pillow's own conversion clips deep greys to white."""
    if image.mode.startswith("I;16"):
        return Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
    if image.mode in ("I", "F"):  # these have no agreed white
        values = np.nan_to_num(np.asarray(image, np.float32), posinf=0).clip(0)
        return Image.fromarray((values * (255 / (values.max() or 1))).astype(np.uint8))
    if image.mode == "RGBA" or (image.mode in ("RGB", "L", "CMYK") and not image.has_transparency_data):
        return image
    return image.convert("RGBA" if image.has_transparency_data else "L" if image.mode == "1" else "RGB")


def _srgb(image: Image.Image, profile: bytes | None) -> Image.Image:
    if image.mode == "RGBA":
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image).convert("RGB")
    if isinstance(profile, bytes) and (transform := _to_srgb(profile, image.mode)):
        return transform.apply(image)
    return image.convert("RGB")


@functools.lru_cache(maxsize=8)
def _to_srgb(profile: bytes, mode: str) -> ImageCms.ImageCmsTransform | None:
    try:
        flags = ImageCms.Flags.NOCACHE  # so that threads can share it
        return ImageCms.buildTransform(io.BytesIO(profile), ImageCms.createProfile("sRGB"), mode, "RGB", flags=flags)
    except ImageCms.PyCMSError:
        return None
