"""Some folders come with a catalogue, and only that can tell which of their photos the owner has hidden."""

import hashlib
import unicodedata
from dataclasses import dataclass, field
from pathlib import Path
from typing import Protocol

from albums.files.disk import CATALOGUED, reading
from albums.files.metadata import Reading
from albums.store.apple_catalogue import CatalogueError

MAX_BYTES = 64 * 2**20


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


def content_of(file: Path) -> bytes:
    """Of a catalogue that is one file."""
    try:
        with reading(file) as opened:
            content = opened.read(MAX_BYTES + 1)
    except OSError as error:
        raise CatalogueError(f"{file.name} could not be read ({error.strerror or error})") from error
    if len(content) > MAX_BYTES:
        raise CatalogueError(f"{file.name} is larger than the limit of {MAX_BYTES // 2**20} MB")
    return content


def key_of(name: str) -> str:
    """A catalogue may spell a file's name otherwise than the disk does."""
    return unicodedata.normalize("NFC", name).lower()
