"""What a thing does, what it is made of and what state it is in, from its crop."""

import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy.special import softmax

from pretrained.siglip import Siglip
from pretrained.text.english import words_used_as
from scene_graph.vocabulary import COLOURS, KINDS

LEAST_SHARE = 0.35  # of an aspect's probability, or it is left unsaid
MOST_JOINING = 6


@dataclass(frozen=True)
class Aspect:
    kinds: list[str]
    sentence: str
    prompt: str
    words: str
    joined_by: str = ""

    @property
    def vocabulary(self) -> list[str]:
        return [" ".join(word.split()) for word in self.words.split(",")]

    @property
    def prompts(self) -> list[str]:
        return list(map(self.prompt.format, self.vocabulary))


_TABLE = tomllib.loads((Path(__file__).parent / "data" / "attributes.toml").read_text(encoding="utf-8"))
ASPECTS = {name: Aspect(**fields) for name, fields in _TABLE.items()}


def new_attributes(texts: Sequence[str]) -> dict[str, list[str]]:
    """By aspect, the words of the texts that its vocabulary lacks."""
    return {
        name: sorted({word for text in texts for word in words_used_as(aspect.joined_by, text)} - known)[:MOST_JOINING]
        for name, aspect in ASPECTS.items()
        if aspect.joined_by and (known := {*aspect.vocabulary, *COLOURS})
    }


class AttributeFinder:
    def __init__(self, siglip: Siglip) -> None:
        self._siglip = siglip

    def of(self, name: str, crop_vector: np.ndarray, joining: dict[str, list[str]]) -> tuple[tuple[str, str], ...]:
        """Each aspect that is clear, with its word."""
        found = []
        for title, aspect in ASPECTS.items():
            if KINDS.get(name, "portable") not in aspect.kinds:
                continue
            new = joining.get(title, [])
            vectors = self._siglip.embed_texts([*aspect.prompts, *map(aspect.prompt.format, new)])
            if (shares := softmax(self._siglip.logits(vectors @ crop_vector))).max() >= LEAST_SHARE:
                found.append((title, [*aspect.vocabulary, *new][shares.argmax()]))
        return tuple(found)
