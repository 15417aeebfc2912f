"""An excluded photo stays out under any name."""

import shutil

import pytest

from albums.file_transfer import copy_in
from albums.keeping import privacy
from albums.library import Library
from pretrained.errors import LookbackError
from tests.albums.making import by_name, index, names, photo, traces


@pytest.fixture(params=["before indexing", "after indexing"])
def private(request, library, folder, indexed):
    photo(folder / "open.jpg")
    photo(folder / "Private/secret.jpg", ImageDescription="zeppelin")
    if request.param == "after indexing":
        indexed()
    library.exclude(folder / "Private")
    return folder / "Private"


@pytest.fixture
def shared(library, folder, indexed):
    """An excluded photo of which the library had a copy in another folder."""
    photo(folder / "open.jpg")
    shutil.copy(photo(folder / "Private/secret.jpg", ImageDescription="zeppelin"), folder / "copy.jpg")
    library.corrections.add("person", [indexed()["copy.jpg"].id], "Quentin")
    assert library.exclude(folder / "Private") == 0
    return folder / "Private"


def test_a_copy_stays_out_without_a_trace_and_the_user_is_told(library, folder, private, indexed):
    digest = privacy.digest_of(private / "secret.jpg")
    shutil.copytree(private, folder / "Backup")
    assert list(indexed()) == ["open.jpg"] and not traces(library, "zeppelin", "secret.jpg", digest)
    assert "excluded photos are left out of it: 1" in dict(library.skipped())[folder / "Backup"]
    shutil.rmtree(folder / "Backup")
    assert index(library, folder).skipped == 0


def test_a_restore_under_another_name_stays_out_even_with_a_new_store(library, folder, private, tmp_path):
    shutil.copy(private / "secret.jpg", tmp_path / "tape")
    shutil.rmtree(private)
    (tmp_path / "tape").rename(folder / "recovered.jpg")
    (tmp_path / "export.json").write_bytes(library.export())
    library.store.close()
    for file in library.home.glob("library.sqlite*"):
        file.unlink()
    rebuilt, early, late = Library(library.home), Library(tmp_path / "early"), Library(tmp_path / "late")
    index(late, folder)
    for other in (early, late):
        other.take_in(tmp_path / "export.json")
    assert list(by_name(late)) == ["open.jpg"]
    for other in (rebuilt, early, late):
        index(other, folder)
        assert list(by_name(other)) == ["open.jpg"] and not traces(other, "zeppelin")


def test_photos_that_join_the_folder_later_are_private_too(library, folder, private, indexed):
    photo(folder / "moved.jpg")
    indexed()
    (folder / "moved.jpg").rename(private / "moved.jpg")
    photo(private / "new.jpg")
    shutil.copytree(private, folder / "Backup")
    assert list(indexed()) == ["open.jpg"]


def test_no_private_file_is_read_twice(library, folder, private, indexed, monkeypatch):
    shutil.copytree(private, folder / "Backup")
    indexed()
    monkeypatch.setattr(privacy, "digest_of", lambda path: pytest.fail(f"{path} was read again"))
    revision = library.store.revision()
    assert index(library, folder).read == 0 and library.store.revision() == revision


def test_two_libraries_seal_one_photo_differently(library, private, tmp_path):
    (other := Library(tmp_path / "other")).exclude(private)
    digest = privacy.digest_of(private / "secret.jpg")
    assert len({library.seals.barring(digest), other.seals.barring(digest), None}) == 3


@pytest.mark.parametrize(("included", "returning"), [("Private", {"secret.jpg", "b.jpg"}), ("Backup", {"b.jpg"})])
def test_including_either_folder_lets_the_copy_in(library, folder, private, indexed, included, returning):
    shutil.copytree(private, folder / "Backup")
    (folder / "Backup/secret.jpg").rename(folder / "Backup/b.jpg")
    indexed()
    library.include(folder / included)
    assert indexed().keys() == {"open.jpg", *returning} and library.skipped() == []


def test_a_photo_that_was_taken_out_before_the_exclusion_is_not_private(library, folder, indexed):
    photo(folder / "Private/secret.jpg"), photo(folder / "Private/harmless.jpg")
    indexed()
    (folder / "Private/harmless.jpg").rename(folder / "harmless.jpg")
    library.exclude(folder / "Private")
    assert list(indexed()) == ["harmless.jpg"]


def test_an_earlier_copy_is_offered_and_taken_out(library, shared, indexed):
    assert indexed()["copy.jpg"].people == ("Quentin",)
    assert names(library, library.privacy.copies(shared)) == ["copy.jpg"]
    assert library.privacy.exclude_copies(shared) == 1
    assert not traces(library, "zeppelin", "Quentin", "copy.jpg")
    assert list(indexed()) == ["open.jpg"] and library.privacy.copies(shared) == []


def test_a_copy_that_the_user_kept_outlasts_a_move_and_a_new_store(library, folder, shared, indexed):
    (folder / "copy.jpg").rename(folder / "moved.jpg")
    assert indexed()["moved.jpg"].people == ("Quentin",)
    library.store.close()
    for file in library.home.glob("library.sqlite*"):
        file.unlink()
    index(rebuilt := Library(library.home), folder)
    assert by_name(rebuilt)["moved.jpg"].people == ("Quentin",)


def test_a_kept_copy_that_is_deleted_makes_the_photo_private(library, folder, shared, indexed):
    (folder / "copy.jpg").unlink()
    indexed()
    shutil.copytree(shared, folder / "Backup")
    assert list(indexed()) == ["open.jpg"] and not traces(library, "zeppelin", "Quentin")


def test_a_dropped_copy_is_refused(library, private):
    with pytest.raises(LookbackError, match="copy of an excluded photo"):
        copy_in(library, private / "secret.jpg", "a.jpg")
    assert not list(library.dropped.rglob("*.jpg"))
