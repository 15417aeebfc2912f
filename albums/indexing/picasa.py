"""Picasa keeps what was done to a folder's photos in a .picasa.ini there, with a section for each file."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from albums.files.captions import distinct, tidy
from albums.files.metadata import Reading, read_photo
from albums.files.tags import Tags, text_of, valid_point
from albums.files.versions import RAW
from albums.indexing.catalogues import Catalogue, content_of, key_of
from albums.store.apple_catalogue import CatalogueError

NAMES = (".picasa.ini", "picasa.ini")
_FACE = re.compile(r"rect64\(([0-9a-f]{1,16})\) *, *(\w+)")

Sections = dict[str, dict[str, str]]


@dataclass(frozen=True)
class Noted:
    tags: Tags
    albums: tuple[str, ...]

    def read(self, path: Path, digest: str | None, sidecars: list[Path], root: Path) -> Reading:
        """Picasa shows folders beside albums, so the folder stays the photo's album where its name says something."""
        found = read_photo(path, sidecars, root, digest, listed=self.tags)
        album, *others = distinct([found.facts.album, *self.albums]) or [""]
        facts = replace(found.facts, album=album, keywords=distinct([*found.facts.keywords, *others]))
        if facts.version == RAW and self.tags.regions:  # only for these does Picasa measure on the upright picture
            facts = replace(facts, regions=self.tags.regions)
        return replace(found, facts=facts)


def catalogue_of(folder: Path, lists: Collection[str], names: Collection[str]) -> Catalogue | None:
    """`lists` are those of `NAMES` that the folder has. Raises CatalogueError if it cannot be told what is hidden."""
    if not lists:
        return None
    sections: Sections = defaultdict(dict)
    for name in sorted(lists, key=len):  # the one with a dot is newer, and wins
        for title, key, value in _lines(folder / name):
            sections[title][key] = value
    catalogue = Catalogue()
    is_folder_hidden = sections["picasa"].get("p2category", "").lower() == "hidden folders"
    for name in names:
        section = sections[key_of(name)]
        if is_folder_hidden or _is_yes(section, "hidden"):
            catalogue.hidden.add(str(folder / name))
        else:
            catalogue.entries[str(folder / name)] = _noted(section, sections)
    return catalogue


def _lines(file: Path) -> Iterator[tuple[str, str, str]]:
    """Each section's title, key and value. Picasa repeats titles and leaves stray lines, which configparser refuses."""
    content, title = content_of(file), ""
    if b"\0" in content.rstrip(b"\0"):
        raise CatalogueError(f"{file.name} is damaged, or is not UTF-8. To take all the photos anyway, rename it")
    for line in content.splitlines():
        text = text_of(line).strip("\ufeff\0 \t")
        if text.startswith("[") and text.endswith("]"):
            title = key_of(text[1:-1].strip())
        elif "=" in text:
            key, _, value = text.partition("=")
            yield title, key.strip().lower(), re.sub(r'^"([^"]*)"$', r"\1", value.strip())


def _noted(section: dict[str, str], sections: Sections) -> Noted:
    regions = []
    for box, contact in _FACE.findall(section.get("faces", "").lower()):
        if name := tidy(sections["contacts2"].get(contact, "").partition(";")[0]):
            regions.append((name, *_middle(box)))
    tags = Tags(
        point=_point(section.get("geotag", "")),
        descriptions=[section.get("caption", "")],
        keywords=section.get("keywords", "").split(","),
        people=[name for name, _, _ in regions],
        regions=regions,
        details={"favourite": _is_yes(section, "star") or None},
    )
    tokens = section.get("albums", "").lower().split(",")
    return Noted(tags, tuple(sections[f".album:{token.strip()}"].get("name", "") for token in tokens))


def _middle(box: str) -> tuple[float, float]:
    """The box is four numbers of 16 bits, without its leading zeros."""
    digits = box.zfill(16)
    left, top, right, bottom = (int(digits[at : at + 4], 16) / 0xFFFF for at in range(0, 16, 4))
    return (left + right) / 2, (top + bottom) / 2


def _point(geotag: str) -> tuple[float, float] | None:
    with suppress(ValueError):
        lat, lon = map(float, geotag.split(","))
        return valid_point(lat, lon)
    return None


def _is_yes(section: dict[str, str], key: str) -> bool:
    return section.get(key, "").lower() == "yes"
