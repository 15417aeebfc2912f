import pytest

from albums.library import Library
from tests.albums.making import by_name, index


@pytest.fixture
def library(tmp_path):
    return Library(tmp_path / "home")


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "photos").mkdir()
    return tmp_path / "photos"


@pytest.fixture
def indexed(library, folder):
    """Indexes the folder, and returns its photos by file name."""

    def run():
        index(library, folder)
        return by_name(library)

    return run
