"""Walks a folder. It opens no photo, so a rescan costs little more than the walk."""

import functools
import os
import re
from collections.abc import Collection
from dataclasses import dataclass, field
from pathlib import Path

from albums.files import sidecars
from albums.files.disk import ONLINE, signature_of, true_path
from albums.indexing import apple_photos, icloud, picasa
from albums.indexing.catalogues import Catalogue, Entry, signature_of_entry
from albums.indexing.takeout import Listing, TakeoutParts
from albums.store.apple_catalogue import CatalogueError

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
    folders: list[str] = field(default_factory=list)
    notices: dict[str, str] = field(default_factory=dict)  # why there is no photo to take at these paths
    # What catalogues say:
    entries: dict[str, Entry] = field(default_factory=dict)
    hidden: set[str] = field(default_factory=set)
    hidden_ids: set[str] = field(default_factory=set)
    catalogued: list[str] = field(default_factory=list)  # the places where only they say what is a photo
    closed: list[str] = field(default_factory=list)  # those whose catalogue could not be read

    def hides(self, path: str) -> bool:
        is_of_a_hidden_asset = path.rpartition(os.sep)[2][:36] in self.hidden_ids and is_in(path, self.catalogued)
        return is_of_a_hidden_asset or path in self.hidden


def scan(root: Path, left_out: Collection[Path]) -> Scan:
    """Follows links, but enters no folder twice and none that is `left_out`, by whatever way it is reached."""
    return _Walk(root, left_out).run()


def is_in(path: str, places: Collection[str]) -> bool:
    """Whether it is one of them, or inside one."""
    return any(f"{path}{os.sep}".startswith(f"{place}{os.sep}") for place in places)


