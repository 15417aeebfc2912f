"""What every loader returns."""

import functools
import hashlib
import random
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from itertools import groupby
from pathlib import Path
from statistics import fmean
from typing import Any

from PIL import Image, ImageOps

from assistant.evaluation.event_readers import DatedExhibit
from assistant.reader import Details, Exhibit
from pretrained.errors import LookbackError
from pretrained.lazy_image import LazyImage
from pretrained.text.words import fold, with_digits

SEED = 0
LARGEST_SIDE = 1024  # no reader looks closer

Pixels = tuple[int, int, int, int]  # left, top, right, bottom


@dataclass(frozen=True, slots=True)
class Source:
    """Where an exhibit comes from. The file is not opened until a question needs it."""

    path: Path | None  # None when the download lacks the photo
    texts: tuple[str, ...] = ()
    region: Pixels | None = None
    day: date | None = None
    details: Details = field(default_factory=Details)

    def exhibit(self) -> Exhibit:
        if self.day:
            return DatedExhibit(self._picture(), self.texts, self.day, details=self.details)
        return Exhibit(self._picture(), self.texts, details=self.details)

    def _picture(self) -> LazyImage | None:
        if (path := self.path) is None:
            return None
        digest = _digest(path)
        if self.region:
            digest = hashlib.sha256(f"{digest}{self.region}".encode()).hexdigest()
        return LazyImage(digest, lambda: _decode(path, self.region))


@dataclass(frozen=True, slots=True)
class Case:
    id: str
    type: str
    question: str
    answer: str
    options: tuple[str, ...] | None  # None for an open-ended question
    sources: tuple[Source, ...]
    group: str  # cases that share photos; they run in a row, so that each photo is encoded once
    evidence: frozenset[int] = frozenset()  # positions among the sources, where the benchmark gives them
    pointing: bool = False  # the options name the sources, one each
    votes: tuple[str, ...] = ()  # VQA's ten answers

    def exhibits(self) -> list[Exhibit]:
        return [source.exhibit() for source in self.sources]

    def accepts(self, answer: str) -> bool:
        """Options are compared as the official tools do; open answers without articles, and numbers as digits."""
        if self.options is None:
            return spelling(answer) == spelling(self.answer)
        return answer.lower() == self.answer.lower()

    def credit(self, answer: str) -> float:
        """VQA's accuracy: a third for each vote, up to one, averaged over leaving each vote out."""
        agreeing = [spelling(vote) == spelling(answer) for vote in self.votes]
        return fmean(min(1, (sum(agreeing) - own) / 3) for own in agreeing) if agreeing else float(self.accepts(answer))


@dataclass(frozen=True)
class Benchmark:
    name: str
    split: str
    cases: Sequence[Case]
    missing_photos: int = 0
    lessons: Sequence[Case] = ()  # training questions for an answer prior
    published: Mapping[str, float] = field(default_factory=dict)  # only where the data is the official set
    notes: Sequence[str] = ()
    # The official result files by name, from the cases that ran, each with its first answer.
    export: Callable[[Sequence[tuple[Case, str]]], Mapping[str, Any]] = lambda _: {}
    # The benchmark's own measures of a first answer, each from 0 to 1.
    measure: Callable[[Case, str], Mapping[str, float]] = lambda case, answer: {}

    def __post_init__(self) -> None:
        if not self.cases:
            raise LookbackError(f"This {self.name} download has no {self.split} questions. Choose another --split.")


def spelling(answer: str) -> list[str]:
    """As the benchmarks' own tools compare answers: without articles, and with numbers as digits."""
    return [word for word in with_digits(fold(answer)).split() if word not in ("a", "an", "the")]


def sample(cases: Sequence[Case], limit: int | None) -> list[Case]:
    """A seeded sample in running order. A larger limit includes every case of a smaller one."""
    shuffled = sorted(cases, key=lambda case: case.id)
    random.Random(SEED).shuffle(shuffled)
    return sorted(shuffled[:limit], key=lambda case: (case.group, case.id))


def shard(cases: Sequence[Case], number: int, total: int) -> list[Case]:
    """Part `number` (from 1) of `total`. No group is cut."""
    groups = [list(members) for _, members in groupby(cases, key=lambda case: case.group)]
    return [case for members in groups[number - 1 :: total] for case in members]


@functools.lru_cache(maxsize=2**17)
def _digest(path: Path) -> str:
    try:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError as error:
        raise LookbackError(f"Could not read {path}: {error.strerror}.") from error


def _decode(path: Path, region: Pixels | None) -> Image.Image:
    try:
        with Image.open(path) as image:
            if region:  # boxes refer to the stored pixels, and may reach past the edge
                left, top = min(max(region[0], 0), image.width - 1), min(max(region[1], 0), image.height - 1)
                right, bottom = min(max(region[2], left + 1), image.width), min(max(region[3], top + 1), image.height)
                return image.convert("RGB").crop((left, top, right, bottom))
            image.draft("RGB", (LARGEST_SIDE, LARGEST_SIDE))
            return ImageOps.exif_transpose(image).convert("RGB")
    except (OSError, Image.DecompressionBombError) as error:
        raise LookbackError(
            f"{path} is not a readable image. Replace or remove it and run again: finished questions are kept."
        ) from error
