"""Scores the grouping of faces on a folder of photos whose people are known."""

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from math import comb, dist
from pathlib import Path
from typing import Any

from albums.library import Library
from albums.people.faces import Face
from assistant.evaluation.records import read_json
from pretrained.errors import LookbackError


def read_labels(folder: Path) -> dict[Path, list[str]]:
    """From FOLDER.labels.json beside it, or labels.json inside it: each file's people."""
    folder = folder.resolve()
    for file in (folder.with_name(f"{folder.name}.labels.json"), folder / "labels.json"):
        if file.is_file():
            return {folder / name: people for name, people in read_json(file, dict[str, list[str]]).items()}
    raise LookbackError(f"There is no {folder.name}.labels.json beside {folder}, and no labels.json in it.")


def score(library: Library, labels: dict[Path, list[str]]) -> dict[str, Any]:
    """Pairs of photos with one person each. The face nearest the middle is theirs; a missed one pairs with none."""
    if problem := library.faces.problem():
        raise LookbackError(problem)
    photos = {path: photo.id for photo in library.all_photos() for path in photo.paths}
    faces = {path: library.faces.in_photos([photos[path]]) if path in photos else [] for path in labels}
    single = [(people[0], _group(faces[path]) or path) for path, people in labels.items() if len(people) == 1]
    right, grouped, same = (_pairs(each) for each in (single, (g for _, g in single), (who for who, _ in single)))
    empty = [path for path, people in labels.items() if not people]
    return {
        "photos of one person": len(single),
        "of those, with no face found": sum(not faces[path] for path, people in labels.items() if len(people) == 1),
        "precision": round(right / grouped, 3) if grouped else None,
        "recall": round(right / same, 3) if same else None,
        "photos of nobody": len(empty),
        "false faces in those": sum(len(faces[path]) for path in empty),
    }


def _group(faces: Sequence[Face]) -> int | None:
    return min(faces, key=lambda face: dist(face.middle, (0.5, 0.5))).person if faces else None


def _pairs(keys: Iterable[Hashable]) -> int:
    return sum(comb(count, 2) for count in Counter(keys).values())
