"""Grouping made-up faces, and then adding a few."""

import json
from pathlib import Path

import numpy as np

from albums import synthetic
from albums.library import Library
from albums.people.naming import regroup_faces
from assistant.evaluation.speed.measuring import peak_gigabytes, seconds
from pretrained.faces import LIKENESS, SFACE

ADDED = 100
STRANGERS = 0.25  # of the faces; the others are of people whose numbers follow Zipf's law


def group(home: Path, size: int) -> dict[str, float]:
    library, chance = Library(home), np.random.default_rng(0)
    people = np.where(
        chance.random(size + ADDED) < STRANGERS,
        chance.integers(size, size=size + ADDED),
        chance.zipf(1.3, size + ADDED) % size,
    )
    vectors = chance.standard_normal((size, 128), np.float32)[people] + 0.75 * chance.standard_normal(
        (len(people), 128), np.float32
    )
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)

    def regroup() -> None:
        with library.store.writing() as db:
            regroup_faces(db)

    times = {}
    for name, some in (("all", vectors[:size]), ("added", vectors[size:])):
        synthetic.add_faces(library, some, json.dumps(LIKENESS[SFACE]))
        times[name] = seconds(regroup)
    return {**times, "memory": peak_gigabytes()}
