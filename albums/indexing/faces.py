"""The pass that finds faces, and then groups them."""

import functools
import json
import sqlite3
from collections.abc import Callable
from dataclasses import replace
from typing import Protocol

from PIL import Image

from albums.files.decode import decode
from albums.indexing.passes import Pass
from albums.library import Library
from albums.people.naming import regroup_faces
from albums.people.told import merge_people
from albums.photo import Photo
from albums.store.derived import THUMBNAIL_SIDE
from albums.store.vectors import STORED
from pretrained.errors import LookbackError
from pretrained.faces import Likeness, Seen

SIDE = 1600
MOST_FRAMES = 24  # of a video
Frames = dict[float, tuple[Image.Image, Callable[[], Image.Image]]]  # by their seconds: small, and large when needed


class FaceFinder(Protocol):
    name: str
    likeness: Likeness

    def problem(self) -> str | None: ...

    def find(self, small: Image.Image, large: Callable[[], Image.Image]) -> list[Seen]: ...


class FacesPass(Pass):
    name, stage, batch = "faces", "Finding faces", 8
    condition = "available AND copy_of IS NULL"

    def __init__(self, model: FaceFinder) -> None:
        self._model, self.version = model, model.name
        self._problem = functools.cache(model.problem)  # a failed download is not tried at every scan

    def waiting(self, library: Library) -> list[int]:
        """No photo waits if the model cannot be had. The vectors of an earlier one go, since two cannot be compared."""
        waiting = super().waiting(library)
        problem = self._problem() if waiting else None
        if waiting or library.faces.problem():
            with library.store.writing() as db:
                db.execute("UPDATE state SET faces_problem = ?", (problem,))
                if waiting and not problem:
                    self._start_using(db)
        return [] if problem else waiting

    def load(self, library: Library, photo: Photo) -> Frames | None:
        seconds = library.store.column("SELECT second FROM frames WHERE photo = ? ORDER BY second", photo.id)
        if not photo.is_playable:
            thumbnail = library.derived.thumbnail(photo.digest)
            small = decode(thumbnail, THUMBNAIL_SIDE) if thumbnail.exists() else library.original(photo, THUMBNAIL_SIDE)
            return {0.0: (small, library.picture(photo, SIDE).load)} if small else None
        chosen = seconds[:: 1 + (len(seconds) - 1) // MOST_FRAMES] if seconds else []
        frames = {second: library.original(replace(photo, second=second), SIDE) for second in chosen}
        return {second: (image, image.copy) for second, image in frames.items() if image} or None

    def compute(self, inputs: list[Frames]) -> list[dict[float, list[Seen]]]:
        return [{second: self._find(*pictures) for second, pictures in frames.items()} for frames in inputs]

    def save(self, db: sqlite3.Connection, library: Library, photo: Photo, result: dict[float, list[Seen]]) -> bool:
        db.execute("DELETE FROM faces WHERE photo = ?", (photo.id,))
        db.executemany(
            "INSERT INTO faces (photo, second, x0, y0, x1, y1, clarity, vector) VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
            [
                (photo.id, second, *face.box, face.clarity, face.vector.astype(STORED).tobytes())
                for second, faces in result.items()
                for face in faces
            ],
        )
        return True

    def finish(self, library: Library) -> None:
        limits = library.store.value("SELECT face_limits FROM state")
        is_in_use = library.store.value("SELECT 1 FROM passed WHERE pass = 'faces' AND version = ?", self.version)
        if is_in_use and limits != json.dumps(self._model.likeness):
            with library.store.writing() as db:
                self._take_new_limits(db)
        if library.store.value("SELECT 1 FROM faces WHERE cluster IS NULL"):
            with library.store.writing() as db:
                regroup_faces(db)

    def _find(self, small: Image.Image, large: Callable[[], Image.Image]) -> list[Seen]:
        try:
            return self._model.find(small, large)
        except LookbackError as error:  # this photo's fault, which must not end the pass
            raise OSError(0, "its file could not be read") from error

    def _start_using(self, db: sqlite3.Connection) -> None:
        older = "SELECT photo FROM passed WHERE pass = 'faces' AND version != ?"
        gone = db.execute(
            f"DELETE FROM faces WHERE photo IN ({older}) RETURNING photo, name", (self.version,)
        ).fetchall()
        db.execute("DELETE FROM passed WHERE pass = 'faces' AND version != ?", (self.version,))
        self._take_new_limits(db)
        merge_people(db, {photo for photo, name in gone if name})

    def _take_new_limits(self, db: sqlite3.Connection) -> None:
        """Groups are made again, except those that have been named or hidden as they are."""
        limits = json.dumps(self._model.likeness)
        if db.execute("UPDATE state SET face_limits = ?1 WHERE face_limits IS NOT ?1", (limits,)).rowcount:
            db.execute("UPDATE faces SET cluster = NULL WHERE name IS NULL AND NOT is_hidden")
