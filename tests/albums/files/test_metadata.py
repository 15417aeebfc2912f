import json
from contextlib import suppress
from xml.sax.saxutils import escape

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from albums.files.captions import album_title, written_by_people
from albums.files.sidecars import MAX_BYTES, Sidecars, from_takeout
from albums.files.xmp import from_xmp
from pretrained.text.words import fold
from tests.albums.making import PARIS, listing, photo, takeout, xmp_of

LONG = "A_very_long_exported_photo_name_from_an_editor"
WORDS = st.text(st.characters(categories=["L", "N", "P"]), min_size=1, max_size=20)
JSON = st.recursive(
    st.none() | st.integers() | st.floats() | st.text(max_size=5),
    lambda inner: (
        st.lists(inner, max_size=2)
        | st.dictionaries(
            st.sampled_from(["photoTakenTime", "timestamp", "geoData", "latitude", "people", "name"]), inner
        )
    ),
    max_leaves=6,
)


@pytest.mark.parametrize(
    ("name", "sidecar"),
    [
        ("a.jpg", "a.jpg.json"),
        ("a.jpg", "a.json"),
        ("a.JPG", "a.jpg.supplemental-metadata.json"),
        ("a.jpg", "a.jpg.suppl.json"),
        ("a.jpg", "a.jpg..json"),
        ("a(1).jpg", "a.jpg(1).json"),
        ("a(1).jpg", "a(1).jpg.json"),
        ("a(2).jpg", "a.jpg.supplemental-metadata(2).json"),
        ("a-edited.jpg", "a.jpg.json"),
        ("a-modifie\u0301.jpg", "a.jpg.json"),
        ("a-edited(1).jpg", "a.jpg(1).json"),
        (f"{LONG}_.jpg", f"{LONG}.json"),
        (f"{LONG[:44]}.jpg", f"{LONG[:44]}.j.json"),
        ("b-edited.jpg", "b.HEIC.supplemental-metadata.json"),
        ("a.jpg", "a.jpg.xmp"),
        ("a.cr2", "a.XMP"),
    ],
)
def test_sidecars_are_found_under_all_their_names(name, sidecar):
    assert Sidecars([sidecar, "metadata.json", "ab.jpg.json", "a.png.json", "a.jpg(3).json"]).of(name) == [sidecar]


def test_a_numbered_photo_does_not_take_its_namesakes_sidecar():
    assert Sidecars(["a.jpg.json"]).of("a(1).jpg") == []


@pytest.mark.parametrize(
    "saved", [lambda data: data, lambda data: b"\xef\xbb\xbf\r\n\r\n" + data.replace(b"\n", b"\r\n\r\n") + b"\r\n"]
)
def test_sidecars_read_the_same_however_they_were_saved(library, folder, indexed, saved):
    record = takeout(1689373800, PARIS, description="Feu d'artifice à minuit", people=[{"name": "Zoë"}])
    photo(folder / "a.jpg").with_suffix(".jpg.json").write_bytes(saved(record))
    packet = xmp_of(listing("dc:subject", "Blåbær"), 'exif:GPSLatitude="18,29.4S" exif:GPSLongitude="70,18,36W"')
    photo(folder / "b.jpg").with_suffix(".xmp").write_bytes(saved(packet))
    a, b = indexed()["a.jpg"], indexed()["b.jpg"]
    assert (a.caption, a.people, a.place.town) == ("Feu d'artifice à minuit", ("Zoë",), "Paris")
    assert (b.keywords, b.lat, b.lon, library.skipped()) == (("Blåbær",), -18.49, -70.31, [])


def test_a_sidecar_that_comes_changes_or_goes_is_picked_up(folder, indexed):
    sidecar = photo(folder / "a.jpg", ImageDescription="Inside").with_suffix(".xmp")
    assert indexed()["a.jpg"].caption == "Inside"
    for caption in ("First", "Second"):
        sidecar.write_bytes(xmp_of(listing("dc:description", caption)))
        assert indexed()["a.jpg"].caption == caption
    sidecar.unlink()
    assert indexed()["a.jpg"].caption == "Inside"


@pytest.mark.parametrize(
    ("suffix", "content", "cause"),
    [
        (".json", b'{"photoTakenTime": ', "Invalid JSON"),
        (".json", b'{"photoTakenTime": {"timestamp": "soon"}}', "photoTakenTime.timestamp"),
        (".json", None, "limit of 8 MB"),
        (".xmp", b"<x:xmpmeta", "not well-formed"),
        (".xmp", b'<!DOCTYPE a [<!ENTITY b "c">]><a>&b;</a>', "Entities"),
    ],
)
def test_a_bad_sidecar_is_reported_and_its_photo_kept(library, folder, indexed, suffix, content, cause):
    sidecar = photo(folder / "a.jpg", "2020-01-02T03:04:05").with_suffix(suffix)
    sidecar.write_bytes(content or b" " * (MAX_BYTES + 1))
    assert indexed()["a.jpg"].taken == "2020-01-02T03:04:05"
    [(path, reason)] = library.skipped()
    assert path == sidecar and cause in reason


