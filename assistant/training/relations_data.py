"""Reads the Visual Relationship Detection annotations (Lu, Krishna, Bernstein and Fei-Fei, 2016)."""

from dataclasses import dataclass
from pathlib import Path

from pydantic import BaseModel, NonNegativeInt, PositiveInt

from assistant.evaluation.records import read_json
from pretrained.errors import LookbackError
from pretrained.lazy_image import Box


@dataclass(frozen=True)
class Scene:
    """One image's labelled boxes. A pair of boxes may have several predicates, or none."""

    labels: list[int]
    boxes: list[Box]
    relations: list[tuple[int, int, int]]  # subject's box, object's box, predicate


class _Thing(BaseModel, frozen=True):
    category: NonNegativeInt
    bbox: tuple[float, float, float, float]  # top, bottom, left, right, in pixels


class _Relation(BaseModel):
    subject: _Thing
    predicate: NonNegativeInt
    object: _Thing


class _Size(BaseModel):
    width: PositiveInt
    height: PositiveInt


def read_names(folder: Path) -> tuple[list[str], list[str]]:
    """The names of the objects, and of the predicates."""
    return read_json(folder / "objects.json", list[str]), read_json(folder / "predicates.json", list[str])


def read_scenes(folder: Path, split: str) -> list[Scene]:
    objects, predicates = read_names(folder)
    path = folder / f"annotations_{split}.json"
    sizes = read_json(folder / f"{split}_image_metadata.json", dict[str, _Size])
    scenes = []
    for image, relations in read_json(path, dict[str, list[_Relation]]).items():
        relations = [relation for relation in relations if relation.subject != relation.object]
        if not relations:
            continue
        things = list(dict.fromkeys(end for relation in relations for end in (relation.subject, relation.object)))
        labels = [thing.category for thing in things]
        if max(labels) >= len(objects) or any(relation.predicate >= len(predicates) for relation in relations):
            raise LookbackError(f"{path}: {image} has a category or predicate that has no name.")
        triples = [(things.index(each.subject), things.index(each.object), each.predicate) for each in relations]
        size = sizes.get(image) or _extent(things)  # the published set lacks the size of a few images
        scenes.append(Scene(labels, [_box(thing, size) for thing in things], triples))
    if len(scenes) < 2:
        raise LookbackError(f"{path} needs at least two images with relations.")
    return scenes


def _extent(things: list[_Thing]) -> _Size:
    _, bottom, _, right = map(max, zip(*(thing.bbox for thing in things), strict=True))
    return _Size(width=max(1, round(right)), height=max(1, round(bottom)))


def _box(thing: _Thing, size: _Size) -> Box:
    top, bottom, left, right = thing.bbox
    return left / size.width, top / size.height, right / size.width, bottom / size.height
