"""Brings the library up to date with a folder: metadata first, so that dates and places work at once."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from albums.files.disk import CATALOGUED, ONLINE, is_absent, true_path
from albums.files.metadata import MEDIA
from albums.indexing import apple_photos
from albums.indexing.embedding import PixelsPass
from albums.indexing.intake import reading_of, settle, take_in
from albums.indexing.passes import Pass, run_pass
from albums.indexing.progress import READING, SCANNING, SEALING, OnProgress, Progress
from albums.indexing.scan import RETRY, Scan, is_in, scan
from albums.keeping.exclusions import follow_moves, refresh_marks
from albums.library import Library
from albums.store.database import UNDER, under
from pretrained.errors import LookbackError


class NoPhotosError(LookbackError):
    pass


@dataclass(frozen=True)
class Summary:
    photos: int  # in the folder now, videos included
    read: int  # new or changed files
    embedded: int
    removed: int  # files that are no longer there
    skipped: int  # in the folder now


def index_folder(library: Library, folder: Path, passes: Sequence[Pass], on_progress: OnProgress) -> Summary:
    """Touches only what changed, and calls a model only if something needs it. Safe to interrupt and to run twice."""
    library.told.catch_up()
    root = root_for(library, folder)
    for folder in filter(is_absent, library.folders()):
        library.sources.unplug(folder)
    check_folder(library, root)
    on_progress(Progress(SCANNING, 0, 0))
    # Read before the walk, so that what another process adds meanwhile is not taken for deleted.
    known = _known_files(library, root)
    found = _scan(library, root)
    library.privacy.guard(lambda done, total: on_progress(Progress(SEALING, done, total)))
    known = _obey_catalogues(library, root, known, found)
    how = reading_of(library.sources.outermost(root))
    unknown = {at: now for at, now in found.signatures.items() if now == RETRY or known.get(at) != f"{now} {how}"}
    changed = sorted(unknown.keys() - library.seals.barred_among(unknown).keys())
    was_indexed = root in library.folders()
    library.sources.add("indexed", [root])
    library.sources.add("mount", map(Path, found.mounts))
    if changed:
        on_progress(Progress(READING, 0, len(changed)))
    take_in(library, root, found, changed, on_progress)
    withheld = library.seals.barred_among(unknown)
    library.seals.note_withheld(root, withheld)
    removed = _note_missing(library, root, found, [path for path in known if path not in found.signatures])
    settle(library)
    if removed:
        library.privacy.guard()

    made, faults = {}, []
    for each in passes:
        try:
            made[each.name] = run_pass(library, each, on_progress)
        except LookbackError as error:
            faults.append(error)
    if faults:
        raise faults[0]
    settle(library)
    for other in library.folders():
        library.sources.drop_if_moved(other)
    library.corrections.expire()
    library.sources.expire()
    return _summary(library, root, was_indexed, len(changed), made.get(PixelsPass.name, 0), removed)


def add_folder(library: Library, folder: Path) -> None:
    """For the watcher to index."""
    check_folder(library, root := root_for(library, folder))
    found = _scan(library, root)
    if not found.notices and not any(Path(path).suffix.lower() in MEDIA for path in found.signatures):
        raise NoPhotosError(f"Found no photos in {root}.")
    library.sources.add("indexed", [root])


def root_for(library: Library, folder: Path) -> Path:
    """One spelling for each folder: the one that the library has, else the disk's."""
    true = true_path(folder)
    for known in library.folders():
        if true.is_relative_to(real := true_path(known)) and str(real).casefold() == str(known).casefold():
            return known / true.relative_to(real)
    return true


def check_folder(library: Library, root: Path) -> None:
    """Raises if `root` cannot be indexed."""
    if root.is_relative_to(library.home) and root != library.dropped:
        raise LookbackError(f"{root} is part of Lookback's own library. Name a folder of photos.")
    follow_moves(library.store, map(str, [root, *root.parents]))
    if barred := next((each for each in library.excluded() if true_path(root).is_relative_to(true_path(each))), None):
        raise LookbackError(f"The folder {barred} is excluded. Include it again before you index it.")
    if not is_absent(root):
        return
    settle(library)
    kept = " Its photos stay in the library, marked unavailable." if root in library.folders() else ""
    if not os.path.exists(root):  # noqa: PTH110 (Path.exists raises where a parent is unreadable)
        raise LookbackError(f"There is no folder {root}.{kept}")
    if not root.is_dir():
        raise LookbackError(f"{root} is a file. Name the folder that holds your photos.")
    if apple_photos.bundle_of(root):
        raise LookbackError(f"{root}: {apple_photos.DENIED}.{kept}")
    raise LookbackError(f"The folder {root} is empty, or cannot be read.{kept}")


