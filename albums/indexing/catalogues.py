"""Some folders come with a catalogue, and only that can tell which of their photos the owner has hidden."""

import hashlib
from dataclasses import dataclass, field
from pathlib import Path
from typing import Protocol

from albums.files.disk import CATALOGUED
from albums.files.metadata import Reading


class Entry(Protocol):
    """What a catalogue says of one file. Its repr holds all of that."""

    def read(self, path: Path, digest: str | None, sidecars: list[Path], root: Path) -> Reading: ...


@dataclass
class Catalogue:
    """By path."""

    entries: dict[str, Entry] = field(default_factory=dict)  # the files to take
    hidden: set[str] = field(default_factory=set)
    hidden_ids: set[str] = field(default_factory=set)  # UUIDs, with which the names of previews and renders start
    online: set[str] = field(default_factory=set)  # only in the cloud, with nothing here to stand for them
    notices: dict[str, str] = field(default_factory=dict)


def signature_of_entry(entry: Entry | str) -> str:
    return CATALOGUED + hashlib.sha256(ascii(entry).encode()).hexdigest()[:16]
