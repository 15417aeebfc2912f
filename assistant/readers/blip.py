"""BLIP as a reader, and three other views of the same outputs."""

import json
from collections.abc import Sequence
from statistics import fmean

import numpy as np
from PIL import Image
from scipy.special import softmax

from assistant.reader import Exhibit, Guess
from assistant.readers.pooling import distinct, pictures, pooled
from assistant.readers.rater import Rater
from assistant.readers.words import bare
from pretrained.blip import Blip
from pretrained.lazy_image import LazyImage
from pretrained.minilm import MiniLM
from pretrained.runtime.cache import SHARED, FeatureCache

BEAMS = 6
BLANK = LazyImage(f"{SHARED}/blank", lambda: Image.new("RGB", (64, 64), "grey"))


class BlipReader:
    """Proposes by beam search, and rates an option by its mean log-probability a token."""

    name = "blip"

    def __init__(self, blip: Blip, cache: FeatureCache) -> None:
        self._blip = blip
        self._cache = cache

    def propose(self, question: str, exhibits: Sequence[Exhibit]) -> list[Guess]:
        return distinct(
            Guess(answer, score, position)
            for position, picture in pictures(exhibits).items()
            for answer, score in self.answers(picture, question)
        )

    def score(self, question: str, exhibits: Sequence[Exhibit], options: Sequence[str]) -> list[Guess]:
        return pooled(options, {at: self.means(seen, question, options) for at, seen in pictures(exhibits).items()})

    def answers(self, picture: LazyImage, question: str) -> list[tuple[str, float]]:
        recipe = json.dumps([self._blip.name, question, "beams", BEAMS])
        return self._cache.remember(picture.digest, recipe, lambda: self._blip.answers(picture, question, BEAMS))

    def likelihoods(self, picture: LazyImage, question: str, options: Sequence[str]) -> list[list[float]]:
        answers = [bare(option) for option in options]
        recipe = json.dumps([self._blip.name, question, answers])
        return self._cache.remember(picture.digest, recipe, lambda: self._blip.likelihoods(picture, question, answers))

    def means(self, picture: LazyImage, question: str, options: Sequence[str]) -> list[float]:
        return [fmean(tokens) for tokens in self.likelihoods(picture, question, options)]


class LiftReader(Rater):
    """How much likelier does the photo make an option than a blank does? This discounts stock answers."""

    name = "blip-lift"

    def __init__(self, blip: BlipReader) -> None:
        self._blip = blip

    def score(self, question: str, exhibits: Sequence[Exhibit], options: Sequence[str]) -> list[Guess]:
        if not pictures(exhibits):
            return pooled(options, {})
        unseen = self._blip.means(BLANK, question, options)
        return [
            Guess(guess.answer, guess.score - stock, guess.exhibit)
            for guess, stock in zip(self._blip.score(question, exhibits, options), unseen, strict=True)
        ]


class VerbatimReader(Rater):
    """The probability that BLIP says exactly the option. It keeps a confident answer from being outvoted."""

    name = "blip-verbatim"

    def __init__(self, blip: BlipReader) -> None:
        self._blip = blip

    def score(self, question: str, exhibits: Sequence[Exhibit], options: Sequence[str]) -> list[Guess]:
        by_exhibit = {
            position: [np.exp(sum(tokens)) for tokens in self._blip.likelihoods(picture, question, options)]
            for position, picture in pictures(exhibits).items()
        }
        return pooled(options, by_exhibit)


class ParaphraseReader(Rater):
    """How close in meaning is an option to BLIP's own answers? Likelihood misses one that is worded otherwise."""

    name = "blip-paraphrase"

    def __init__(self, blip: BlipReader, minilm: MiniLM) -> None:
        self._blip = blip
        self._minilm = minilm

    def score(self, question: str, exhibits: Sequence[Exhibit], options: Sequence[str]) -> list[Guess]:
        by_exhibit = {}
        for position, picture in pictures(exhibits).items():
            answers, scores = zip(*self._blip.answers(picture, question), strict=True)
            vectors = self._minilm.embed_texts([*options, *answers])
            by_exhibit[position] = vectors[: len(options)] @ vectors[len(options) :].T @ softmax(scores)
        return pooled(options, by_exhibit)
