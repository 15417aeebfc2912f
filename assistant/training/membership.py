"""Fits the stages that decide whether a photo shows a thing, on model-labelled subjects."""

import random
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from pydantic import BaseModel

from albums.photo import Photo
from assistant.assistant import Assistant
from assistant.evaluation.benchmarks.benchmark import SEED
from assistant.evaluation.records import parse_json, read_text
from assistant.search.membership import HOPELESS, LAST_RESORTS, OPEN
from assistant.search.subject_odds import WEIGHTS as WEIGHTS
from assistant.search.subject_odds import SubjectOdds, odds_by
from assistant.training.job import Job
from assistant.training.regression import fit_odds

SUBJECTS = Path(__file__).parent / "data" / "subjects"
GLANCED, CHECKED = 20, 6  # photos for each phrase, the likeliest first
IN_DOUBT = (-3.5, 0.5)  # log-odds after a check, which the closer look is fitted on
SECOND_LOOKS = 60


class _Subject(BaseModel):
    phrase: str
    photos: list[str]
    unsure: list[str]


class _Pair(NamedTuple):
    odds: SubjectOdds
    phrase: str
    photo: Photo
    rank: int
    signs: dict[str, float]  # of a glance
    is_shown: bool


def train(job: Job) -> dict[str, float]:
    """The folder holds albums/one and albums/two. Each stage is fitted on what the one before leaves to it."""
    pairs = [pair for file in sorted(SUBJECTS.glob("*.jsonl")) for pair in _pairs(job, file)]
    weights = {"glance": _fit(pairs, [pair.signs for pair in pairs])}
    glances = [(pair, odds_by(weights["glance"], pair.signs)) for pair in pairs]
    glances = [(pair, odds) for pair, odds in glances if pair.rank < (CHECKED if odds > HOPELESS else LAST_RESORTS)]
    pairs = [pair for pair, _ in glances]
    signs = [pair.odds.check_signs(pair.phrase, pair.photo, odds) for pair, odds in job.counted("Checks", glances)]
    weights["check"] = _fit(pairs, signs)
    checks = [(pair, odds_by(weights["check"], each)) for pair, each in zip(pairs, signs, strict=True)]

    doubtful = [pair for pair, odds in checks if IN_DOUBT[0] < odds < IN_DOUBT[1]]
    closer = [(pair, pair.odds.closer_signs(pair.phrase, pair.photo)) for pair in job.counted("Closer looks", doubtful)]
    weights["closer"] = _fit([pair for pair, each in closer if each], [each for _, each in closer if each])

    closest = [(pair, odds) for pair, odds in checks if abs(odds) < OPEN]
    closest = random.Random(SEED).sample(closest, min(SECOND_LOOKS, len(closest)))
    signs = [pair.odds.second_signs(pair.phrase, pair.photo) for pair, _ in job.counted("Second looks", closest)]
    weights["second"] = _fit([pair for pair, _ in closest], signs)
    job.write_json(weights)
    hits = sum(pair.is_shown and odds > 0 for pair, odds in checks)
    return {
        "pairs checked": len(checks),
        "precision of a check, on those": round(hits / sum(odds > 0 for _, odds in checks), 3),
        "recall": round(hits / sum(pair.is_shown for pair, _ in checks), 3),
    }


def indexed_album(job: Job, name: str) -> tuple[Assistant, Path]:
    folder = (job.folder / "albums" / name).resolve()
    assistant = Assistant.open(job.cache.folder.with_name(f"album-{name}"))
    assistant.index(folder)
    return assistant, folder


def _pairs(job: Job, file: Path) -> Iterator[_Pair]:
    """By photo, so that each is encoded once."""
    assistant, folder = indexed_album(job, file.stem)
    ids, pairs = assistant.library.select(), []
    photos = {photo.id: photo for photo in assistant.library.photos(ids)}
    for line in read_text(file).splitlines():
        subject = parse_json(line, _Subject, file)
        shown, unsure = ({folder / name for name in names} for names in (subject.photos, subject.unsure))
        found, signs = assistant.subject_odds.glance_signs(subject.phrase, np.array(ids), GLANCED)
        for rank, photo in enumerate(map(photos.__getitem__, found)):
            own = {name: float(np.broadcast_to(values, len(found))[rank]) for name, values in signs.items()}
            if unsure.isdisjoint(photo.paths):
                pairs.append(
                    _Pair(assistant.subject_odds, subject.phrase, photo, rank, own, not shown.isdisjoint(photo.paths))
                )
    yield from sorted(pairs, key=lambda pair: pair.photo.id)


def _fit(pairs: Sequence[_Pair], signs: Sequence[dict[str, float]]) -> dict[str, float]:
    return fit_odds(signs, [pair.is_shown for pair in pairs])
