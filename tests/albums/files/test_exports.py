"""Files as other programs leave them."""

from dataclasses import replace
from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image, ImageDraw

from albums.files.captions import album_title
from albums.files.named_dates import from_file_name, from_folders
from albums.library import Library
from tests.albums.making import LISBON, by_name, index, listing, names, photo, scenic, takeout, xmp_of

TOKYO = (35.66, 139.70)


def test_apples_sidecars_keep_the_hemisphere_apart(folder, indexed):
    position = 'exif:GPSLatitude="34.6" exif:GPSLatitudeRef="S" exif:GPSLongitude="58.38" exif:GPSLongitudeRef="W"'
    photo(folder / "a.jpg").with_suffix(".xmp").write_bytes(xmp_of(attributes=position))
    assert indexed()["a.jpg"].place.town == "Buenos Aires"


@pytest.mark.parametrize(
    ("sidecar", "taken"),
    [
        ("1992-12-24T18:00:00", "1992-12-24T18:00:00"),
        ("1992", "1992"),
        ("2020-04-12T15:09:44", "2020-04-12T15:09:44"),
        ("2020-04-11T20:54:44", "2020-04-11T15:09:44"),
        ("2020-04-11T06:09:44Z", "2020-04-11T15:09:44"),
        ("2020-04", "2020-04-11T15:09:44"),
    ],
)
def test_a_sidecars_date_wins_unless_only_the_zone_differs(folder, indexed, sidecar, taken):
    packet = xmp_of(attributes=f'photoshop:DateCreated="{sidecar}"')
    photo(folder / "a.jpg", "2020-04-11T15:09:44").with_suffix(".xmp").write_bytes(packet)
    assert indexed()["a.jpg"].taken == taken


def test_an_uploads_time_corrects_nothing(folder, indexed):
    sidecar = takeout(1700000000, creationTime={"timestamp": "1700000000"})
    photo(folder / "a.jpg", "2010-04-11T15:09:44").with_suffix(".jpg.json").write_bytes(sidecar)
    assert indexed()["a.jpg"].taken == "2010-04-11T15:09:44"


def test_a_scans_time_is_no_capture_time(folder, indexed):
    scanner = {"Model": "CanoScan 9000F", "DateTimeDigitized": "2021:01:17 10:15:00"}
    photo(folder / "a.jpg", "2021-01-17T10:15:00", **scanner)
    photo(folder / "b.jpg", "1981-05-05T12:00:00", **scanner)
    photo(folder / "Summer 1978/c.jpg", DateTimeDigitized="2021:01:17 10:15:00")
    photo(folder / "Scans 2021/Scan_20210117.jpg")
    assert {name[0]: each.taken for name, each in indexed().items()} == {
        "a": None,
        "b": "1981-05-05T12:00:00",
        "c": "1978",
        "S": None,
    }


@pytest.mark.parametrize(
    ("path", "taken"),
    [
        ("25.12.2009 Christmas", "2009-12-25"),
        ("12-25-2009", "2009-12-25"),
        ("03.04.2015-05.04.2015 Harz", "2015"),
        ("2015/04.03 Zoo", "2015"),
        ("2015/01 Skiing", "2015"),
        ("2015/06 June/14", "2015-06-14"),
        ("2014/2014-07/02", "2014-07-02"),
        ("März 2011", "2011-03"),
        ("1er août 2011", "2011-08-01"),
        ("25 de marzo de 2015", "2015-03-25"),
        ("Wedding, June 14th, 2015", "2015-06-14"),
        ("3-5 May 2015", "2015-05"),
        ("Июнь 2015", "2015-06"),
        ("2015年6月14日", "2015-06-14"),
        *[(name, "2015") for name in ("Aunt May 2015", "Cape May 2015", "Jan's wedding 2015", "Lloret de Mar 2015")],
        ("Winter 2011-12", "2011"),
        ("Scandinavia 2015", "2015"),
        *[(name, None) for name in ("takeout-20240105T101500Z-001/Wedding", "iCloud export 2024-01-05", "Backup 2020")],
    ],
)
def test_folder_names(path, taken):
    assert from_folders(path.split("/")) == taken


@settings(derandomize=True, deadline=None)
@given(st.dates(date(2001, 1, 2), date(2024, 1, 1)), st.sampled_from(["%d.%m.%Y", "%m-%d-%Y", "%d %B %Y", "%b %d %Y"]))
def test_a_name_never_yields_another_day(day, pattern):
    for taken in (from_file_name(f"{day:{pattern}} zoo"), from_folders([f"{day:{pattern}} zoo"])):
        assert day.isoformat().startswith(taken)


def test_a_camera_on_home_time_joins_the_phone(folder, indexed):
    photo(folder / "phone.jpg", "2023-04-03T10:00:00", TOKYO, Model="Phone")
    photo(folder / "camera.jpg", "2023-04-02T18:05:00", OffsetTimeOriginal="-07:00")
    photo(folder / "tagged.jpg", "2023-04-02T18:10:00", TOKYO, OffsetTimeOriginal="-07:00")
    photo(folder / "later.jpg", "2023-04-20T18:05:00", OffsetTimeOriginal="-07:00")
    photos = indexed()
    assert [each.taken[5:16] for each in photos.values()] == [
        "04-03T10:00",
        "04-03T10:05",
        "04-03T10:10",
        "04-20T18:05",
    ]
    assert photos["camera.jpg"].event == photos["phone.jpg"].event


