"""The one way into the SQLite file: a connection for each thread, transactions and migrations."""

import errno
import functools
import json
import os
import sqlite3
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any, TypeVar

from albums.store.migrations import MIGRATIONS
from pretrained.errors import LookbackError
from pretrained.runtime.hub import with_revision
from pretrained.text.words import spaced

T = TypeVar("T")

BUSY_SECONDS = 120
OLDEST_SQLITE = (3, 35)  # for RETURNING
AMONG = "IN (SELECT value FROM json_each(?))"  # takes `id_list(ids)`, however many there are
UNDER = "path >= ? AND path < ?"  # takes `under(folder)`


def id_list(ids: Iterable[int]) -> str:
    return json.dumps([int(id) for id in ids])


def under(folder: Path | str) -> tuple[bytes, bytes]:
    """The range of the paths inside a folder."""
    stem = os.fsencode(folder).rstrip(os.sep.encode())
    return stem + os.sep.encode(), stem + bytes([ord(os.sep) + 1])


class DamagedError(LookbackError):
    pass


class ReplacedError(LookbackError):
    pass


class Store:
    def __init__(self, file: Path, migrations: Sequence[str] = MIGRATIONS) -> None:
        _check_sqlite()
        self.file = file
        # Both hooks run inside the transaction, so only one process at a time is in them.
        self.after_begin: Callable[[sqlite3.Connection], None] = lambda db: None
        self.before_commit: Callable[[sqlite3.Connection], None] = lambda db: None
        self._local = threading.local()
        self._remembered: dict[str, tuple[int, Any]] = {}
        with self._explained():
            if not file.exists():
                file.touch(0o600)
            self._inode = file.stat().st_ino
            self.found_format = self._version(len(migrations))
            if self.found_format < len(migrations):
                self._migrate(migrations)

    def rows(self, query: str, *values: Any) -> list[sqlite3.Row]:
        with self._explained():
            return self._db.execute(query, values).fetchall()

    def column(self, query: str, *values: Any) -> list[Any]:
        return [row[0] for row in self.rows(query, *values)]

    def value(self, query: str, *values: Any) -> Any:
        return next(iter(self.column(query, *values)), None)

    def revision(self) -> int:
        return self.value("SELECT revision FROM state")

    def remember(self, name: str, compute: Callable[[], T]) -> T:
        """The result of `compute`, kept until any process writes to the store."""
        if self._db.in_transaction:  # what it sees is newer than the revision, and may yet be rolled back
            return compute()
        revision, kept = self.revision(), self._remembered.get(name)
        if kept is None or kept[0] != revision:
            kept = self._remembered[name] = (revision, compute())
        return kept[1]

    @contextmanager
    def writing(self) -> Iterator[sqlite3.Connection]:
        """One transaction. Other writers wait for it; readers don't. Inside another, it is part of that one."""
        with self._explained():
            db = self._db
            if db.in_transaction:
                yield db
                return
            with db:
                db.execute("BEGIN IMMEDIATE")
                self._check_in_place()
                self.after_begin(db)
                yield db
                db.execute("UPDATE state SET revision = revision + 1")
                self.before_commit(db)

    def scrub(self) -> bool:
        """Wipes what deleted rows leave behind in the log and in older stores. False while a reader holds the log."""
        for ending in ("v*.backup*", "damaged*"):
            for older in self.file.parent.glob(f"{self.file.name}.{ending}"):
                older.unlink(missing_ok=True)
        return not self.value("PRAGMA wal_checkpoint(TRUNCATE)")

    def close(self) -> None:
        """This thread's connection."""
        if db := vars(self._local).pop("db", None):
            db.close()

    @property
    def _db(self) -> sqlite3.Connection:
        db = getattr(self._local, "db", None)
        if not (db and db.in_transaction):
            self._check_in_place()
        if not db:
            db = sqlite3.connect(self.file, timeout=BUSY_SECONDS, isolation_level=None)
            db.row_factory = sqlite3.Row
            db.create_function("fold", 1, lambda text: spaced(text or ""), deterministic=True)
            db.create_function("with_revision", 1, functools.cache(with_revision))
            db.executescript("PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON; PRAGMA temp_store = MEMORY")
            self._local.db = db
        return db

    def _check_in_place(self) -> None:
        """An open connection would go on with the old file. The new one's ids mean other photos, so this one stops."""
        with suppress(FileNotFoundError):
            if self.file.stat().st_ino == self._inode:
                return
        raise ReplacedError("The library was repaired or replaced while Lookback was running. Start Lookback again.")

    def _version(self, latest: int) -> int:
        version = self._db.execute("PRAGMA user_version").fetchone()[0]
        if version > latest:
            raise LookbackError(
                f"The library {self.file} was written by a newer Lookback (format {version}; this one reads up to "
                f"{latest}). Upgrade Lookback, or set LOOKBACK_HOME to another folder. Nothing was changed."
            )
        return version

    def _migrate(self, migrations: Sequence[str]) -> None:
        """All or nothing, and only once when two processes start together."""
        self._use_write_ahead_log()
        with self._db as db:
            db.execute("BEGIN IMMEDIATE")
            version = self._version(len(migrations))
            if 0 < version < len(migrations):
                self._back_up(self.file.with_name(f"{self.file.name}.v{version}.backup"))
            for script in migrations[version:]:
                for statement in _statements(script):  # executescript would commit
                    db.execute(statement)
            db.execute(f"PRAGMA user_version = {len(migrations)}")

    def _use_write_ahead_log(self) -> None:
        """SQLite does not wait for the lock that this takes."""
        deadline = time.monotonic() + BUSY_SECONDS
        while True:
            try:
                self._db.execute("PRAGMA page_size = 16384")  # ten vectors fit a page with little waste
                self._db.execute("PRAGMA journal_mode = WAL")
                return
            except sqlite3.OperationalError as error:
                if error.sqlite_errorcode != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                    raise
                time.sleep(0.05)

    def _back_up(self, backup: Path) -> None:
        backup.touch(0o600)
        with closing(sqlite3.connect(self.file)) as source, closing(sqlite3.connect(backup)) as target:
            source.backup(target)

    @contextmanager
    def _explained(self) -> Iterator[None]:
        """Turns the failures that a user can mend into messages."""
        full = f"The disk that holds {self.file.parent} is full. Free some space and run this again: nothing is lost."
        try:
            yield
        except OSError as error:
            if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
                raise LookbackError(full) from error
            raise LookbackError(f"Could not write to {self.file.parent}: {error.strerror}.") from error
        except sqlite3.DatabaseError as error:
            code = getattr(error, "sqlite_errorcode", 0) & 0xFF
            if code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
                advice = "“lookback repair” makes it anew, with all that you told it."
                raise DamagedError(f"The library {self.file} is damaged. {advice}") from error
            closed = f"Could not write to {self.file} ({error}). Check the free space and the permissions there."
            message = {
                sqlite3.SQLITE_FULL: full,
                sqlite3.SQLITE_BUSY: f"Another program has locked {self.file}. Close it and try again.",
                **dict.fromkeys([sqlite3.SQLITE_IOERR, sqlite3.SQLITE_READONLY, sqlite3.SQLITE_CANTOPEN], closed),
            }.get(code)
            if message is None:
                raise
            raise LookbackError(message) from error


def _check_sqlite() -> None:
    if sqlite3.sqlite_version_info < OLDEST_SQLITE:
        raise LookbackError(
            f"Lookback needs SQLite 3.35 or later, and this Python has {sqlite3.sqlite_version}. "
            "Install a Python from python.org or conda-forge, or upgrade the system's SQLite."
        )


def _statements(script: str) -> Iterator[str]:
    statement = ""
    for piece in script.split(";"):
        statement += f"{piece};"
        if sqlite3.complete_statement(statement):
            yield statement
            statement = ""
