"""SmolVLM as a reader."""

import json
from collections.abc import Sequence

from assistant.reader import Exhibit, Guess
from assistant.readers.pooling import distinct, pictures, pooled
from pretrained.lazy_image import LazyImage
from pretrained.runtime.cache import FeatureCache
from pretrained.smolvlm import SmolVLM

# Wordings from its training.
BRIEFLY = "{}\nGive a very brief answer."
BY_LETTER = "Question: {}\nChoices:\n{}\nAnswer with the letter."
LONGEST_PROPOSAL = 8  # words; past that it is describing the photo, not answering


def letters(options: Sequence[str]) -> list[str]:
    return [chr(ord("A") + position) for position in range(len(options))]


def by_letter(question: str, options: Sequence[str]) -> str:
    choices = (f"{letter}. {option}" for letter, option in zip(letters(options), options, strict=True))
    return BY_LETTER.format(question, "\n".join(choices))


class SmolVLMReader:
    name = "smolvlm"

    def __init__(self, smolvlm: SmolVLM, cache: FeatureCache) -> None:
        self._smolvlm = smolvlm
        self._cache = cache

    def propose(self, question: str, exhibits: Sequence[Exhibit]) -> list[Guess]:
        guesses = []
        for position, picture in pictures(exhibits).items():
            answer, score = self._answer(picture, BRIEFLY.format(question))
            if len(answer.split()) <= LONGEST_PROPOSAL:
                guesses.append(Guess(answer.rstrip("."), score, position))
        return distinct(guesses)

    def score(self, question: str, exhibits: Sequence[Exhibit], options: Sequence[str]) -> list[Guess]:
        # It was trained to reply "Answer: B". Asked for a bare letter, or rated by an option's words, it is far worse.
        prompt, replies = by_letter(question, options), [f"Answer: {letter}" for letter in letters(options)]
        by_exhibit = {
            position: [tokens[-1] for tokens in self._likelihoods(picture, prompt, replies)]
            for position, picture in pictures(exhibits).items()
        }
        return pooled(options, by_exhibit)

    def _answer(self, picture: LazyImage, prompt: str) -> tuple[str, float]:
        recipe = json.dumps([self._smolvlm.name, prompt])
        return self._cache.remember(picture.digest, recipe, lambda: self._smolvlm.answer(picture, prompt))

    def _likelihoods(self, picture: LazyImage, prompt: str, replies: Sequence[str]) -> list[list[float]]:
        recipe = json.dumps([self._smolvlm.name, prompt, replies])
        return self._cache.remember(picture.digest, recipe, lambda: self._smolvlm.likelihoods(picture, prompt, replies))
