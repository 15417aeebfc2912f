"""Keeps the library's folders indexed while the page is up."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path

import watchfiles

from albums.indexing.embedding import ImageEncoder, TextEncoder
from albums.indexing.indexer import index_folder
from albums.indexing.progress import OnProgress, Progress
from albums.indexing.scan import is_absent
from albums.library import Library
from pretrained.errors import LookbackError

IDLE = Progress("Up to date", 0, 0)
TICK_SECONDS = 1
RESCAN_SECONDS = 300  # network drives report no changes


class _StoppedError(Exception):
    pass


def watch_folders(
    library: Library,
    siglip: ImageEncoder,
    minilm: TextEncoder,
    stop: threading.Event,
    on_progress: OnProgress,
    on_error: Callable[[LookbackError], None],
) -> None:
    """Indexes every folder, then each one that changes, until `stop` is set. Each round ends with `IDLE`."""

    def report(progress: Progress) -> None:
        if stop.is_set():
            raise _StoppedError
        on_progress(progress)

    with suppress(_StoppedError):
        for folders in _stale_folders(library, stop):
            for folder in folders:
                try:
                    if folder in library.folders():  # not forgotten meanwhile
                        index_folder(library, folder, siglip, minilm, report)
                except LookbackError as error:
                    on_error(error)
            on_progress(IDLE)


def _stale_folders(library: Library, stop: threading.Event) -> Iterator[list[Path]]:
    """The watch starts afresh when a folder is added, forgotten, included again, unplugged or plugged in."""

    def situation() -> tuple[dict[Path, bool], list[Path]]:
        return {folder: is_absent(folder) for folder in library.folders()}, library.excluded()

    while not stop.is_set():
        watched, rescan_at = situation(), 0.0
        for changed in _changes([folder for folder, absent in watched[0].items() if not absent], stop):
            if situation() != watched:
                break
            changed = {
                path for path in changed if path.parent == library.dropped or library.home not in (path, *path.parents)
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
