"""Makes the image files, sidecars and encoders that these tests use."""

import json
import struct
import zlib

import av
import numpy as np
from PIL import Image
from PIL.ExifTags import GPS, IFD, Base

from albums.indexing.indexer import index_folder
from albums.indexing.lineup import search_passes, text_passes
from albums.indexing.passes import run_pass
from pretrained.ocr import Line

PARIS, LISBON, SYDNEY = (48.8584, 2.2945), (38.7139, -9.1394), (-33.857, 151.215)
COLOURS = [(220, 30, 30), (30, 200, 30), (30, 30, 220), (230, 230, 40)]


def quarters():
    """96 x 64, with a colour to each corner, so that every turn and mirror shows."""
    return Image.fromarray(np.array(COLOURS, np.uint8).reshape(2, 2, 3).repeat(32, 0).repeat(48, 1))


def is_upright(image):
    corners = [image.getpixel((image.width * x // 4, image.height * y // 4)) for y in (1, 3) for x in (1, 3)]
    return image.mode == "RGB" and image.width > image.height and np.abs(np.subtract(corners, COLOURS)).max() < 30


def exif_of(taken=None, at=None, **tags):
    exif, gps = Image.Exif(), {GPS[name]: tags.pop(name) for name in list(tags) if name.startswith("GPS")}
    details = {Base.DateTimeOriginal: taken.replace("-", ":", 2).replace("T", " ")} if taken else {}
    for name, value in tags.items():
        (details if name.startswith(("Offset", "DateTimeDigitized", "UserComment", "ISO", "Lens")) else exif)[
            Base[name]
        ] = value
    if details:
        exif[IFD.Exif] = details
    if at:
        exif[IFD.GPSInfo] = {
            GPS.GPSLatitudeRef: "NS"[at[0] < 0],
            GPS.GPSLatitude: (abs(at[0]), 0.0, 0.0),
            GPS.GPSLongitudeRef: "EW"[at[1] < 0],
            GPS.GPSLongitude: (abs(at[1]), 0.0, 0.0),
            **gps,
        }
    return exif


def photo(path, taken=None, at=None, *, scene=None, xmp=b"", iptc=None, **tags):
    """A JPEG whose pixels follow from `scene`, or else from its name."""
    rng = np.random.default_rng(zlib.crc32(ascii(scene or path.name).encode()))
    image = Image.fromarray(rng.integers(0, 256, (4, 4, 3), np.uint8)).resize((48, 32), Image.Resampling.NEAREST)
    path.parent.mkdir(parents=True, exist_ok=True)
    image.save(path, "JPEG", exif=exif_of(taken, at, **tags), xmp=xmp, extra=iptc_segment(iptc) if iptc else b"")
    return path


def scenic(path, taken=None, at=None, *, scene=0, width=640, **tags):
    """A larger and smoother JPEG, which looks the same at any size."""
    colours = np.random.default_rng(scene).integers(0, 256, (8, 12, 3), np.uint8)
    image = Image.fromarray(colours).resize((960, 640), Image.Resampling.BICUBIC).resize((width, width * 2 // 3))
    path.parent.mkdir(parents=True, exist_ok=True)
    image.save(path, "JPEG", exif=exif_of(taken, at, **tags))
    return path


def clip(
    path, scenes=(("red", 2),), *, codec="libx264", size=(64, 48), sound=False, rotation=0, mirrored=False, **metadata
):
    """Four frames a second. Each scene is a colour with a bar on its left, for so many seconds."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with av.open(path, "w", options={"movflags": "use_metadata_tags+faststart"}) as out:
        out.metadata.update({name.replace("__", "."): value for name, value in metadata.items()})
        video = out.add_stream(codec, 4, width=size[0], height=size[1])
        video.set_display_rotation(rotation, hflip=mirrored)
        audio = out.add_stream("aac", 44_100, layout="mono") if sound else None
        for colour, seconds in scenes:
            image = Image.new("RGB", size, colour)
            image.paste("white", (0, 0, size[0] // 8, size[1]))
            for _ in range(4 * seconds):
                out.mux(video.encode(av.VideoFrame.from_image(image)))
        if audio:
            silence = np.zeros((1, 44_100 * sum(seconds for _, seconds in scenes)), np.float32)
            frame = av.AudioFrame.from_ndarray(silence, "fltp", "mono")
            frame.sample_rate, frame.pts = 44_100, 0
            out.mux([*audio.encode(frame), *audio.encode(None)])
        out.mux(video.encode(None))
    return path


def iptc_segment(records):
    keyed = [(key if isinstance(key, tuple) else (2, key), value) for key, value in records]
    data = b"".join(struct.pack(">BBBH", 0x1C, *key, len(value)) + value for key, value in keyed)
    body = b"Photoshop 3.0\0" + b"8BIM\x04\x04\0\0" + struct.pack(">I", len(data)) + data + b"\0" * (len(data) % 2)
    return b"\xff\xed" + struct.pack(">H", len(body) + 2) + body


def xmp_of(body="", attributes=""):
    return f"""<?xml version="1.0"?>
<x:xmpmeta xmlns:x="adobe:ns:meta/"><rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">
<rdf:Description xmlns:dc="http://purl.org/dc/elements/1.1/" xmlns:exif="http://ns.adobe.com/exif/1.0/"
 xmlns:photoshop="http://ns.adobe.com/photoshop/1.0/" xmlns:xmp="http://ns.adobe.com/xap/1.0/"
 xmlns:rs="http://www.metadataworkinggroup.com/schemas/regions/" xmlns:lr="http://ns.adobe.com/lightroom/1.0/"
 xmlns:MPReg="http://ns.microsoft.com/photo/1.2/t/Region#" xmlns:ext="http://iptc.org/std/Iptc4xmpExt/2008-02-29/"
 {attributes}>{body}</rdf:Description></rdf:RDF></x:xmpmeta>
""".encode()


def listing(name, *items):
    return f"<{name}><rdf:Bag>{''.join(f'<rdf:li>{item}</rdf:li>' for item in items)}</rdf:Bag></{name}>"


def takeout(timestamp=0, at=(0, 0), **fields):
    record = {"photoTakenTime": {"timestamp": str(timestamp)}, "geoData": {"latitude": at[0], "longitude": at[1]}}
    return json.dumps(record | fields, indent=2, ensure_ascii=False).encode()


def dng(path, taken, orientation=1):
    """A Bayer mosaic of `quarters`, as a minimal DNG."""
    pixels = np.asarray(quarters()).astype(np.uint16) * 257
    mosaic = pixels[..., 1].copy()
    mosaic[::2, ::2], mosaic[1::2, 1::2] = pixels[::2, ::2, 0], pixels[1::2, 1::2, 2]
    exif = exif_of(taken, Make="Test", Model="Camera", Orientation=orientation)
    exif.update({256: 96, 257: 64, 258: 16, 259: 1, 262: 32803, 277: 1, 278: 64, 279: mosaic.nbytes, 273: 0})
    exif.update({33421: (2, 2), 33422: bytes([0, 1, 1, 2]), Base.DNGVersion: bytes([1, 4, 0, 0])})
    exif.endian = "<"
    header = exif.tobytes()[6:]  # Pillow counts the strip's offset from the end of the tags
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(header + mosaic.astype("<u2").tobytes())
    return path


class Encoder:
    """Stands in for both models. It counts its work, and equal input gives equal vectors."""

    def __init__(self, name="fake"):
        self.weights, self.precision, self.images, self.texts = name, "float32", 0, 0

    def embed_images(self, images):
        self.images += len(images)
        return unit([np.asarray(image.resize((4, 4)), float).ravel() - 128 for image in images])

    def embed_texts(self, texts):
        self.texts += len(texts)
        return unit([np.random.default_rng(zlib.crc32(text.encode())).normal(size=16) for text in texts])


def unit(vectors):
    return np.array(vectors) / (np.linalg.norm(vectors, axis=1, keepdims=True) + 1e-9)


def index(library, folder, encoder=None, on_progress=lambda progress: None):
    encoder = encoder or Encoder()
    return index_folder(library, folder, search_passes(encoder, encoder), on_progress)


class ScriptedOcr:
    name = "scripted"

    def __init__(self, *lines):
        self.lines = lines

    def read(self, image):
        return [Line(text, (0.1, at / 10, 0.9, at / 10 + 0.05)) for at, text in enumerate(self.lines)]


def read_as(library, photo, text):
    for each in text_passes(ScriptedOcr(*text.splitlines()), Encoder()):
        run_pass(library, each, lambda progress: None, [photo.id])


def by_name(library):
    return {path.name: photo for photo in library.all_photos() for path in photo.paths}


def names(library, ids):
    return [photo.paths[0].name for photo in library.photos(list(ids))]


def traces(library, *secrets):
    files = [path for path in library.home.rglob("*") if path.is_file()]
    return [path.name for path in files for secret in secrets if secret.encode() in bytes(path) + path.read_bytes()]
