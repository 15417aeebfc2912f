"""Fills a library with made-up rows and vectors, to measure it at sizes that would take days to index."""

import hashlib
from collections.abc import Callable, Sequence
from datetime import datetime, timedelta

import numpy as np

from albums.indexing.passes import Pass
from albums.library import Library
from albums.store.vectors import STORED, save_vector
from pretrained.text.words import fold

TOWNS, COUNTRIES = 200, 30
EVENT_SIZE = 25
YEARS = 20
CAPTIONED = 5  # one photo in so many
_AT_A_TIME = 10_000


def fill(
    library: Library,
    size: int,
    towns: Sequence[str],
    models: tuple[str, str],
    pixels_of: Callable[[range], np.ndarray],
) -> None:
    """Into an empty library. Events go round the towns, or are at home. `pixels_of` gives the vectors of some ids."""
    chance, start = np.random.default_rng(0), datetime(2000, 1, 1, 9)
    named = [*towns, *(f"Town{number}" for number in range(len(towns), TOWNS))]
    with library.store.writing() as db:
        places = [(id, town, f"Country{id % COUNTRIES}", f"|{fold(town)}|") for id, town in enumerate(named, 1)]
        db.executemany("INSERT INTO places VALUES (?, ?, '', ?, ?)", places)
    for first in range(1, size + 1, _AT_A_TIME):
        ids = range(first, min(first + _AT_A_TIME, size + 1))
        with library.store.writing() as db:
            for id, vector in zip(ids, pixels_of(ids), strict=True):
                event, minute = divmod(id - 1, EVENT_SIZE)
                taken = start + timedelta(days=event * EVENT_SIZE * YEARS * 365 // size, minutes=minute)
                path, day = f"/synthetic/{event}/{id}.jpg".encode(), taken.date().isoformat()
                db.execute(
                    """INSERT INTO photos (id, digest, path, width, height, taken, first_day, last_day, event,
                           own_place, place, own_source, shot, version, near_lat, near_lon)
                       VALUES (?1, ?2, ?3, 4000, 3000, ?4, ?5, ?5, ?6, ?7, ?7, 'gps', ?2, 0,
                           ?7 % 20 * 3, ?7 / 20 * 9)""",
                    (
                        id,
                        hashlib.sha256(path).hexdigest(),
                        path,
                        taken.isoformat(),
                        day,
                        id - minute,
                        TOWNS if event // 4 % 3 == 2 else event % TOWNS + 1,
                    ),
                )
                db.execute("INSERT INTO files VALUES (?, 'synthetic', 1, ?, NULL, '')", (path, id))
                save_vector(db, id, "pixels", models[0], "float32", vector)
                if id % CAPTIONED == 0:
                    db.execute("UPDATE photos SET caption = ?1, captions = ?1 WHERE id = ?2", (f"Picture {id}", id))
                    save_vector(db, id, "text", models[1], "float32", chance.normal(0, 384**-0.5, 384))
    library.store.rows("PRAGMA wal_checkpoint(TRUNCATE)")


def count_as_indexed(library: Library, passes: Sequence[Pass]) -> None:
    with library.store.writing() as db:
        for each in passes:
            db.execute("REPLACE INTO passed SELECT ?, id, ?, NULL FROM photos", (each.name, each.version))


def add_faces(library: Library, vectors: np.ndarray, likeness: str) -> None:
    """Each in a photo of its own."""
    with library.store.writing() as db:
        db.execute("UPDATE state SET face_limits = ?", (likeness,))
        for vector in vectors.astype(STORED):
            photo = db.execute("INSERT INTO photos (digest, path) VALUES (hex(randomblob(32)), '')").lastrowid
            row = (photo, vector.tobytes())
            db.execute(
                "INSERT INTO faces (photo, second, x0, y0, x1, y1, clarity, vector) VALUES (?, 0, 0, 0, 1, 1, 1, ?)",
                row,
            )
