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
    *folders, plain = [_plain(part) for part in name.split("/")[-_DEEPEST:]]
    target = library.dropped.joinpath(*(f"{each} folder" if is_passed_over(each) else each for each in folders), plain)
    if plain.lower().endswith(sidecars.SUFFIXES) and not _fault(received, sidecars.read_sidecar, Path(plain).suffix):
        target.parent.mkdir(0o700, parents=True, exist_ok=True)
        return _copy(received, target)
    if fault := _fault(received, _check_whole, Path(plain).suffix):
        raise LookbackError(f"{name}: {fault}.")
    query = "SELECT path FROM photos WHERE digest = ? AND gone IS NULL AND available"
    if known := library.store.value(query, digest_of(received)):
        raise LookbackError(f"{name}: it is in the library already, as {os.fsdecode(known)}.")
    library.dropped.mkdir(0o700, exist_ok=True)
    target.parent.mkdir(0o700, parents=True, exist_ok=True)
    target = target.with_name(f"{plain}.photo") if is_passed_over(plain) else target
    if target.is_file() and filecmp.cmp(received, target, shallow=False):
        raise LookbackError(f"{name}: it is in the library already.")
    copy = _copy(received, target)
    library.sources.add("indexed", [library.dropped])
    return copy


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
