"""The one interface to everything that reads photos."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, Protocol

from models.picture import Box, Picture


class Details(NamedTuple):
    """A photo's texts by channel, for a reader that tells them apart."""

    album: str = ""
    description: str = ""  # of the album
    date: str = ""
    place: str = ""
    title: str = ""
    caption: str = ""


@dataclass(frozen=True)
class Shot:
    """A focused photo, with the text that came with it."""

    picture: Picture | None  # None where only the text is at hand
    texts: tuple[str, ...] = ()
    details: Details = field(default_factory=Details, kw_only=True)


@dataclass(frozen=True)
class Clue:
    """A sentence that holds for one of the shots, and the named boxes that it speaks of."""

    shot: int  # its position among the shots
    sentence: str
    boxes: tuple[tuple[str, Box], ...] = ()


@dataclass(frozen=True)
class Guess:
    answer: str
    score: float  # a log-probability, or a weighted sum of them
    shot: int = 0  # where the reader looked
    clues: tuple[Clue, ...] = ()


class Reader(Protocol):
    name: str

    def propose(self, question: str, shots: Sequence[Shot]) -> list[Guess]:
        """Answers in the reader's own words, best first. A reader that only rates options gives none."""

    def score(self, question: str, shots: Sequence[Shot], options: Sequence[str]) -> list[Guess]:
        """One guess for each option, in their order."""
