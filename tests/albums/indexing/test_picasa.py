import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from albums.indexing import picasa
from albums.store.apple_catalogue import CatalogueError
from tests.albums.making import Encoder, by_name, dng, exif_of, index, photo, traces
from tests.painted_faces import index_faces, portrait

CONTACTS = "[Contacts2]\n5b1e0c77a2d94f30=Zoë Berg;zoe@example.org;\n"
INI = f"""{CONTACTS}[.album:ca51]
name=Harbour days
[A.JPG]
star=yes
caption=100% = all of us; at last
keywords=sea, red sail
geotag=48.8584,2.2945
albums=ca51,unknown
[Café.jpg]
hidden=yes
[a.jpg]
faces=rect64(56002a00ac00c800),5b1e0c77a2d94f30;rect64(1000100020002000),ffffffffffffffff
"""


@pytest.mark.parametrize(
    ("name", "saved"),
    [
        (".picasa.ini", INI.encode()),
        (".picasa.ini", INI.replace("\n", "\r\n\r\n").encode("utf-8-sig")),
        (".picasa.ini", f"stray line\n{INI}".replace("n=yes", 'n = "Yes" ').encode() + bytes(9)),
        ("Picasa.ini", INI.encode("cp1252")),
    ],
)
def test_what_was_done_in_picasa_is_read_and_hidden_photos_stay_out(library, folder, indexed, name, saved):
    for each in ("a.jpg", "b.jpg", "Cafe\u0301.jpg"):
        photo(folder / each)
    (folder / name).write_bytes(saved)
    a, b = indexed().values()
    assert (a.caption, a.keywords, a.people) == ("100% = all of us; at last", ("sea", "red sail"), ("Zoë Berg",))
    assert (a.details.favourite, a.place.town, a.album) == (True, "Paris", "Harbour days")
    assert (b.details.favourite, b.people, b.album, library.skipped()) == (None, (), "", [])


def test_a_named_folder_stays_the_album(folder, indexed):
    photo(folder / "Regatta" / "a.jpg").with_name(".picasa.ini").write_text(INI, encoding="utf-8")
    found = indexed()["a.jpg"]
    assert found.album == "Regatta" and "Harbour days" in found.keywords


@pytest.mark.parametrize(
    ("orientation", "stored", "box"),
    [(1, None, "50050005000e600"), (6, Image.Transpose.ROTATE_90, "5000b000e600fa00")],
)
def test_a_name_lands_on_its_face(library, folder, tmp_path, orientation, stored, box):
    portrait(upright := tmp_path / "upright.png", "rgb")
    image = Image.open(upright).transpose(stored) if stored else Image.open(upright)
    image.save(folder / "a.jpg", exif=exif_of(Orientation=orientation))
    (folder / ".picasa.ini").write_text(f"{CONTACTS}[a.jpg]\nfaces=rect64({box}),5b1e0c77a2d94f30", encoding="utf-8")
    index_faces(library, folder)
    assert [face.name for face in library.faces.in_photos(library.select())] == ["Zoë Berg", None, None]


def test_a_raw_files_faces_are_not_turned(folder):
    path = dng(folder / "a.dng", "2009-04-11T15:00:00", orientation=6)
    (folder / ".picasa.ini").write_text(f"{CONTACTS}[a.dng]\nfaces=rect64(40004000),5b1e0c77a2d94f30", encoding="utf-8")
    entry = picasa.catalogue_of(folder, [".picasa.ini"], ["a.dng"]).entries[str(path)]
    [(_, *middle)] = entry.read(path, None, [], folder).facts.regions
    assert middle == pytest.approx([0.125, 0.125], abs=0.001)


@pytest.mark.parametrize("hiding", ["[a.jpg]\nhidden=yes", "[Picasa]\nP2category=Hidden Folders"])
def test_a_photo_that_is_hidden_later_is_erased(library, folder, indexed, hiding):
    photo(folder / "b.jpg")
    photo(folder / "inner" / "a.jpg", ImageDescription="rendezvous")
    indexed()
    (folder / "inner" / ".picasa.ini").write_text(hiding)
    assert list(indexed()) == ["b.jpg"] and not traces(library, "rendezvous")


def test_a_change_reads_only_its_photo_again(library, folder):
    photo(folder / "a.jpg")
    photo(folder / "b.jpg")
    (folder / ".picasa.ini").write_text("[a.jpg]\nstar=yes\n")
    index(library, folder)
    (folder / ".picasa.ini").write_text("[a.jpg]\nbackuphash=1\n")
    assert index(library, folder, encoder := Encoder()).read == 1
    assert not encoder.images and not by_name(library)["a.jpg"].details.favourite


def test_while_it_cannot_be_read_nothing_is_taken_and_nothing_lost(library, folder, indexed):
    photo(folder / "a.jpg")
    photo(folder / "Café.jpg")
    photo(folder / "inner" / "c.jpg")
    (folder / ".picasa.ini").write_text(INI, encoding="utf-8")
    indexed()
    (folder / ".picasa.ini").write_text(INI, encoding="utf-16")
    assert list(indexed()) == ["a.jpg", "c.jpg"] and ".picasa.ini is damaged" in library.skipped()[0][1]


def test_a_dot_folder_that_was_added_by_name_keeps_its_photos(library, folder, indexed):
    photo(folder / "a.jpg").with_name(".picasa.ini").write_text("")
    index(library, photo(folder / ".inner" / "b.jpg").parent)
    assert set(indexed()) == {"a.jpg", "b.jpg"}


@settings(derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(INI.splitlines()) | st.text("[]=(),;.0af\0 ", max_size=12) | st.just("geotag=nan,1e9")))
def test_any_lines_keep_a_hidden_photo_out(tmp_path_factory, lines):
    folder = tmp_path_factory.mktemp("picasa")
    (folder / ".picasa.ini").write_text("\n".join([*lines, "[x.jpg]", "hidden=yes"]), encoding="utf-8")
    try:
        catalogue = picasa.catalogue_of(folder, [".picasa.ini"], ["a.jpg", "x.jpg"])
    except CatalogueError:
        assert "\0" in "".join(lines)
    else:
        assert str(folder / "x.jpg") in catalogue.hidden - catalogue.entries.keys()
