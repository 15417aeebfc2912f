import io
import shutil
import struct
import subprocess
import sys
import zlib
from pathlib import Path

import numpy as np
import pytest
from PIL import ExifTags, Image, ImageCms, PngImagePlugin

from albums.files.decode import decode
from albums.files.raw import read_exif
from albums.files.tags import from_exif
from tests.albums.making import COLOURS, PARIS, dng, exif_of, is_upright, photo, quarters

TAKEN = "2021-05-06T07:08:09"
T = Image.Transpose
# What a camera stores for each EXIF orientation, given the upright picture.
STORED = {2: T.FLIP_LEFT_RIGHT, 3: T.ROTATE_180, 4: T.FLIP_TOP_BOTTOM, 5: T.TRANSPOSE}
STORED |= {6: T.ROTATE_90, 7: T.TRANSVERSE, 8: T.ROTATE_270}


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP", "TIFF", "AVIF"])
def test_every_orientation_is_applied_once(library, folder, indexed, kind):
    for orientation in range(1, 9):
        image = quarters().transpose(STORED[orientation]) if orientation > 1 else quarters()
        image.save(folder / f"{orientation}.img", kind, exif=exif_of(TAKEN, PARIS, Orientation=orientation).tobytes())
    photos = indexed()
    assert len(photos) == 8
    for name, found in photos.items():
        assert (found.width, found.height, found.taken, found.place.town) == (96, 64, TAKEN, "Paris"), name
        assert is_upright(library.picture(found).load()), name
        with Image.open(library.thumbnail(found)) as thumbnail:
            assert is_upright(thumbnail), name
            assert not thumbnail.getexif() and not {"xmp", "comment", "icc_profile"} & thumbnail.info.keys()


def test_heic_is_turned_once_though_it_says_so_twice(library, folder, indexed):
    shutil.copy(Path(__file__).with_name("turned.heic"), folder / "misnamed.jpg")
    found = indexed()["misnamed.jpg"]
    assert (found.width, found.height, found.taken) == (96, 64, TAKEN)
    assert is_upright(library.picture(found).load())


def test_unusual_colour_modes_and_containers(library, folder, indexed):
    quarters().convert("CMYK").save(folder / "cmyk.jpg")
    quarters().save(folder / "animated.gif", save_all=True, append_images=[quarters().rotate(180)])
    quarters().save(folder / "stereo.mpo", save_all=True, append_images=[quarters().rotate(180)])
    quarters().save(folder / "no extension", "BMP")
    quarters().save(folder / "scanner.tif", exif=exif_of(Make="Scanner"))
    quarters().save(
        folder / "profile.png", icc_profile=ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    )
    quarters().save(folder / "bad profile.png", icc_profile=b"not a profile")
    quarters().save(folder / "motion.jpg")
    with (folder / "motion.jpg").open("ab") as file:
        file.write(b"\0\0\0\x18ftypmp42" + bytes(500))
    photos = indexed()
    assert len(photos) == 8
    assert all(is_upright(library.picture(found).load()) for found in photos.values())


@pytest.mark.parametrize("name", ["deep.png", "deep.tif"])
def test_sixteen_bit_grey_is_not_clipped(folder, name):
    Image.fromarray(np.full((8, 8), 0x8000, np.uint16)).save(folder / name)
    assert decode(folder / name, 512).getpixel((0, 0)) == (128, 128, 128)


def test_transparency_becomes_white(folder):
    Image.new("RGBA", (8, 8), (0, 0, 0, 0)).save(folder / "clear.png")
    assert decode(folder / "clear.png", 512).getpixel((0, 0)) == (255, 255, 255)


def chunk(name, data):
    return struct.pack(">I", len(data)) + name + data + struct.pack(">I", zlib.crc32(name + data))


def test_png_tags_may_follow_the_pixels(folder, indexed):
    buffer, text = io.BytesIO(), PngImagePlugin.PngInfo()
    text.add_itxt("Description", "Blåbær")
    quarters().save(buffer, "PNG", pnginfo=text)
    data = buffer.getvalue()
    (folder / "late.png").write_bytes(data[:-12] + chunk(b"eXIf", exif_of(TAKEN).tobytes()[6:]) + data[-12:])
    assert (indexed()["late.png"].taken, indexed()["late.png"].caption) == (TAKEN, "Blåbær")


