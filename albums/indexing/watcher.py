"""Keeps the library's folders indexed while the page is up."""

import logging
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

import watchfiles

from albums.files.disk import is_absent
from albums.indexing.indexer import NoPhotosError, index_folder
from albums.indexing.passes import Pass
from albums.indexing.progress import OnProgress, Progress
from albums.library import Library
from pretrained.errors import LookbackError
from pretrained.steps import Stopped

IDLE = Progress("Up to date", 0, 0)
TICK_SECONDS = 1
RECOVERY_SECONDS = 30
RESCAN_SECONDS = 300  # network drives report no changes


def watch_folders(
    library: Library,
    passes: Sequence[Pass],
    stop: threading.Event,
    on_progress: OnProgress,
    on_error: Callable[[LookbackError], None],
    faults: dict[Path | None, str] | None = None,
) -> None:
    """Indexes every folder, then each one that changes, until `stop` is set. Each round ends with `IDLE`.

    `faults` is kept filled with what is still wrong with each folder. `on_error` hears each once.
    """
    standing, told = {} if faults is None else faults, dict[Path | None, str]()

    def report(progress: Progress) -> None:
        if stop.is_set():
            raise Stopped
        on_progress(progress)

    @contextmanager
    def reported(folder: Path | None = None) -> Iterator[None]:
        fault = None
        try:
            yield
        except LookbackError as error:
            fault = error
        except Exception as error:
            logging.getLogger(__name__).exception("Indexing failed")
            fault = LookbackError(f"Indexing failed, and will be tried again: {error!a}.")
        if fault and told.get(folder) != str(fault):
            on_error(fault)
        told[folder] = str(fault)
        standing[folder] = "" if not fault or isinstance(fault, NoPhotosError) else str(fault)

    with suppress(Stopped):
        while not stop.is_set():
            with reported():
                for folders in _stale_folders(library, stop):
                    for folder in folders:
                        with reported(folder):
                            if folder in library.folders():  # not forgotten meanwhile
                                index_folder(library, folder, passes, report)
                    standing.pop(None, None)
                    on_progress(IDLE)
            on_progress(IDLE)
            stop.wait(RECOVERY_SECONDS)


def _stale_folders(library: Library, stop: threading.Event) -> Iterator[list[Path]]:
    """The watch starts afresh when a folder is added, forgotten, included again, unplugged or plugged in."""

    def situation() -> tuple[dict[Path, bool], list[Path], int, int]:
        library.told.catch_up()
        erasures = library.erasure.count()  # one may be reversed within a tick
        absent = {folder: is_absent(folder) for folder in library.folders()}
        return absent, library.excluded(), library.seals.count_kept(), erasures

    while not stop.is_set():
        watched, rescan_at = situation(), 0.0
        for changed in _changes([folder for folder, absent in watched[0].items() if not absent], stop):
            if situation() != watched:
                break
            changed = {
                path for path in changed if library.dropped in path.parents or library.home not in (path, *path.parents)
            }
            if time.monotonic() >= rescan_at:
                yield list(watched[0])
                rescan_at = time.monotonic() + RESCAN_SECONDS
            elif stale := [folder for folder in watched[0] if any(path.is_relative_to(folder) for path in changed)]:
                yield stale


def _changes(folders: list[Path], stop: threading.Event) -> Iterator[set[Path]]:
    """Yields at least once a tick. Where the system cannot watch, the regular rescans still find everything."""
    if folders:
        with suppress(OSError, RuntimeError, UnicodeError):  # too many folders, or a name that is not UTF-8
            for changes in watchfiles.watch(
                *folders,
                watch_filter=None,
                step=300,  # milliseconds of quiet, so that a file being copied is whole
                stop_event=stop,
                rust_timeout=TICK_SECONDS * 1000,
                yield_on_timeout=True,
                ignore_permission_denied=True,
            ):
                yield {Path(path) for _, path in changes}
    while not stop.wait(TICK_SECONDS):
        yield set()
