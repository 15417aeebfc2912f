import os
import shutil
import time

import pytest

from albums.keeping import folders
from albums.photo import Limits
from pretrained.errors import LookbackError
from tests.albums.making import LISBON, Encoder, by_name, index, listing, names, photo, read_as, traces, xmp_of


@pytest.fixture
def before(library, folder, indexed):
    """Two photos, of which a.jpg has a correction."""
    photo(folder / "2020/a.jpg")
    photo(folder / "b.jpg", "2020-03-03T10:00:00")
    library.corrections.add("person", [indexed()["a.jpg"].id], "Anna")
    return by_name(library)


def with_anna(library):
    return names(library, library.select(Limits(people=("Anna",))))


@pytest.mark.parametrize("mount_point_stays", [False, True])
def test_an_unplugged_drive_keeps_its_photos(library, folder, tmp_path, before, mount_point_stays):
    folder.rename(tmp_path / "away")
    if mount_point_stays:
        folder.mkdir()
    with pytest.raises(LookbackError, match="marked unavailable"):
        index(library, folder)
    assert (library.counts().unavailable, with_anna(library)) == (2, ["a.jpg"])
    assert library.picture(by_name(library)["a.jpg"]).load().size == (48, 32)
    (tmp_path / "away").rename(folder)
    assert index(library, folder).embedded == 0
    assert by_name(library) == before


def test_a_drive_inside_the_folder_keeps_its_photos(library, folder, tmp_path, before, indexed):
    library.sources.add("mount", [folder / "2020"])  # as a scan notes when the device changes there
    (folder / "link").symlink_to(photo(tmp_path / "drive/c.jpg").parent)
    indexed()
    shutil.rmtree(tmp_path / "drive")
    (folder / "2020/a.jpg").unlink()
    assert {name: found.available for name, found in indexed().items()} == {
        "a.jpg": False,
        "b.jpg": True,
        "c.jpg": False,
    }


def test_a_moved_folder_is_relinked_with_nothing_recomputed(library, folder, tmp_path, before):
    read_as(library, before["a.jpg"], "EXIT")
    moved, encoder = folder.rename(tmp_path / "pictures"), Encoder()
    index(library, moved, encoder)
    after = by_name(library)["a.jpg"]
    assert (after.id, after.paths, after.available) == (before["a.jpg"].id, (moved / "2020/a.jpg",), True)
    assert (after.people, after.read_text, encoder.images, library.folders()) == (("Anna",), "EXIT", 0, [moved])


def test_a_deleted_photo_leaves_the_answers_but_may_turn_up_elsewhere(library, folder, tmp_path, before, indexed):
    (tmp_path / "other").mkdir()
    (folder / "2020/a.jpg").rename(tmp_path / "other/c.jpg")
    assert list(indexed()) == ["b.jpg"]
    assert (library.people(), library.with_words("anna", ["people"]), library.counts().searchable) == ([], set(), 1)
    assert index(library, tmp_path / "other").embedded == 0
    assert with_anna(library) == ["c.jpg"]


def test_what_was_derived_from_a_deleted_photo_expires(library, folder, tmp_path, before, indexed, monkeypatch):
    (folder / "2020").rename(tmp_path / "2020")
    (folder / "b.jpg").unlink()
    photo(folder / "c.jpg")
    indexed()
    later = time.time() + (folders.GRACE_DAYS + 1) * 86400
    monkeypatch.setattr(folders.time, "time", lambda: later)
    indexed()
    assert len(list(library.thumbnails.rglob("*.jpg"))) == 1
    assert library.vectors("pixels", "fake", [found.id for found in before.values()]) == {}
    index(library, tmp_path / "2020")
    assert with_anna(library) == ["a.jpg"]


def test_a_tag_editor_keeps_the_id_and_the_corrections(library, folder, before, indexed):
    path = folder / "2020/a.jpg"
    for caption in ("Pier", "Quay"):  # the second keeps the size and the modification time
        status = path.stat()
        photo(path, "2020-06-01T10:00:00", ImageDescription=caption)
        os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))
        after = indexed()["a.jpg"]
        assert (after.id, after.caption, after.people) == (before["a.jpg"].id, caption, ("Anna",))
    assert len(list(library.thumbnails.rglob("*.jpg"))) == 2


