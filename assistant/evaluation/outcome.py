"""How one question went."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Outcome:
    """The baselines and the evidence rank are None where they were not measured."""

    type: str
    tries: tuple[str, ...]  # the first answer, and the second if the first was rejected
    first: bool
    second: bool  # right after one rejection, and not before
    runner_up: bool | None = None  # the first look's second choice would have mended the miss
    chance: float | None = None  # that a random second guess would have
    blind: bool | None = None  # right at first with the photos taken away
    evidence: int | None = None  # rank of the first true evidence photo, from 1
    exhibit: int = 0  # the photo behind the first answer
