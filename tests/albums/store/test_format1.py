import pytest

from albums.library import Library
from tests.albums.making import Encoder, by_name, index, names
from tests.albums.store.released import released_library


@pytest.fixture
def home(tmp_path):
    return released_library(1, tmp_path)


def test_it_opens_whole(home):
    library = Library(home)
    assert [(each.kind, each.value) for each in library.corrections.all()] == [
        ("person", "Anna"),
        ("place", "Oslo"),
        ("event_name", "Kite day"),
    ]
    assert library.excluded() == [home.parent / "photos/Private"]
    assert (by_name(library)["kite.jpg"].people, by_name(library)["kite.jpg"].read_text) == (("Anna",), "EXIT")
    assert len(library.vectors("pixels", "fake@main", library.select())) == library.counts().searchable == 4
    assert names(library, library.with_words("桜", ["caption"])) == ["kyoto.jpg"]
    assert (home / "library.sqlite.v1.backup").exists() and b"Kite day" in (home / "told.json").read_bytes()


def test_better_reading_reaches_it_with_nothing_embedded_again(home):
    library, encoder = Library(home), Encoder("fake@main")
    before = by_name(library)
    assert before["apple.jpg"].place.country == "Kyrgyzstan"
    index(library, home.parent / "photos", encoder)
    after = by_name(library)
    assert (after["apple.jpg"].place.town, encoder.images, encoder.texts) == ("New York", 0, 0)
    assert {name: each.id for name, each in after.items()} == {name: each.id for name, each in before.items()}
    assert after["IMG-20220915-WA0002.jpg"].taken == after["kite.jpg"].taken
    assert len(library.select()) == 3
