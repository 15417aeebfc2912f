"""Brings what a file holds into the store: beside what is there, or in its place. Call these inside a transaction."""

import json
import os
import sqlite3
from collections import defaultdict
from pathlib import Path

from albums.events import regroup
from albums.files.disk import CATALOGUED
from albums.keeping.erasure import Erasure
from albums.keeping.export import Told, ToldCorrection, ToldPhoto
from albums.merge import merge_photos
from albums.people.naming import regroup_faces
from albums.people.told import merge_people


def add(db: sqlite3.Connection, erasure: Erasure, told: Told) -> int:
    """Adds the exclusions and corrections that the library lacks, and counts those corrections."""
    known: dict[tuple[str, ...], list[int]] = defaultdict(list)
    for id, *said in db.execute("SELECT id, kind, value, made FROM corrections ORDER BY id"):
        known[tuple(said)].append(id)
    added, photos = 0, set()
    for correction in told.corrections:
        key = (correction.kind, correction.value, correction.made)
        if known[key]:
            id = known[key].pop(0)
        else:
            db.execute("DELETE FROM undone WHERE (kind, value, made) = (?, ?, ?)", key)
            id = db.execute("INSERT INTO corrections VALUES (NULL, ?, ?, ?)", key).lastrowid
            added += 1
        photos |= _link(db, "corrected", id, correction)
    _apply(db, photos)
    _add_exclusions(db, told)
    erasure.erase_excluded()
    return added


def replace(db: sqlite3.Connection, erasure: Erasure, told: Told) -> None:
    """Afterwards the store holds just what the file does, and nothing of the folders that have left since."""
    photos = {id for (id,) in db.execute("SELECT photo FROM corrected")}
    indexed = {path for (path,) in db.execute("SELECT path FROM folders WHERE role = 'indexed'")}
    for table in ("corrections", "undone", "seals"):
        db.execute(f"DELETE FROM {table}")
    db.execute("DELETE FROM folders WHERE role = 'excluded'")
    # The erasures come first, or they would take the corrections of photos that have only moved.
    erasure.erase_folders([Path(os.fsdecode(path)) for path in indexed - set(told.folders)])
    add_folders(db, told)
    _add_exclusions(db, told)
    erasure.erase_excluded()
    # These may have been hidden since. They count as deleted until a scan has read their catalogue again.
    query = "DELETE FROM files WHERE instr(signature, ?) AND photo NOT NULL RETURNING photo"
    photos |= {id for (id,) in db.execute(query, (CATALOGUED,))}

    for each in told.corrections:
        row = (each.id, each.kind, each.value, each.made)
        photos |= _link(
            db, "corrected", db.execute("REPLACE INTO corrections VALUES (?, ?, ?, ?)", row).lastrowid, each
        )
    for undone in told.undone:
        row = (undone.id, undone.kind, undone.value, undone.made)
        # By way of `corrections`, so that its number is never given out again.
        db.execute("REPLACE INTO corrections VALUES (?, ?, ?, ?)", row)
        db.execute("DELETE FROM corrections WHERE id = ?", (undone.id,))
        db.execute("REPLACE INTO undone VALUES (?, ?, ?, ?, ?)", (*row, undone.undone))
        _link(db, "uncorrected", undone.id, undone)
    _apply(db, photos)


def add_folders(db: sqlite3.Connection, told: Told) -> None:
    db.executemany("INSERT OR IGNORE INTO folders VALUES (?, 'indexed', NULL)", [(path,) for path in told.folders])


def _add_exclusions(db: sqlite3.Connection, told: Told) -> None:
    db.executemany("INSERT OR IGNORE INTO keys VALUES (?)", [(key,) for key in told.keys])
    for each in told.excluded:
        marks = each.marks and json.dumps(each.marks)
        db.execute("INSERT OR IGNORE INTO folders VALUES (?, 'excluded', ?)", (each.path, marks))
        for seals, is_kept in ((each.seals, False), (each.kept, True)):
            rows = [(seal, each.path, is_kept) for seal in seals]
            db.executemany("INSERT OR IGNORE INTO seals VALUES (?, ?, ?)", rows)


def _link(db: sqlite3.Connection, links: str, id: int | None, correction: ToldCorrection) -> set[int]:
    """Returns the ids of its photos."""
    ids = set()
    for photo in correction.photos:
        ids.add(photo_id := _photo_id(db, photo))
        spot = (photo.x, photo.y, photo.second) if photo.y is not None else (None,) * 3
        db.execute(f"INSERT OR IGNORE INTO {links} VALUES (?, ?, ?, ?, ?)", (photo_id, id, *spot))
    return ids


def _photo_id(db: sqlite3.Connection, photo: ToldPhoto) -> int:
    """By its bytes, else as the same shot at the same path, else a row that stands for it until it is found."""
    row = (
        db.execute("SELECT id FROM photos WHERE digest = ?", (photo.digest,)).fetchone()
        or db.execute(
            "SELECT id FROM files JOIN photos ON id = photo WHERE files.path = ? AND shot_time = ?",
            (photo.path, photo.shot_time),
        ).fetchone()
    )
    insert = "INSERT INTO photos (digest, path, size, shot_time, gone) VALUES (:digest, :path, :size, :shot_time, 0)"
    return row[0] if row else db.execute(insert, dict(photo)).lastrowid or 0


def _apply(db: sqlite3.Connection, photos: set[int]) -> None:
    merge_photos(db, photos)
    regroup(db)
    regroup_faces(db)
    # A renaming is about no photo in particular.
    merge_people(db, [id for (id,) in db.execute("SELECT id FROM photos WHERE people != '[]'").fetchall()])
