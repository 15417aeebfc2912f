"""Which folders the library holds, and what happens when their files leave or go out of reach."""

import os
import time
from collections.abc import Iterable
from pathlib import Path
from typing import Literal

from albums.merge import forget_passes, merge_photos
from albums.store.database import UNDER, Store, under
from albums.store.derived import Derived

Role = Literal["indexed", "excluded", "mount"]
GRACE_DAYS = 30  # a deleted photo may only have moved to a folder that is not indexed yet
_IS_CORRECTED = "EXISTS (SELECT 1 FROM corrected WHERE photo = ?1 UNION SELECT 1 FROM uncorrected WHERE photo = ?1)"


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
                db.executemany(
                    "INSERT OR IGNORE INTO folders VALUES (?, ?, NULL)", [(bytes(path), role) for path in new]
                )

    def outermost(self, folder: Path) -> Path:
        """Folder names count from here, in whichever order a folder and its parent were indexed."""
        return min((root for root in (folder, *self.having("indexed")) if folder.is_relative_to(root)), key=str)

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
            db.execute(f"DELETE FROM withheld WHERE {UNDER}", under(root))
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
                forget_passes(db, id)
                db.execute("UPDATE photos SET gone = 0 WHERE id = ?", (id,))
                db.execute(f"DELETE FROM photos WHERE id = ?1 AND NOT {_IS_CORRECTED}", (id,))

    def _change(self, statement: str, paths: Iterable[str]) -> None:
        if paths := list(paths):
            with self._store.writing() as db:
                photos = [self._store.value(statement, os.fsencode(path)) for path in paths]
                merge_photos(db, filter(None, photos))
