"""The library's faces and the people that they are grouped into."""

import json
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from albums.people.told import keep_names, merge_people, named_faces
from albums.store.database import AMONG, Store, id_list
from albums.store.vectors import STORED
from pretrained.faces import CLEAR, Likeness
from pretrained.lazy_image import Box

MOST_SUGGESTED = 24
_SHOWN = (
    "photo NOT IN (SELECT id FROM photos WHERE gone NOT NULL UNION ALL SELECT id FROM photos WHERE copy_of NOT NULL)"
)


@dataclass(frozen=True)
class Face:
    id: int
    photo: int
    second: float
    box: Box
    person: int | None
    name: str | None
    is_hidden: bool

    @property
    def middle(self) -> tuple[float, float]:
        return (self.box[0] + self.box[2]) / 2, (self.box[1] + self.box[3]) / 2


@dataclass(frozen=True)
class Person:
    id: int
    name: str | None
    is_hidden: bool
    photos: int
    face: int  # the clearest


class Faces:
    def __init__(self, store: Store) -> None:
        self._store = store

    def in_photos(self, ids: Sequence[int]) -> list[Face]:
        """From the left."""
        return self._faces(f"photo {AMONG} ORDER BY photo, second, x0 + x1", id_list(ids))

    def with_ids(self, ids: Sequence[int]) -> list[Face]:
        return self._faces(f"id {AMONG} AND {_SHOWN}", id_list(ids))

    def of_people(self, people: Sequence[int]) -> list[Face]:
        """The clearest first."""
        return self._faces(f"person {AMONG} AND {_SHOWN} ORDER BY clarity DESC", id_list(people))

    def people(self) -> list[Person]:
        """The commonest first."""
        query = f"""SELECT person, name, is_hidden, count(DISTINCT photo) AS photos, id, max(clarity) FROM faces
                    WHERE person NOT NULL AND {_SHOWN} GROUP BY person ORDER BY photos DESC, person"""
        return self._store.remember("persons", lambda: [Person(*row[:5]) for row in self._store.rows(query)])

    def likely(self, name: str) -> list[Face]:
        """Faces that may be theirs, the likeliest first: one for each group, and none that has been refused."""
        rows = self._store.rows(
            f"""SELECT id, cluster, name, vector, clarity FROM faces WHERE name = ?1 OR (
                    name IS NULL AND NOT is_hidden AND {_SHOWN} AND cluster NOT IN (
                        SELECT cluster FROM faces WHERE cluster NOT NULL AND photo IN (
                            SELECT photo FROM faces WHERE name = ?1 UNION ALL
                            SELECT photo FROM corrected JOIN corrections ON id = correction
                            WHERE kind = 'not_person' AND value = ?1
                ))) ORDER BY clarity""",
            name,
        )
        clusters: dict[tuple[int, bool], list[Any]] = {}
        for row in rows:
            clusters.setdefault((row["cluster"], row["name"] == name), []).append(row)
        means = {
            key: np.mean([np.frombuffer(row[3], STORED) for row in each], 0, float) for key, each in clusters.items()
        }
        if not (own := [mean for (_, is_own), mean in means.items() if is_own]):
            return []
        clear = {key for key, each in clusters.items() if each[-1]["clarity"] >= CLEAR}  # a blur resembles everybody
        likes = {
            clusters[key][-1]["id"]: (own @ mean).max() for key, mean in means.items() if key in clear and not key[1]
        }
        least = self._least()
        best = sorted((id for id in likes if likes[id] >= least), key=lambda id: -likes[id])[:MOST_SUGGESTED]
        return sorted(self.with_ids(best), key=lambda face: -likes[face.id])

    def resembled_by(self, face: Face) -> list[str]:
        """The other named people whom it may be, the likeliest first."""
        vectors: dict[str, list[np.ndarray]] = defaultdict(list)
        for id, name, vector in self._store.rows(
            "SELECT id, name, vector FROM faces WHERE name != ? OR id = ?", face.name, face.id
        ):
            vectors["" if id == face.id else name].append(np.frombuffer(vector, STORED))
        likes = {name: np.mean(each, 0, float) @ own for own in vectors.pop("", ()) for name, each in vectors.items()}
        return sorted((name for name in likes if likes[name] >= self._least()), key=lambda name: -likes[name])

    def _least(self) -> float:
        return Likeness(*json.loads(self._store.value("SELECT face_limits FROM state"))).suggest

    def problem(self) -> str | None:
        """Why faces could not be looked for."""
        return self._store.value("SELECT faces_problem FROM state")

    def erase(self) -> None:
        """Every photo keeps its names, as tags."""
        if self._store.value("SELECT 1 FROM passed WHERE pass = 'faces'") or self.problem():
            with self._store.writing() as db:
                named = named_faces(db)
                photos = self._store.column("SELECT DISTINCT photo FROM faces")
                db.execute("DELETE FROM faces")
                db.execute("DELETE FROM passed WHERE pass = 'faces'")
                db.execute("UPDATE state SET faces_problem = NULL")
                merge_people(db, photos)
                keep_names(db, named)
                db.execute("INSERT INTO words (words) VALUES ('rebuild')")
            self._store.scrub()

    def _faces(self, condition: str, *values: Any) -> list[Face]:
        query = f"SELECT id, photo, second, person, name, is_hidden, x0, y0, x1, y1 FROM faces WHERE {condition}"
        rows = self._store.rows(query, *values)
        return [
            Face(id, photo, at, (*box,), person, name, bool(hidden))
            for id, photo, at, person, name, hidden, *box in rows
        ]
