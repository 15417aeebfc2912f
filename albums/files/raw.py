"""RAW files: their size, their preview and their EXIF. LibRaw is imported only when there is one."""

import io
import struct
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, BinaryIO

from PIL import Image
from PIL.ExifTags import IFD, Base

SUFFIXES = frozenset(
    ".3fr .arw .cr2 .cr3 .crw .dcr .dng .erf .iiq .kdc .mef .mos .mrw .nef .nrw .orf .pef .raf .raw .rw2 .rwl "  # noqa: SIM905
    ".sr2 .srf .srw .x3f".split()
)
_OWN_SIGNATURES = (b"FUJIFILMCCD-RAW", b"IIRO", b"IIRS", b"MMOR", b"IIU\0", b"\0MRM", b"FOVb", b"II\x1a\0")
_TIFF = {b"II": b"II*\0", b"MM": b"MM\0*"}
_ORIENTATIONS = {3: 3, 5: 8, 6: 6}  # LibRaw's "flip" to EXIF's orientation
_COLOUR_FILTER_ARRAY = 32803
_HEADER_BYTES = 2**20

Directories = tuple[dict[int, Any], dict[int, Any], dict[int, Any]]  # EXIF's main, details and GPS


@dataclass(frozen=True)
class Raw:
    preview: Image.Image  # not yet turned upright
    size: tuple[int, int]
    orientation: int
    directories: Directories


def open_raw(file: BinaryIO, max_pixels: int) -> Raw | None:
    """None if the content is not RAW."""
    file.seek(0)
    head = file.read(16)
    if not (head.startswith(_OWN_SIGNATURES) or head[4:12] == b"ftypcrx " or _is_raw_tiff(file, head)):
        return None
    import rawpy

    library: Any = rawpy
    file.seek(0)
    data = file.read()
    try:
        with library.imread(io.BytesIO(data)) as raw:
            size, orientation = (raw.sizes.width, raw.sizes.height), _ORIENTATIONS.get(raw.sizes.flip, 1)
            if size[0] * size[1] > max_pixels:
                raise Image.DecompressionBombError
            preview = _preview(raw, library)
    except library.LibRawFileUnsupportedError:  # an ordinary TIFF after all, or a camera newer than LibRaw
        return None
    except library.LibRawError as error:
        raise ValueError("its RAW data is cut short or corrupt") from error
    return Raw(preview, size, orientation, read_exif(data))


def _is_raw_tiff(file: BinaryIO, head: bytes) -> bool:
    """Most makers' RAW files are TIFFs whose first image is only a thumbnail."""
    if head[:4] not in _TIFF.values():
        return False
    file.seek(0)
    exif = Image.Exif()
    exif.load_from_fp(file)
    is_mosaic = exif.get(Base.PhotometricInterpretation) == _COLOUR_FILTER_ARRAY
    return is_mosaic or head[8:].startswith((b"CR", b"IIII")) or Base.DNGVersion in exif or Base.SubIFDs in exif


def _preview(raw: Any, library: Any) -> Image.Image:
    try:
        thumb = raw.extract_thumb()
    except (library.LibRawNoThumbnailError, library.LibRawUnsupportedThumbnailError):
        return Image.fromarray(raw.postprocess(half_size=True, use_camera_wb=True, user_flip=0))
    if thumb.format == library.ThumbFormat.JPEG:
        return Image.open(io.BytesIO(thumb.data), formats=["JPEG"])
    return Image.fromarray(thumb.data.copy())


def read_exif(data: bytes) -> Directories:
    """From the file's own header: the preview that LibRaw hands out may lack the capture time."""
    with suppress(SyntaxError, OSError, ValueError, struct.error):  # damaged tags don't cost the picture
        if data[4:12] == b"ftypcrx ":  # Canon keeps each directory as a small TIFF in a box of its own
            return _box(data, b"CMT1"), _box(data, b"CMT2"), _box(data, b"CMT4")
        exif = Image.Exif()
        if data[:2] in _TIFF:  # Olympus and Panasonic only change TIFF's signature
            exif.load(_TIFF[data[:2]] + data[4:])
        elif (start := data.find(b"Exif\0\0", 0, _HEADER_BYTES)) >= 0:  # Fujifilm and Sigma embed a JPEG
            exif.load(data[start : start + _HEADER_BYTES])
        return dict(exif), exif.get_ifd(IFD.Exif), exif.get_ifd(IFD.GPSInfo)
    return {}, {}, {}


def _box(data: bytes, name: bytes) -> dict[int, Any]:
    exif = Image.Exif()
    if (start := data.find(name, 0, _HEADER_BYTES)) >= 0:
        exif.load(data[start + len(name) : start + _HEADER_BYTES])
    return dict(exif)
