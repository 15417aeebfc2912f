"""The library as the rest of Lookback sees it. It may be shared by threads, and sees other processes' writes."""

import json
import os
import shutil
import stat
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from albums.corrections import Corrections, checked
from albums.files.disk import ONLINE_ONLY
from albums.files.metadata import MEDIA
from albums.keeping import export, importing, told_file
from albums.keeping.erasure import Erasure
from albums.keeping.exclusions import follow_moves
from albums.keeping.folders import Folders
from albums.keeping.privacy import OnFile, Privacy
from albums.keeping.seals import Seals
from albums.keeping.told_file import ToldFile
from albums.people.faces import Faces
from albums.photo import Kind, Limits, Photo, PhotoList
from albums.pictures import Pictures
from albums.search import VectorSearch
from albums.store import facets, queries
from albums.store.database import AMONG, UNDER, DamagedError, Store, id_list, under
from albums.store.derived import Derived
from albums.store.vectors import Channel
from pretrained.errors import LookbackError
from pretrained.faces import faces_are_off
from pretrained.ocr import Line

STORE = "library.sqlite"
NO_LIMITS = Limits()
_PHOTOS_AT_A_TIME = 300
_WITHHELD = "copies of excluded photos are left out of it: %d. Include this folder to let them in"
_PROBLEMS = f"""SELECT path, reason FROM skipped UNION
    SELECT path, printf('{_WITHHELD}', count(*)) FROM withheld GROUP BY path UNION
    SELECT path, failure FROM passed JOIN photos ON id = photo WHERE failure NOT NULL AND gone IS NULL"""


@dataclass(frozen=True)
class Counts:
    photos: int  # videos included
    searchable: int  # of those, with an embedding
    unavailable: int
    copies: int  # RAW and edited versions, which answers leave out
    videos: int
    online_only: int
    skipped: int  # those included


