"""Takes folders out of the library, with every trace of their photos."""

import os
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from albums.events import regroup
from albums.files.disk import digest_of, true_path
from albums.keeping.exclusions import marks_of
from albums.keeping.folders import Folders
from albums.merge import merge_photos
from albums.people.naming import regroup_faces
from albums.store.database import AMONG, UNDER, Store, id_list, under
from albums.store.derived import Derived
from pretrained.errors import LookbackError


class Erasure:
    """The rows go in one transaction. What a crash or a full disk leaves of the rest goes at the next start."""

    def __init__(self, store: Store, derived: Derived, folders: Folders) -> None:
        self._store = store
        self._derived = derived
        self._folders = folders
        self._was_unfinished = bool(store.value("SELECT unscrubbed FROM state"))
        if self._was_unfinished:
            with suppress(LookbackError):  # still no room: the library must open all the same
                self._scrub()

    def forget(self, folder: Path) -> int:
        """Part of an indexed folder is also excluded, or the next scan would bring it back."""
        spellings, indexed = self._spellings(folder), self._folders.having("indexed")
        if any(path != root and path.is_relative_to(root) for path in spellings for root in indexed):
            return self.exclude(folder)
        moved = list(self._moved_into(spellings[:1], "1"))
        holds_root = any(root.is_relative_to(path) for path in spellings for root in indexed)
        if not (holds_root or moved or self._has_rows(spellings) or self._was_unfinished):
            raise LookbackError(f"The folder {folder} is not in the library.")
        return self._erase(spellings, moved)

    def exclude(self, folder: Path) -> int:
        spellings = self._spellings(folder)
        is_known = self._has_rows(spellings) or spellings[0] in self._folders.having("excluded")
        if not spellings[0].is_dir() and not is_known:
            raise LookbackError(f"There is no folder {folder}.")
        return self._erase(spellings, list(self._moved_into(spellings[:1], "1")), excluding=True)

    def include(self, folder: Path) -> None:
        spellings = self._spellings(folder)
        if not (paths := [path for path in self._folders.having("excluded") if {path, true_path(path)} & {*spellings}]):
            raise LookbackError(f"The folder {folder} is not excluded.")
        with self._store.writing() as db:
            db.executemany("DELETE FROM folders WHERE path = ? AND role = 'excluded'", [(bytes(p),) for p in paths])

    def sweep_excluded(self) -> None:
        """Erases the photos that have been moved into a private folder, or that an import places in one."""
        excluded = self._folders.having("excluded")
        if excluded and ((moved := list(self._moved_into(excluded, "gone NOT NULL"))) or self._has_rows(excluded)):
            self._erase(excluded, moved)

    def sweep_derived(self) -> None:
        """Deletes the thumbnails and cached results that belong to no photo."""
        for digest in self._derived.digests() - set(self._store.column("SELECT digest FROM photos")):
            if not self._store.value("SELECT 1 FROM photos WHERE digest = ?", digest):
                self._derived.forget(digest)

    def _spellings(self, folder: Path) -> list[Path]:
        """Its true path, its own where it is a link, and the one under each root as that was typed."""
        folder, true = folder.expanduser(), true_path(folder)
        own = true_path(folder.parent) / folder.name if folder.is_symlink() else true
        roots = {root: true_path(root) for root in self._folders.having("indexed")}
        stored = [root / true.relative_to(real) for root, real in roots.items() if true.is_relative_to(real)]
        return list(dict.fromkeys([true, own, *stored, *(root for root in roots if roots[root].is_relative_to(true))]))

    def _has_rows(self, folders: Sequence[Path]) -> bool:
        query = f"""SELECT EXISTS (SELECT 1 FROM files WHERE {UNDER})
                        OR EXISTS (SELECT 1 FROM photos WHERE {UNDER} AND gone NOT NULL)"""
        return any(self._store.value(query, *under(folder) * 2) for folder in folders)

    def _moved_into(self, folders: Sequence[Path], condition: str) -> Iterator[int]:
        """The photos that the library has under another path. Only files of a known size are read."""
        sizes = set(self._store.column(f"SELECT size FROM photos WHERE {condition}"))
        paths = (Path(at, name) for top in folders if sizes for at, _, names in os.walk(top) for name in names)
        for path in paths:
            with suppress(OSError):
                is_new = not self._store.value("SELECT 1 FROM files WHERE path = ?", bytes(path))
                if is_new and path.is_file() and sizes & {path.stat().st_size, None}:
                    query = f"SELECT id FROM photos WHERE digest = ? AND {condition}"
                    yield from self._store.column(query, digest_of(path))

    def _erase(self, folders: Sequence[Path], moved: Sequence[int], excluding: bool = False) -> int:
        """Returns the number of photos that left. One with a copy in another folder stays."""
        prefixes = tuple(under(folder)[0] for folder in folders)

        def inside(path: bytes) -> bool:  # also by way of a link
            return any((name + os.sep.encode()).startswith(prefixes) for name in (path, os.path.realpath(path)))

        with self._store.writing() as db:
            for path in filter(inside, self._store.column("SELECT path FROM folders WHERE role != 'excluded'")):
                db.execute("DELETE FROM folders WHERE path = ? AND role != 'excluded'", (path,))
            for folder in folders if excluding else ():
                db.execute("REPLACE INTO folders VALUES (?, 'excluded', ?)", (bytes(folder), marks_of(folder)))
            former = self._store.column(f"SELECT path FROM files WHERE photo {AMONG}", id_list(moved))
            files = [path for path in former if not os.path.lexists(path)]
            files += filter(inside, self._store.column("SELECT path FROM files"))
            ids = {self._store.value("DELETE FROM files WHERE path = ? RETURNING photo", path) for path in files}
            merge_photos(db, filter(None, ids))
            ids.update(moved)
            gone = self._store.rows("SELECT id, digest, path FROM photos WHERE gone NOT NULL")
            leaving = {id: digest for id, digest, path in gone if id in ids or inside(path)}
            self._delete_photos(db, leaving)
        self._scrub()
        return len(leaving)

    def _delete_photos(self, db: sqlite3.Connection, digests: dict[int, str]) -> None:
        for digest in digests.values():  # first, which makes room on a full disk
            self._derived.forget(digest)
        about = self._store.column(f"SELECT correction FROM corrected WHERE photo {AMONG}", id_list(digests))
        db.execute(f"DELETE FROM photos WHERE id {AMONG}", (id_list(digests),))
        emptied = f"id {AMONG} AND id NOT IN (SELECT correction FROM corrected)"
        db.execute(f"DELETE FROM corrections WHERE {emptied}", (id_list(about),))
        regroup(db)
        regroup_faces(db)
        db.execute("INSERT INTO words (words) VALUES ('rebuild')")  # the index keeps deleted words until then
        db.execute("UPDATE state SET unscrubbed = 1, erasures = erasures + 1")

    def _scrub(self) -> None:
        self.sweep_derived()
        if not self._store.scrub():
            raise LookbackError("Another program is reading the library. Close it and run this again to finish.")
        with self._store.writing() as db:
            db.execute("UPDATE state SET unscrubbed = 0")
