"""Knows an excluded photo by its content, under any name. Its seal is a keyed hash, which tells nothing of it."""

import hashlib
import json
import os
from collections.abc import Iterable, Mapping
from pathlib import Path

from albums.store.database import AMONG, UNDER, Store, under


class Seals:
    """A seal bars its photo from the library, unless it is kept: the user has that photo in another folder too."""

    def __init__(self, store: Store) -> None:
        self._store = store

    def barring(self, digest: str) -> str | None:
        """The seal that keeps this content out."""
        return self._store.value(f"SELECT seal FROM seals WHERE seal {AMONG} AND NOT is_kept", self._listed(digest))

    def photos(self, is_kept: bool, folder: Path | None = None, condition: str = "1") -> dict[int, str]:
        """The digests of the library's photos that have such a seal, of one excluded folder or of any."""
        query = "SELECT seal FROM seals WHERE is_kept = ? AND folder = coalesce(?, folder)"
        if not (seals := set(self._store.column(query, is_kept, folder and bytes(folder)))):
            return {}
        keys, rows = self._keys(), self._store.rows(f"SELECT id, digest FROM photos WHERE {condition}")
        return {id: digest for id, digest in rows if any(_hashed(key, digest) in seals for key in keys)}

    def count_kept(self) -> int:
        return self._store.remember("kept", lambda: self._store.value("SELECT count(*) FROM seals WHERE is_kept"))

    def add(self, folder: Path, digest: str, is_kept: bool) -> str:
        """Content that is sealed already stays as it is, kept or not."""
        known = self._store.rows(f"SELECT seal, is_kept FROM seals WHERE seal {AMONG}", self._listed(digest))
        seal, is_kept = known[0] if known else (_hashed(self._keys()[0], digest), is_kept)
        with self._store.writing() as db:
            db.execute("INSERT OR IGNORE INTO seals VALUES (?, ?, ?)", (seal, bytes(folder), is_kept))
        return seal

    def bar(self, digests: Iterable[str]) -> None:
        with self._store.writing() as db:
            rows = [(self._listed(digest),) for digest in digests]
            db.executemany(f"UPDATE seals SET is_kept = 0 WHERE seal {AMONG} AND is_kept", rows)

    def remove(self, folder: Path) -> None:
        with self._store.writing() as db:
            db.execute("DELETE FROM seals WHERE folder = ?", (bytes(folder),))
            for table in ("stamps", "withheld"):
                db.execute(f"DELETE FROM {table} WHERE seal NOT IN (SELECT seal FROM seals)")

    # A file is read once, and then known by its stamp. Files come as their signatures, by path.

    def stamp(self, path: str, signature: str, seal: str) -> None:
        with self._store.writing() as db:
            db.execute("REPLACE INTO stamps VALUES (?, ?)", (_stamp(self._keys()[0], path, signature), seal))

    def sealed_among(self, files: Mapping[str, str], folder: Path) -> dict[str, str]:
        """The seals of those that this excluded folder is known to hold, by path."""
        return self._stamped(files, "folder = ?", bytes(folder))

    def barred_among(self, files: Mapping[str, str]) -> dict[str, str]:
        """The seals of those that are known to be barred, by path."""
        return self._stamped(files, "is_kept = ?", False)

    # The copies that scans leave out. Only their folders are noted, so that the user can be told.

    def note_withheld(self, root: Path, seals: Mapping[str, str]) -> None:
        rows = {(_inside(Path(path).parent), seal) for path, seal in seals.items()}
        if rows != set(map(tuple, self._store.rows(f"SELECT path, seal FROM withheld WHERE {UNDER}", *under(root)))):
            with self._store.writing() as db:
                db.execute(f"DELETE FROM withheld WHERE {UNDER}", under(root))
                db.executemany("INSERT INTO withheld VALUES (?, ?)", rows)

    def withheld(self) -> dict[Path, int]:
        rows = self._store.rows("SELECT path, count(*) FROM withheld GROUP BY path ORDER BY path")
        return {Path(os.fsdecode(path)): count for path, count in rows}

    def admit(self, folder: Path) -> bool:
        """Lets the copies in a folder in, and says whether it has any."""
        with self._store.writing() as db:
            seals = json.dumps(self._store.column(f"SELECT seal FROM withheld WHERE {UNDER}", *under(folder)))
            db.execute(f"UPDATE seals SET is_kept = 1 WHERE seal {AMONG}", (seals,))
            return db.execute(f"DELETE FROM withheld WHERE seal {AMONG}", (seals,)).rowcount > 0

    def _stamped(self, files: Mapping[str, str], condition: str, value: object) -> dict[str, str]:
        query = f"SELECT stamp, seal FROM stamps JOIN seals USING (seal) WHERE {condition}"
        seals = {stamp: seal for stamp, seal in self._store.rows(query, value)} if files else {}  # noqa: C416
        if not seals:
            return {}
        key = self._keys()[0]
        stamps = {path: _stamp(key, path, signature) for path, signature in files.items()}
        return {path: seals[stamp] for path, stamp in stamps.items() if stamp in seals}

    def _keys(self) -> list[bytes]:
        return [bytes.fromhex(key) for key in self._store.column("SELECT key FROM keys ORDER BY rowid")]

    def _listed(self, digest: str) -> str:
        """What its seal would be under each key."""
        return json.dumps([_hashed(key, digest) for key in self._keys()])


def _hashed(key: bytes, text: str) -> str:
    return hashlib.blake2b(os.fsencode(text), key=key, digest_size=16).hexdigest()


def _stamp(key: bytes, path: str, signature: str) -> str:
    size_and_times = signature.split()[:3]  # what follows is of its sidecars
    return _hashed(key, " ".join([*size_and_times, path]))


def _inside(folder: Path) -> bytes:
    """With a closing separator, so that it counts as under itself."""
    return under(folder)[0]
