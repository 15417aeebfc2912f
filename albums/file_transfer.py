"""Copies photos into the library, and out to a folder. No file is ever replaced."""

import filecmp
import itertools
import os
import re
import shutil
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path

from albums.files import sidecars
from albums.files.decode import UnreadableError, decode
from albums.files.disk import digest_of, is_at_hand, reading
from albums.files.metadata import read_photo
from albums.indexing import apple_photos, icloud
from albums.indexing.scan import is_passed_over
from albums.library import Library
from albums.photo import Photo, ids_of
from albums.store.derived import THUMBNAIL_SIDE
from albums.video import clips
from pretrained.errors import LookbackError

MAX_DROPPED_BYTES = 200 * 1024**2
_DEEPEST = 4  # folders, and the file
_LONGEST_NAME = 200  # bytes; file systems allow 255


def copy_in(library: Library, received: Path, name: str) -> Path:
    """Keeps a file that was dropped on the page. `name` may have folders, which are kept as far as that is safe."""
    parts = [_plain(part) for part in name.split("/")]
    if any(map(apple_photos.has_ending, parts[:-1])):
        raise LookbackError(
            f"{name}: it is part of a Photos library. Add that as a folder, so that hidden photos stay out."
        )
    if any(map(is_passed_over, parts[1:-1])):
        raise LookbackError(f"{name}: it lies in a folder of deleted or system files.")
    *folders, plain = parts[-_DEEPEST:]
    target = library.dropped.joinpath(*(f"{each} folder" if is_passed_over(each) else each for each in folders), plain)
    if any(map(target.is_relative_to, library.excluded())):
        raise LookbackError(f"{name}: the folder that it would be copied to is excluded.")
    library.set_dropped_aside()
    is_sidecar = plain.lower().endswith(sidecars.SUFFIXES) and not _fault(
        received, sidecars.read_sidecar, target.suffix
    )
    if is_sidecar or icloud.is_list(target):
        target.parent.mkdir(0o700, parents=True, exist_ok=True)
        return _copy(received, target)
    if fault := _fault(received, _check_whole, target.suffix):
        raise LookbackError(f"{name}: {fault}.")
    digest, query = digest_of(received), "SELECT path FROM photos WHERE digest = ? AND gone IS NULL AND available"
    if known := library.store.value(query, digest):
        raise LookbackError(f"{name}: it is in the library already, as {os.fsdecode(known)}.")
    if library.seals.barring(digest):
        raise LookbackError(f"{name}: it is a copy of an excluded photo.")
    target = target.with_name(f"{plain}.photo") if is_passed_over(plain) else target
    if target.is_file() and filecmp.cmp(received, target, shallow=False):
        raise LookbackError(f"{name}: it is in the library already.")
    with library.store.writing():  # or another drop could take the copy for one that was removed
        library.dropped.mkdir(0o700, exist_ok=True)
        target.parent.mkdir(0o700, parents=True, exist_ok=True)
        library.sources.add("indexed", [library.dropped])
        return _copy(received, target)


def copy_out(library: Library, photos: Sequence[Photo], folder: Path) -> tuple[int, list[str]]:
    """How many of the photos are now there, and what kept each of the others."""
    if folder.resolve().is_relative_to(library.home):
        raise LookbackError(f"{folder} is part of Lookback's own library. Name another folder.")
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise LookbackError(f"Could not make {folder}: {error.strerror}.") from error
    photos, faults = library.photos(ids_of(photos)), []  # some may have been excluded since
    for photo in photos:
        try:
            original = next(filter(is_at_hand, photo.paths), photo.paths[0])
            with reading(original):
                _copy(original, folder / original.name)
        except OSError as error:
            faults.append(f"{photo.paths[0].name}: {error.strerror}")
    return len(photos) - len(faults), faults


def _plain(name: str) -> str:
    plain = re.sub(r'[\x00-\x1f\\:*?"<>|]', "_", name).encode(errors="replace")[-_LONGEST_NAME:]
    return plain.decode(errors="ignore").strip(". ") or "photo"


def _fault(received: Path, check: Callable[[Path], object], suffix: str) -> str | None:
    """The checks go by a file's ending too, so they see it under a name that has it."""
    with tempfile.TemporaryDirectory(dir=received.parent) as folder:
        try:
            check(Path(shutil.copyfile(received, Path(folder, f"received{suffix[:8]}"))))
        except (UnreadableError, ValueError) as error:
            return str(error)
    return None


def _check_whole(path: Path) -> None:
    """A cut-off file has a sound header."""
    if (duration := read_photo(path, [], path.parent, digest="unneeded").facts.duration) is None:
        decode(path, THUMBNAIL_SIDE)
    else:
        clips.scenes(path, 32, duration)


def _copy(source: Path, wanted: Path) -> Path:
    """Another file of that name makes this one "name 2". The same file is not copied twice."""
    numbered = (wanted.with_stem(f"{wanted.stem} {number}") for number in itertools.count(2))
    for target in itertools.chain([wanted], numbered):
        try:
            target.touch(exist_ok=False)
            break
        except FileExistsError:
            if target.is_file() and filecmp.cmp(source, target, shallow=False):
                return target
    try:
        shutil.copy2(source, target)
    except OSError:
        target.unlink()
        raise
    return target
