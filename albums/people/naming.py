"""Brings the stored faces' groups and names up to date with the new faces and with all that has been said."""

import json
import sqlite3
from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence

import numpy as np

from albums.people.grouping import APART, Crowd, grouped
from albums.people.told import ANYONE, Renames, merge_people
from albums.store.vectors import STORED
from pretrained.faces import CLEAR, Likeness


def regroup_faces(db: sqlite3.Connection) -> None:
    faces = db.execute(
        """SELECT faces.id, photo, second, x0, y0, x1, y1, clarity, cluster, person, name, is_hidden, vector, event
           FROM faces JOIN photos ON photos.id = photo ORDER BY faces.id"""
    ).fetchall()
    if not faces:
        return
    labels, denied = _said(db, faces)
    crowd = Crowd(
        np.frombuffer(b"".join(face["vector"] for face in faces), STORED).reshape(len(faces), -1).astype(np.float32),
        np.array([face["clarity"] >= CLEAR for face in faces]),
        [(face["photo"], face["second"]) for face in faces],
        [face["event"] for face in faces],
        labels,
        denied,
    )
    likeness = Likeness(*json.loads(db.execute("SELECT face_limits FROM state").fetchone()[0]))
    firsts = grouped(crowd, np.array([face["cluster"] or -1 for face in faces]), likeness).tolist()
    changed, renamed = [], set()
    for face, first, (person, label) in zip(faces, firsts, _people(crowd, firsts), strict=True):
        kind, name = label if isinstance(label, tuple) else ("", None)
        now = (faces[first]["id"], None if person is None else faces[person]["id"], name if kind == "person" else None)
        if (*now, kind == "hidden_face") != (face["cluster"], face["person"], face["name"], face["is_hidden"]):
            changed.append((*now, kind == "hidden_face", face["id"]))
            renamed |= {face["photo"]} if now[2] != face["name"] else set()
    db.executemany("UPDATE faces SET cluster = ?, person = ?, name = ?, is_hidden = ? WHERE id = ?", changed)
    merge_people(db, renamed)


def _people(crowd: Crowd, firsts: Sequence[int]) -> Iterator[tuple[int | None, Hashable]]:
    """For each face, its person's first row and its label. Of two faces in a frame, only one can bear a label."""
    of_cluster = {firsts[row]: label for row, label in crowd.labels.items() if label != APART}
    sizes = np.bincount(firsts)
    people: dict[Hashable, int] = {}
    taken = {(crowd.frames[row], label) for row, label in crowd.labels.items()}
    for row, first in enumerate(firsts):
        if (label := of_cluster.get(first)) is None:
            yield first if sizes[first] > 1 else None, None
        elif row not in crowd.labels and (crowd.frames[row], label) in taken:
            yield None, None
        else:
            taken.add((crowd.frames[row], label))
            yield people.setdefault(label, row), label


def _said(db: sqlite3.Connection, faces: Sequence[sqlite3.Row]) -> tuple[dict[int, Hashable], dict[int, set]]:
    """By row, each face's label and those that it must not get. The user's latest word beats all others."""
    renames, in_frame = Renames(db.execute), defaultdict(list)
    for row, face in enumerate(faces):
        in_frame[face["photo"], face["second"]].append(row)
    regions = db.execute("SELECT id, regions FROM photos WHERE regions NOT NULL")
    said = [(id, 0, x, y, "person", name, "", 0) for id, text in regions for name, x, y in json.loads(text)]
    said += db.execute(
        """SELECT photo, second, x, y, kind, value, made, id FROM corrected JOIN corrections ON id = correction
           WHERE x NOT NULL ORDER BY made, id"""
    )
    labels: dict[int, Hashable] = {}
    denied: dict[int, set] = defaultdict(set)
    for photo, second, x, y, kind, value, made, id in said:
        reaches = {row: _reach(faces[row], x, y) for row in in_frame.get((photo, second), ())}
        if not reaches or reaches[row := min(reaches, key=reaches.__getitem__)] > 1:
            continue
        label = ("person", renames.of(value, (made, id))) if kind in ("person", "not_person") else (kind, id)
        if kind != "not_person":
            labels[row] = label
            denied[row].discard(label)
        elif value == ANYONE:
            labels[row] = APART
        else:
            denied[row].add(label)
            if labels.get(row) == label:
                del labels[row]
    return labels, {row: names for row, names in denied.items() if names}


def _reach(face: sqlite3.Row, x: float, y: float) -> float:
    """0 at the middle of the face, and 1 at the edge of its box."""
    across, down = (abs(2 * at - face[f"{axis}0"] - face[f"{axis}1"]) for at, axis in ((x, "x"), (y, "y")))
    return max(across / max(face["x1"] - face["x0"], 1e-6), down / max(face["y1"] - face["y0"], 1e-6))
