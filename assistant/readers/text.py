"""Readers of the text that came with the photos."""

from collections.abc import Sequence

import numpy as np

from assistant.reader import Guess, Shot
from assistant.readers.pooling import pooled
from assistant.readers.rater import Rater
from models.cache import Recent
from models.minilm import MiniLM

SHARPNESS = 20  # turns MiniLM's cosines into logits, as in its training


class TextReader(Rater):
    """How close in meaning are the question and an option, together, to a shot's closest text?"""

    name = "text"

    def __init__(self, minilm: MiniLM) -> None:
        self._minilm = minilm
        self._vectors: Recent[np.ndarray] = Recent(8192)

    def score(self, question: str, shots: Sequence[Shot], options: Sequence[str]) -> list[Guess]:
        return pooled(options, self.logits([f"{question} {option}" for option in options], shots))

    def logits(self, phrases: Sequence[str], shots: Sequence[Shot]) -> dict[int, list[float]]:
        """For each shot that has text, how well each phrase matches it."""
        if not any(shot.texts for shot in shots):
            return {}
        self._embed([*phrases, *(text for shot in shots for text in shot.texts)])  # one batch
        wanted = self._embed(phrases)
        return {
            position: (SHARPNESS * (self._embed(shot.texts) @ wanted.T).max(axis=0)).tolist()
            for position, shot in enumerate(shots)
            if shot.texts
        }

    def _embed(self, texts: Sequence[str]) -> np.ndarray:
        return np.stack(self._vectors.remember_all(list(texts), self._minilm.embed_texts))
