"""On made libraries, with the table and column names of two releases."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from albums.indexing import apple_photos
from albums.indexing.indexer import NoPhotosError
from albums.library import Library
from tests.albums.making import PARIS, by_name, index, photo, traces

CATALINA = ("ZGENERICASSET", "ZHASADJUSTMENTS", "Z_26", "Z_34ASSETS", "Z_37KEYWORDS", "")
SEQUOIA = ("ZASSET", "ZADJUSTMENTSSTATE", "Z_30", "Z_3ASSETS", "Z_47KEYWORDS", "FORFACE")
PREVIEW = f"{'D' * 36}_1_105_c.jpeg"
SCHEMA = """
CREATE TABLE {0} (Z_PK, ZUUID, ZDIRECTORY, ZFILENAME, ZDATECREATED, ZLATITUDE DEFAULT -180, ZLONGITUDE DEFAULT -180,
    ZFAVORITE, ZHIDDEN, ZTRASHEDSTATE, ZVISIBILITYSTATE, ZSAVEDASSETTYPE DEFAULT 3, ZORIENTATION DEFAULT 1,
    ZKIND DEFAULT 0, ZDURATION DEFAULT 0, {1} DEFAULT 0);
CREATE TABLE ZADDITIONALASSETATTRIBUTES (Z_PK, ZASSET, ZORIGINALFILENAME, ZTIMEZONEOFFSET, ZTITLE, ZASSETDESCRIPTION);
CREATE TABLE ZASSETDESCRIPTION AS SELECT 1 AS Z_PK, 'By the river' AS ZLONGDESCRIPTION;
CREATE TABLE ZGENERICALBUM AS SELECT 1 AS Z_PK, 2 AS ZKIND, 'Portugal' AS ZTITLE, 0 AS ZTRASHEDSTATE;
CREATE TABLE {2}ASSETS AS SELECT 1 AS {2}ALBUMS, 1 AS {3}, 0 AS Z_FOK_3ASSETS;
CREATE TABLE ZKEYWORD AS SELECT 1 AS Z_PK, 'tram' AS ZTITLE;
CREATE TABLE Z_1KEYWORDS AS SELECT 11 AS Z_1ASSETATTRIBUTES, 1 AS {4};
CREATE TABLE ZPERSON AS SELECT 1 AS Z_PK, 'Anna Berg' AS ZFULLNAME;
CREATE TABLE ZDETECTEDFACE AS SELECT 1 AS ZASSET{5}, 1 AS ZPERSON{5}, 0.3 AS ZCENTERX, 0.8 AS ZCENTERY;
INSERT INTO ZADDITIONALASSETATTRIBUTES VALUES (11, 1, 'IMG_7.JPG', 3600, 'Title', 1);
UPDATE {0} SET ZDATECREATED = 0;
"""


def uuid(letter):
    return letter * 36


def make_library(folder, release=SEQUOIA):
    """A is edited in Photos, B hidden, C deleted, and D only in iCloud."""
    bundle, assets = folder / "Photos Library.photoslibrary", release[0]
    (bundle / "database").mkdir(parents=True)
    with closing(sqlite3.connect(bundle / "database" / "Photos.sqlite")) as db, db:
        db.executescript(SCHEMA.format(*release))
        for number, letter in enumerate("ABCD", 1):
            row = (number, uuid(letter), letter, f"{letter}.jpeg")
            db.execute(f"INSERT INTO {assets} (Z_PK, ZUUID, ZDIRECTORY, ZFILENAME) VALUES (?, ?, ?, ?)", row)
            photo(bundle / f"resources/derivatives/masters/{letter}/{uuid(letter)}_4_5005_c.jpeg")
            if letter != "D":
                photo(bundle / f"originals/{letter}/{letter}.jpeg", "2020-01-01T10:00:00", PARIS)
        db.execute(f"UPDATE {assets} SET ZHIDDEN = Z_PK = 2, ZTRASHEDSTATE = Z_PK = 3, ZFAVORITE = Z_PK = 1")
        db.execute(f"UPDATE {assets} SET ZDATECREATED = 3600, ZLATITUDE = 38.7139, ZLONGITUDE = -9.1394 WHERE Z_PK = 1")
    large = photo(bundle / f"resources/derivatives/D/{uuid('D')}_1_105_c.jpeg")
    large.write_bytes(large.read_bytes() + bytes(1000))
    return bundle


def change(bundle, letter, settings):
    with closing(sqlite3.connect(bundle / "database" / "Photos.sqlite")) as db, db:
        db.execute(f"UPDATE ZASSET SET {settings} WHERE ZUUID = ?", (uuid(letter),))


def snapshot(bundle):
    return {path: path.stat().st_mtime_ns for path in bundle.rglob("*")}


@pytest.mark.parametrize("release", [CATALINA, SEQUOIA])
def test_the_originals_come_with_what_their_owner_did(library, folder, release):
    before = snapshot(bundle := make_library(folder, release))
    index(library, folder)
    found, preview = by_name(library), f"{uuid('D')}_1_105_c.jpeg"
    own = found["A.jpeg"]
    assert set(found) == {"A.jpeg", preview} and "iCloud" in library.skipped()[0][1]
    assert (own.taken, own.place.town, own.caption) == ("2001-01-01T02:00:00", "Lisbon", "By the river")
    assert (own.album, own.keywords, own.people, own.details.favourite) == ("Portugal", ("tram",), ("Anna Berg",), 1)
    assert library.facet("file_name")[own.id] == "img_7"
    assert snapshot(bundle) == before


def test_a_photo_that_is_hidden_later_leaves(library, folder):
    bundle = make_library(folder)
    index(library, bundle / "originals")
    assert list(by_name(library)) == ["A.jpeg"]
    photo(bundle / "originals/D/D.jpeg")
    with closing(sqlite3.connect(bundle / "database" / "Photos.sqlite")) as db, db:
        db.execute("UPDATE ZASSET SET ZHIDDEN = 1 WHERE Z_PK = 1")
    index(library, bundle / "originals")
    assert list(by_name(library)) == ["D.jpeg"]


def test_a_library_loses_the_previews_that_it_took_in(library, folder, monkeypatch):
    make_library(folder)
    with monkeypatch.context() as before:
        before.setattr(apple_photos, "bundle_of", lambda *_: None)
        assert index(library, folder).photos == 8
    assert index(library, folder).photos == library.counts().photos == 2


@pytest.mark.parametrize("spoil", [Path.unlink, lambda file: file.write_bytes(b"no database" * 100)])
def test_without_its_database_nothing_is_taken(library, folder, spoil):
    bundle = make_library(folder)
    spoil(bundle / "database" / "Photos.sqlite")
    with pytest.raises(NoPhotosError, match=r"hidden photos cannot be told.*database could not be read"):
        index(library, folder)
    assert not by_name(library) and library.skipped()[0][0] == bundle


@pytest.mark.parametrize(
    ("name", "mark"),
    [
        ("iPhoto Library.photolibrary", "Database/apdb/Library.apdb"),
        ("iPhoto Library.migratedphotolibrary", "AlbumData.xml"),
        ("iPhoto Library", "AlbumData.xml"),
        ("Aperture.aplibrary", "Database/apdb/Library.apdb"),
        ("Mojave.photoslibrary", "database/photos.db"),
    ],
)
def test_older_bundles_give_nothing_and_say_what_to_do(library, folder, indexed, name, mark):
    for path in ("open.jpg", f"{name}/Masters/2012/hidden.jpg", f"{name}/Previews/hidden.jpg", f"{name}/{mark}"):
        photo(folder / path)
    assert list(indexed()) == ["open.jpg"] and "export its photos" in dict(library.skipped())[folder / name]


@pytest.mark.parametrize(
    ("target", "expected"),
    [(".", {"A.jpeg", PREVIEW}), ("originals", {"A.jpeg"}), ("resources", {PREVIEW}), ("originals/B/B.jpeg", set())],
)
def test_a_link_leads_only_to_what_photos_shows(library, folder, tmp_path, indexed, target, expected):
    (folder / "link").symlink_to(make_library(tmp_path) / target)
    photo(folder / "open.jpg")
    assert indexed().keys() == {"open.jpg", *expected}
    assert all(each.paths[0].is_relative_to(folder) for each in indexed().values())


def test_a_renamed_bundle_is_still_one(library, folder, indexed):
    make_library(folder).rename(folder / "From the Mac")
    assert indexed().keys() == {"A.jpeg", PREVIEW}


@pytest.mark.parametrize("way", ["inside", "also by itself", "also by a link"])
def test_a_photo_that_is_hidden_later_is_erased_at_once(library, folder, tmp_path, indexed, way):
    bundle = make_library(folder)
    if way == "also by itself":
        index(library, bundle)
    if way == "also by a link":
        photo(tmp_path / "other/open.jpg").with_name("link").symlink_to(bundle)
        index(library, tmp_path / "other")
    secret = indexed()["A.jpeg"]
    library.corrections.add("event_name", [secret.id], "rendezvous")
    change(bundle, "A", "ZHIDDEN = 1")
    assert "A.jpeg" not in indexed() and not traces(library, secret.digest, "By the river", "rendezvous")


def test_an_older_store_does_not_bring_a_hidden_photo_back(library, folder, tmp_path, indexed):
    bundle = make_library(folder)
    secret = indexed()["A.jpeg"]
    library.store.rows("VACUUM INTO ?", str(tmp_path / "older"))
    change(bundle, "A", "ZHIDDEN = 1")
    indexed()
    for file in library.home.glob("library.sqlite*"):
        file.unlink()
    shutil.copy(tmp_path / "older", library.store.file)
    assert "A.jpeg" not in by_name(opened := Library(library.home))
    assert index(opened, folder).embedded == 0 and list(by_name(opened)) == [PREVIEW]
    assert not traces(opened, secret.digest)


def test_the_preview_that_stood_for_a_hidden_photo_is_erased_too(library, folder, indexed):
    bundle = make_library(folder)
    preview = indexed()[PREVIEW]
    photo(bundle / "originals/D/D.jpeg")
    indexed()
    change(bundle, "D", "ZHIDDEN = 1")
    assert list(indexed()) == ["A.jpeg"] and not traces(library, preview.digest)


def test_a_photo_that_comes_back_from_the_trash_has_its_corrections(library, folder, indexed):
    bundle = make_library(folder)
    library.corrections.add("event_name", [indexed()["A.jpeg"].id], "Tram day")
    change(bundle, "A", "ZTRASHEDSTATE = 1")
    assert "A.jpeg" not in indexed()
    change(bundle, "A", "ZTRASHEDSTATE = 0")
    assert indexed()["A.jpeg"].event_name == "Tram day"


def test_a_video_that_is_only_in_icloud_is_a_video(library, folder, indexed):
    change(make_library(folder), "D", "ZKIND = 1, ZDURATION = 42.5, ZFILENAME = 'D.mov'")
    video = indexed()[PREVIEW]
    assert (video.kind, video.duration, video.is_playable) == ("video", 42.5, False)
    assert (library.counts().videos, library.counts().searchable) == (1, 2)
    assert library.picture(video).load().size == (48, 32)


def test_a_referenced_original_has_its_preview_and_is_named(library, folder, tmp_path, indexed):
    bundle, drive = make_library(folder), photo(tmp_path / "drive/D.jpeg").parent
    change(bundle, "D", f"ZSAVEDASSETTYPE = 10, ZDIRECTORY = '{drive}'")
    assert PREVIEW in indexed() and f"in {drive}, so its largest preview" in library.skipped()[0][1]
    library.exclude(drive)
    assert list(indexed()) == ["A.jpeg"] and library.skipped() == []


@pytest.mark.parametrize(("source", "reason"), [(10, "outside the Photos library"), (3, "online only")])
def test_an_absent_original_with_no_preview_is_listed(library, folder, indexed, source, reason):
    change(bundle := make_library(folder), "D", f"ZSAVEDASSETTYPE = {source}")
    shutil.rmtree(bundle / "resources")
    assert list(indexed()) == ["A.jpeg"] and reason in library.skipped()[0][1]


def test_denied_access_names_the_permission_and_loses_nothing(library, folder, monkeypatch):
    make_library(folder)
    index(library, folder)
    listing = Path.iterdir

    def denied(path):
        if path.suffix == ".photoslibrary":
            raise PermissionError(1, "Operation not permitted")
        return listing(path)

    monkeypatch.setattr(Path, "iterdir", denied)
    index(library, folder)
    assert any("Full Disk Access" in reason for _, reason in library.skipped())
    assert library.counts().photos == library.counts().unavailable == 2


def test_a_database_that_was_read_before_keeps_its_hidden_photos_out_while_it_is_damaged(library, folder):
    bundle = make_library(folder)
    index(library, folder)
    before = by_name(library)
    (bundle / "database" / "Photos.sqlite").write_bytes(b"no database" * 100)
    for _ in range(2):
        index(library, folder)
        assert by_name(library) == before and "last read" in dict(library.skipped())[bundle]
