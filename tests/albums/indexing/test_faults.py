import errno
import io
import threading
from pathlib import Path
from queue import Queue
from types import SimpleNamespace

import pytest

from albums.files import disk
from albums.indexing import indexer, intake, watcher
from pretrained.errors import LookbackError
from tests.albums.making import Encoder, by_name, index, photo, scenic, takeout


@pytest.mark.parametrize("name", ["a.jpg", "a.jpg.json"])
def test_a_read_error_that_passes_is_tried_again(library, folder, indexed, monkeypatch, name):
    photo(folder / "a.jpg").with_suffix(".jpg.json").write_bytes(takeout(description="Pier"))
    photo(folder / "b.jpg")

    class Dropped(io.FileIO):
        def readinto(self, buffer):
            raise OSError(errno.EINVAL, "Invalid argument")

    with monkeypatch.context() as patch:
        real = Path.open
        patch.setattr(Path, "open", lambda at, *a, **k: Dropped(at) if at.name == name else real(at, *a, **k))
        indexed()
        assert [reason.endswith("Invalid argument") for _, reason in library.skipped()] == [True]
    assert (indexed()["a.jpg"].caption, library.skipped()) == ("Pier", [])


def test_a_file_that_trips_the_reader_stops_no_other(library, folder, indexed, monkeypatch):
    photo(folder / "a.jpg"), photo(folder / "b.jpg")
    real = intake.read_photo
    monkeypatch.setattr(intake, "read_photo", lambda path, *rest: real(path, *rest) if path.stem == "a" else {}[0])
    assert list(indexed()) == ["a.jpg"] and "KeyError" in library.skipped()[0][1]


def test_a_photo_that_trips_a_pass_is_listed_and_tried_again(library, folder):
    photo(folder / "a.jpg"), scenic(folder / "b.jpg")
    picky = Encoder()
    picky.embed_images = lambda images: Encoder().embed_images([{48: image}[image.width] for image in images])
    index(library, folder, picky)
    assert (library.counts().searchable, [path.name for path, _ in library.skipped()]) == (1, ["b.jpg"])
    assert (index(library, folder).embedded, library.skipped()) == (1, [])


def test_a_pass_that_fails_stops_no_other(library, folder):
    def offline(texts):
        raise LookbackError("Could not download the model.")

    photo(folder / "a.jpg", ImageDescription="Pier")
    encoder = Encoder()
    encoder.embed_texts = offline
    with pytest.raises(LookbackError, match="download"):
        index(library, folder, encoder)
    assert library.counts().searchable == 1


def test_the_watcher_outlives_a_fault_of_its_own(library, folder, monkeypatch):
    index(library, photo(folder / "a.jpg").parent)
    faults, stop, heard = [ZeroDivisionError()], threading.Event(), Queue()

    def shaky(*arguments):
        if faults:
            raise faults.pop()
        heard.put(indexer.index_folder(*arguments).photos)

    monkeypatch.setattr(watcher, "index_folder", shaky)
    thread = threading.Thread(target=watcher.watch_folders, args=(library, [], stop, lambda at: None, heard.put))
    thread.start()
    try:
        assert "ZeroDivisionError" in str(heard.get(timeout=60))
        photo(folder / "b.jpg")
        assert heard.get(timeout=60) == 2
    finally:
        stop.set()
        thread.join()


@pytest.mark.parametrize("flags", [{"st_file_attributes": 0x400020}, {"st_flags": 0x40000020}])
def test_the_systems_marks_for_online_only_files(flags):
    assert disk.is_online_only(SimpleNamespace(**flags))
    assert not disk.is_online_only(SimpleNamespace(**dict.fromkeys(flags, 0x20)))


def test_online_only_files_are_counted_and_never_opened(library, folder, indexed, monkeypatch):
    evicted = photo(folder / "evicted.jpg")
    photo(folder / "here.jpg")
    indexed()
    cloud = {path.stat().st_ino for path in (evicted, photo(folder / "cloud.jpg"))}
    (folder / ".stub.heic.icloud").write_bytes(b"bplist00")
    opened, real = [], Path.open
    with monkeypatch.context() as patch:
        patch.setattr(disk, "is_online_only", lambda status: status.st_ino in cloud)
        patch.setattr(Path, "open", lambda path, *a, **k: opened.append(path.name) or real(path, *a, **k))
        assert {name: each.available for name, each in indexed().items()} == {"evicted.jpg": False, "here.jpg": True}
        assert library.picture(by_name(library)["evicted.jpg"]).load().size == (48, 32)
        assert library.counts().online_only == 3 and not {"evicted.jpg", "cloud.jpg"} & set(opened)
        assert index(library, folder).read == 0
    assert all(each.available for each in indexed().values()) and len(by_name(library)) == 3
