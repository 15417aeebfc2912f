"""What the user has told the library. It is kept apart from what the files say, so it can be undone."""

import json
import re
import sqlite3
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any, Literal, get_args

from albums.events import regroup, regroup_around
from albums.files import dates
from albums.files.captions import tidy
from albums.merge import merge_photos
from albums.people.faces import Face
from albums.people.naming import regroup_faces
from albums.people.told import Renames, merge_people
from albums.store.database import AMONG, Store, id_list
from pretrained.errors import LookbackError
from pretrained.text.words import fold

OfPeople = Literal["person", "not_person", "same_person", "hidden_face", "rename"]
Kind = Literal["place", "date", "event_name", "trip_name", "not_subject", "relation", "birthday", "home", OfPeople]
FACTS = ("relation", "birthday", "home", "rename")  # about no photo; their value is "key: what holds for it"
Spot = tuple[int, Any, Any, Any]  # a photo, with the x, y and second of its face if one is meant
MAX_VALUE = 200


@dataclass(frozen=True)
class Correction:
    id: int
    kind: Kind
    value: str
    photo_ids: tuple[int, ...]
    made: str  # ISO local time
    spots: tuple[Spot, ...] = ()


class Corrections:
    def __init__(self, store: Store) -> None:
        self._store = store

    def add(self, kind: Kind, photo_ids: Iterable[int], value: str, faces: Sequence[Face] = ()) -> Correction:
        """A "date" is an ISO day, month or year. Of several `faces` in one photo, the first is meant."""
        spots: dict[int, Spot] = {id: (id, None, None, None) for id in photo_ids}
        spots |= {face.photo: (face.photo, *face.middle, face.second) for face in reversed(faces)}
        value, made = checked(kind, value), datetime.now().isoformat(timespec="seconds")
        value = self.spelling_of(value) if kind == "person" else value
        return self.restore(Correction(0, kind, value, (), made, tuple(spots.values())))

    def restore(self, correction: Correction) -> Correction:
        """Stores it as it was made, for those of its photos that are still here."""
        with self._store.writing() as db:
            wanted = id_list(spot[0] for spot in correction.spots)
            ids = tuple(self._store.column(f"SELECT id FROM photos WHERE id {AMONG} ORDER BY id", wanted))
            if not ids and correction.kind not in FACTS:
                raise LookbackError("That correction is about no photo in the library.")
            row = (correction.id or None, correction.kind, correction.value, correction.made)
            id = self._store.value("REPLACE INTO corrections VALUES (?, ?, ?, ?) RETURNING id", *row)
            by_photo = {spot[0]: spot for spot in correction.spots}
            spots = tuple(by_photo[photo] for photo in ids)
            db.executemany("INSERT INTO corrected VALUES (?2, ?1, ?3, ?4, ?5)", [(id, *spot) for spot in spots])
            _apply(db, correction.kind, ids)
        return replace(correction, id=id, photo_ids=ids, spots=spots)

    def spelling_of(self, name: str, besides: str = "") -> str:
        """ "anna" is the Anna whom the library knows."""
        known = self._store.column("SELECT DISTINCT name FROM labels WHERE is_person AND name != ?", besides)
        return next((each for each in known if fold(each) == fold(name)), tidy(name))

    def facts(self, kind: Kind) -> list[tuple[str, str]]:
        """Each one's key and value, oldest first."""
        query = "SELECT value, made, id FROM corrections WHERE kind = ? ORDER BY made, id"
        renames = Renames(self._store.rows)
        rows = ((value.partition(": ")[::2], (made, id)) for value, made, id in self._store.rows(query, kind))
        return [(renames.of(key, when), renames.of(rest, when)) for (key, rest), when in rows]

    def all(self, kind: Kind | None = None) -> list[Correction]:
        """Oldest first."""
        rows = self._store.rows(
            """SELECT id, kind, value, json_group_array(json_array(photo, x, y, second))
                   FILTER (WHERE photo NOT NULL), made
               FROM corrections LEFT JOIN corrected ON id = correction WHERE kind = coalesce(?, kind)
               GROUP BY id ORDER BY id""",
            kind,
        )
        found = ((row, tuple(sorted(map(tuple, json.loads(row[3]))))) for row in rows)
        return [
            Correction(row["id"], row["kind"], row["value"], tuple(spot[0] for spot in spots), row["made"], spots)
            for row, spots in found
        ]

    def undo(self, id: int) -> Correction:
        """Returns the correction that was taken back."""
        with self._store.writing() as db:
            correction = next((correction for correction in self.all() if correction.id == id), None)
            if correction is None:
                raise LookbackError(f"There is no correction number {id}.")
            db.execute("DELETE FROM corrections WHERE id = ?", (id,))
            _apply(db, correction.kind, correction.photo_ids)
        return correction


def _apply(db: sqlite3.Connection, kind: Kind, ids: Sequence[int]) -> None:
    def dates_now() -> set[str | None]:
        return {row[0] for row in db.execute(f"SELECT taken FROM photos WHERE id {AMONG}", (id_list(ids),))}

    if kind in get_args(OfPeople):
        # A face that a correction had set apart may now join a group.
        lone = "cluster IN (SELECT cluster FROM faces GROUP BY cluster HAVING count(*) = 1)"
        db.execute(f"UPDATE faces SET cluster = NULL WHERE photo {AMONG} AND {lone}", (id_list(ids),))
        regroup_faces(db)
        merge_people(db, ids or [id for (id,) in db.execute("SELECT id FROM photos WHERE people != '[]'").fetchall()])
    if kind in ("trip_name", "not_subject", *FACTS, *get_args(OfPeople)):
        return
    before, amid_indexing = dates_now(), db.execute("SELECT ungrouped FROM state").fetchone()[0]
    merge_photos(db, ids)
    if amid_indexing:
        regroup(db)
    else:
        regroup_around(db, before | dates_now())


def checked(kind: Kind, value: str) -> str:
    value = tidy(value)
    if kind not in get_args(Kind):
        raise ValueError(f"unknown kind of correction: {kind}")
    if not fold(value) or len(value) > MAX_VALUE:
        raise LookbackError(f"A correction needs some words, and at most {MAX_VALUE} characters.")
    if kind == "date" and not (re.fullmatch(r"\d{4}(-\d\d){0,2}", value) and dates.from_tag(value)):
        raise LookbackError(f"“{value}” is not a day, month or year in the past, such as 2019-07-14, 2019-07 or 2019.")
    if kind in FACTS and not re.fullmatch(r".+: .+", value):
        raise LookbackError(f"“{value}” does not say what holds for whom.")
    if kind == "home" and not re.fullmatch(r"\d{4}-\d\d-\d\d/\d{4}-\d\d-\d\d: .+", value):
        raise LookbackError(f"“{value}” is not a period and a place.")
    return value