class Library:
    def __init__(self, home: Path) -> None:
        self.home = home.expanduser().resolve()
        try:
            self.home.mkdir(0o700, parents=True, exist_ok=True)
            if self.home.stat().st_mode & stat.S_ISVTX:  # making it private would lock everyone else out
                raise LookbackError(f"{home} is shared by all users. Give the library a folder of its own.")
            self.home.chmod(0o700)
            self.derived = Derived(self.home, self._holds)
        except OSError as error:
            raise LookbackError(f"Could not keep the library in {home}: {error.strerror}.") from error
        self.store = Store(self.home / STORE)
        self.dropped = self.home / "photos"  # copies of those that were dropped on the page
        self.removed = self.home / "removed"  # and of those that were then removed
        self.cache = self.derived.cache
        self.thumbnails = self.derived.thumbnails
        self.corrections = Corrections(self.store)
        self.sources = Folders(self.store, self.derived)
        self.seals = Seals(self.store)
        self.erasure = Erasure(self.store, self.derived, self.sources, self.seals)
        self.privacy = Privacy(self.store, self.sources, self.seals, self.erasure)
        self.told = ToldFile(self.store, self.derived, self.erasure)
        self.told.catch_up()
        self.erasure.finish()
        self.faces = Faces(self.store)
        search, pictures = VectorSearch(self.store), Pictures(self.store, self.derived, self._holds)
        self._similar, self.moments, self.vectors = search.similar, search.moments, search.vectors
        self.frame_vectors = search.frame_vectors
        self.picture, self.original, self.thumbnail = pictures.picture, pictures.original, pictures.thumbnail
        if faces_are_off():
            self.faces.erase()
        if self.store.found_format == 1:  # its cached results may be from thumbnails, or of photos since forgotten
            shutil.rmtree(self.cache.folder, ignore_errors=True)

    @classmethod
    def repaired(cls, home: Path) -> "Library | None":
        """Sets a damaged store aside and starts a new one from told.json. None if it is sound."""
        file = home.expanduser() / STORE
        # Opening it writes a damaged told.json again, where the store still has what that held.
        with suppress(DamagedError), closing(cls(home).store) as store:
            if store.value("PRAGMA integrity_check") == "ok":
                return None
        try:
            export.read(file.with_name(told_file.NAME))
        except LookbackError as error:
            raise LookbackError(
                f"The store is damaged, and so is its source. {error} {told_file.START_ANEW}"
            ) from error
        for part in ("-wal", "-shm", ""):
            with suppress(FileNotFoundError):
                file.with_name(STORE + part).replace(file.with_name(f"{STORE}.damaged{part}"))
        return cls(home)

    # Finding photos. RAW and edited versions of a shot appear only in `all_photos`.

    def select(self, limits: Limits = NO_LIMITS) -> list[int]:
        """Ids in time order, undated last."""
        if limits == NO_LIMITS:
            return list(self.store.remember("all", lambda: queries.select(self.store, limits)))
        return queries.select(self.store, limits)

    def photos(self, ids: Sequence[int]) -> list[Photo]:
        """In the given order, without any that has left the library meanwhile."""
        return queries.load_photos(self.store, ids, set(self.people()))

    def lazily(self, ids: Sequence[int]) -> Sequence[Photo]:
        """Like `photos`, but many are loaded only as they are used."""
        return tuple(self.photos(ids)) if len(ids) <= _PHOTOS_AT_A_TIME else PhotoList(ids, self)

    def paths(self, ids: Sequence[int]) -> list[str]:
        """The first of each photo's."""
        query = "SELECT id, path FROM shown"
        paths = self.store.remember("paths", lambda: {id: os.fsdecode(path) for id, path in self.store.rows(query)})
        return [paths[id] for id in ids if id in paths]

    def ordered(self, ids: Iterable[int]) -> list[int]:
        """In time order, without any that has left the library."""
        return list(filter(set(ids).__contains__, self.select()))

    def facet(self, name: str, ids: Sequence[int] | None = None) -> dict[int, Any]:
        """A value of albums.store.facets for each photo that has one. Others than `ids` may be among them."""
        return facets.values_of(self.store, name, ids)

    def labelled(self, name: str) -> set[int]:
        """The photos with this person or keyword."""
        query = "SELECT coalesce(copy_of, id) FROM labels JOIN photos ON id = photo WHERE name = ? AND gone IS NULL"
        return set(self.store.column(query, name))

    def labels_of(self, ids: Sequence[int]) -> dict[str, set[int]]:
        """The people and keywords of these photos, each with those that have it."""
        query = f"SELECT name, json_group_array(photo) FROM labels WHERE photo {AMONG} GROUP BY +name"
        return {name: set(json.loads(found)) for name, found in self.store.rows(query, id_list(ids))}

    def still_holding(self, ids: Iterable[int]) -> set[int]:
        return set(self.store.column(f"SELECT id FROM photos WHERE id {AMONG} AND gone IS NULL", id_list(ids)))

    def all_photos(self) -> Iterator[Photo]:
        ids = self.store.column(
            "SELECT id FROM photos WHERE gone IS NULL AND NOT is_live ORDER BY taken NULLS LAST, path"
        )
        return iter(PhotoList(ids, self))

    def event_photos(self, event: int) -> list[int]:
        return self.store.column("SELECT id FROM shown WHERE event = ? ORDER BY +taken, id", event)

    def with_words(self, phrase: str, fields: Sequence[queries.Field]) -> set[int]:
        """The photos whose `fields` together hold every word, in any inflection and with or without accents."""
        return queries.with_words(self.store, phrase, fields)

    def similar(
        self, channel: Channel, model_name: str, vector: np.ndarray, among: ArrayLike | None, k: int
    ) -> list[tuple[int, float]]:
        """The `k` nearest to a unit vector, with their cosines, best first."""
        return self._similar(channel, model_name, vector, self.select() if among is None else among, k)

    # What questions can name.

    def of_kind(self, kind: Kind) -> set[int]:
        """The screenshots, or the videos."""
        query = "SELECT id FROM photos WHERE kind != 'photo' AND kind = ?"
        return self.store.remember(kind, lambda: set(self.store.column(query, kind)))

    def years(self) -> list[int]:
        query = "SELECT DISTINCT CAST(substr(taken, 1, 4) AS INTEGER) FROM shown WHERE taken NOT NULL ORDER BY 1"
        return self.store.remember("years", lambda: self.store.column(query))

    def place_names(self) -> set[str]:
        """Every folded name by which some photo's place goes."""
        query = "SELECT names FROM places WHERE EXISTS (SELECT 1 FROM photos WHERE place = places.id)"
        return self.store.remember("places", lambda: set("".join(self.store.column(query)).split("|")) - {""})

    def distinct(self, facet: str) -> list[Any]:
        query = f"SELECT DISTINCT {facets.FACETS[facet]} FROM shown"
        return self.store.remember(f"distinct {facet}", lambda: sorted(filter(None, self.store.column(query))))

    def titles(self) -> list[str]:
        """The names of trips, events and albums."""
        return self.distinct("trip_name") + self.distinct("event_name") + self.distinct("album")

    def keywords(self) -> list[str]:
        return self.store.remember("keywords", lambda: self.store.column("SELECT DISTINCT name FROM labels"))

    def people(self) -> list[str]:
        query = "SELECT DISTINCT name FROM labels WHERE is_person ORDER BY name"
        return self.store.remember("people", lambda: self.store.column(query))

    # The text in photos.

    def lines(self, photo: Photo) -> dict[float, list[Line]]:
        """By the second of their frame."""
        rows = self.store.rows("SELECT second, lines FROM written WHERE photo = ?", photo.id)
        return {
            second: [Line(text, tuple(box), slope) for text, box, slope in json.loads(lines)] for second, lines in rows
        }

    def unread(self, limit: int, among: Sequence[int] | None = None) -> list[int]:
        """Photos at hand that OCR has not tried, those likeliest to hold text first."""
        query = f"""SELECT id FROM shown WHERE available AND {"?1 IS NULL" if among is None else f"id {AMONG}"}
                    AND id NOT IN (SELECT photo FROM passed WHERE pass = 'text') ORDER BY writing DESC LIMIT ?"""
        return self.store.column(query, None if among is None else id_list(among), limit)

    def _holds(self, digest: str) -> bool:
        return bool(self.store.value("SELECT 1 FROM photos WHERE digest = ?", digest))

    # Housekeeping.

    def counts(self) -> Counts:
        query = f"""
            WITH gone AS (SELECT id FROM photos WHERE gone NOT NULL
                UNION SELECT id FROM photos WHERE copy_of NOT NULL AND is_live) SELECT
            (SELECT count(*) FROM photos) - (SELECT count(*) FROM gone),
            (SELECT count(*) FROM vectors WHERE channel = 'pixels' AND photo NOT IN gone AND model =
                (SELECT model FROM vectors NOT INDEXED WHERE channel = 'pixels' ORDER BY serial DESC LIMIT 1)),
            (SELECT count(*) FROM photos WHERE NOT available AND gone IS NULL),
            (SELECT count(*) FROM photos WHERE copy_of NOT NULL AND NOT is_live),
            (SELECT count(*) FROM photos WHERE kind != 'photo' AND kind = 'video' AND id NOT IN gone),
            (SELECT count(*) FROM skipped WHERE reason = ?),
            (SELECT count(DISTINCT path) FROM ({_PROBLEMS}))"""
        return self.store.remember("counts", lambda: Counts(*self.store.rows(query, ONLINE_ONLY)[0]))

    def skipped(self) -> list[tuple[Path, str]]:
        rows = self.store.rows(f"{_PROBLEMS} ORDER BY path")
        return [(Path(os.fsdecode(path)), reason) for path, reason in rows]

    def folders(self) -> list[Path]:
        return self.sources.having("indexed")

    def excluded(self) -> list[Path]:
        return self.sources.having("excluded")

    def photos_under(self, folder: Path) -> list[int]:
        query = f"SELECT DISTINCT photo FROM files WHERE {UNDER} AND photo NOT NULL"
        return self.store.column(query, *under(folder))

    def forget(self, folder: Path) -> int:
        """Removes a folder's photos with all that was derived from them, and returns their number."""
        count = self.privacy.forget(folder)
        self.set_dropped_aside()
        return count

    def exclude(self, folder: Path, on_file: OnFile = lambda done, total: None) -> int:
        """Like `forget`, and scans leave out the folder and any copy of its photos from now on."""
        return self.privacy.exclude(folder, on_file)

    def include(self, folder: Path) -> None:
        """Ends an exclusion. The photos return with the next scan."""
        self.privacy.include(folder)

    def set_dropped_aside(self) -> None:
        """Removed photos must not return with the next drop. They may be the only copies, so they are just moved."""
        if self.dropped in self.folders():
            return
        with self.store.writing():
            if self.dropped not in self.folders() and any(
                path.suffix.lower() in MEDIA for path in self.dropped.rglob("*")
            ):
                self.removed.mkdir(0o700, exist_ok=True)
                self.dropped.rename(self.removed / f"{datetime.now():%Y-%m-%d %H.%M.%S.%f}")

    def export(self) -> bytes:
        """All that the user has told the library, and has not taken back."""
        with self.store.writing() as db:
            return export.dump(db, with_undone=False)

    def take_in(self, file: Path) -> tuple[int, int]:
        """Adds an export to what is here, and counts the new corrections and exclusions."""
        told, before = export.read(file), len(self.excluded())
        for number, correction in enumerate(told.corrections, 1):
            try:
                correction.value = checked(correction.kind, correction.value)
            except LookbackError as error:
                raise LookbackError(f"Nothing was imported. In correction {number} of {file}: {error}") from error
        files = (Path(os.fsdecode(path)) for path in self.store.column("SELECT path FROM files"))
        folders = {str(each) for folder in {file.parent for file in files} for each in (folder, *folder.parents)}
        with self.store.writing() as db:
            added = importing.add(db, self.erasure, told)
            if follow_moves(self.store, folders, even_indexed=True):
                self.erasure.erase_excluded()
        self.privacy.guard()
        return added, len(self.excluded()) - before
