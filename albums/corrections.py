"""What the user has told the library. It is kept apart from what the files say, so it can be undone."""

import json
import re
import sqlite3
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Literal, get_args

from albums.events import regroup, regroup_around
from albums.files import dates
from albums.files.captions import tidy
from albums.merge import merge_photos
from albums.people.faces import Face
from albums.people.naming import regroup_faces
from albums.people.told import Renames, merge_people
from albums.store.database import AMONG, Store, id_list
from pretrained.errors import LookbackError
from pretrained.words import fold

OfPeople = Literal["person", "not_person", "same_person", "hidden_face", "rename"]
Kind = Literal["place", "date", "event_name", "not_subject", "relation", "birthday", "home", OfPeople]
FACTS = ("relation", "birthday", "home", "rename")  # about no photo; their value is "key: what holds for it"
MAX_VALUE = 200


@dataclass(frozen=True)
class Correction:
    id: int
    kind: Kind
    value: str
    photo_ids: tuple[int, ...]
    made: str  # ISO local time


class Corrections:
    def __init__(self, store: Store) -> None:
        self._store = store

    def add(self, kind: Kind, photo_ids: Iterable[int], value: str, faces: Sequence[Face] = ()) -> Correction:
        """A "date" is an ISO day, month or year. Of several `faces` in one photo, the first is meant."""
        spots = {face.photo: (*face.middle, face.second) for face in reversed(faces)}
        photo_ids = [*photo_ids, *spots]
        value, made = checked(kind, value), datetime.now().isoformat(timespec="seconds")
        with self._store.writing() as db:
            ids = tuple(self._store.column(f"SELECT id FROM photos WHERE id {AMONG} ORDER BY id", id_list(photo_ids)))
            if not ids and kind not in FACTS:
                raise LookbackError("That correction is about no photo in the library.")
            if kind == "person":  # "anna" is the Anna whom the library knows
                known = self._store.column("SELECT DISTINCT name FROM labels WHERE is_person")
                value = next((name for name in known if fold(name) == fold(value)), value)
            id = self._store.value("INSERT INTO corrections VALUES (NULL, ?, ?, ?) RETURNING id", kind, value, made)
            rows = [(photo, id, *spots.get(photo, (None,) * 3)) for photo in ids]
            db.executemany("INSERT INTO corrected VALUES (?, ?, ?, ?, ?)", rows)
            _apply(db, kind, ids)
        return Correction(id, kind, value, ids, made)

    def facts(self, kind: Kind) -> list[tuple[str, str]]:
        """Each one's key and value, oldest first."""
        query = "SELECT value, made, id FROM corrections WHERE kind = ? ORDER BY made, id"
        renames = Renames(self._store.rows)
        rows = ((value.partition(": ")[::2], (made, id)) for value, made, id in self._store.rows(query, kind))
        return [(renames.of(key, when), renames.of(rest, when)) for (key, rest), when in rows]

    def all(self, kind: Kind | None = None) -> list[Correction]:
        """Oldest first."""
        rows = self._store.rows(
            """SELECT id, kind, value, json_group_array(photo) FILTER (WHERE photo NOT NULL), made
               FROM corrections LEFT JOIN corrected ON id = correction WHERE kind = coalesce(?, kind)
               GROUP BY id ORDER BY id""",
            kind,
        )
        return [
            Correction(id, kind, value, tuple(sorted(json.loads(ids))), made) for id, kind, value, ids, made in rows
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
    if kind in ("not_subject", *FACTS, *get_args(OfPeople)):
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
