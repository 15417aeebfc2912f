import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from albums.file_transfer import copy_in, copy_out
from albums.library import Library
from pretrained.errors import LookbackError
from tests.albums.making import index, photo


@settings(derandomize=True, deadline=None, max_examples=40, suppress_health_check=list(HealthCheck))
@given(name=st.text(max_size=300) | st.sampled_from(["../../a.jpg", "..", ".a.jpg", "a.json", "a.jpg~", "C:\\a.jpg"]))
def test_a_dropped_photo_is_kept_in_its_folder_and_indexed_whatever_its_name(tmp_path_factory, name):
    root = tmp_path_factory.mktemp("drop")
    library = Library(root / "home")
    photo(root / "a.jpg")

    assert copy_in(library, root / "a.jpg", name).parent == library.dropped
    assert index(library, library.dropped).photos == 1


def test_copying_out_replaces_nothing_and_repeats_nothing(tmp_path):
    library, out = Library(tmp_path / "home"), tmp_path / "out"
    for folder in ("one", "two"):
        photo(tmp_path / "photos" / folder / "a.jpg", scene=folder)
    index(library, tmp_path / "photos")
    out.mkdir()
    (out / "a.jpg").write_bytes(b"mine")

    for _ in range(2):
        assert copy_out(library, list(library.all_photos()), out) == 2

    assert sorted(path.name for path in out.iterdir()) == ["a 2.jpg", "a 3.jpg", "a.jpg"]
    assert (out / "a.jpg").read_bytes() == b"mine"
    with pytest.raises(LookbackError, match="own library"):
        copy_out(library, [], library.thumbnails)