@settings(derandomize=True, max_examples=200, deadline=None)
@given(JSON, st.binary(max_size=40), st.integers(0, 600))
def test_any_sidecar_is_read_or_refused_with_a_value_error(record, junk, cut):
    packet = xmp_of(listing("dc:subject", "a"), 'exif:GPSLatitude="1,2N" exif:GPSLongitude="3,4E"')
    for parse, data in [(from_takeout, json.dumps(record).encode()), (from_xmp, packet[:cut] + junk + packet[cut:])]:
        with suppress(ValueError):
            point = parse(data).point
            assert point is None or (abs(point[0]) <= 90 and abs(point[1]) <= 180)


@settings(derandomize=True, deadline=None)
@given(st.lists(WORDS, max_size=3), WORDS, st.sampled_from(["utf-8", "utf-16"]))
def test_sidecar_text_is_read_back(keywords, caption, encoding):
    packet = xmp_of(listing("dc:subject", *map(escape, keywords))).decode().encode(encoding)
    assert from_xmp(packet).keywords == keywords
    assert from_takeout(takeout(description=caption)).descriptions == [caption]


def test_people_come_from_regions_and_keyword_trees(folder, indexed):
    regions = """<rs:Regions rdf:parseType="Resource"><rs:RegionList><rdf:Bag>
        <rdf:li><rdf:Description rs:Name="Æske" rs:Type="Face"/></rdf:li>
        <rdf:li rdf:parseType="Resource"><rs:Name>Rex</rs:Name><rs:Type>Pet</rs:Type></rdf:li>
        <rdf:li rs:Name="centre" rs:Type="PhotoFinder"/><rdf:li MPReg:PersonDisplayName="Zoe\u0308"/>
        </rdf:Bag></rs:RegionList></rs:Regions>"""
    trees = listing("lr:hierarchicalSubject", "People|Family|Anna", "Places|Oslo")
    photo(folder / "a.jpg", xmp=xmp_of(regions + trees + listing("ext:PersonInImage", "Ben")))
    photo(folder / "b.jpg", xmp=xmp_of(listing("dc:subject", "Anna", "Oslo")))
    assert indexed()["a.jpg"].people == ("Æske", "Rex", "Zoë", "Ben", "Anna")
    assert indexed()["b.jpg"].people == ("Anna",)


def test_accents_survive_the_old_formats(folder, indexed):
    photo(folder / "exif.jpg", ImageDescription="Tromsø på ski".encode(), XPKeywords="snø;fjell\0".encode("utf-16-le"))
    photo(folder / "iptc.jpg", iptc=[(120, "Café crème".encode("cp1252")), (25, "Žilina".encode()), (25, b"????")])
    assert [(found.caption, found.keywords) for found in indexed().values()] == [
        ("Tromsø på ski", ("snø", "fjell")),
        ("Café crème", ("Žilina",)),
    ]


def test_a_title_stands_in_for_a_boilerplate_description(folder, indexed):
    photo(
        folder / "a.jpg", ImageDescription="Acme Z9", Make="Acme", Model="Z9", xmp=xmp_of(listing("dc:title", "Pier"))
    )
    assert indexed()["a.jpg"].caption == "Pier"


def test_boilerplate_is_no_caption():
    junk = ["OLYMPUS DIGITAL CAMERA  ", "SONY DSC", "KONICA MINOLTA DIGITAL CAMERA", "SAMSUNG CAMERA PICTURES", "  "]
    junk += ["Processed with VSCO with a6 preset", "Created with GIMP", "binary comment", "DCIM\\100GOPRO", "default"]
    junk += ["IMG_1234", "holiday.JPG", "dav", '{"shape": [4, 4]}', "<KENOX S630  / Samsung S630>", "0001", "Untitled"]
    real = [
        "My new digital camera broke",
        "Made with love by Gran",
        "Canon Beach",
        "Sony",
        "🎂",
        "東京",
        "Olympus summit",
    ]
    junk += ["filter: 0; jpegRotation: 90; sceneMode: 2; brp: 0"]
    real += ["Left: Anna, middle: Ben, right: Carl Berg", f"Canon {'1' * 60} on the shelf"]
    assert written_by_people(junk + real) == real


@pytest.mark.parametrize(
    ("path", "title"),
    [
        *[
            (path, "")
            for path in ("2015", "DCIM/100CANON", "Google Photos/Photos from 2023", "2015-06-14", "June 2015")
        ],
        ("New folder (2)", ""),
        ("Anna's wedding/DCIM/101_PANA", "Anna's wedding"),
        ("2015/2015-06 Italy", "2015-06 Italy"),
    ],
)
def test_album_titles(path, title):
    assert album_title(path.split("/")) == title


def test_fold():
    assert (
        fold("  Tromsø, Æbeltoft—Straße; St. John’s ŁÓDŹ İzmir_2") == "tromso aebeltoft strasse st johns lodz izmir 2"
    )
