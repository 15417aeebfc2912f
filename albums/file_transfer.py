"""Copies photos into the library, and out to a folder. No file is ever replaced."""

import filecmp
import itertools
import re
import shutil
from collections.abc import Sequence
from pathlib import Path

from albums.files.decode import UnreadableError, opened
from albums.files.disk import is_at_hand
from albums.indexing.scan import is_passed_over
from albums.library import Library
from albums.photo import Photo
from pretrained.errors import LookbackError

MAX_DROPPED_BYTES = 200 * 1024**2
_LONGEST_NAME = 200  # bytes; file systems allow 255


def copy_in(library: Library, received: Path, name: str) -> Path:
    """Keeps a file that was dropped on the page, under its own name as far as that is safe."""
    try:
        with opened(received):
            pass
    except UnreadableError as error:
        raise LookbackError(f"{name}: {error}.") from error
    plain = re.sub(r'[\x00-\x1f/\\:*?"<>|]', "_", name).encode(errors="replace")[-_LONGEST_NAME:]
    plain_name = plain.decode(errors="ignore").strip(". ") or "photo"
    library.dropped.mkdir(0o700, exist_ok=True)
    copy = _copy(received, library.dropped / (f"{plain_name}.photo" if is_passed_over(plain_name) else plain_name))
    library.sources.add("indexed", [library.dropped])
    return copy


def copy_out(library: Library, photos: Sequence[Photo], folder: Path) -> int:
    """Returns how many of the photos are now there. Those on an unplugged drive are not."""
    if folder.resolve().is_relative_to(library.home):
        raise LookbackError(f"{folder} is part of Lookback's own library. Name another folder.")
    photos = library.photos([photo.id for photo in photos])  # some may have been excluded since
    originals = [path for photo in photos if (path := next(filter(is_at_hand, photo.paths), None))]
    try:
        folder.mkdir(parents=True, exist_ok=True)
        return len([_copy(original, folder / original.name) for original in originals])
    except OSError as error:
        raise LookbackError(f"Could not copy to {folder}: {error.strerror}.") from error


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
