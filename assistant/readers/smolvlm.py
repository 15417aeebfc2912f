"""SmolVLM as a reader."""

import json
from collections.abc import Sequence
from statistics import fmean

from assistant.reader import Guess, Shot
from assistant.readers.pooling import distinct, pictures, pooled
from assistant.readers.words import bare
from models.cache import FeatureCache
from models.picture import Picture
from models.smolvlm import SmolVLM

BRIEFLY = "{}\nGive a very brief answer."  # a wording from its training
LONGEST_PROPOSAL = 8  # words; past that it is describing the photo, not answering


class SmolVLMReader:
    name = "smolvlm"

    def __init__(self, smolvlm: SmolVLM, cache: FeatureCache) -> None:
        self._smolvlm = smolvlm
        self._cache = cache

    def propose(self, question: str, shots: Sequence[Shot]) -> list[Guess]:
        guesses = []
        for position, picture in pictures(shots).items():
            answer, score = self._answer(picture, BRIEFLY.format(question))
            if len(answer.split()) <= LONGEST_PROPOSAL:
                guesses.append(Guess(answer.rstrip("."), score, position))
        return distinct(guesses)

    def score(self, question: str, shots: Sequence[Shot], options: Sequence[str]) -> list[Guess]:
        replies = [f"{bare(option).capitalize()}." for option in options]
        by_shot = {
            position: [fmean(tokens) for tokens in self._likelihoods(picture, BRIEFLY.format(question), replies)]
            for position, picture in pictures(shots).items()
        }
        return pooled(options, by_shot)

    def _answer(self, picture: Picture, prompt: str) -> tuple[str, float]:
        recipe = json.dumps([self._smolvlm.name, prompt])
        return self._cache.remember(picture.digest, recipe, lambda: self._smolvlm.answer(picture, prompt))

    def _likelihoods(self, picture: Picture, prompt: str, replies: Sequence[str]) -> list[list[float]]:
        recipe = json.dumps([self._smolvlm.name, prompt, replies])
        return self._cache.remember(picture.digest, recipe, lambda: self._smolvlm.likelihoods(picture, prompt, replies))
