"""An Apple Photos library holds one file for each photo that its owner sees, and many that are none."""

import functools
import hashlib
import os
from collections import defaultdict
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from albums.files import dates
from albums.files.captions import distinct, tidy
from albums.files.disk import is_online_only
from albums.files.metadata import Reading, read_photo
from albums.files.tags import valid_point
from albums.store.apple_catalogue import read_catalogue

DENIED = (
    "macOS denies access to this Photos library. In System Settings, under Privacy & Security, give Full Disk Access "
    "to the terminal that runs Lookback"
)
PREVIEW = "its original is only in iCloud, so its largest preview is used"
CATALOGUED, NO_CATALOGUE = "catalogued:", "no catalogue"  # in the signatures of files, and of a bundle
_APPLE_EPOCH = 978_307_200  # 1 January 2001
_OWN_SOURCES = (None, 0, 3, 6)  # not shared albums, others' messages or files that are kept elsewhere


@dataclass(frozen=True)
class Asset:
    row: dict[str, Any]  # of the catalogue; empty where that could not be read
    is_preview: bool = False

    @property
    def signature(self) -> str:
        return CATALOGUED * bool(self.row) + hashlib.sha256(ascii(self).encode()).hexdigest()[:16]

    def read(self, path: Path, digest: str | None) -> Reading:
        """What the owner did in Photos outranks the file. The bundle's own folders are neither albums nor dates."""
        row = self.row
        reading = read_photo(path, [], path.parent, digest, Path(row.get("name") or "").name)
        facts = replace(reading.facts, album="", folder_date=None)
        if not row:
            return replace(reading, facts=facts)
        moment = None if row["time"] is None else int(row["time"] + _APPLE_EPOCH)
        local = dates.from_timestamp(moment + (row["offset"] or 0)) if moment is not None else None
        if row["offset"] is None and local and facts.taken and dates.is_same_moment(local, facts.taken):
            local = None
        album, *others = distinct(row["albums"]) or [""]
        faces = [(tidy(name), x, 1 - y) for name, x, y in row["faces"] if x and y and row["is_as_stored"]]
        facts = replace(
            facts,
            taken=local.removesuffix("Z") if local else facts.taken,
            named_date=facts.named_date and not local,
            moment=moment,
            point=valid_point(row["lat"], row["lon"]),
            captions=distinct(filter(None, [row["caption"], row["title"]])),
            keywords=distinct([*row["keywords"], *others]),
            people=distinct([*(name for name, _, _ in row["faces"]), *facts.people]),
            regions=faces or facts.regions,
            album=album,
            details={**facts.details, "favourite": bool(row["favourite"])},
        )
        return replace(reading, facts=facts, ignored={path: PREVIEW} if self.is_preview else {})


def bundle_of(path: Path) -> Path | None:
    return next((each for each in (path, *path.parents) if each.suffix.lower() == ".photoslibrary"), None)


def assets_in(bundle: Path) -> dict[str, Asset]:
    """By the file that stands for each. Raises CatalogueError."""
    database = bundle / "database" / "Photos.sqlite"
    state = [(file.stat().st_size, file.stat().st_mtime_ns) for file in sorted(database.parent.glob("Photos.sqlite*"))]
    assets, previews = {}, functools.cache(functools.partial(_previews, bundle))
    for row in _catalogue(database, tuple(state)):
        original = bundle / "originals" / Path(row["folder"] or "").name / Path(row["file"] or "").name
        if original.is_file() and not is_online_only(original.stat()):
            assets[str(original)] = Asset(row)
        elif row["source"] in _OWN_SOURCES and (found := previews().get(row["uuid"])):
            assets[str(max(found, key=lambda path: path.stat().st_size))] = Asset(row, is_preview=True)
    return assets


def originals_in(bundle: Path) -> dict[str, Asset]:
    """All that can be told without the database. Before macOS 10.15 they were called masters."""
    tops = (bundle / "originals", bundle / "Masters")
    files = (Path(at, name) for top in tops for at, _, names in os.walk(top) for name in names if name[0] != ".")
    return {str(file): Asset({}) for file in files if file.suffix.lower() != ".aae"}


@functools.lru_cache(maxsize=1)
def _catalogue(database: Path, state: tuple) -> list[dict[str, Any]]:
    return read_catalogue(database)


def _previews(bundle: Path) -> dict[str, list[Path]]:
    found = defaultdict(list)
    for path in (bundle / "resources" / "derivatives").rglob("*"):
        if path.suffix.lower() in (".jpeg", ".jpg", ".heic", ".png") and "cvt" not in path.parts[-4:]:
            found[path.name[:36]].append(path)
    return found
