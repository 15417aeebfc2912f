"""BLIP as a reader."""

import json
from collections.abc import Sequence
from statistics import fmean

from assistant.reader import Guess, Shot
from assistant.readers.pooling import distinct, pictures, pooled
from assistant.readers.words import bare
from models.blip import Blip
from models.cache import FeatureCache
from models.picture import Picture

BEAMS = 6


class BlipReader:
    """Proposes by beam search, and rates an option by its mean log-probability a token."""

    name = "blip"

    def __init__(self, blip: Blip, cache: FeatureCache) -> None:
        self._blip = blip
        self._cache = cache

    def propose(self, question: str, shots: Sequence[Shot]) -> list[Guess]:
        return distinct(
            Guess(answer, score, position)
            for position, picture in pictures(shots).items()
            for answer, score in self._answers(picture, question)
        )

    def score(self, question: str, shots: Sequence[Shot], options: Sequence[str]) -> list[Guess]:
        by_shot = {
            position: [self._rate(tokens) for tokens in self._likelihoods(picture, question, options)]
            for position, picture in pictures(shots).items()
        }
        return pooled(options, by_shot)

    def _rate(self, tokens: Sequence[float]) -> float:
        return fmean(tokens)

    def _answers(self, picture: Picture, question: str) -> list[tuple[str, float]]:
        recipe = json.dumps([self._blip.name, question, BEAMS])
        return self._cache.remember(picture.digest, recipe, lambda: self._blip.answers(picture, question, BEAMS))

    def _likelihoods(self, picture: Picture, question: str, options: Sequence[str]) -> list[list[float]]:
        answers = [bare(option) for option in options]
        recipe = json.dumps([self._blip.name, question, answers])
        return self._cache.remember(picture.digest, recipe, lambda: self._blip.likelihoods(picture, question, answers))
