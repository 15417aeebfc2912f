"""Indexing's first pass: new and changed files are read into the store, with no model."""

import os
import sqlite3
from dataclasses import dataclass
from pathlib import Path

from albums.events import regroup
from albums.files import disk, metadata
from albums.files.decode import NotAnImageError, UnreadableError
from albums.files.disk import ONLINE
from albums.files.facts import Facts
from albums.files.metadata import MEDIA, Reading, read_photo
from albums.indexing.catalogues import Entry
from albums.indexing.identity import identify
from albums.indexing.prefetch import prefetched
from albums.indexing.progress import READING, OnProgress, Progress
from albums.indexing.scan import RETRY, Scan
from albums.library import Library
from albums.merge import forget_passes, merge_photos

BATCH = 128


@dataclass(frozen=True)
class _Outcome:
    path: Path
    signature: str
    reading: Reading | None = None
    reason: str | None = None  # why it is skipped; a file that never claimed to be a photo needs none


def reading_of(outermost: Path) -> str:
    """What a file's facts depend on, beside the file."""
    return f"{metadata.VERSION} {len(outermost.parts)}"


def take_in(library: Library, root: Path, found: Scan, paths: list[str], on_progress: OnProgress) -> None:
    """Each batch is one transaction, so an interrupted run goes on where it stopped."""

    outermost = library.sources.outermost(root)

    def read(path: str) -> _Outcome:
        signature, sidecars = found.signatures[path], [Path(name) for name in found.sidecars.get(path, [])]
        query = "SELECT digest FROM files JOIN photos ON id = photo WHERE files.path = ? AND signature = ?"
        digest = library.store.value(query, os.fsencode(path), signature) if signature != RETRY else None
        if path in found.notices:
            return _Outcome(Path(path), signature, reason=found.notices[path])
        return _read(Path(path), signature, sidecars, outermost, digest, found.entries.get(path))

    done = 0
    for outcomes in prefetched(read, paths, BATCH):
        with library.store.writing() as db:
            if root not in library.folders():  # forgotten meanwhile
                return
            excluded = library.excluded()
            for outcome in outcomes:
                if any(outcome.path.is_relative_to(folder) for folder in excluded):
                    continue
                if outcome.reading and (seal := library.seals.barring(outcome.reading.digest)):
                    library.seals.stamp(str(outcome.path), outcome.signature, seal)
                    library.sources.remove_files([str(outcome.path)])  # it may have overwritten a photo
                else:
                    _record(db, library, outcome, reading_of(outermost))
        done += len(outcomes)
        on_progress(Progress(READING, done, len(paths)))


def settle(library: Library) -> None:
    if library.store.value("SELECT ungrouped FROM state"):
        with library.store.writing() as db:
            regroup(db)


def _read(
    path: Path, signature: str, sidecars: list[Path], root: Path, digest: str | None, entry: Entry | None
) -> _Outcome:
    if signature == ONLINE:
        is_media = path.suffix.lower() in MEDIA
        return _Outcome(path, signature, reason=disk.ONLINE_ONLY if is_media else None)
    try:
        try:
            reading = entry.read(path, digest, sidecars, root) if entry else read_photo(path, sidecars, root, digest)
            if reading.trashed:
                return _Outcome(path, signature)
            return _Outcome(path, signature if reading.is_whole else RETRY, reading)
        except NotAnImageError as error:
            return _Outcome(path, signature, reason=_what_else(path, str(error)))
    except UnreadableError as error:
        return _Outcome(path, signature, reason=str(error))
    except OSError as error:
        return _Outcome(path, RETRY, reason=f"could not be read: {error.strerror or error}")
    except Exception as error:  # a fault of ours must not cost the other files
        return _Outcome(path, RETRY, reason=f"could not be read: {error!a}")


def _what_else(path: Path, unknown: str) -> str | None:
    if path.suffix.lower() in MEDIA:
        return unknown if path.stat().st_size else "the file is empty"
    return None


def _record(db: sqlite3.Connection, library: Library, outcome: _Outcome, how: str) -> None:
    key, reading = os.fsencode(outcome.path), outcome.reading
    before, facts = db.execute("SELECT photo, facts FROM files WHERE path = ?", (key,)).fetchone() or (None, None)
    photo: int | None
    if reading:
        photo = identify(db, library.derived, outcome.path, reading)
        _forget_if_seen_unmirrored(db, library, photo, reading)
        facts = reading.facts.to_json()
        db.execute("DELETE FROM files WHERE photo = ? AND NOT available", (photo,))  # it has moved here
    elif outcome.signature in (RETRY, ONLINE):  # out of reach for now, which costs it nothing
        photo = before
    else:
        photo = facts = None
    db.execute("DELETE FROM files WHERE path = ?", (key,))
    available = bool(reading) or not photo
    db.execute("INSERT INTO files VALUES (?, ?, ?, ?, ?, ?)", (key, outcome.signature, available, photo, facts, how))
    reasons = reading.ignored if reading else {outcome.path: outcome.reason} if outcome.reason else {}
    db.executemany(
        "INSERT INTO skipped VALUES (?, ?, ?)",
        [(key, os.fsencode(path), reason.encode(errors="replace").decode()) for path, reason in reasons.items()],
    )
    merge_photos(db, filter(None, [before, photo]))


def _forget_if_seen_unmirrored(db: sqlite3.Connection, library: Library, photo: int, reading: Reading) -> None:
    """An earlier reader made a mirrored clip's thumbnail and vectors from frames that were upside down."""
    if reading.facts.is_mirrored:
        earlier = db.execute("SELECT facts FROM files WHERE photo = ?", (photo,)).fetchall()
        if not any(Facts.from_json(facts).is_mirrored for (facts,) in earlier):
            library.derived.forget(reading.digest)
            forget_passes(db, photo)
