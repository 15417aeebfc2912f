import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from albums.file_transfer import copy_in, copy_out
from albums.library import Library
from pretrained.errors import LookbackError
from tests.albums.making import by_name, index, photo, takeout


@settings(derandomize=True, deadline=None, max_examples=40, suppress_health_check=list(HealthCheck))
@given(name=st.text(max_size=300) | st.sampled_from(["../../a.jpg", "..", ".a.jpg", "a.json", "a.jpg~", "C:\\a.jpg"]))
def test_a_dropped_photo_is_kept_in_its_folder_and_indexed_whatever_its_name(tmp_path_factory, name):
    root = tmp_path_factory.mktemp("drop")
    library = Library(root / "home")
    photo(root / "a.jpg")

    assert copy_in(library, root / "a.jpg", name).is_relative_to(library.dropped)
    assert index(library, library.dropped).photos == 1


def test_copying_out_replaces_nothing_and_repeats_nothing(tmp_path):
    library, out = Library(tmp_path / "home"), tmp_path / "out"
    for folder in ("one", "two"):
        photo(tmp_path / "photos" / folder / "a.jpg", scene=folder)
    index(library, tmp_path / "photos")
    out.mkdir()
    (out / "a.jpg").write_bytes(b"mine")

    for _ in range(2):
        assert copy_out(library, list(library.all_photos()), out) == (2, [])

    assert sorted(path.name for path in out.iterdir()) == ["a 2.jpg", "a 3.jpg", "a.jpg"]
    assert (out / "a.jpg").read_bytes() == b"mine"
    with pytest.raises(LookbackError, match="own library"):
        copy_out(library, [], library.thumbnails)


def test_a_dropped_folder_keeps_its_name_and_its_sidecars(tmp_path):
    library = Library(tmp_path / "home")
    (tmp_path / "sidecar").write_bytes(takeout(1_600_000_000))
    copy_in(library, tmp_path / "sidecar", "Anna's wedding/a.jpg.json")
    copy_in(library, photo(tmp_path / "a.jpg"), "Anna's wedding/a.jpg")
    index(library, library.dropped)
    (kept,) = library.all_photos()
    assert (kept.album, kept.taken) == ("Anna's wedding", "2020-09-13")


def test_copying_out_names_the_photo_that_failed(tmp_path):
    library = Library(tmp_path / "home")
    for name in ("a.jpg", "b.jpg"):
        photo(tmp_path / "photos" / name)
    index(library, tmp_path / "photos")
    (tmp_path / "photos" / "a.jpg").unlink()
    assert copy_out(library, list(library.all_photos()), tmp_path / "out") == (1, ["a.jpg: No such file or directory"])


def test_removed_photos_do_not_return_with_the_next_drop_and_are_not_deleted(tmp_path):
    library = Library(tmp_path / "home")
    for name in ("a.jpg", "b.jpg"):
        copy_in(library, photo(tmp_path / name), name)
    index(library, library.dropped)
    library.forget(library.dropped)
    for name in ("b.jpg", "c.jpg"):
        copy_in(library, photo(tmp_path / name), name)
    index(library, library.dropped)
    assert by_name(library).keys() == {"b.jpg", "c.jpg"}
    assert {path.name for path in library.removed.rglob("*.jpg")} == {"a.jpg", "b.jpg"}


def test_those_that_an_earlier_release_removed_do_not_return_either(tmp_path):
    library = Library(tmp_path / "home")
    photo(library.dropped / "removed.jpg")
    copy_in(library, photo(tmp_path / "a.jpg"), "a.jpg")
    index(library, library.dropped)
    assert list(by_name(library)) == ["a.jpg"]


@pytest.mark.parametrize(
    "name", ["My.photoslibrary/resources/derivatives/masters/A/a.jpg", "iCloud/Recently Deleted/a.jpg"]
)
def test_a_drop_takes_nothing_that_a_scan_would_leave_out(tmp_path, name):
    with pytest.raises(LookbackError, match=r"hidden|deleted"):
        copy_in(Library(tmp_path / "home"), photo(tmp_path / "a.jpg"), name)