class _Walk:
    def __init__(self, root: Path, left_out: Collection[Path]) -> None:
        self._root, self._left_out = root, left_out
        self._barred = tuple(f"{folder}{os.sep}" for folder in _as_seen_from(root, left_out))
        self._found = Scan()
        self._takeout, self._exports = TakeoutParts(left_out), icloud.Exports()
        self._bundles: dict[Path, Catalogue] = {}
        self._is_bundle = functools.cache(apple_photos.is_bundle)

    def run(self) -> Scan:
        found, entered = self._found, set()
        folders: list[tuple[str, int | None]] = [(str(self._root), None)]
        while folders:
            folder, outer_device = folders.pop()
            try:
                status = os.stat(folder)  # noqa: PTH116
                if (true := os.path.realpath(folder)) in entered or f"{true}{os.sep}".startswith(self._barred):
                    continue
                entered.add(true)
                found.folders.append(folder)
                # Only the root and a link can lead into the middle of a bundle.
                may_be_bundle = outer_device is None or true != folder or self._is_bundle(folder)
                inner = [] if may_be_bundle and self._list_bundle(folder) else self._list(folder)
            except OSError:
                found.unreachable.append(folder)
                continue
            if outer_device not in (None, status.st_dev):
                found.mounts.append(folder)
            folders += [(path, status.st_dev) for path in sorted(inner, reverse=True)]
        found.signatures.update(dict.fromkeys(found.unreachable, RETRY))
        return found

    def _list(self, folder: str) -> list[str]:
        """Notes its files, and returns its folders."""
        with os.scandir(folder) as listing:
            entries = list(listing)
        inner, files, beside = self._sorted_out(entries)
        names = [entry.name for entry in files]
        lists = [entry.name for entry in entries if entry.name.lower() in picasa.NAMES]
        try:
            export = self._exports.catalogue_of(Path(folder), names)
            catalogue = export or picasa.catalogue_of(Path(folder), lists, names)
        except CatalogueError as error:
            self._close(folder, error)
            return inner
        if export:
            self._found.catalogued.append(folder)
        if catalogue:
            files = [entry for entry in files if entry.path in catalogue.entries]
            self._take(catalogue, folder, folder)
        for entry in files:
            try:
                self._found.signatures.setdefault(entry.path, signature_of(entry))
            except OSError:
                self._found.unreachable.append(entry.path)
        files = [entry for entry in files if entry.path in self._found.signatures]
        self._add_sidecars(files, beside)
        lacking = [
            each for each in files if not self._found.sidecars.get(each.path, [""])[-1].lower().endswith(".json")
        ]
        self._add_sidecars(lacking, self._takeout.strays(Path(folder)))
        return inner

    def _sorted_out(self, listing: list["os.DirEntry[str]"]) -> tuple[list[str], list["os.DirEntry[str]"], Listing]:
        """Its folders, its files, and their sidecars by name."""
        inner, files, beside = [], [], {}
        for entry in listing:
            name = entry.name.lower()
            if name.startswith("."):
                if name.endswith(".icloud"):  # what macOS before 14 leaves in a file's place
                    self._found.signatures[str(Path(entry.path).with_name(entry.name[1:-7]))] = ONLINE
                continue
            try:
                if entry.is_symlink() and not self._is_worth_following(Path(entry.path)):
                    continue
                if entry.is_dir():
                    if not _is_ignored(Path(entry.path)):
                        inner.append(entry.path)
                elif entry.is_file() and not name.endswith(_IGNORED_ENDINGS):
                    if name.endswith(sidecars.SUFFIXES):
                        beside[entry.name] = entry
                    elif not (entry.is_symlink() and self._list_bundle(entry.path)):
                        files.append(entry)
            except OSError:
                self._found.unreachable.append(entry.path)
        return inner, files, beside

    def _list_bundle(self, place: str) -> bool:
        """False unless this folder or file is a Photos library, or part of one."""
        if not (bundle := apple_photos.bundle_of(Path(place), self._is_bundle)):
            return False
        try:
            if bundle not in self._bundles:
                self._bundles[bundle] = apple_photos.catalogue_of(bundle, self._left_out)
        except PermissionError:
            self._found.notices[place] = apple_photos.DENIED
            raise
        except CatalogueError as error:
            self._close(place, error)
        else:
            self._found.catalogued.append(place)
            self._take(self._bundles[bundle], os.path.realpath(place), place)
        return True

    def _take(self, catalogue: Catalogue, listed: str, place: str) -> None:
        """Notes what it says of all in `listed`, which the walk has reached as `place`."""
        is_one_file = Path(listed).is_file()

        def as_reached(paths: Collection[str]) -> dict[str, str]:
            if is_one_file:
                return {listed: place} if listed in paths else {}
            reached = {path: place + path.removeprefix(listed) for path in paths if path.startswith(listed + os.sep)}
            return {path: at for path, at in reached.items() if not path.startswith(self._barred)}

        found = self._found
        found.hidden.update(as_reached(catalogue.hidden).values())
        found.hidden_ids |= catalogue.hidden_ids
        found.signatures.update(dict.fromkeys(as_reached(catalogue.online).values(), ONLINE))
        for path, at in as_reached(catalogue.notices).items():
            found.notices[at], found.signatures[at] = (
                catalogue.notices[path],
                signature_of_entry(catalogue.notices[path]),
            )
        for path, at in as_reached(catalogue.entries).items():
            found.entries[at], signature = catalogue.entries[path], signature_of(Path(path))
            found.signatures[at] = (
                ONLINE if signature == ONLINE else f"{signature} {signature_of_entry(found.entries[at])}"
            )

    def _close(self, place: str, error: CatalogueError) -> None:
        self._found.closed.append(place)
        self._found.signatures[place] = RETRY
        self._found.notices[place] = (
            f"nothing is taken from it, since its hidden photos cannot be told from the others: {error}"
        )

    def _add_sidecars(self, files: list["os.DirEntry[str]"], beside: Listing) -> None:
        found, index = self._found, sidecars.Sidecars(beside)
        for entry in files if beside else ():
            for name in index.of(entry.name) if found.signatures[entry.path] != ONLINE else ():
                found.sidecars.setdefault(entry.path, []).append(beside[name].path)
                found.signatures[entry.path] += f" {signature_of(beside[name])}"

    def _is_worth_following(self, link: Path) -> bool:
        """Not if it leads to a folder above the root, or to one that the walk reaches by its own name."""
        link.stat()  # raises for a link to nowhere, or to itself
        target = link.resolve()
        if f"{target}{os.sep}".startswith(self._barred) or f"{link}{os.sep}".startswith(self._barred):
            return False
        return not (target.is_dir() and (target.is_relative_to(self._root) or self._root.is_relative_to(target)))


def _as_seen_from(root: Path, folders: Collection[Path]) -> set[Path]:
    """With each one's other spellings, for a disk that ignores letter case."""
    true, top = {true_path(folder) for folder in folders}, true_path(root)
    return {*folders, *true, *(root / path.relative_to(top) for path in true if path.is_relative_to(top))}


def is_passed_over(name: str) -> bool:
    return name.lower().endswith((*_IGNORED_ENDINGS, *sidecars.SUFFIXES)) or bool(_IGNORED_FOLDERS.fullmatch(name))


def _is_ignored(folder: Path) -> bool:
    in_takeout = folder.parent.name.startswith("Google") and folder.name.lower() in _TAKEOUT_TRASH
    return in_takeout or bool(_IGNORED_FOLDERS.fullmatch(folder.name))
