"""The private folders. Each is known by more than its path, so it stays out when it or its parent is moved."""

import hashlib
import json
import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from albums.store.database import UNDER, Store, under

MOST_ENTRIES = 64


class Marks(NamedTuple):
    inode: int
    entries: list[str]  # hashes of names and sizes, so that the library does not list what is private


def marks_of(folder: Path) -> str | None:
    """As the store keeps them. No file is opened."""
    with suppress(OSError):
        return json.dumps(Marks(folder.stat().st_ino, sorted(_entries(folder))[:MOST_ENTRIES]))
    return None


def refresh_marks(store: Store) -> None:
    for path, marks in store.rows("SELECT path, marks FROM folders WHERE role = 'excluded'"):
        if (now := marks_of(Path(os.fsdecode(path)))) and now != marks and json.loads(now)[1]:
            with store.writing() as db:
                db.execute("UPDATE folders SET marks = ? WHERE path = ? AND role = 'excluded'", (now, path))


def follow_moves(store: Store, folders: Iterable[str], even_indexed: bool = False) -> bool:
    """Excludes those of the folders that are a missing private one, and says whether there were any.

    One that is indexed already is as a rule a copy, kept on purpose.
    """
    rows = store.rows("SELECT path, marks FROM folders WHERE role = 'excluded' AND marks NOT NULL")
    missing = {Path(os.fsdecode(path)): Marks(*json.loads(marks)) for path, marks in rows if not os.path.lexists(path)}
    candidates, has_moved = [Path(folder) for folder in folders] if missing else [], False
    for old, marks in missing.items():
        likeness = {folder: signs for folder in candidates if (signs := _likeness(folder, old, marks))}
        query = f"SELECT 1 FROM files WHERE {UNDER}"
        unknown = (each for each in likeness if even_indexed or not store.value(query, *under(each)))
        if new := max(unknown, key=likeness.__getitem__, default=None):
            with store.writing() as db:
                # Its old path stays excluded, since that may be on a drive which is only unplugged.
                db.execute("UPDATE folders SET marks = NULL WHERE path = ?", (bytes(old),))
                db.execute("REPLACE INTO folders VALUES (?, 'excluded', ?)", (bytes(new), marks_of(new)))
                db.execute("UPDATE OR REPLACE seals SET folder = ? WHERE folder = ?", (bytes(new), bytes(old)))
            has_moved = True
    return has_moved


def _likeness(folder: Path, old: Path, marks: Marks) -> tuple[int, int] | None:
    """Any two of its name, its inode and its contents will do. Of two such, the one with more of the old path wins."""
    with suppress(OSError):
        signs = (folder.name == old.name) + (folder.stat().st_ino == marks.inode != 0)
        if signs and (signs := signs + (2 * len(_entries(folder) & set(marks.entries)) >= len(marks.entries) > 0)) > 1:
            return signs, len(os.path.commonprefix([str(folder)[::-1], str(old)[::-1]]))  # noqa: RUF071
    return None


def _entries(folder: Path) -> set[str]:
    with os.scandir(folder) as listing:
        named = [(entry.name, entry.is_file() and entry.stat().st_size) for entry in listing if entry.name[0] != "."]
    return {hashlib.sha256(ascii(each).encode()).hexdigest()[:8] for each in named}
