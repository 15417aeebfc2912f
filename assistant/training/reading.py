"""Fits how a document is found by its words, and how its answer is picked, on the made-up documents."""

import random
from collections.abc import Sequence
from statistics import fmean
from typing import NamedTuple

import numpy as np

from albums.library import Library
from assistant.assistant import Assistant
from assistant.documents.extraction import WEIGHTS as WEIGHTS
from assistant.documents.extraction import Described, Extraction, Features, scored
from assistant.evaluation.album import Case
from assistant.evaluation.benchmarks.benchmark import SEED
from assistant.evaluation.documents import SETS, render_all
from assistant.toolbox import Toolbox
from assistant.training.job import Job
from assistant.training.regression import Choice, regress
from pretrained.ocr import Line
from pretrained.text.words import fold

SPARE_WORDS = 2
WITHHELD = 0.2  # of the questions are asked again without their document, or of it without their answer
PENALTY = 15.0
Example = tuple[list[Features], list[bool]]  # each candidate's features, and whether it is right


class _Page(NamedTuple):
    case: Case
    lines: list[Line]
    described: Described


def train(job: Job) -> dict[str, float]:
    """The documents are drawn into the folder, and indexed there."""
    toolbox, weights, figures = Toolbox.load(job.cache), dict[str, Features](), {}
    extraction = Extraction(toolbox.extractor, toolbox.minilm, toolbox.smolvlm)
    for split in ("train", "val"):
        documents, pages = _examples(job, split, toolbox, extraction)
        shortlists = (
            _judged(
                page.case, extraction.shortlisted(page.case.question, page.lines, page.described, weights["answers"])
            )
            for page in job.counted("Reading again", pages)
        )
        answers = (_judged(page.case, page.described) for page in pages)
        for part, examples in (("documents", documents), ("answers", answers), ("rereading", shortlists)):
            if split == "train":
                weights[part] = _fit(list(examples))
            else:
                figures[f"{part}, val"] = _accuracy(weights[part], list(examples))
    job.write_json(weights)
    return figures


def _examples(job: Job, split: str, toolbox: Toolbox, extraction: Extraction) -> tuple[list[Example], list[_Page]]:
    photos, chance = job.folder / split, random.Random(SEED)
    cases = render_all(SETS / f"{split}.jsonl", photos)
    library = Library(job.folder / f"{split}-library")
    assistant = Assistant(library, toolbox)
    assistant.index(photos)
    assistant.writing.read(ids := library.select())
    named = {photo.paths[0].name: photo for photo in library.photos(ids)}
    documents, pages = [], []
    for case in job.counted("Reading", cases):
        photo, is_withheld = named[case.photos[0]], split == "train" and chance.random() < WITHHELD
        found = assistant.writing.described(case.question, ids)
        documents.append(_or_none(list(found.values()), [id == photo.id for id in found]))
        lines = library.lines(photo).get(0, [])
        without = [line for line in lines if not any(fold(each) in fold(line.text) for each in case.accept)]
        for page in filter(None, [lines, without * is_withheld]):
            pages.append(_Page(case, page, extraction.described(case.question, page)))
        if is_withheld:
            others = [features for id, features in found.items() if id != photo.id]
            documents.append(_or_none(others, [False] * len(others)))
    return documents, pages


def _judged(case: Case, described: Described) -> Example:
    right = [any(_holds(run.text, each) for each in case.accept) for run in described[0]]
    return described[1], [*right, not any(right)]


def _or_none(features: list[dict[str, float]], right: list[bool]) -> Example:
    return [*features, {"none": 1.0}], [*right, not any(right)]


def _holds(text: str, accepted: str) -> bool:
    return f" {fold(accepted)} " in f" {fold(text)} " and len(text.split()) <= len(accepted.split()) + SPARE_WORDS


def _fit(examples: Sequence[Example]) -> dict[str, float]:
    names = sorted({name for features, _ in examples for each in features for name in each})
    choices = [
        Choice(np.array([[each.get(name, 0) for name in names] for each in features]), np.array(right))
        for features, right in examples
    ]
    return dict(zip(names, regress(choices, least=None, penalty=PENALTY).round(3).tolist(), strict=True))


def _accuracy(weights: dict[str, float], examples: Sequence[Example]) -> float:
    return round(100 * fmean(right[scored(weights, features).argmax()] for features, right in examples), 1)
