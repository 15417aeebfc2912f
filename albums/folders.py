"""Which folders the library holds, and what happens when files or whole folders leave it."""

import os
import sqlite3
import time
from collections.abc import Iterable
from pathlib import Path
from typing import Literal

from albums.events import regroup
from albums.merge import merge_photos
from albums.store.database import AMONG, UNDER, Store, id_list, under
from albums.store.derived import Derived
from pretrained.errors import LookbackError

Role = Literal["indexed", "excluded", "mount"]
GRACE_DAYS = 30  # a deleted photo may only have moved to a folder that is not indexed yet


class Folders:
    def __init__(self, store: Store, derived: Derived) -> None:
        self._store = store
        self._derived = derived

    def having(self, role: Role) -> list[Path]:
        paths = self._store.column("SELECT path FROM folders WHERE role = ? ORDER BY path", role)
        return [Path(os.fsdecode(path)) for path in paths]

    def add(self, role: Role, folders: Iterable[Path]) -> None:
        if new := set(folders) - set(self.having(role)):
            with self._store.writing() as db:
                db.executemany("INSERT OR IGNORE INTO folders VALUES (?, ?)", [(bytes(path), role) for path in new])

    def forget(self, folder: Path) -> int:
        """Part of an indexed folder is also excluded, or the next scan would bring it back."""
        spellings = _spellings(folder)
        indexed = self.having("indexed")
        if any(path != root and path.is_relative_to(root) for path in spellings for root in indexed):
            return self.exclude(folder)
        if not any(root.is_relative_to(path) for path in spellings for root in indexed):
            raise LookbackError(f"The folder {folder} is not in the library.")
        return self._erase(spellings)

    def exclude(self, folder: Path) -> int:
        spellings = _spellings(folder)
        if not spellings[0].is_dir() and not self._store.value(
            f"SELECT 1 FROM files WHERE {UNDER}", *under(spellings[0])
        ):
            raise LookbackError(f"There is no folder {folder}.")
        self.add("excluded", spellings)
        return self._erase(spellings)

    def include(self, folder: Path) -> None:
        spellings = _spellings(folder)
        if not set(spellings) & set(self.having("excluded")):
            raise LookbackError(f"The folder {folder} is not excluded.")
        with self._store.writing() as db:
            db.executemany(
                "DELETE FROM folders WHERE path = ? AND role = 'excluded'", [(bytes(path),) for path in spellings]
            )

    def set_available(self, paths: Iterable[str], available: bool) -> None:
        self._change(f"UPDATE files SET available = {int(available)} WHERE path = ? RETURNING photo", paths)

    def unplug(self, folder: Path) -> None:
        paths = self._store.column(f"SELECT path FROM files WHERE {UNDER} AND available", *under(folder))
        self.set_available(paths, False)

    def remove_files(self, paths: Iterable[str]) -> None:
        self._change("DELETE FROM files WHERE path = ? RETURNING photo", paths)

    def drop_if_moved(self, root: Path) -> None:
        """A missing folder whose photos have all turned up elsewhere is no longer one of the library's."""
        if not root.exists() and not self._store.value(
            f"""SELECT EXISTS (SELECT 1 FROM files WHERE {UNDER} AND photo NOT NULL)
                    OR EXISTS (SELECT 1 FROM photos WHERE {UNDER} AND gone NOT NULL)""",
            *under(root) * 2,
        ):
            self.drop(root)

    def drop(self, root: Path) -> None:
        """For a folder that holds no photos."""
        with self._store.writing() as db:
            db.execute(f"DELETE FROM files WHERE {UNDER} AND photo IS NULL", under(root))
            db.execute("DELETE FROM folders WHERE path = ? AND role = 'indexed'", (bytes(root),))

    def expire(self) -> None:
        """Erases photos deleted long ago. One with corrections keeps its row, which ties them to its digest."""
        cutoff = time.time() - GRACE_DAYS * 86400
        query = "SELECT id, digest FROM photos INDEXED BY photos_gone WHERE gone NOT NULL AND gone BETWEEN 1 AND ?"
        if not self._store.rows(query, cutoff):
            return
        with self._store.writing() as db:
            for id, digest in self._store.rows(query, cutoff):
                self._derived.forget(digest)
                db.execute("DELETE FROM vectors WHERE photo = ?", (id,))
                db.execute("UPDATE photos SET gone = 0, read_text = NULL WHERE id = ?", (id,))
                db.execute("DELETE FROM photos WHERE id = ? AND id NOT IN (SELECT photo FROM corrected)", (id,))

    def _change(self, statement: str, paths: Iterable[str]) -> None:
        if paths := list(paths):
            with self._store.writing() as db:
                photos = [self._store.value(statement, os.fsencode(path)) for path in paths]
                merge_photos(db, filter(None, photos))

    def _erase(self, spellings: list[Path]) -> int:
        """Returns the number of photos that left. One with a copy in another folder stays."""
        prefixes = tuple(under(folder)[0] for folder in spellings)

        def inside(path: bytes) -> bool:  # also by way of a link
            return any((name + os.sep.encode()).startswith(prefixes) for name in (path, os.path.realpath(path)))

        with self._store.writing() as db:
            folders = self._store.column("SELECT path FROM folders WHERE role != 'excluded'")
            db.executemany(
                "DELETE FROM folders WHERE path = ? AND role != 'excluded'",
                [(path,) for path in filter(inside, folders)],
            )
            files = filter(inside, self._store.column("SELECT path FROM files"))
            ids = {self._store.value("DELETE FROM files WHERE path = ? RETURNING photo", path) for path in files}
            merge_photos(db, filter(None, ids))
            gone = self._store.rows("SELECT id, digest, path FROM photos WHERE gone NOT NULL")
            leaving = {id: digest for id, digest, path in gone if id in ids or inside(path)}
            self._delete_photos(db, leaving)
        self._store.scrub()
        return len(leaving.keys() & ids)

    def _delete_photos(self, db: sqlite3.Connection, digests: dict[int, str]) -> None:
        for digest in digests.values():  # before the commit, so that a crash leaves no file without its row
            self._derived.forget(digest)
        db.execute(f"DELETE FROM photos WHERE id {AMONG}", (id_list(digests),))
        db.execute("DELETE FROM corrections WHERE id NOT IN (SELECT correction FROM corrected)")
        regroup(db)


def _spellings(folder: Path) -> list[Path]:
    """Its real path, and its own where it is a link."""
    folder = folder.expanduser()
    own = folder.parent.resolve() / folder.name if folder.is_symlink() else folder.resolve()
    return list(dict.fromkeys([folder.resolve(), own]))
