import errno
import os
import shutil
import threading
from pathlib import Path
from queue import Queue

import pytest
from PIL import Image

from albums.indexing import progress
from albums.indexing.indexer import index_folder
from albums.indexing.lineup import search_passes
from albums.indexing.watcher import IDLE, watch_folders
from albums.library import Library
from pretrained.errors import LookbackError
from tests.albums.making import PARIS, Encoder, by_name, index, listing, names, photo, xmp_of


def test_a_second_run_touches_only_what_changed(library, folder):
    for name in "abc":
        photo(folder / "Trip" / f"{name}.jpg")
    encoder = Encoder()
    first = index(library, folder, encoder)
    assert (first.photos, first.read, encoder.images, encoder.texts) == (3, 3, 3, 1)
    revision = library.store.revision()
    assert index(library, folder, encoder).read == 0 and library.store.revision() == revision
    photo(folder / "d.jpg")
    os.utime(folder / "Trip/a.jpg")
    assert (index(library, folder, encoder).read, encoder.images, encoder.texts) == (2, 4, 1)


def test_dates_and_places_are_there_before_a_model_runs(library, folder):
    photo(folder / "a.jpg", "2020-01-01T10:00:00", PARIS, ImageDescription="Tower")
    seen = []
    index(
        library,
        folder,
        on_progress=lambda at: seen.append((at.stage, at.done, library.years(), library.counts().searchable)),
    )
    assert (progress.LOOKING, 0, [2020], 0) in seen
    assert (progress.LOOKING, 1, [2020], 1) in seen


@pytest.mark.parametrize(
    ("name", "message"),
    [("missing", "no folder"), ("empty", "empty"), ("texts/a.txt", "is a file"), ("texts", "no photos")],
)
def test_a_folder_without_photos_gets_a_message(library, folder, name, message):
    (folder / "empty").mkdir()
    (folder / "texts").mkdir()
    (folder / "texts/a.txt").write_text("a")
    with pytest.raises(LookbackError, match=message):
        index(library, folder / name)
    assert library.folders() == []


def test_what_is_not_the_users_photos_is_ignored(folder):
    library = Library(folder / "lookback")
    clutter = ["@eaDir/a.jpg/THUMB.jpg", "._a.jpg", ".Trash-1000/b.jpg", "$RECYCLE.BIN/c.jpg", "#recycle/d.jpg"]
    for name in ["a.jpg", "a.jpg_original", "clip.THM", "Google Photos/Bin/e.jpg", "x.lrdata/f.jpg", *clutter]:
        photo(folder / name)
    for _ in range(2):  # the second run would meet the library's own thumbnails
        index(library, folder)
        assert (list(by_name(library)), library.skipped()) == (["a.jpg"], [])


def test_folders_inside_an_indexed_folder_can_be_indexed_too(library, folder, indexed):
    photo(folder / "scans_original/a.jpg")
    index(library, photo(folder / ".hidden/b.jpg").parent)
    index(library, photo(folder / "trip/c.jpg").parent)
    assert indexed().keys() == {"a.jpg", "b.jpg", "c.jpg"}
    shutil.rmtree(folder / "trip")
    assert indexed().keys() == {"a.jpg", "b.jpg"}


def test_links_and_odd_names_do_not_stop_a_scan(library, folder, tmp_path, indexed):
    odd = ["new\nline.jpg", "100%_'\"<b>.jpg", os.fsdecode(b"caf\xe9/caf\xe9.jpg"), "写真.jpg"]
    for name in odd:
        photo(folder / name)
    photo(tmp_path / "outside/linked.jpg")
    photo(tmp_path / "neighbour.jpg")
    links = {"loop": folder, "up": tmp_path, "self": folder / "self", "out": tmp_path / "outside"}
    for name, target in (links | {"out/again": tmp_path / "outside"}).items():
        (folder / name).symlink_to(target)
    os.mkfifo(folder / "pipe.jpg")
    photos = indexed()
    assert photos.keys() == {"linked.jpg", *(Path(name).name for name in odd)}
    assert all(len(found.paths) == 1 and found.paths[0].exists() for found in photos.values())
    assert [path.name for path, _ in library.skipped()] == ["self"]


