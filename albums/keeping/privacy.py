"""Forgets, excludes and includes folders, and keeps an excluded folder's photos out wherever they turn up."""

import os
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from albums.files.disk import ONLINE, digest_of, is_absent, signature_of, true_path
from albums.files.metadata import MEDIA
from albums.keeping.erasure import Erasure
from albums.keeping.exclusions import marks_of
from albums.keeping.folders import Folders
from albums.keeping.seals import Seals
from albums.store.database import UNDER, Store, under
from pretrained.errors import LookbackError

SAVE_SECONDS = 10  # while a large folder is sealed; each save writes all of told.json
OnFile = Callable[[int, int], None]  # hears how many files have been read, and of how many


class Privacy:
    def __init__(self, store: Store, folders: Folders, seals: Seals, erasure: Erasure) -> None:
        self._store = store
        self._folders = folders
        self._seals = seals
        self._erasure = erasure
        self._was_unfinished = erasure.is_unfinished()  # then the command that was cut short may be given again

    def forget(self, folder: Path) -> int:
        """Part of an indexed folder is also excluded, or the next scan would bring it back."""
        spellings, indexed = self._spellings(folder), self._folders.having("indexed")
        if any(path != root and path.is_relative_to(root) for path in spellings for root in indexed):
            return self.exclude(folder)
        moved = self._moved_into(spellings[0])
        holds_root = any(root.is_relative_to(path) for path in spellings for root in indexed)
        if not (holds_root or moved or self._erasure.has_rows(spellings) or self._was_unfinished):
            raise LookbackError(f"The folder {folder} is not in the library.")
        erased = self._erasure.erase_folders(spellings, moved)
        self._erasure.scrub()
        return len(erased)

    def exclude(self, folder: Path, on_file: OnFile = lambda done, total: None) -> int:
        spellings = self._spellings(folder)
        is_known = self._erasure.has_rows(spellings) or spellings[0] in self._folders.having("excluded")
        if not spellings[0].is_dir() and not is_known:
            raise LookbackError(f"There is no folder {folder}.")
        moved = self._moved_into(spellings[0])
        with self._store.writing() as db:
            for path in spellings:
                db.execute("REPLACE INTO folders VALUES (?, 'excluded', ?)", (bytes(path), marks_of(path)))
            files = self._indexed_files(spellings)
            erased = self._erasure.erase_folders(spellings, moved)
            for file, signature, digest in files:
                self._seal(spellings[0], file, signature, digest)
            self._seals.bar(erased)
        self._erasure.scrub()
        self.guard(on_file)
        return len(erased)

    def include(self, folder: Path) -> None:
        """Ends its exclusion, or lets in the copies of excluded photos that it holds."""
        spellings, excluded = self._spellings(folder), self._exclusions(folder)
        with self._store.writing() as db:
            for path in excluded:
                db.execute("DELETE FROM folders WHERE path = ? AND role = 'excluded'", (bytes(path),))
                self._seals.remove(path)
            if not excluded and not [path for path in spellings if self._seals.admit(path)]:
                raise LookbackError(f"The folder {folder} is not excluded.")

    def copies(self, folder: Path) -> list[int]:
        """The photos of an excluded folder that stay in the library, because another folder has them too."""
        return sorted(
            {id for path in self._exclusions(folder) for id in self._seals.photos(True, path, "gone IS NULL")}
        )

    def exclude_copies(self, folder: Path) -> int:
        with self._store.writing() as db:
            ids = self.copies(folder)
            for path in self._exclusions(folder):
                barred = "UPDATE seals SET is_kept = 0 WHERE seal IN (SELECT seal FROM seals WHERE folder = ?)"
                db.execute(barred, (bytes(path),))
            self._erasure.erase_photos(self._seals.photos(is_kept=False))
        self._erasure.scrub()
        return len(ids)

    def guard(self, on_file: OnFile = lambda done, total: None) -> None:
        """Seals what is new in the excluded folders, and erases the photos that have been moved into one."""
        spellings: dict[Path, Path] = {}
        for folder in self._folders.having("excluded"):
            spellings.setdefault(true_path(folder), folder)
        for folder in spellings.values():
            self._seal_new(folder, on_file)
        # A photo whose copy outside has been deleted is now only in its excluded folder.
        if left := self._seals.photos(is_kept=True, condition="gone NOT NULL AND gone > 0"):
            with self._store.writing():
                self._seals.bar(left.values())
                self._erasure.erase_photos(left)
        self._erasure.finish()

    def _seal_new(self, folder: Path, on_file: OnFile) -> None:
        files = dict(_media_in(folder))
        new = sorted(files.keys() - self._seals.sealed_among(files, folder).keys())
        digests: dict[str, str] = {}
        save_at = time.monotonic() + SAVE_SECONDS
        for done, path in enumerate(new, 1):
            with suppress(OSError):  # it is tried again at the next scan
                digests[path] = digest_of(Path(path))
            if digests and (done == len(new) or time.monotonic() > save_at):
                with self._store.writing():
                    if folder not in self._folders.having("excluded"):  # included meanwhile
                        return
                    for each, digest in digests.items():
                        self._seal(folder, each, files[each], digest)
                    self._erasure.erase_photos(self._seals.photos(is_kept=False))
                digests, save_at = {}, time.monotonic() + SAVE_SECONDS
            on_file(done, len(new))

    def _seal(self, folder: Path, path: str, signature: str, digest: str) -> None:
        seal = self._seals.add(folder, digest, is_kept=self._is_also_elsewhere(digest))
        self._seals.stamp(path, signature, seal)

    def _is_also_elsewhere(self, digest: str) -> bool:
        """In a folder of the library, on a drive that is away, or in one whose corrections wait for it."""
        query = "SELECT gone, files.path, files.available FROM photos LEFT JOIN files ON photo = id WHERE digest = ?"
        for gone, path, is_available in self._store.rows(query, digest):
            if gone == 0 or (path and (not is_available or os.path.lexists(path))):
                return True
        return False

    def _indexed_files(self, spellings: Sequence[Path]) -> list[tuple[str, str, str]]:
        """Each one's path, signature and digest. A file that has left a folder which is still there is not private."""
        query = f"""SELECT file.path, signature, digest FROM (SELECT * FROM files WHERE {UNDER}) AS file
                    JOIN photos ON id = photo"""
        rows = [row for folder in spellings for row in self._store.rows(query, *under(folder))]
        files = [(os.fsdecode(path), signature, digest) for path, signature, digest in rows]
        return files if is_absent(spellings[0]) else [file for file in files if os.path.lexists(file[0])]

    def _exclusions(self, folder: Path) -> list[Path]:
        """The spellings under which it is excluded."""
        spellings = set(self._spellings(folder))
        return [path for path in self._folders.having("excluded") if {path, true_path(path)} & spellings]

    def _spellings(self, folder: Path) -> list[Path]:
        """Its true path, its own where it is a link, and the one under each root as that was typed."""
        folder, true = folder.expanduser(), true_path(folder)
        own = true_path(folder.parent) / folder.name if folder.is_symlink() else true
        roots = {root: true_path(root) for root in self._folders.having("indexed")}
        stored = [root / true.relative_to(real) for root, real in roots.items() if true.is_relative_to(real)]
        return list(dict.fromkeys([true, own, *stored, *(root for root in roots if roots[root].is_relative_to(true))]))

    def _moved_into(self, folder: Path) -> set[int]:
        """The photos that the library has under another path. Only files of a known size are read."""
        sizes, moved = set(self._store.column("SELECT size FROM photos")), set()
        for path in _files_in(folder) if sizes else ():
            with suppress(OSError):
                is_new = not self._store.value("SELECT 1 FROM files WHERE path = ?", bytes(path))
                if is_new and path.is_file() and sizes & {path.stat().st_size, None}:
                    moved.update(self._store.column("SELECT id FROM photos WHERE digest = ?", digest_of(path)))
        return moved


def _files_in(folder: Path) -> Iterator[Path]:
    return (Path(at, name) for at, _, names in os.walk(folder) for name in names)


def _media_in(folder: Path) -> Iterator[tuple[str, str]]:
    """With their signatures. A link leads to a photo that lies elsewhere, and is no reason to keep that out."""
    for path in _files_in(folder):
        with suppress(OSError):
            if path.suffix.lower() in MEDIA and path.is_file() and not path.is_symlink():
                signature = signature_of(path)
                if signature != ONLINE and not signature.startswith("0 "):
                    yield str(path), signature
