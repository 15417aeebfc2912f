"""Google Takeout comes in several archives, and a photo's sidecar may be in another one than the photo."""

import os
import re
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

from albums.files.sidecars import Sidecars

_PART = re.compile(r"(takeout(-\d{8}T\d{6}Z)?)[-_ (\d)]*", re.IGNORECASE)  # "Takeout 2", "takeout-…Z-002"

Listing = dict[str, "os.DirEntry[str]"]


class TakeoutParts:
    def __init__(self, left_out: Collection[Path]) -> None:
        self._left_out = left_out
        self._strays: dict[Path, Listing] = {}

    def strays(self, folder: Path) -> Listing:
        """The sidecars that lie without their photo in the same folder of the other parts."""
        found: Listing = {}
        for part in folder.parents[1:3] if folder.parent.name.startswith("Google") else ():
            for other in _other_parts(part):
                twin = other / folder.relative_to(part)
                if twin not in self._strays:
                    self._strays[twin] = {} if any(map(twin.is_relative_to, self._left_out)) else _strays_in(twin)
                found |= self._strays[twin]
        return found


def _other_parts(part: Path) -> list[Path]:
    if name := _PART.fullmatch(part.name):
        with suppress(OSError):
            others = (other for other in sorted(part.parent.iterdir()) if other != part)
            return [other for other in others if (match := _PART.fullmatch(other.name)) and match[1] == name[1]]
    return []


def _strays_in(folder: Path) -> Listing:
    with suppress(OSError), os.scandir(folder) as listing:
        entries = {entry.name: entry for entry in listing}
        names = {name for name in entries if name.lower().endswith(".json")}
        index = Sidecars(names)
        claimed = {sidecar for name in entries.keys() - names for sidecar in index.of(name)}
        return {name: entries[name] for name in names - claimed}
    return {}