def test_an_unreadable_folder_is_listed_and_keeps_its_photos(library, folder, indexed, monkeypatch):
    photo(folder / "a.jpg")
    photo(folder / "locked/b.jpg")
    indexed()

    def refusing(real):  # permissions don't bind root, who runs the tests in a container
        def call(path, *args, **options):
            if str(path).endswith("locked"):
                raise PermissionError(errno.EACCES, "Permission denied")
            return real(path, *args, **options)

        return call

    with monkeypatch.context() as patch:
        patch.setattr(os, "scandir", refusing(os.scandir))
        patch.setattr(Path, "open", refusing(Path.open))
        assert {name: found.available for name, found in indexed().items()} == {"a.jpg": True, "b.jpg": False}
        assert library.skipped() == [(folder / "locked", "could not be read: Permission denied")]
    assert indexed()["b.jpg"].available and not library.skipped()


def test_identical_copies_are_one_photo_with_merged_sidecars(library, folder, indexed):
    for name, word in (("a", "first"), ("b", "second")):
        packet = xmp_of(listing("dc:description", word) + listing("dc:subject", word))
        photo(folder / f"{name}.jpg", scene="same").with_suffix(".xmp").write_bytes(packet)
    found = indexed()["b.jpg"]
    assert found.paths == (folder / "a.jpg", folder / "b.jpg")
    assert (found.caption, found.keywords, library.counts().photos) == ("first", ("first", "second"), 1)


def test_a_new_model_replaces_the_vectors_and_keeps_corrections(library, folder, tmp_path):
    index(library, photo(folder / "a.jpg").parent)
    index(library, photo(tmp_path / "drive/b.jpg").parent)
    shutil.rmtree(tmp_path / "drive")  # its thumbnail has to do
    correction = library.corrections.add("person", library.select(), "Anna")
    index(library, folder, Encoder("newer"))
    assert library.vectors("pixels", "fake", library.select()) == {}
    assert len(library.vectors("pixels", "newer", library.select())) == library.counts().searchable == 2
    assert library.corrections.all() == [correction]


def test_the_watcher_follows_changes_until_it_is_stopped(library, folder, tmp_path):
    index(library, photo(folder / "a.jpg").parent)
    stop, rounds, errors = threading.Event(), Queue(), []

    def note(at):
        if at == IDLE:
            rounds.put(sorted(name for name, found in by_name(library).items() if found.available))

    def wait_for(wanted):
        while rounds.get(timeout=60) != wanted:
            pass

    thread = threading.Thread(
        target=watch_folders, args=(library, search_passes(Encoder(), Encoder()), stop, note, errors.append)
    )
    thread.start()
    try:
        wait_for(["a.jpg"])
        photo(folder / "new/b.jpg")
        wait_for(["a.jpg", "b.jpg"])
        folder.rename(tmp_path / "unplugged")
        wait_for([])
        (tmp_path / "unplugged").rename(folder)
        wait_for(["a.jpg", "b.jpg"])
    finally:
        stop.set()
        thread.join(60)
    assert not thread.is_alive() and "unavailable" in str(errors[0])


@pytest.mark.models
def test_the_real_models_find_a_photo_by_its_pixels_and_by_its_caption(library, folder):
    from pretrained.minilm import MiniLM
    from pretrained.siglip import Siglip

    for colour in ("red", "green", "blue"):
        Image.new("RGB", (300, 200), colour).save(folder / f"{colour}.png")
    photo(folder / "dog.jpg", ImageDescription="Our puppy")
    photo(folder / "boat.jpg", ImageDescription="Sailing to the island")
    siglip, minilm = Siglip(), MiniLM()
    index_folder(library, folder, search_passes(siglip, minilm), lambda at: None)
    seen = library.similar("pixels", siglip.weights, siglip.embed_texts(["a plain blue image"])[0], None, 1)
    read = library.similar("text", minilm.weights, minilm.embed_texts(["a young dog"])[0], None, 1)
    assert names(library, dict(seen + read)) == ["blue.png", "dog.jpg"]
