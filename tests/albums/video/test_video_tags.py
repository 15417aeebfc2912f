import io
import struct

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from albums.video import boxes
from tests.albums.making import PARIS, Encoder, by_name, clip, exif_of, index, listing, photo, xmp_of

UTC, LOCAL = "2016-07-10T02:15:00Z", "2016-07-09T19:15:00"
STAMP = b"2016:07:09 19:15:00\0"
XMP_UUID = bytes.fromhex("be7acfcb97a942e89c71999491e3afac")
CANON_UUID = bytes.fromhex("85c0b687820f11e08111f4ce462b6a48")


def box(name, *contents):
    content = b"".join(contents)
    return struct.pack(">I4s", len(content) + 8, name) + content


def with_boxes(path, *added):
    """In a second `moov` at the end, which leaves the offsets of the pictures as they are."""
    path.write_bytes(path.read_bytes() + b"".join(added))


def user_data(*contents):
    return box(b"moov", box(b"udta", *contents))


def thumbnail(**tags):
    Image.new("RGB", (8, 8)).save(jpeg := io.BytesIO(), "JPEG", exif=exif_of(LOCAL, **tags))
    return jpeg.getvalue()


def nikon(texts, fractions=None):
    records = [struct.pack(">IHH", tag, 2, len(text)) + text for tag, text in texts.items()]
    records += [struct.pack(">IHH2I", tag, 5, 1, *value) for tag, value in (fractions or {}).items()]
    return user_data(box(b"NCDT", box(b"NCTG", *records)))


def windows_entry(name, kind, *values):
    body = struct.pack(">I", len(name)) + name + struct.pack(">I", len(values))
    body += b"".join(struct.pack(">IH", len(value) + 6, kind) + value for value in values)
    return struct.pack(">I", len(body) + 4) + body


def directory(tags):
    exif = Image.Exif()
    exif.update(tags)
    return exif.tobytes()[6:]


SONY = (
    b'<NonRealTimeMeta><CreationDate value="2016-07-09T19:15:00-07:00"/><Device manufacturer="Sony" modelName="ZV-1"/>'
)
CANON = box(b"CNTH", box(b"CNDA", thumbnail(Make="Canon", Model="Canon EOS 700D")))
CANON_R = box(b"CMT1", directory({272: "Canon EOS R6"})) + box(b"CMT2", directory({36867: STAMP.decode()}))
CAMERAS = {
    "NIKON Z 30": nikon({1: b"NIKON CORPORATION\0", 2: b"NIKON Z 30\0", 0x12: STAMP, 0x19: b"-08:00\0"}),
    "Canon EOS 700D": user_data(CANON),
    "Canon EOS R6": box(b"moov", box(b"uuid", CANON_UUID, CANON_R)),
    "Panasonic DC-G9": user_data(box(b"PANA", bytes(64), thumbnail(Make="Panasonic", Model="DC-G9"))),
    "Sony ZV-1": box(b"meta", bytes(4), box(b"xml ", bytes(4), SONY)),
    None: user_data(box(b"MVTG", bytes(40), STAMP)),
}


@pytest.mark.parametrize("camera", CAMERAS)
@pytest.mark.parametrize("created", [UTC, f"{LOCAL}Z"])
def test_a_cameras_own_box_gives_its_local_time(folder, indexed, camera, created):
    with_boxes(clip(folder / "a.mov", creation_time=created), CAMERAS[camera])
    photo(folder / "b.jpg", "2016-07-09T19:00:00", (34.05, -118.24))
    video = indexed()["a.mov"]
    assert (video.taken, video.details.camera, video.place.town) == (LOCAL, camera, "Los Angeles")


def test_an_older_camera_knows_no_zone(folder, indexed):
    with_boxes(clip(folder / "a.mov", creation_time=f"{LOCAL}Z"), user_data(box(b"TAGS", b"PENTAX DIGITAL CAMERA\0")))
    assert indexed()["a.mov"].taken == LOCAL


def test_a_nikon_gives_its_position(folder, indexed):
    position = nikon({0x1200001: b"S\0", 0x1200003: b"E\0"}, {0x1200002: (3386, 100), 0x1200004: (15121, 100)})
    with_boxes(clip(folder / "a.mov"), position)
    assert indexed()["a.mov"].place.town == "Sydney"


@pytest.mark.parametrize(
    ("name", "more", "taken"),
    [
        ("a.mp4", {}, LOCAL),
        ("VID-20160709-WA0001.mp4", {}, LOCAL),
        ("20160709_191130.mp4", {}, "2016-07-09T19:11:30"),
        ("a.mp4", {"location": "+40.7000-074.0000/"}, "2016-07-09T22:15:00"),
    ],
)
def test_a_phones_own_offset_gives_local_time_where_its_place_and_name_do_not(folder, indexed, name, more, taken):
    clip(folder / name, creation_time=UTC, com__samsung__android__utc_offset="-0700", **more)
    assert indexed()[name].taken == taken


