"""Readers for "which ...?" questions, where each option is one of the shots: a crop of the photo."""

import math
import re
from abc import ABC, abstractmethod
from collections.abc import Sequence

from assistant.reader import Guess, Shot
from assistant.readers.rater import Rater
from assistant.readers.siglip import SiglipReader
from assistant.readers.yes import chance_of_yes
from assistant.top_five import TopFive
from models.blip import Blip
from models.cache import FeatureCache
from models.picture import Picture
from models.smolvlm import SmolVLM

DOUBT = 1e-4  # keeps log-odds finite


class _Pointer(Rater, ABC):
    def score(self, question: str, shots: Sequence[Shot], options: Sequence[str]) -> list[Guess]:
        description = re.sub(r"^\s*which\s+", "", question.lower()).rstrip("? ")  # "cup is red"
        return [
            Guess(option, self._log_odds(shot.picture, description) if shot.picture else 0.0, position)
            for position, (option, shot) in enumerate(zip(options, shots, strict=True))
        ]

    @abstractmethod
    def _log_odds(self, crop: Picture, description: str) -> float: ...


class SiglipPointer(_Pointer):
    name = "siglip"

    def __init__(self, siglip: SiglipReader) -> None:
        self._siglip = siglip

    def _log_odds(self, crop: Picture, description: str) -> float:
        return self._siglip.logits(crop, [description])[0]


class YesPointer(_Pointer):
    def __init__(self, name: str, model: Blip | SmolVLM, cache: FeatureCache) -> None:
        self.name = name
        self._model = model
        self._cache = cache

    def _log_odds(self, crop: Picture, description: str) -> float:
        yes = chance_of_yes(self._model, crop, f"Is it true that this {description}?", self._cache)
        return math.log((yes + DOUBT) / (1 - yes + DOUBT))


class GraphPointer(_Pointer):
    name = "graph"

    def __init__(self, graph: TopFive) -> None:
        self._graph = graph

    def _log_odds(self, crop: Picture, description: str) -> float:
        return self._graph.relevance(description, [Shot(crop)])[0]
