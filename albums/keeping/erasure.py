"""Takes photos out of the library, with every trace of them."""

import os
import sqlite3
from collections.abc import Callable, Collection, Iterable, Sequence
from contextlib import suppress
from pathlib import Path

from albums.events import regroup
from albums.keeping.folders import Folders
from albums.keeping.seals import Seals
from albums.merge import merge_photos
from albums.people.naming import regroup_faces
from albums.store.database import AMONG, UNDER, Store, id_list, under
from albums.store.derived import Derived
from pretrained.errors import LookbackError


class Erasure:
    """The rows go in one transaction, and `scrub` wipes their traces. What a crash leaves goes at the next start."""

    def __init__(self, store: Store, derived: Derived, folders: Folders, seals: Seals) -> None:
        self._store = store
        self._derived = derived
        self._folders = folders
        self._seals = seals

    def has_rows(self, folders: Sequence[Path]) -> bool:
        query = f"""SELECT EXISTS (SELECT 1 FROM files WHERE {UNDER})
                        OR EXISTS (SELECT 1 FROM photos WHERE {UNDER} AND gone NOT NULL)"""
        return any(self._store.value(query, *under(folder) * 2) for folder in folders)

    def erase_folders(self, folders: Sequence[Path], moved: Collection[int] = ()) -> list[str]:
        """Returns the digests of the photos that left. One with a copy in another folder stays.

        `moved` are photos that are in these folders now, and that the library has under another path.
        """
        if not folders:
            return []
        inside = within(folders)
        with self._store.writing() as db:
            for path in filter(inside, self._store.column("SELECT path FROM folders WHERE role != 'excluded'")):
                db.execute("DELETE FROM folders WHERE path = ? AND role != 'excluded'", (path,))
            for path in filter(inside, self._store.column("SELECT DISTINCT path FROM withheld")):
                db.execute("DELETE FROM withheld WHERE path = ?", (path,))
            former = self._store.column(f"SELECT path FROM files WHERE photo {AMONG}", id_list(moved))
            files = [path for path in former if not os.path.lexists(path)]
            files += filter(inside, self._store.column("SELECT path FROM files"))
            return self._erase(db, files, inside, moved)

    def erase_files(self, paths: Iterable[str], sparing_corrected: bool = False) -> None:
        """By whatever link they were reached. A spared photo keeps only what ties its corrections to its content."""
        true_paths = {os.path.realpath(os.fsencode(path)) for path in paths}
        if not true_paths:
            return

        def is_meant(path: bytes) -> bool:
            return os.path.realpath(path) in true_paths

        with self._store.writing() as db:
            files = list(filter(is_meant, self._store.column("SELECT path FROM files")))
            self._erase(db, files, is_meant, sparing_corrected=sparing_corrected)
        self._folders.expire()

    def erase_photos(self, ids: Collection[int]) -> None:
        """With all their copies."""
        if ids:
            with self._store.writing() as db:
                files = self._store.column(f"SELECT path FROM files WHERE photo {AMONG}", id_list(ids))
                self._erase(db, files, lambda path: False, ids)

    def erase_excluded(self) -> None:
        """For exclusions that the store has only now learnt of."""
        excluded = self._folders.having("excluded")
        if self.has_rows(excluded):
            self.erase_folders(excluded)
        self.erase_photos(self._seals.photos(is_kept=False))

    def count(self) -> int:
        """Of all erasures so far, so that whatever shows photos can tell when to start afresh."""
        return self._store.value("SELECT erasures FROM state")

    def is_unfinished(self) -> bool:
        return bool(self._store.value("SELECT unscrubbed FROM state"))

    def finish(self) -> None:
        """Like `scrub`, for a caller that must go on even if there is no room for it yet."""
        if self.is_unfinished():
            with suppress(LookbackError):
                self.scrub()

    def scrub(self) -> None:
        for digest in self._derived.digests() - set(self._store.column("SELECT digest FROM photos")):
            if not self._store.value("SELECT 1 FROM photos WHERE digest = ?", digest):
                self._derived.forget(digest)
        if not self._store.scrub():
            raise LookbackError("Another program is reading the library. Close it and run this again to finish.")
        with self._store.writing() as db:
            self._derived.remove_leftovers()
            db.execute("UPDATE state SET unscrubbed = 0")

    def _erase(
        self,
        db: sqlite3.Connection,
        files: Sequence[bytes],
        was_there: Callable[[bytes], bool],
        others: Collection[int] = (),
        sparing_corrected: bool = False,
    ) -> list[str]:
        """Deletes the files' rows. Of their photos, the `others` and those last seen there, all with no file go."""
        ids = {self._store.value("DELETE FROM files WHERE path = ? RETURNING photo", path) for path in files}
        merge_photos(db, filter(None, ids))
        ids.update(others)
        gone = self._store.rows("SELECT id, digest, path FROM photos WHERE gone NOT NULL")
        leaving = {id: digest for id, digest, path in gone if id in ids or was_there(path)}
        if sparing_corrected:  # they count as deleted long ago
            query = f"UPDATE photos SET gone = 1 WHERE id {AMONG} AND id IN (SELECT photo FROM corrected) RETURNING id"
            for id in self._store.column(query, id_list(leaving)):
                del leaving[id]
        self._delete_photos(db, leaving)
        return list(leaving.values())

    def _delete_photos(self, db: sqlite3.Connection, digests: dict[int, str]) -> None:
        for digest in digests.values():  # first, which makes room on a full disk
            self._derived.forget(digest)
        for table, links in (("corrections", "corrected"), ("undone", "uncorrected")):
            query = f"DELETE FROM {links} WHERE photo {AMONG} RETURNING correction"
            about = self._store.column(query, id_list(digests))
            emptied = f"id {AMONG} AND id NOT IN (SELECT correction FROM {links})"
            db.execute(f"DELETE FROM {table} WHERE {emptied}", (id_list(about),))
        db.execute(f"DELETE FROM photos WHERE id {AMONG}", (id_list(digests),))
        regroup(db)
        regroup_faces(db)
        db.execute("INSERT INTO words (words) VALUES ('rebuild')")  # the index keeps deleted words until then
        db.execute("UPDATE state SET unscrubbed = 1, erasures = erasures + 1")
        db.execute("UPDATE state SET unsaved = 1")  # a new edition, by which a store from before now is known to be old


def within(folders: Sequence[Path]) -> Callable[[bytes], bool]:
    """Whether a path is one of the folders or inside one, also by way of a link."""
    prefixes = tuple(under(folder)[0] for folder in folders)
    return lambda path: any((name + os.sep.encode()).startswith(prefixes) for name in (path, os.path.realpath(path)))
