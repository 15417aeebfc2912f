"""What the user has told the library. It is kept apart from what the files say, so it can be undone."""

import json
import sqlite3
import time
from collections.abc import Iterable, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any, Literal, get_args

from albums.correction_values import FORMS, fact_of
from albums.events import regroup, regroup_around
from albums.files.captions import tidy
from albums.merge import merge_photos
from albums.people.faces import Face
from albums.people.naming import regroup_faces
from albums.people.told import Renames, keep_names, merge_people, named_faces
from albums.store.database import AMONG, Store, id_list
from pretrained.errors import LookbackError
from pretrained.text.words import fold

# A new kind needs only its name here. It is then stored, undone, redone, exported and erased like the others.
OfPeople = Literal["person", "not_person", "same_person", "hidden_face", "rename"]
Kind = Literal["place", "date", "event_name", "trip_name", "not_subject", "relation", "birthday", "home", OfPeople]
FACTS = ("relation", "birthday", "home", "rename")  # about no photo; their value is "key: what holds for it"
MERGED = ("place", "date", "event_name")  # they change their photos' rows
Spot = tuple[int, Any, Any, Any]  # a photo, with the x, y and second of its face if one is meant
MAX_VALUE = 200
REDO_DAYS = 30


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

    def together(self) -> AbstractContextManager[object]:
        """What is added, undone or restored inside it is stored in one transaction: all of it, or on an error none."""
        return self._store.writing()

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
            db.execute("DELETE FROM undone WHERE id = ?", (id,))
            # Where the face that was named is refused, the rest of its group keeps the name.
            others = named_faces(db, besides=ids) if correction.kind == "not_person" else []
            _apply(db, correction.kind, ids)
            if keep_names(db, others):
                regroup_faces(db)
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
        return self._load("corrections", "corrected", "kind = coalesce(?, kind)", kind, order="id")

    def undone(self) -> list[Correction]:
        """Those that can be redone, in the order in which they were taken back."""
        return self._load("undone", "uncorrected", "undone > ?", _oldest_redo(), order="undone, id")

    def undo(self, id: int) -> Correction:
        """Returns the correction that was taken back."""
        with self._store.writing() as db:
            correction = next((correction for correction in self.all() if correction.id == id), None)
            if correction is None:
                raise LookbackError(f"There is no correction number {id}.")
            db.execute("REPLACE INTO undone SELECT *, ? FROM corrections WHERE id = ?", (time.time(), id))
            db.execute("INSERT INTO uncorrected SELECT * FROM corrected WHERE correction = ?", (id,))
            db.execute("DELETE FROM corrections WHERE id = ?", (id,))
            _apply(db, correction.kind, correction.photo_ids)
        return correction

    def redo(self, id: int) -> Correction:
        with self._store.writing():
            correction = next((correction for correction in self.undone() if correction.id == id), None)
            if correction is None:
                raise LookbackError(f"There is no undone correction number {id}.")
            return self.restore(correction)

    def expire(self) -> None:
        """Erases those that were undone long ago."""
        if self._store.value("SELECT 1 FROM undone WHERE undone <= ?", _oldest_redo()):
            with self._store.writing() as db:
                db.execute("DELETE FROM undone WHERE undone <= ?", (_oldest_redo(),))

    def _load(self, table: str, links: str, condition: str, value: object, order: str) -> list[Correction]:
        rows = self._store.rows(
            f"""SELECT id, kind, value, made,
                    json_group_array(json_array(photo, x, y, second)) FILTER (WHERE photo NOT NULL) AS spots
                FROM {table} LEFT JOIN {links} ON id = correction WHERE {condition} GROUP BY id ORDER BY {order}""",
            value,
        )
        found = []
        for row in rows:
            spots = tuple(sorted(map(tuple, json.loads(row["spots"]))))
            photo_ids = tuple(spot[0] for spot in spots)
            found.append(Correction(row["id"], row["kind"], row["value"], photo_ids, row["made"], spots))
        return found


def _oldest_redo() -> float:
    return time.time() - REDO_DAYS * 86400


def _apply(db: sqlite3.Connection, kind: Kind, ids: Sequence[int]) -> None:
    def dates_now() -> set[str | None]:
        return {row[0] for row in db.execute(f"SELECT taken FROM photos WHERE id {AMONG}", (id_list(ids),))}

    if kind in get_args(OfPeople):
        # A face that a correction had set apart may now join a group.
        lone = "cluster IN (SELECT cluster FROM faces GROUP BY cluster HAVING count(*) = 1)"
        db.execute(f"UPDATE faces SET cluster = NULL WHERE photo {AMONG} AND {lone}", (id_list(ids),))
        regroup_faces(db)
        merge_people(db, ids or [id for (id,) in db.execute("SELECT id FROM photos WHERE people != '[]'").fetchall()])
    if kind not in MERGED:
        return
    before, amid_indexing = dates_now(), db.execute("SELECT ungrouped FROM state").fetchone()[0]
    merge_photos(db, ids)
    if amid_indexing:
        regroup(db)
    else:
        regroup_around(db, before | dates_now())


def checked(kind: Kind, value: str) -> str:
    """The value as it is stored. Raises LookbackError for one that later readers could not use."""
    value = tidy(value)
    if kind not in get_args(Kind):
        raise ValueError(f"unknown kind of correction: {kind}")
    if not fold(value) or len(value) > MAX_VALUE:
        raise LookbackError(f"A correction needs some words, and at most {MAX_VALUE} characters.")
    if kind in FACTS:
        fact_of(value)
    return FORMS[kind](value) if kind in FORMS else value
