import errno
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from albums.file_transfer import copy_out
from albums.files import disk
from albums.library import Library
from albums.store.database import Store
from pretrained.errors import LookbackError
from tests.albums.making import by_name, index, photo, traces


@pytest.fixture
def secret(library, folder, indexed):
    photo(folder / "open.jpg")
    photo(folder / "2020/Private/secret.jpg", ImageDescription="zeppelin")
    library.corrections.add("person", [indexed()["secret.jpg"].id], "Quentin")
    return by_name(library)["secret.jpg"]


def is_gone(library, secret):
    return not traces(library, "zeppelin", "Quentin", "secret.jpg", secret.digest) and "open.jpg" in by_name(library)


@pytest.mark.parametrize("rescanned", [False, True])
def test_photos_moved_into_a_folder_go_when_it_is_excluded(library, folder, secret, rescanned):
    (folder / "2020/Private").rename(folder.parent / "Vault")
    if rescanned:
        index(library, folder)
    assert library.exclude(folder.parent / "Vault") == 1
    assert is_gone(library, secret)


def test_photos_moved_into_an_excluded_folder_go_with_the_next_scan(library, folder, secret):
    (folder / "Vault").mkdir()
    library.exclude(folder / "Vault")
    secret.paths[0].rename(folder / "Vault/a.jpg")
    index(library, folder)
    assert is_gone(library, secret)


def test_a_deleted_folder_can_be_forgotten(library, folder, secret):
    shutil.rmtree(folder / "2020")
    index(library, folder)
    assert library.forget(folder / "2020") == 1
    assert is_gone(library, secret)


@pytest.mark.parametrize("move", [os.rename, lambda old, new: (shutil.copytree(old, new), shutil.rmtree(old))])
def test_an_excluded_folder_stays_out_when_its_parent_moves(library, folder, secret, move):
    library.exclude(folder / "2020/Private")
    photo(folder / "2020/Private/later.jpg")
    move(folder, moved := folder.with_name("pictures"))
    with pytest.raises(LookbackError, match="is excluded"):
        index(Library(library.home), moved / "2020/Private")
    index(library, moved)
    assert list(by_name(library)) == ["open.jpg"] and is_gone(library, secret)
    library.include(moved / "2020/Private")
    index(library, moved)
    assert len(by_name(library)) == 3


def test_a_renamed_excluded_folder_stays_out_and_a_namesake_does_not(library, folder, secret, indexed):
    library.exclude(folder / "2020/Private")
    (folder / "2020/Private").rename(folder / "2020/Misc")
    photo(folder / "Private/other.jpg")
    assert indexed().keys() == {"open.jpg", "other.jpg"}


def test_deleting_an_excluded_duplicate_leaves_the_original(library, folder, secret, indexed):
    shutil.copytree(folder / "2020", folder / "old")
    library.exclude(folder / "old/Private")
    shutil.rmtree(folder / "old")
    assert indexed()["secret.jpg"].people == ("Quentin",)


def test_a_result_that_arrives_after_the_exclusion_is_not_kept(library, folder, secret):
    library.cache.remember(f"{secret.digest}/crop", "graph", lambda: Library(library.home).exclude(folder / "2020"))
    assert is_gone(library, secret)


def test_an_erasure_that_was_cut_short_is_finished(library, folder, secret, tmp_path, monkeypatch):
    index(library, (folder / "2020").rename(tmp_path / "Other"))

    def full(store):
        raise LookbackError("The disk is full.")

    with monkeypatch.context() as patch, pytest.raises(LookbackError, match="full"):
        patch.setattr(Store, "scrub", full)
        library.forget(tmp_path / "Other")
    Library(library.home).forget(tmp_path / "Other")
    assert is_gone(library, secret)


def test_a_path_in_another_letter_case_is_the_same_folder(library, folder, secret, monkeypatch):
    def exists_in_any_case(path):
        return Path(path).name.lower() in map(str.lower, os.listdir(Path(path).parent))  # noqa: PTH208

    with monkeypatch.context() as patch:
        patch.setattr(disk.os.path, "lexists", exists_in_any_case)
        assert library.exclude(folder / "2020/PRIVATE") == 1
    index(library, folder)
    assert is_gone(library, secret)


def test_an_excluded_photo_is_not_copied_out(library, folder, secret, tmp_path):
    library.exclude(folder / "2020")
    assert copy_out(library, [secret], tmp_path / "out") == (0, [])


def test_results_from_a_thumbnail_are_not_taken_for_the_originals(library, folder, secret, tmp_path):
    folder.rename(tmp_path / "away")
    library.cache.remember(library.picture(secret).digest, "reading", lambda: "blurred")
    (tmp_path / "away").rename(folder)
    assert library.cache.remember(library.picture(secret).digest, "reading", lambda: "sharp") == "sharp"


def test_a_full_disk_under_the_cache_costs_no_answer(library, secret, monkeypatch):
    def full(*arguments, **options):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr("tempfile.mkstemp", full)
    assert library.cache.remember(secret.digest, "reading", lambda: 7) == 7


KILLED_WHILE_SAVING = """
import os, pathlib, signal, sys
from albums.library import Library
library = Library(pathlib.Path(sys.argv[1]))
os.fsync = lambda file: os.kill(os.getpid(), signal.SIGKILL)
library.corrections.add("relation", [], "me: Tom")
"""


def test_an_erasure_reaches_what_a_kill_left(library, folder, secret):
    killed = subprocess.run([sys.executable, "-c", KILLED_WHILE_SAVING, library.home], cwd=Path(__file__).parents[2])
    assert killed.returncode == -signal.SIGKILL
    shutil.copy(library.home / "told.json", library.home / "tmpab12_xyz")  # as format 2 named its drafts
    (library.home / "tmp notes.txt").write_text("not ours")
    library.exclude(folder / "2020")
    assert is_gone(library, secret) and (library.home / "tmp notes.txt").exists()


def test_an_erasure_reaches_undone_corrections(library, folder, secret):
    library.corrections.undo(library.corrections.all()[0].id)
    library.exclude(folder / "2020")
    assert is_gone(library, secret) and library.corrections.undone() == []