def test_raw_is_known_by_its_content_and_turned(library, folder, indexed):
    dng(folder / "misnamed.tif", TAKEN, orientation=6)
    found = indexed()["misnamed.tif"]
    image = library.picture(found).load()
    assert (found.width, found.height, found.taken) == (64, 96, TAKEN)
    assert image.height > image.width
    assert np.argmax(image.getpixel((image.width * 3 // 4, image.height // 4))) == np.argmax(COLOURS[0])


@pytest.mark.parametrize(
    "header",
    [
        lambda exif: b"MMOR" + exif[10:],
        lambda exif: b"FUJIFILMCCD-RAW " + bytes(132) + b"\xff\xd8\xff\xe1\0\0" + exif,
        lambda exif: b"\0\0\0\x18ftypcrx " + bytes(20) + b"CMT2" + exif[6:],
    ],
    ids=["Olympus", "Fujifilm", "Canon"],
)
def test_the_capture_time_is_found_in_each_makers_header(header):
    exif = Image.Exif()
    exif[ExifTags.Base.DateTimeOriginal] = "2021:05:06 07:08:09"
    assert from_exif(*read_exif(header(exif.tobytes()))).taken == TAKEN


def test_what_cannot_be_read_is_listed_with_its_reason(library, folder, indexed):
    photo(folder / "good.jpg")
    Image.effect_noise((400, 400), 60).save(folder / "cut.jpg")
    (folder / "cut.jpg").write_bytes((folder / "cut.jpg").read_bytes()[:5000])
    (folder / "empty.jpg").touch()
    (folder / "page.jpg").write_text("<html>")
    (folder / "notes.txt").write_text("not a photo, and it never claimed to be")
    (folder / "clip.MOV").write_bytes(bytes(40))
    (folder / "clip.jpg").write_bytes(b"\0\0\0\x18ftypmp42" + bytes(40))
    header = struct.pack(">IIBBBBB", 50_000, 50_000, 8, 2, 0, 0, 0)
    (folder / "vast.png").write_bytes(b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", header) + chunk(b"IDAT", b""))
    for _ in range(2):
        assert list(indexed()) == ["good.jpg"]
        reasons = {path.name: reason for path, reason in library.skipped()}
        wanted = {"cut.jpg": "damaged", "empty.jpg": "empty", "page.jpg": "not an image", "vast.png": "300 megapixels"}
        wanted |= {"clip.MOV": "video", "clip.jpg": "video"}
        assert reasons.keys() == wanted.keys()
        assert all(words in reasons[name] for name, words in wanted.items())
        assert (library.counts().photos, library.counts().videos, library.counts().skipped) == (1, 0, 6)


@pytest.mark.filterwarnings("ignore")
def test_damage_anywhere_in_a_file_never_stops_indexing(library, folder, indexed):
    rng = np.random.default_rng(0)
    originals = [dng(folder / "a.dng", TAKEN).read_bytes(), Path(__file__).with_name("turned.heic").read_bytes()]
    for kind in ("JPEG", "PNG", "WEBP", "TIFF", "AVIF"):
        quarters().save(buffer := io.BytesIO(), kind, exif=exif_of(TAKEN, PARIS, Orientation=1).tobytes())
        originals.append(buffer.getvalue())
    for number in range(280):
        data = np.frombuffer(originals[number % 7], np.uint8).copy()
        data[rng.integers(0, min(400, len(data)), 3)] = rng.integers(0, 256, 3)
        (folder / f"{number}.jpg").write_bytes(data.tobytes())
    assert len(indexed()) + len(library.skipped()) == 281


@pytest.mark.skipif(sys.platform != "linux", reason="reads the peak of memory from /proc")
def test_a_200_megapixel_photo_needs_little_memory(folder):
    Image.new("L", (16320, 12240), 90).save(folder / "phone.jpg", quality=20)
    script = """
import sys, pathlib, albums.files.decode as decoding
print(*decoding.decode(pathlib.Path(sys.argv[1]), 1600).size, open("/proc/self/status").read().split("VmHWM:")[1])"""
    output = subprocess.check_output(
        [sys.executable, "-c", script, folder / "phone.jpg"], cwd=Path(__file__).parents[3]
    )
    width, height, kilobytes = map(int, output.split()[:3])
    assert (width, height) == (1600, 1200)
    assert kilobytes < 150_000


def test_a_panorama_keeps_enough_height_for_the_models(folder):
    quarters().resize((12000, 1500)).save(folder / "wide.jpg")
    assert decode(folder / "wide.jpg", 512).size == (1792, 224)
