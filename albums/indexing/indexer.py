"""Brings the library up to date with a folder: metadata first, so that dates and places work at once."""

import os
from dataclasses import dataclass
from pathlib import Path

from albums.indexing.embedding import ImageEncoder, TextEncoder, embed_pixels, embed_texts
from albums.indexing.intake import settle, take_in
from albums.indexing.progress import READING, SCANNING, OnProgress, Progress
from albums.indexing.scan import RETRY, Scan, is_absent, scan
from albums.library import Library
from albums.store.database import UNDER, under
from pretrained.errors import LookbackError


@dataclass(frozen=True)
class Summary:
    photos: int  # in the folder now
    read: int  # new or changed files
    embedded: int
    removed: int  # files that are no longer there
    skipped: int  # in the folder now, videos included


def index_folder(
    library: Library, folder: Path, siglip: ImageEncoder, minilm: TextEncoder, on_progress: OnProgress
) -> Summary:
    """Touches only what changed, and calls a model only if something needs it. Safe to interrupt and to run twice."""
    root = folder.expanduser().resolve()
    for folder in filter(is_absent, library.folders()):
        library.sources.unplug(folder)
    check_folder(library, root)
    on_progress(Progress(SCANNING, 0, 0))
    # Read before the walk, so that what another process adds meanwhile is not taken for deleted.
    known = _known_files(library, root)
    found = scan(root, library.excluded() if root == library.dropped else [library.home, *library.excluded()])
    changed = sorted(path for path, signature in found.signatures.items() if _differs(known.get(path), signature))
    was_indexed = root in library.folders()
    library.sources.add("indexed", [root])
    library.sources.add("mount", map(Path, found.mounts))
    if changed:
        on_progress(Progress(READING, 0, len(changed)))
    take_in(library, root, found, changed, on_progress)
    removed = _note_missing(library, root, found, [path for path in known if path not in found.signatures])
    settle(library)

    embed_texts(library, minilm, on_progress)
    embedded = embed_pixels(library, siglip, on_progress)
    settle(library)
    for other in library.folders():
        library.sources.drop_if_moved(other)
    library.sources.expire()
    return _summary(library, root, was_indexed, len(changed), embedded, removed)


def check_folder(library: Library, root: Path) -> None:
    """Raises if `root` cannot be indexed."""
    if root.is_relative_to(library.home) and root != library.dropped:
        raise LookbackError(f"{root} is part of Lookback's own library. Name a folder of photos.")
    if barred := next((folder for folder in library.excluded() if root.is_relative_to(folder)), None):
        raise LookbackError(f"The folder {barred} is excluded. Include it again before you index it.")
    if not is_absent(root):
        return
    settle(library)
    kept = " Its photos stay in the library, marked unavailable." if root in library.folders() else ""
    if not os.path.exists(root):  # noqa: PTH110 (Path.exists raises where a parent is unreadable)
        raise LookbackError(f"There is no folder {root}.{kept}")
    if not root.is_dir():
        raise LookbackError(f"{root} is a file. Name the folder that holds your photos.")
    raise LookbackError(f"The folder {root} is empty, or cannot be read.{kept}")


def _known_files(library: Library, root: Path) -> dict[str, str]:
    """By path, their signatures. A file that was out of reach has none, so that it is looked at again."""
    rows = library.store.rows(
        f"SELECT path, iif(available, signature, ?) FROM files WHERE {UNDER}", RETRY, *under(root)
    )
    return {os.fsdecode(path): signature for path, signature in rows}


def _differs(known: str | None, signature: str) -> bool:
    return known != signature or signature == RETRY


def _note_missing(library: Library, root: Path, found: Scan, missing: list[str]) -> int:
    """A file is unavailable if its drive or folder is out of reach, and deleted otherwise. Counts the deleted."""
    drives = [drive for drive in library.sources.having("mount") if drive.is_relative_to(root)]
    out_of_reach = tuple(f"{folder}{os.sep}" for folder in [*filter(is_absent, drives), *found.unreachable])
    for folder in out_of_reach:
        library.sources.unplug(Path(folder))
    # A hidden folder that was indexed by name is not part of this walk, but its photos are still there.
    others = tuple(f"{other}{os.sep}" for other in library.folders() if not root.is_relative_to(other))
    deleted = [
        path
        for path in missing
        if not path.startswith(out_of_reach) and not (path.startswith(others) and os.path.lexists(path))
    ]
    library.sources.remove_files(deleted)
    return len(deleted)


def _summary(library: Library, root: Path, was_indexed: bool, read: int, embedded: int, removed: int) -> Summary:
    photos = library.store.value(f"SELECT count(DISTINCT photo) FROM files WHERE {UNDER}", *under(root))
    reasons = library.store.rows(f"SELECT DISTINCT path, reason FROM skipped WHERE {UNDER}", *under(root))
    if not photos and not removed:
        if not was_indexed and not reasons:
            library.sources.drop(root)
        example = f" {Path(os.fsdecode(reasons[0][0])).name}: {reasons[0][1]}." if reasons else ""
        raise LookbackError(f"Found no photos in {root} ({len(reasons)} skipped).{example}")
    return Summary(photos, read, embedded, removed, len(reasons))
