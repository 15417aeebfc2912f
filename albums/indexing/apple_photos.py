"""An Apple Photos library holds one file for each photo that its owner sees, and many that are none."""

import functools
import os
import re
from collections import defaultdict
from collections.abc import Callable, Collection
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from albums.files import dates
from albums.files.captions import distinct, tidy
from albums.files.disk import is_online_only
from albums.files.metadata import Reading, read_photo
from albums.files.tags import valid_point
from albums.files.versions import shared_name
from albums.indexing.catalogues import Catalogue
from albums.store.apple_catalogue import CatalogueError, read_catalogue

DENIED = (
    "macOS denies access to this Photos library. In System Settings, under Privacy & Security, give Full Disk Access "
    "to the terminal that runs Lookback"
)
TOO_OLD = (
    "it is from iPhoto, Aperture or Photos before macOS 10.15. Open it in today's Photos, or export its photos to a "
    "folder"
)
PREVIEW = "its original is only in iCloud, so its largest preview is used"
_APPLE_EPOCH = 978_307_200  # 1 January 2001
_OWN_SOURCES = (None, 0, 3, 6)  # not shared albums or others' messages
_REFERENCED = 10  # the source of an original that Photos left where it was
_VIDEO = 1
_ENDINGS = (".photoslibrary", ".photolibrary", ".aplibrary", ".migratedphotolibrary", ".migratedaplibrary")
_DATABASE = "database/Photos.sqlite"
_OLDER_DATABASES = ("database/photos.db", "Database/apdb", "AlbumData.xml")


@dataclass(frozen=True)
class Asset:
    row: dict[str, Any]  # of the catalogue
    why_preview: str = ""  # where the file only stands in for the original

    def read(self, path: Path, digest: str | None, sidecars: list[Path], root: Path) -> Reading:
        """What the owner did in Photos outranks the file. The bundle's own folders are neither albums nor dates."""
        row = self.row
        reading = read_photo(path, [], path.parent, digest, Path(row["name"] or "").name)
        facts = replace(reading.facts, folder_date=None, is_preview=bool(self.why_preview))
        if facts.is_preview and row["kind"] == _VIDEO:
            shot, version = shared_name(Path(row["name"] or path.name).stem, False, row["duration"] or 0.0)
            facts = replace(facts, kind="video", duration=row["duration"] or 0.0, shot=shot, version=version)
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
        return replace(reading, facts=facts, ignored={path: self.why_preview} if self.why_preview else {})


def has_ending(name: str) -> bool:
    return name.lower().endswith(_ENDINGS)


def is_bundle(folder: str) -> bool:
    """By its ending, or by what it holds: a copy may have been given any name."""

    def holds(*names: str) -> bool:
        return any(os.path.exists(f"{folder}{os.sep}{name}") for name in names)  # noqa: PTH110 (it never raises)

    return has_ending(folder) or (holds("originals", "Originals", "Masters") and holds(_DATABASE, *_OLDER_DATABASES))


def bundle_of(path: Path, is_one: Callable[[str], bool] = is_bundle) -> Path | None:
    """The one that it is, or lies in, by whatever links it is reached."""
    true = Path(os.path.realpath(path))
    return next((each for each in (true, *true.parents) if is_one(str(each))), None)


def catalogue_of(bundle: Path, excluded: Collection[Path]) -> Catalogue:
    """Each asset gets one file to stand for it. Raises CatalogueError, and PermissionError."""
    next(bundle.iterdir(), None)
    database = bundle / _DATABASE
    if not database.exists() and any((bundle / name).exists() for name in _OLDER_DATABASES):
        raise CatalogueError(TOO_OLD)
    state = [(file.stat().st_size, file.stat().st_mtime_ns) for file in sorted(database.parent.glob("Photos.sqlite*"))]
    catalogue, previews = Catalogue(), functools.cache(functools.partial(_previews, bundle))
    private = tuple(_on_its_volume(folder) for folder in excluded)
    for row in _catalogue(database, tuple(state)):
        folder = row["folder"] or ""
        is_referenced = row["source"] == _REFERENCED or folder.startswith("/")
        shelf = row["uuid"] if is_referenced else folder
        original = bundle / "originals" / Path(shelf or "").name / Path(row["file"] or "").name
        if row["is_hidden"] or (is_referenced and _on_its_volume(folder).startswith(private)):
            catalogue.hidden.add(str(original))
            catalogue.hidden_ids.add(row["uuid"])
        elif row["is_shown"] and original.is_file() and not is_online_only(original.stat()):
            catalogue.entries[str(original)] = Asset(row)
        elif row["is_shown"] and (is_referenced or row["source"] in _OWN_SOURCES):
            _stand_in(catalogue, row, original, previews().get(row["uuid"], []), folder if is_referenced else None)
    return catalogue


def _stand_in(catalogue: Catalogue, row: dict[str, Any], original: Path, previews: list[Path], at: str | None) -> None:
    """`at` is the folder of a referenced original. Lookback reads it only if the user adds that folder."""
    elsewhere = f"its original lies outside the Photos library, in {at}"
    if previews:
        why = (
            PREVIEW
            if at is None
            else f"{elsewhere}, so its largest preview is used. Add that folder to get the original"
        )
        catalogue.entries[str(max(previews, key=lambda path: path.stat().st_size))] = Asset(row, why)
    elif at is None:
        catalogue.online.add(str(original))
    else:
        catalogue.notices[str(original)] = f"{elsewhere}, and it has no preview. Add that folder to get it"


def _on_its_volume(folder: Path | str) -> str:
    """Photos may note a folder without its drive. macOS ignores letter case."""
    return re.sub(r"^/volumes/[^/]+", "", Path("/", folder).as_posix().lower()).rstrip("/") + "/"


@functools.lru_cache(maxsize=1)
def _catalogue(database: Path, state: tuple) -> list[dict[str, Any]]:
    return read_catalogue(database)


def _previews(bundle: Path) -> dict[str, list[Path]]:
    found = defaultdict(list)
    for path in (bundle / "resources" / "derivatives").rglob("*"):
        if path.suffix.lower() in (".jpeg", ".jpg", ".heic", ".png") and "cvt" not in path.parts[-4:]:
            found[path.name[:36]].append(path)
    return found
