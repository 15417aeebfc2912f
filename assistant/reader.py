"""The one interface to everything that reads photos."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, Protocol

import numpy as np

from pretrained.lazy_image import Box, LazyImage


class Details(NamedTuple):
    """A photo's texts by channel, for a reader that tells them apart."""

    album: str = ""
    description: str = ""  # of the album
    date: str = ""
    place: str = ""
    title: str = ""
    caption: str = ""


@dataclass(frozen=True)
class Exhibit:
    """A focused photo, with the text that came with it."""

    picture: LazyImage | None  # None where only the text is at hand
    texts: tuple[str, ...] = ()
    details: Details = field(default_factory=Details, kw_only=True)


@dataclass(frozen=True)
class Clue:
    """A sentence that holds for one of the exhibits, and the named boxes that it speaks of."""

    exhibit: int  # its position among the exhibits
    sentence: str
    boxes: tuple[tuple[str, Box], ...] = ()


@dataclass(frozen=True)
class Guess:
    answer: str
    score: float  # a log-probability, or a weighted sum of them
    exhibit: int = 0  # where the reader looked
    clues: tuple[Clue, ...] = ()


def ranked(scores: Mapping[str, float]) -> list[Guess]:
    """Best first, with scores that are log-probabilities."""
    total = float(np.logaddexp.reduce(list(scores.values()))) if scores else 0.0
    return [Guess(answer, scores[answer] - total) for answer in sorted(scores, key=scores.__getitem__, reverse=True)]


class Reader(Protocol):
    name: str

    def propose(self, question: str, exhibits: Sequence[Exhibit]) -> list[Guess]:
        """Answers in the reader's own words, best first. A reader that only rates options gives none."""

    def score(self, question: str, exhibits: Sequence[Exhibit], options: Sequence[str]) -> list[Guess]:
        """One guess for each option, in their order."""
