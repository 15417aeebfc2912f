"""Walks a folder. It opens no file, so a rescan costs little more than the walk."""

import os
import re
from collections.abc import Collection
from dataclasses import dataclass, field
from pathlib import Path

from albums.files import sidecars

RETRY = ""  # the signature of what could not be reached: it is tried again on every scan

_IGNORED_FOLDERS = re.compile(
    r"@eadir|@__thumb|@recycle|@recently-snapshot|#recycle|#snapshot|\$recycle\.bin|recycler|__macosx|"
    r"system volume information|lost\+found|trash|network trash folder|recently deleted|.*\.lrdata",
    re.IGNORECASE,
)
# Takeout names its trash folder in the user's language.
_TAKEOUT_TRASH = {"bin", "papierkorb", "corbeille", "papelera", "cestino", "prullenbak", "lixeira", "kosz"}
# Videos' thumbnails, tag editors' backups and unfinished downloads hold images too.
_IGNORED_ENDINGS = (".thm", ".lrprev", "_original", ".bak", "~", ".tmp", "_tmp", ".part", ".crdownload")


@dataclass
class Scan:
    """Paths are plain strings here: Path objects would cost more than the walk."""

    signatures: dict[str, str] = field(default_factory=dict)  # change when the file or one of its sidecars does
    sidecars: dict[str, list[str]] = field(default_factory=dict)
    unreachable: list[str] = field(default_factory=list)  # unreadable folders and links to nowhere
    mounts: list[str] = field(default_factory=list)


def scan(root: Path, left_out: Collection[Path]) -> Scan:
    """Follows links, but enters no folder twice and none that is `left_out`, by whatever way it is reached."""
    found, entered = Scan(), set()
    barred = tuple(f"{folder}{os.sep}" for folder in left_out)
    folders: list[tuple[str, int | None]] = [(str(root), None)]
    while folders:
        folder, outer_device = folders.pop()
        try:
            status = os.stat(folder)  # noqa: PTH116
            if (identity := os.path.realpath(folder)) in entered or f"{identity}{os.sep}".startswith(barred):
                continue
            entered.add(identity)
            with os.scandir(folder) as listing:
                inner = _list(listing, found, root, barred)
        except OSError:
            found.unreachable.append(folder)
            continue
        if outer_device not in (None, status.st_dev):
            found.mounts.append(folder)
        folders += [(path, status.st_dev) for path in sorted(inner, reverse=True)]
    found.signatures.update(dict.fromkeys(found.unreachable, RETRY))
    return found


def is_absent(folder: Path) -> bool:
    """Whether it looks like an unplugged drive: missing, unreadable, or a mount point with nothing on it."""
    try:
        with os.scandir(folder) as listing:
            return all(entry.name.startswith(".") for entry in listing)
    except OSError:
        return True


def is_passed_over(name: str) -> bool:
    return name.lower().endswith((*_IGNORED_ENDINGS, *sidecars.SUFFIXES))


def _list(listing: "os._ScandirIterator[str]", found: Scan, root: Path, barred: tuple[str, ...]) -> list[str]:
    """Notes one folder's files in `found`, and returns the folders in it."""
    inner, files, beside = [], [], {}
    for entry in listing:
        name = entry.name.lower()
        if name.startswith("."):
            continue
        try:
            if entry.is_symlink() and not _worth_following(Path(entry.path), root, barred):
                continue
            if entry.is_dir():
                if not _is_ignored(Path(entry.path)):
                    inner.append(entry.path)
            elif entry.is_file() and not name.endswith(_IGNORED_ENDINGS):
                status = entry.stat()  # tag editors can keep the size and the modification time, but not ctime
                signature = f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"
                if name.endswith(sidecars.SUFFIXES):
                    beside[entry.name] = (entry.path, signature)
                else:
                    found.signatures[entry.path] = signature
                    files.append(entry)
        except OSError:
            found.unreachable.append(entry.path)
    if beside:
        index = sidecars.Sidecars(beside)
        for entry in files:
            for path, signature in map(beside.__getitem__, index.of(entry.name)):
                found.sidecars.setdefault(entry.path, []).append(path)
                found.signatures[entry.path] += f" {signature}"
    return inner


def _is_ignored(folder: Path) -> bool:
    in_takeout = folder.parent.name.startswith("Google") and folder.name.lower() in _TAKEOUT_TRASH
    return in_takeout or bool(_IGNORED_FOLDERS.fullmatch(folder.name))


def _worth_following(link: Path, root: Path, barred: tuple[str, ...]) -> bool:
    """Not if it leads to a folder above the root, or to one that the walk reaches by its own name."""
    link.stat()  # raises for a link to nowhere, or to itself
    target = link.resolve()
    if f"{target}{os.sep}".startswith(barred) or f"{link}{os.sep}".startswith(barred):
        return False
    return not (target.is_dir() and (target.is_relative_to(root) or root.is_relative_to(target)))
