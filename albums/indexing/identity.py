"""Decides which photo a file is, so that ids and corrections outlast moves, copies and tag editors."""

import os
import sqlite3
from pathlib import Path

import numpy as np
from PIL import Image

from albums.files.decode import UnreadableError, decode
from albums.files.metadata import Reading
from albums.merge import forget_passes
from albums.store.derived import THUMBNAIL_SIDE, Derived

_ALIKE = 8  # mean difference of two 16 x 16 sketches, of 255


def identify(db: sqlite3.Connection, derived: Derived, path: Path, reading: Reading) -> int:
    """The id of the photo with the same bytes, else of the one rewritten at this path, else a new one."""
    key = os.fsencode(path)
    same_bytes = db.execute("SELECT id FROM photos WHERE digest = ?", (reading.digest,)).fetchone()
    before = db.execute(
        """SELECT id, digest, shot_time FROM photos WHERE id = coalesce(
               (SELECT photo FROM files WHERE path = ?),
               (SELECT max(id) FROM photos INDEXED BY photos_gone WHERE path = ? AND gone NOT NULL))""",
        (key, key),
    ).fetchone()
    rewritten = before and before["digest"] != reading.digest and _is_same_shot(before, derived, path, reading)
    if same_bytes:
        id = same_bytes["id"]
    elif rewritten and not _has_other_files(db, before["id"], key):
        derived.forget(before["digest"])
        forget_passes(db, before["id"])
        db.execute("UPDATE photos SET digest = ? WHERE id = ?", (reading.digest, before["id"]))
        return before["id"]
    else:
        id = db.execute("INSERT INTO photos (digest, path) VALUES (?, ?)", (reading.digest, key)).lastrowid
    if rewritten:  # one of several identical copies went its own way
        db.execute(
            "INSERT OR IGNORE INTO corrected SELECT ?, correction, x, y, second FROM corrected WHERE photo = ?",
            (id, before[0]),
        )
    return id


def _has_other_files(db: sqlite3.Connection, id: int, path: bytes) -> bool:
    return bool(db.execute("SELECT 1 FROM files WHERE photo = ? AND path != ?", (id, path)).fetchone())


def _is_same_shot(before: sqlite3.Row, derived: Derived, path: Path, reading: Reading) -> bool:
    """False when another picture has merely taken the name, as when a camera starts counting again."""
    if before["shot_time"] and before["shot_time"] == reading.facts.taken:
        return True
    try:
        old, new = (
            decode(file, THUMBNAIL_SIDE).resize((16, 16), Image.Resampling.BOX)
            for file in (derived.thumbnail(before["digest"]), path)
        )
    except (OSError, UnreadableError):  # with nothing to compare, the path decides unless the times differ
        return not (before["shot_time"] and reading.facts.taken)
    turns = [new, *(new.transpose(turn) for turn in Image.Transpose)]
    return any(np.abs(np.asarray(turn, float) - np.asarray(old, float)).mean() < _ALIKE for turn in turns)
