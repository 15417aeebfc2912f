"""Readers for "which ...?" questions, where each option is one of the exhibits: a crop of the photo."""

import math
import re
from abc import ABC, abstractmethod
from collections.abc import Sequence

from assistant.reader import Exhibit, Guess
from assistant.readers.rater import Rater
from assistant.readers.siglip import SiglipReader
from assistant.readers.yes import chance_of_yes
from assistant.second_look.top_five import TopFive
from pretrained.blip import Blip
from pretrained.lazy_image import LazyImage
from pretrained.runtime.cache import FeatureCache
from pretrained.smolvlm import SmolVLM

DOUBT = 1e-4  # keeps log-odds finite


class _Pointer(Rater, ABC):
    def score(self, question: str, exhibits: Sequence[Exhibit], options: Sequence[str]) -> list[Guess]:
        description = re.sub(r"^\s*which\s+", "", question.lower()).rstrip("? ")  # "cup is red"
        return [
            Guess(option, self._log_odds(exhibit.picture, description) if exhibit.picture else 0.0, position)
            for position, (option, exhibit) in enumerate(zip(options, exhibits, strict=True))
        ]

    @abstractmethod
    def _log_odds(self, crop: LazyImage, description: str) -> float: ...


class SiglipPointer(_Pointer):
    name = "siglip"

    def __init__(self, siglip: SiglipReader) -> None:
        self._siglip = siglip

    def _log_odds(self, crop: LazyImage, description: str) -> float:
        return self._siglip.logits(crop, [description])[0]


class YesPointer(_Pointer):
    def __init__(self, name: str, model: Blip | SmolVLM, cache: FeatureCache) -> None:
        self.name = name
        self._model = model
        self._cache = cache

    def _log_odds(self, crop: LazyImage, description: str) -> float:
        yes = chance_of_yes(self._model, crop, f"Is it true that this {description}?", self._cache)
        return math.log((yes + DOUBT) / (1 - yes + DOUBT))


class GraphPointer(_Pointer):
    name = "graph"

    def __init__(self, graph: TopFive) -> None:
        self._graph = graph

    def _log_odds(self, crop: LazyImage, description: str) -> float:
        return self._graph.relevance(description, [Exhibit(crop)])[0]
