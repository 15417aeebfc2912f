"""Walks a folder. It opens no photo, so a rescan costs little more than the walk."""

import os
import re
from collections.abc import Collection
from dataclasses import dataclass, field
from pathlib import Path

from albums.files import sidecars
from albums.files.disk import is_online_only, true_path
from albums.indexing import apple_photos
from albums.indexing.takeout import TakeoutParts
from albums.store.apple_catalogue import CatalogueError

RETRY = ""  # the signature of what could not be reached: it is tried again on every scan
ONLINE = "online"  # and of what is only in the cloud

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
    folders: list[str] = field(default_factory=list)
    assets: dict[str, apple_photos.Asset] = field(default_factory=dict)
    notices: dict[str, str] = field(default_factory=dict)  # on whole Photos libraries


def scan(root: Path, left_out: Collection[Path]) -> Scan:
    """Follows links, but enters no folder twice and none that is `left_out`, by whatever way it is reached."""
    found, parts = Scan(), TakeoutParts(left_out)
    entered: set[str] = set()
    barred = tuple(f"{folder}{os.sep}" for folder in _as_seen_from(root, left_out))
    folders: list[tuple[str, int | None]] = [(str(root), None)]
    while folders:
        folder, outer_device = folders.pop()
        try:
            status = os.stat(folder)  # noqa: PTH116
            if (identity := os.path.realpath(folder)) in entered or f"{identity}{os.sep}".startswith(barred):
                continue
            entered.add(identity)
            found.folders.append(folder)
            if ".photoslibrary" in folder.lower() and (bundle := apple_photos.bundle_of(Path(folder))):
                _list_bundle(bundle, f"{folder}{os.sep}", found, barred)
                continue
            with os.scandir(folder) as listing:
                inner, files = _list(listing, found, root, barred)
            _add_sidecars(found, files, parts.strays(Path(folder)))
        except OSError:
            found.unreachable.append(folder)
            continue
        if outer_device not in (None, status.st_dev):
            found.mounts.append(folder)
        folders += [(path, status.st_dev) for path in sorted(inner, reverse=True)]
    found.signatures.update(dict.fromkeys(found.unreachable, RETRY))
    return found


def _as_seen_from(root: Path, folders: Collection[Path]) -> set[Path]:
    """With each one's other spellings, for a disk that ignores letter case."""
    true, top = {true_path(folder) for folder in folders}, true_path(root)
    return {*folders, *true, *(root / path.relative_to(top) for path in true if path.is_relative_to(top))}


def is_absent(folder: Path) -> bool:
    """Whether it looks like an unplugged drive: missing, unreadable, or a mount point with nothing on it."""
    try:
        with os.scandir(folder) as listing:
            return all(entry.name.startswith(".") and not entry.name.endswith(".icloud") for entry in listing)
    except OSError:
        return True


def is_passed_over(name: str) -> bool:
    return name.lower().endswith((*_IGNORED_ENDINGS, *sidecars.SUFFIXES)) or bool(_IGNORED_FOLDERS.fullmatch(name))


def _list(
    listing: "os._ScandirIterator[str]", found: Scan, root: Path, barred: tuple[str, ...]
) -> tuple[list[str], list["os.DirEntry[str]"]]:
    """Notes one folder's files in `found`, and returns its folders and the files that have no Takeout sidecar."""
    inner, files, beside = [], [], {}
    for entry in listing:
        name = entry.name.lower()
        if name.startswith("."):
            if name.endswith(".icloud"):  # what macOS before 14 leaves in a file's place
                found.signatures[str(Path(entry.path).with_name(entry.name[1:-7]))] = ONLINE
            continue
        try:
            if entry.is_symlink() and not _worth_following(Path(entry.path), root, barred):
                continue
            if entry.is_dir():
                if not _is_ignored(Path(entry.path)):
                    inner.append(entry.path)
            elif entry.is_file() and not name.endswith(_IGNORED_ENDINGS):
                if name.endswith(sidecars.SUFFIXES):
                    beside[entry.name] = entry
                else:
                    found.signatures[entry.path] = _signature(entry)
                    files.append(entry)
        except OSError:
            found.unreachable.append(entry.path)
    _add_sidecars(found, files, beside)
    return inner, [entry for entry in files if not found.sidecars.get(entry.path, [""])[-1].lower().endswith(".json")]


def _list_bundle(bundle: Path, within: str, found: Scan, barred: tuple[str, ...]) -> None:
    folder = within.removesuffix(os.sep)
    try:
        next(bundle.iterdir(), None)
        assets = apple_photos.assets_in(bundle)
    except PermissionError:
        found.notices[folder] = apple_photos.DENIED
        raise
    except CatalogueError as error:
        assets, found.signatures[folder] = apple_photos.originals_in(bundle), apple_photos.NO_CATALOGUE
        found.notices[folder] = (
            f"its database could not be read ({error}), so all its originals were taken, hidden ones too"
        )
    for path, asset in assets.items():
        if path.startswith(within) and not path.startswith(barred):
            found.assets[path], signature = asset, _signature(Path(path))
            found.signatures[path] = signature if signature == ONLINE else f"{signature} {asset.signature}"


def _signature(entry: "os.DirEntry[str] | Path") -> str:
    """Tag editors can keep the size and the modification time, but not ctime."""
    status = entry.stat()
    return ONLINE if is_online_only(status) else f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"


def _add_sidecars(found: Scan, files: list["os.DirEntry[str]"], beside: dict[str, "os.DirEntry[str]"]) -> None:
    index = sidecars.Sidecars(beside)
    for entry in files if beside else ():
        for sidecar in map(beside.__getitem__, index.of(entry.name) if found.signatures[entry.path] != ONLINE else ()):
            found.sidecars.setdefault(entry.path, []).append(sidecar.path)
            found.signatures[entry.path] += f" {_signature(sidecar)}"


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
