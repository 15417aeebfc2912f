import gc
import shutil

import pytest

from albums.library import Library
from tests.albums.making import Encoder, by_name, index, names, traces
from tests.albums.store.released import released_library
from tests.painted_faces import index_faces

TOLD = [
    ("person", "Ana"),
    ("rename", "Ana: Anna"),
    ("relation", "wife: Anna"),
    ("place", "Oslo"),
    ("event_name", "Kite day"),
    ("date", "1999"),
    ("birthday", "Anna: --05-04"),
]


@pytest.fixture
def home(tmp_path):
    return released_library(2, tmp_path)


@pytest.fixture
def photos(home):
    return home.parent / "photos"


def assert_whole(library, photos):
    found = by_name(library)
    assert [(each.kind, each.value) for each in library.corrections.all()] == TOLD
    assert library.excluded() == [photos / "Private"] and "secret.jpg" not in found and "shared.jpg" in found
    assert sorted(names(library, library.labelled("Anna"))) == ["1.jpg", "2.jpg", "3.jpg"]
    assert (found["1.jpg"].place.town, found["3.jpg"].event_name) == ("Oslo", "Kite day")


def test_it_opens_whole_and_in_silence(home, photos, caplog):
    library = Library(home)
    assert_whole(library, photos)
    assert [each.id for each in library.corrections.all()] == [1, 3, 4, 5, 6, 7, 8]
    assert library.counts().searchable == 6 and (home / "library.sqlite.v2.backup").exists() and not caplog.text


def test_its_first_scan_mends_what_that_release_got_wrong(home, photos):
    library, encoder = Library(home), Encoder()
    hidden, named = (by_name(library)[name] for name in ("hidden.jpg", "named.jpg"))
    index(library, photos, encoder)
    assert_whole(library, photos)
    assert by_name(library).keys() == {"1.jpg", "2.jpg", "3.jpg", "shared.jpg", "clip.mp4"} and encoder.images == 1
    assert not traces(library, hidden.digest) and not library.derived.has_thumbnail(named.digest)
    assert names(library, library.privacy.copies(photos / "Private")) == ["shared.jpg"]
    shutil.copy(photos / "Private/secret.jpg", photos / "copy.jpg")
    shutil.copy(named.paths[0], photos / "exported.jpg")
    index(library, photos)
    assert "copy.jpg" not in by_name(library) and by_name(library)["exported.jpg"].taken == "1999"


def test_its_told_file_alone_remakes_it(home, photos):
    (home / "library.sqlite").unlink()
    library = Library(home)
    library.include(photos / "Private")  # that release did not note which copies the user had kept
    index_faces(library, photos)
    library.exclude(photos / "Private")
    assert_whole(library, photos)


def test_its_export_is_imported(home, photos, tmp_path):
    index_faces(library := Library(tmp_path / "new"), photos)
    assert (library.take_in(home / "told.json"), library.take_in(home / "told.json")) == ((7, 1), (0, 0))
    assert_whole(library, photos)


def test_its_store_copied_back_after_the_upgrade_is_brought_up_to_date(home, photos, tmp_path):
    shutil.copy(home / "library.sqlite", tmp_path / "older")
    library = Library(home)
    library.corrections.undo(4)
    library.exclude(photos / "Old.photoslibrary")
    library.store.close()
    gc.collect()  # the connections of threads that have ended
    shutil.copy(tmp_path / "older", home / "library.sqlite")
    library = Library(home)
    assert "hidden.jpg" not in by_name(library) and not traces(library, "hidden.jpg")
    assert library.corrections.facts("relation") == [] and len(library.corrections.undone()) == 1
