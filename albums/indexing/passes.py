"""After the metadata, indexing is a list of passes. Each records its version for each photo, and fails alone."""

import logging
import sqlite3
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from albums.files.decode import UnreadableError
from albums.indexing.prefetch import prefetched
from albums.indexing.progress import OnProgress, Progress
from albums.library import Library
from albums.merge import merge_photos
from albums.photo import Photo
from pretrained.errors import LookbackError, on_any_device

HOPELESS = 32  # failures in a row, after which the pass itself is taken to be broken


class Pass(ABC):
    name: str
    stage: str  # what someone who waits is told
    version: str  # when it changes, the pass runs again
    condition = "1"  # SQL for the photos that it is for
    batch = 16

    @abstractmethod
    def load(self, library: Library, photo: Photo) -> Any:
        """Its input, or None if that is not at hand. This runs ahead, in other threads."""

    def compute(self, inputs: list[Any]) -> Sequence[Any]:
        """A result for each input."""
        return inputs

    @abstractmethod
    def save(self, db: sqlite3.Connection, library: Library, photo: Photo, result: Any) -> bool:
        """False if the result is out of date already."""

    def finish(self, library: Library) -> None:  # noqa: B027
        """What is done for all photos together. It runs after each scan, even if no photo was waiting."""

    def waiting(self, library: Library) -> list[int]:
        """Newest first: those are asked about most."""
        return library.store.column(
            f"""SELECT id FROM photos WHERE gone IS NULL AND NOT is_live AND {self.condition} AND id IN (
                    SELECT id FROM photos INDEXED BY photos_by_event WHERE NOT EXISTS (
                        SELECT 1 FROM passed WHERE pass = ? AND photo = photos.id AND passed.version = ?))
                ORDER BY taken DESC, id""",
            self.name,
            self.version,
        )


@dataclass
class _Work:
    photo: Photo
    value: Any = None  # the input, and then the result
    error: Exception | None = None


def run_pass(library: Library, each: Pass, on_progress: OnProgress, ids: Sequence[int] | None = None) -> int:
    """Covers every folder, so a new model replaces all of the old one's work. Returns how many photos it did."""
    waiting = each.waiting(library) if ids is None else ids
    done = made = failures = 0
    if waiting:
        on_progress(Progress(each.stage, 0, len(waiting)))
    videos = library.of_kind("video")  # each brings many frames, so they come one at a time
    lots = [([id for id in waiting if id not in videos], each.batch), ([id for id in waiting if id in videos], 1)]
    for batch in (batch for ids, size in lots for batch in prefetched(lambda id: _load(library, each, id), ids, size)):
        works = [work for work in batch if work]
        _compute(each, loaded := [work for work in works if not work.error])
        if works:
            with library.store.writing() as db:
                made += sum(_save(db, library, each, work) for work in works)
        failures = failures + len(loaded) if all(work.error for work in loaded) else 0
        if loaded and failures >= HOPELESS:
            raise LookbackError(f"{each.stage} failed: {loaded[-1].error!r}.")
        done += len(batch)
        on_progress(Progress(each.stage, done, len(waiting)))
    each.finish(library)
    return made


def _load(library: Library, each: Pass, id: int) -> _Work | None:
    query = "SELECT 1 FROM passed WHERE pass = ? AND photo = ? AND version = ?"
    if library.store.value(query, each.name, id, each.version):  # another process got there first
        return None
    for photo in library.photos([id]):
        try:
            return None if (value := each.load(library, photo)) is None else _Work(photo, value)
        except Exception as error:
            return _Work(photo, error=error)
    return None


def _compute(each: Pass, works: list[_Work]) -> None:
    """If a batch fails, its photos are tried apart, so that one cannot spoil the others."""
    try:
        results = on_any_device(lambda: each.compute([work.value for work in works])) if works else []
    except LookbackError:
        raise
    except Exception as error:
        logging.getLogger(__name__).debug("%s failed", each.stage, exc_info=True)
        if len(works) == 1:
            works[0].error = error
        for work in works if len(works) > 1 else ():
            _compute(each, [work])
        return
    for work, result in zip(works, results, strict=True):
        work.value = result


def _save(db: sqlite3.Connection, library: Library, each: Pass, work: _Work) -> bool:
    id = work.photo.id
    if library.store.value("SELECT digest FROM photos WHERE id = ?", id) != work.photo.digest:
        return False  # rewritten or forgotten meanwhile
    if isinstance(work.error, UnreadableError):  # its header was sound, but its pixels are not
        db.execute("REPLACE INTO skipped SELECT path, path, ? FROM files WHERE photo = ?", (str(work.error), id))
        db.execute("UPDATE files SET photo = NULL, facts = NULL WHERE photo = ?", (id,))
        merge_photos(db, [id])
    elif work.error:
        failure = f"{each.stage.lower()} failed: {getattr(work.error, 'strerror', None) or ascii(work.error)}"
        db.execute("REPLACE INTO passed VALUES (?, ?, NULL, ?)", (each.name, id, failure))
    elif each.save(db, library, work.photo, work.value):
        db.execute("REPLACE INTO passed VALUES (?, ?, ?, NULL)", (each.name, id, each.version))
        return True
    return False
