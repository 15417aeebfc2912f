"""The choices that change a run's answers. The command line reads these, so no model is imported here."""

from dataclasses import dataclass
from enum import StrEnum


class Weights(StrEnum):
    FITTED = "fitted"  # with the benchmark's own readers: Visual7W's answer prior, MemexQA's order and tally
    CHAT = "chat"


class SecondLook(StrEnum):
    FULL = "full"
    PAPER = "paper"  # scene graph, matcher and top five, and nothing else
    UNDESCRIBED = "undescribed"  # the same without the sentence that SmolVLM writes
    COSINE = "cosine"  # the same with MiniLM's cosine in place of the matcher
    TOP_ONE = "top-one"  # the same with the best sentence alone
    NO_MATCHER = "no-matcher"  # the full look with MiniLM's cosine in place of the matcher
    NO_GRAPH = "no-graph"
    RUNNER_UP = "runner-up"


@dataclass(frozen=True)
class Settings:
    weights: Weights = Weights.FITTED
    second_look: SecondLook = SecondLook.FULL
