"""BLIP as a reader, and three other views of the same outputs."""

import json
from collections.abc import Sequence
from statistics import fmean

import numpy as np
from PIL import Image
from scipy.special import softmax

from assistant.reader import Guess, Shot
from assistant.readers.pooling import distinct, pictures, pooled
from assistant.readers.rater import Rater
from assistant.readers.words import bare
from models.blip import Blip
from models.cache import FeatureCache
from models.minilm import MiniLM
from models.picture import Picture

BEAMS = 6
BLANK = Picture("blank", lambda: Image.new("RGB", (64, 64), "grey"))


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
            for answer, score in self.answers(picture, question)
        )

    def score(self, question: str, shots: Sequence[Shot], options: Sequence[str]) -> list[Guess]:
        return pooled(options, {at: self.means(seen, question, options) for at, seen in pictures(shots).items()})

    def answers(self, picture: Picture, question: str) -> list[tuple[str, float]]:
        recipe = json.dumps([self._blip.name, question, "beams", BEAMS])
        return self._cache.remember(picture.digest, recipe, lambda: self._blip.answers(picture, question, BEAMS))

    def likelihoods(self, picture: Picture, question: str, options: Sequence[str]) -> list[list[float]]:
        answers = [bare(option) for option in options]
        recipe = json.dumps([self._blip.name, question, answers])
        return self._cache.remember(picture.digest, recipe, lambda: self._blip.likelihoods(picture, question, answers))

    def means(self, picture: Picture, question: str, options: Sequence[str]) -> list[float]:
        return [fmean(tokens) for tokens in self.likelihoods(picture, question, options)]


class LiftReader(Rater):
    """How much likelier does the photo make an option than a blank does? This discounts stock answers."""

    name = "blip-lift"

    def __init__(self, blip: BlipReader) -> None:
        self._blip = blip

    def score(self, question: str, shots: Sequence[Shot], options: Sequence[str]) -> list[Guess]:
        if not pictures(shots):
            return pooled(options, {})
        unseen = self._blip.means(BLANK, question, options)
        return [
            Guess(guess.answer, guess.score - stock, guess.shot)
            for guess, stock in zip(self._blip.score(question, shots, options), unseen, strict=True)
        ]


class VerbatimReader(Rater):
    """The probability that BLIP says exactly the option. It keeps a confident answer from being outvoted."""

    name = "blip-verbatim"

    def __init__(self, blip: BlipReader) -> None:
        self._blip = blip

    def score(self, question: str, shots: Sequence[Shot], options: Sequence[str]) -> list[Guess]:
        by_shot = {
            position: [np.exp(sum(tokens)) for tokens in self._blip.likelihoods(picture, question, options)]
            for position, picture in pictures(shots).items()
        }
        return pooled(options, by_shot)


class ParaphraseReader(Rater):
    """How close in meaning is an option to BLIP's own answers? Likelihood misses one that is worded otherwise."""

    name = "blip-paraphrase"

    def __init__(self, blip: BlipReader, minilm: MiniLM) -> None:
        self._blip = blip
        self._minilm = minilm

    def score(self, question: str, shots: Sequence[Shot], options: Sequence[str]) -> list[Guess]:
        by_shot = {}
        for position, picture in pictures(shots).items():
            answers, scores = zip(*self._blip.answers(picture, question), strict=True)
            vectors = self._minilm.embed_texts([*options, *answers])
            by_shot[position] = vectors[: len(options)] @ vectors[len(options) :].T @ softmax(scores)
        return pooled(options, by_shot)
