"""told.json holds all that the user has told the library, and the store mirrors it.

Each change writes the file's next edition before the store commits. The store notes that edition's checksum, and
compares it at each start and before each write. So a file that is ahead is never overwritten, whatever has happened to
the store, and a damaged one is noticed while the store can still write it again.
"""

import hashlib
import logging
import os
import secrets
import shutil
import sqlite3
from contextlib import suppress

from albums.corrections import Kind, checked
from albums.keeping import export, importing
from albums.keeping.erasure import Erasure
from albums.store.database import Store
from albums.store.derived import Derived
from pretrained.errors import LookbackError

NAME = "told.json"
START_ANEW = (
    "Nothing was changed. Put back a copy of library.sqlite or told.json, or an export under that name. Or move the "
    "whole folder elsewhere, and start anew: exclude your private folders before you index."
)
_log = logging.getLogger(__name__)


class ToldFile:
    def __init__(self, store: Store, derived: Derived, erasure: Erasure) -> None:
        self._file = store.file.with_name(NAME)
        self._store, self._derived, self._erasure = store, derived, erasure
        self._last_read: tuple[object, str] = (None, "")  # the file's size and times, and its checksum then
        store.after_begin, store.before_commit = self._reconcile, self._save

    def catch_up(self) -> None:
        """For a reader. Every write does it anyway."""
        if not self._is_mirrored():
            with self._store.writing():
                pass

    def _is_mirrored(self) -> bool:
        with suppress(OSError):
            status = self._file.stat()
            state, last_read = (status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns), self._last_read
            if state != last_read[0]:
                last_read = self._last_read = (state, _checksum(self._file.read_bytes()))
            return last_read[1] == self._store.value("SELECT checksum FROM state")
        return False

    def _save(self, db: sqlite3.Connection) -> None:
        if not db.execute("SELECT unsaved FROM state").fetchone()[0]:
            return
        db.execute("UPDATE state SET edition = edition + 1, lineage = coalesce(lineage, ?)", (secrets.token_hex(16),))
        content = export.dump(db, with_undone=True)
        draft = self._derived.draft(NAME)
        with draft.open("wb") as file:
            draft.chmod(0o600)
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(self._file)
        self._last_read = (None, "")
        db.execute("UPDATE state SET unsaved = 0, checksum = ?", (_checksum(content),))

    def _reconcile(self, db: sqlite3.Connection) -> None:
        if self._is_mirrored():
            return
        db.execute("UPDATE state SET unsaved = 1")
        lineage, edition = db.execute("SELECT lineage, edition FROM state").fetchone()
        is_blank = not lineage and not self._store.value("SELECT 1 FROM folders UNION SELECT 1 FROM corrections")
        if not edition:
            _mend_stored_values(db)
        told = self._read(is_blank)
        if told is None:
            return
        if is_blank or (told.lineage == lineage and told.edition > edition):
            importing.replace(db, self._erasure, told)
            db.execute("UPDATE state SET lineage = ?, edition = ?", (told.lineage, told.edition))
            _say_restored(told, is_blank)
        elif edition and told.lineage in (lineage, None):
            self._set_aside("was not the latest")
        else:  # neither is known to be the later, as after a migration, so nothing of either is dropped
            importing.add_folders(db, told)
            importing.add(db, self._erasure, told)
            if told.lineage:
                _log.warning("%s was another library's. What it holds has been added to this one.", self._file)

    def _read(self, is_last_copy: bool) -> export.Told | None:
        if not self._file.exists():
            if is_last_copy and self._derived.digests():
                _log.warning(
                    "The library's store was lost, and so was told.json. Exclude and index your folders again."
                )
            return None
        try:
            told = export.read(self._file)
        except export.NewerError:
            raise
        except LookbackError as error:
            if is_last_copy:
                raise LookbackError(f"The library's store was lost, and {error} {START_ANEW}") from error
            self._set_aside("was damaged")
            return None
        for corrections in (told.corrections, told.undone):
            for each in corrections:
                each.value = _mended(each.kind, each.value)
        told.corrections = [each for each in told.corrections if each.value]
        told.undone = [each for each in told.undone if each.value]
        return told

    def _set_aside(self, fault: str) -> None:
        """By a copy: the file stays where it is until its next edition is whole."""
        kept = self._file.with_name(f"{NAME}.old")
        with suppress(PermissionError):
            shutil.copy(self._file, kept)
        _log.warning("%s %s, so it is written again from the store. What it held is in %s.", self._file, fault, kept)


def _checksum(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def _mend_stored_values(db: sqlite3.Connection) -> None:
    """Format 2 stored any text that an import gave as a birthday."""
    for id, kind, value in db.execute("SELECT id, kind, value FROM corrections").fetchall():
        if not (mended := _mended(kind, value)):
            db.execute("DELETE FROM corrections WHERE id = ?", (id,))
        elif mended != value:
            db.execute("UPDATE corrections SET value = ? WHERE id = ?", (mended, id))


def _mended(kind: Kind, value: str) -> str:
    """Empty for one that cannot be used: it must not keep the rest from opening."""
    try:
        return checked(kind, value)
    except LookbackError as error:
        _log.warning("A correction was left out. %s", error)
        return ""


def _say_restored(told: export.Told, was_lost: bool) -> None:
    if was_lost and not (told.folders or told.excluded or told.corrections):
        return
    fault = "was lost, and has been made anew" if was_lost else "was out of date, and has been brought up to date"
    _log.warning(
        "The library's store %s from told.json (folders: %d; exclusions: %d; corrections: %d). "
        "“lookback index” or “lookback serve” reads the photos again.",
        fault,
        len(told.folders),
        len(told.excluded),
        len(told.corrections),
    )