def test_the_order_of_a_child_and_its_parent_does_not_matter(folder, tmp_path):
    child = photo(folder / "Italy 2015/DCIM/a.jpg").parent
    results = []
    for order in ([child, folder], [folder, child]):
        library = Library(tmp_path / order[0].name.upper())
        for each in (*order, child):
            index(library, each)
        results.append(replace(by_name(library)["a.jpg"], id=0))
    assert results[0] == results[1] and (results[0].taken, results[0].album) == ("2015", "Italy 2015")


@pytest.mark.parametrize(
    "parts", [("Takeout", "Takeout 2"), [f"takeout-20240105T101500Z-00{number}/Takeout" for number in (1, 2)]]
)
def test_takeout_in_parts_and_its_bin(library, folder, parts):
    one, other = (folder / part / "Google Foto/Foton från 2019" for part in parts)
    photo(one / "tram.jpg")
    photo(other / "binned.jpg").with_suffix(".jpg.json").write_bytes(takeout(trashed=True))
    (other / "tram.jpg.supplemental-metadata.json").write_bytes(takeout(1556964000, LISBON))
    for root in (folder / parts[0], folder):
        index(library, root)
        assert [(each.taken, each.album) for each in library.all_photos()] == [("2019-05-04T11:00:00", "")]


@pytest.mark.parametrize(
    "name",
    [
        "Fotos von 2019",
        "Photos de 2019",
        "Фото 2019 г",
        "2019 年の写真",
        "Zdjęcia z 2019",
        "2019년 사진",
        "Foto's uit 2019",
    ],
)
def test_takeouts_year_folders_are_no_albums(name):
    assert (album_title(["Google Фото", name]), from_folders([name])) == ("", "2019")
    assert album_title(["Google Photos", "Photos from Rome 2019"]) == "Photos from Rome 2019"


@pytest.mark.parametrize(
    ("comment", "caption"),
    [
        (b"ASCII\0\0\0Lanterns  ", "Lanterns"),
        (b"UNICODE\0" + "Café".encode("utf-16-be"), "Café"),
        (b"UNICODE\0" + "京都の桜".encode("utf-16-le"), "京都の桜"),
        (bytes(8) + b"\x03\x81a\x02", None),
        (b"ASCII\0\0\0filter: 0; fileterIntensity: 0.0; module: photo;", None),
    ],
)
def test_user_comments(folder, indexed, comment, caption):
    photo(folder / "a.jpg", UserComment=comment)
    assert indexed()["a.jpg"].caption == caption


def test_location_created(folder, indexed):
    fields = "<ext:City>Porto</ext:City><ext:CountryName>Portugal</ext:CountryName>"
    photo(folder / "a.jpg", xmp=xmp_of(listing("ext:LocationCreated", fields)))
    assert str(indexed()["a.jpg"].place) == "Porto, Portugal"


def test_words_inside_unspaced_captions(library, folder, indexed):
    photo(folder / "a.jpg", iptc=[(120, "我们一起去长城玩".encode())])
    photo(folder / "b.jpg", iptc=[(120, "城市很长".encode())])
    indexed()
    assert names(library, library.with_words("长城", ["caption"])) == ["a.jpg"]


def test_iptc_of_an_unknown_character_set_is_no_place(library, folder, indexed):
    photo(folder / "a.jpg", iptc=[(90, "Łódź".encode("cp1250"))])
    photo(folder / "b.jpg", iptc=[((1, 90), b"\x1b-B"), (90, "Łódź".encode("iso8859-2"))])
    assert (indexed()["a.jpg"].place, indexed()["b.jpg"].place.country) == (None, "Poland")
    assert [(path.name, "misread" in reason) for path, reason in library.skipped()] == [("a.jpg", True)]


def test_smaller_and_forwarded_copies_count_once(library, folder, indexed):
    scenic(folder / "Sent/IMG-20220915-WA0002.jpg", width=300)
    indexed()
    scenic(folder / "mail/kite.jpg", "2022-07-02T14:00:05", width=200)
    scenic(folder / "DSC1.jpg", "2022-07-02T14:00:05", width=960)
    scenic(folder / "tripod.jpg", "2022-07-02T14:00:09", width=961, scene=1)
    scenic(folder / "tripod again.jpg", "2022-07-02T14:00:11", width=961, scene=1)
    assert indexed()["IMG-20220915-WA0002.jpg"].taken == "2022-07-02T14:00:05"
    assert names(library, library.select()) == ["DSC1.jpg", "tripod.jpg", "tripod again.jpg"]
    (folder / "DSC1.jpg").unlink(), (folder / "mail/kite.jpg").unlink()
    assert indexed()["IMG-20220915-WA0002.jpg"].taken == "2022-09-15"


def test_two_documents_of_one_form_are_not_copies(library, folder, indexed):
    for total, width in (("18.20", 600), ("74.95", 500)):
        image = Image.new("RGB", (600, 800), "white")
        ImageDraw.Draw(image).text((60, 60), f"BAKERY\n\nBread\n\nTotal {total}", "black", font_size=36)
        image.resize((width, width * 4 // 3)).save(folder / f"{width}.jpg")
    indexed()
    assert len(library.select()) == 2


def test_screenshots_are_told_from_photos(folder, indexed):
    photo(folder / "Bildschirmfoto 2022-03-08.jpg")
    photo(folder / "IMG_1.jpg", UserComment=b"ASCII\0\0\0Screenshot")
    Image.new("RGB", (1170, 2532)).save(folder / "IMG_2.png")
    photo(folder / "Screenshots/bridge.jpg")
    assert [name for name, each in indexed().items() if each.kind == "photo"] == ["bridge.jpg"]