def test_a_file_caught_half_written_keeps_its_corrections(library, folder, before, indexed):
    (folder / "2020/a.jpg").write_bytes(b"")
    indexed()
    photo(folder / "2020/a.jpg", ImageDescription="Pier")
    assert indexed()["a.jpg"].id == before["a.jpg"].id and with_anna(library) == ["a.jpg"]


def test_a_rewritten_copy_takes_the_corrections_along(library, folder, before, indexed):
    shutil.copy(folder / "2020/a.jpg", folder / "c.jpg")
    indexed()
    photo(folder / "c.jpg", scene="a.jpg", ImageDescription="Pier")
    indexed()
    assert sorted(with_anna(library)) == ["a.jpg", "c.jpg"]


def test_corrections_follow_the_picture_and_not_its_name(library, folder, before, indexed):
    (folder / "2020/a.jpg").rename(folder / "z.jpg")
    photo(folder / "2020/a.jpg", scene="something else")
    assert indexed()["z.jpg"].id == before["a.jpg"].id
    assert with_anna(library) == ["z.jpg"]


@pytest.mark.parametrize("remove", ["forget", "exclude"])
def test_removing_a_folder_leaves_no_trace_of_its_photos(library, folder, tmp_path, before, remove):
    private = tmp_path / "other" if remove == "forget" else folder / "other"
    packet = xmp_of(listing("ext:PersonInImage", "quentin"))
    photo(private / "hidden.jpg", "2020-03-03T11:00:00", LISBON, ImageDescription="zeppelin", xmp=packet)
    photo(private / "deleted.jpg", ImageDescription="xylophon")
    shutil.copy(folder / "2020/a.jpg", private / "copy.jpg")
    (folder / "shortcut").symlink_to(private) if remove == "exclude" else None
    (folder / "shortcut.jpg").symlink_to(private / "hidden.jpg") if remove == "exclude" else None
    index(library, private if remove == "forget" else folder)
    hidden, deleted = by_name(library)["hidden.jpg"], by_name(library)["deleted.jpg"]
    (private / "deleted.jpg").unlink()
    index(library, private if remove == "forget" else folder)
    read_as(library, hidden, "passport")
    library.corrections.add("event_name", [hidden.id], "rendezvous")
    library.cache.remember(hidden.digest, "graph", lambda: "a walrus")
    secrets = ["hidden.jpg", "zeppelin", "xylophon", "quentin", "passport", "rendezvous", "walrus", "Lisbon"]
    assert all(traces(library, secret) for secret in secrets)

    assert getattr(library, remove)(private) == 2
    index(library, folder)
    assert by_name(library) == before
    assert traces(library, *secrets, hidden.digest, deleted.digest) == []
    assert library.folders() == [folder] and (private / "hidden.jpg").exists()


def test_an_excluded_folder_stays_out_until_it_is_included(library, folder, before, indexed):
    library.forget(folder / "2020")  # part of an indexed folder, so it is excluded too
    assert (list(indexed()), library.excluded()) == (["b.jpg"], [folder / "2020"])
    with pytest.raises(LookbackError, match="excluded"):
        index(library, folder / "2020")
    library.include(folder / "2020")
    assert indexed().keys() == before.keys()


@pytest.mark.parametrize("action", ["forget", "exclude", "include"])
def test_a_mistyped_folder_is_refused(library, tmp_path, before, action):
    with pytest.raises(LookbackError, match="phot"):
        getattr(library, action)(tmp_path / "phot")
    assert by_name(library) == before


@pytest.mark.parametrize("stage", ["Reading dates and places", "Looking at photos"])
def test_a_folder_forgotten_while_it_is_indexed_stays_forgotten(library, folder, stage):
    photo(folder / "a.jpg")
    with pytest.raises(LookbackError):
        index(library, folder, on_progress=lambda at: (at.stage, at.done) == (stage, 0) and library.forget(folder))
    assert library.counts().photos == 0 and not list(library.thumbnails.rglob("*.jpg"))