def _scan(library: Library, root: Path) -> Scan:
    refresh_marks(library.store)
    while True:
        found = scan(root, library.excluded() if root == library.dropped else [library.home, *library.excluded()])
        if not follow_moves(library.store, found.folders):
            return found


def _known_files(library: Library, root: Path) -> dict[str, str]:
    """By path, their signatures and how they were read. A file that was out of reach is looked at again."""
    query = f"SELECT path, iif(available OR signature = ?, signature || ' ' || reading, '') FROM files WHERE {UNDER}"
    return {os.fsdecode(path): state for path, state in library.store.rows(query, ONLINE, *under(root))}


def _obey_catalogues(library: Library, root: Path, known: dict[str, str], found: Scan) -> dict[str, str]:
    """Erases what is hidden, or may be, and returns the known files that this scan can speak for.

    While a catalogue cannot be read, the photos that it has vouched for stay as they were last read.
    """
    if found.hidden or found.hidden_ids:
        query = f"SELECT path FROM photos WHERE {UNDER} AND gone NOT NULL"
        deleted = map(os.fsdecode, library.store.column(query, *under(root)))
        library.erasure.erase_files(filter(found.hides, [*known.keys() - found.signatures.keys(), *deleted]))
    for place in found.closed:
        query = f"SELECT path, instr(signature, ?) FROM files WHERE (path = ? OR {UNDER}) AND photo NOT NULL"
        rows = library.store.rows(query, CATALOGUED, os.fsencode(place), *under(place))
        vouched = {os.fsdecode(path): at > 0 for path, at in rows if not found.signatures.get(os.fsdecode(path))}
        library.erasure.erase_files([path for path in vouched if not vouched[path]], sparing_corrected=True)
        if any(vouched.values()):
            found.notices[place] += ". Its photos stay as they were last read"
        known = {path: state for path, state in known.items() if not vouched.get(path)}
    library.erasure.finish()
    return known


def _note_missing(library: Library, root: Path, found: Scan, missing: list[str]) -> int:
    """A file is unavailable if its drive or folder is out of reach, and deleted otherwise. Counts the deleted."""
    drives = [drive for drive in library.sources.having("mount") if drive.is_relative_to(root)]
    out_of_reach = tuple(f"{folder}{os.sep}" for folder in [*filter(is_absent, drives), *found.unreachable])
    for folder in out_of_reach:
        library.sources.unplug(Path(folder))
    # A hidden folder that was indexed by name is not part of this walk, but its photos are still there.
    others = tuple(f"{other}{os.sep}" for other in library.folders() if not root.is_relative_to(other))

    def is_anothers(path: str) -> bool:
        return path.startswith(others) and os.path.lexists(path) and not is_in(path, found.catalogued)

    deleted = [path for path in missing if not path.startswith(out_of_reach) and not is_anothers(path)]
    library.sources.remove_files(deleted)
    return len(deleted)


def _summary(library: Library, root: Path, was_indexed: bool, read: int, embedded: int, removed: int) -> Summary:
    photos = library.store.value(
        f"SELECT count(*) FROM photos WHERE NOT is_live AND id IN (SELECT photo FROM files WHERE {UNDER})", *under(root)
    )
    reasons = [(path, reason) for path, reason in library.skipped() if path.is_relative_to(root)]
    if not photos and not removed:
        if not was_indexed and not reasons:
            library.sources.drop(root)
        example = f" {reasons[0][0].name}: {reasons[0][1]}." if reasons else ""
        raise NoPhotosError(f"Found no photos in {root} ({len(reasons)} skipped).{example}")
    return Summary(photos, read, embedded, removed, len(reasons))