@pytest.mark.parametrize(
    ("neighbours", "taken"),
    [
        ([("-07:00", None)], LOCAL),
        ([("-07:00", None), ("-04:00", None)], "2016-07-10"),
        ([("+02:00", None), ("-07:00", (34.05, -118.24))], LOCAL),
        ([("", None)], "2016-07-10"),
    ],
)
def test_a_video_takes_the_zone_of_the_photos_around_it_if_they_agree(folder, indexed, neighbours, taken):
    clip(folder / "a.mp4", creation_time=UTC)
    for number, (offset, at) in enumerate(neighbours):
        photo(folder / f"{number}.jpg", "2016-07-09T21:00:00", at, OffsetTimeOriginal=offset)
    assert indexed()["a.mp4"].taken == taken


@pytest.mark.parametrize("wrap", [lambda xmp: box(b"uuid", XMP_UUID, xmp), lambda xmp: user_data(box(b"XMP_", xmp))])
@pytest.mark.parametrize(
    ("written", "taken"),
    [("1998-07-18T15:00:00", "1998-07-18T15:00:00"), ("1998", "1998"), (LOCAL, LOCAL), ("", "2016-07-10T04:15:00")],
)
def test_embedded_xmp_is_read_and_its_date_comes_first(folder, indexed, wrap, written, taken):
    lists = listing("dc:subject", "Regatta") + listing("ext:PersonInImage", "Zoë") + listing("dc:description", "Won")
    position = f'exif:GPSLatitude="{PARIS[0]}" exif:GPSLongitude="{PARIS[1]}"'
    packet = xmp_of(lists, f'exif:DateTimeOriginal="{written}" {position}')
    with_boxes(clip(folder / "a.mp4", creation_time=UTC), wrap(packet))
    video = indexed()["a.mp4"]
    assert (video.taken, video.keywords, video.people) == (taken, ("Regatta",), ("Zoë",))
    assert (video.caption, video.place.town) == ("Won", "Paris")


def test_windows_tags_rating_and_comment_are_read(folder, indexed):
    tags = windows_entry(b"WM/Category", 8, *(f"{tag}\0".encode("utf-16-le") for tag in ("Allotment", "Blåbær")))
    stars = windows_entry(b"WM/SharedUserRating", 19, struct.pack("<Q", 75))
    with_boxes(clip(folder / "a.mp4", comment="First beans"), user_data(box(b"Xtra", stars, tags)))
    clip(folder / "b.mp4", [("blue", 2)], comment="vid:v09044g40000")
    a, b = indexed()["a.mp4"], indexed()["b.mp4"]
    assert (a.keywords, a.details.rating, a.caption, b.caption) == (("Allotment", "Blåbær"), 4, "First beans", None)


@settings(derandomize=True, deadline=None, max_examples=400)
@given(
    st.sampled_from([*CAMERAS.values(), user_data(box(b"Xtra", windows_entry(b"WM/Category", 8, b"a\0")))]), st.data()
)
def test_damaged_boxes_raise_nothing_and_give_no_impossible_date(whole, data):
    damaged = bytearray(whole)
    for at, byte in data.draw(st.dictionaries(st.integers(0, min(len(whole), 260) - 1), st.integers(0, 255))).items():
        damaged[at] = byte
    found = boxes.read_boxes(io.BytesIO(damaged))
    camera = boxes.from_camera(found)
    assert len(boxes.from_windows(found.get(boxes.WINDOWS, b"")).keywords) <= 1
    assert not camera or not camera.taken or "1826" <= camera.taken < "3"


@pytest.mark.parametrize(("rotation", "bar"), [(0, (62, 24)), (180, (2, 24)), (90, (24, 62)), (-90, (24, 2))])
def test_a_mirrored_clip_is_shown_mirrored(library, folder, indexed, rotation, bar):
    clip(folder / "a.mp4", rotation=rotation, mirrored=True)
    image = library.picture(indexed()["a.mp4"]).load()
    assert min(image.getpixel(bar)) > 200


def test_a_mirrored_clip_that_an_earlier_reader_saw_upside_down_is_looked_at_again_once(library, folder):
    clip(folder / "a.mp4", mirrored=True)
    clip(folder / "b.mp4", [("blue", 2)])
    index(library, folder)
    for is_earlier, looks in ((True, 1), (False, 0)):
        with library.store.writing() as db:
            db.execute("UPDATE files SET reading = ''")
            if is_earlier:
                db.execute("UPDATE files SET facts = json_remove(facts, '$.is_mirrored', '$.speed')")
        index(library, folder, encoder := Encoder())
        assert (encoder.images, library.counts().searchable) == (looks, 2)
    assert library.derived.has_thumbnail(by_name(library)["a.mp4"].digest)
