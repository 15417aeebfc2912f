"""The questions that a reader trains on: finds which benchmark a folder holds, and splits it."""

import random
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from assistant.evaluation.benchmarks import cocoqa, memexqa, visual7w, vqa
from assistant.evaluation.benchmarks.benchmark import SEED, Case
from assistant.evaluation.records import Download
from assistant.training.album_questions import generate
from pretrained.errors import LookbackError

FEW_QUESTIONS = 1000
HELD_OUT = 10  # one group in so many validates, where the download has no val split


@dataclass(frozen=True)
class Splits:
    train: Sequence[Case]
    val: Sequence[Case]
    test: Sequence[Case]  # empty where the download has no answers for it


def read_splits(folder: Path) -> Splits:
    download = Download(folder)
    if download.find_all("qas.json"):
        given, test = (memexqa.load(folder, split).cases for split in ("train", "test"))
        if len(given) >= FEW_QUESTIONS:
            return Splits(*_held_out(given), test)
        held_out = {case.group for case in (*given, *test)}
        made = generate([(user, album) for user, album in memexqa.albums(folder) if user not in held_out])
        return Splits(made, given, test) if made else Splits(*_held_out(given), test)
    if download.find_all(visual7w.OFFICIAL_NAMES, "dataset.json"):
        splits = (visual7w.load(folder, split).cases for split in ("train", "val", "test"))
        return Splits(*([case for case in cases if not case.pointing] for cases in splits))
    if download.find_all("train/questions.txt"):
        return Splits(*_held_out(cocoqa.load(folder, "train").cases), cocoqa.load(folder, "test").cases)
    if download.find_all("*train*_annotations.json"):
        test = vqa.load(folder, "test").cases if download.find_all("*test*_annotations.json") else ()
        return Splits(vqa.load(folder, "train").cases, vqa.load(folder, "val").cases, test)
    raise LookbackError(f"{folder} holds no download of MemexQA, Visual7W, VQA or COCO-QA.")


def shuffled_images(cases: Sequence[Case]) -> list[Case]:
    """The control: each question gets another question's photos, and keeps its texts."""
    paths = [source.path for case in cases for source in case.sources]
    drawn = iter(random.Random(SEED).sample(paths, len(paths)))
    return [replace(case, sources=tuple(replace(each, path=next(drawn)) for each in case.sources)) for case in cases]


def _held_out(cases: Sequence[Case]) -> tuple[list[Case], list[Case]]:
    groups = sorted({case.group for case in cases})
    val = set(random.Random(SEED).sample(groups, max(1, len(groups) // HELD_OUT)))
    return [case for case in cases if case.group not in val], [case for case in cases if case.group in val]
