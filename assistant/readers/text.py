"""Readers of the text that came with the photos."""

from collections.abc import Sequence

import numpy as np

from assistant.reader import Exhibit, Guess
from assistant.readers.pooling import pooled
from assistant.readers.rater import Rater
from assistant.readers.words import mentioned
from pretrained.minilm import MiniLM
from pretrained.runtime.recent import Recent

SHARPNESS = 20  # turns MiniLM's cosines into logits, as in its training
UNMENTIONED = 0.01  # an answer may be right though no text names it


class TextReader(Rater):
    """How close in meaning are the question and an option, together, to an exhibit's texts?"""

    name = "text"

    def __init__(self, minilm: MiniLM) -> None:
        self._minilm = minilm
        self._vectors: Recent[np.ndarray] = Recent(8192)

    def score(self, question: str, exhibits: Sequence[Exhibit], options: Sequence[str]) -> list[Guess]:
        # The best two texts count, since one may hold what the question names and another the answer.
        return pooled(options, self.logits([f"{question} {option}" for option in options], exhibits, best=2))

    def logits(self, phrases: Sequence[str], exhibits: Sequence[Exhibit], best: int = 1) -> dict[int, list[float]]:
        """For each exhibit that has text, how well each phrase matches its `best` closest texts."""
        if not any(exhibit.texts for exhibit in exhibits):
            return {}
        wanted = self._embed([*phrases, *(text for exhibit in exhibits for text in exhibit.texts)])[
            : len(phrases)
        ]  # one batch
        return {
            position: (SHARPNESS * np.sort(self._embed(exhibit.texts) @ wanted.T, axis=0)[-best:].mean(axis=0)).tolist()
            for position, exhibit in enumerate(exhibits)
            if exhibit.texts
        }

    def _embed(self, texts: Sequence[str]) -> np.ndarray:
        return np.stack(self._vectors.remember_all(list(texts), self._minilm.embed_texts))


class MentionReader(Rater):
    """Does an exhibit that the question is about name the option? Dates and names are poorly told apart by meaning."""

    name = "mention"

    def __init__(self, text: TextReader) -> None:
        self._text = text

    def score(self, question: str, exhibits: Sequence[Exhibit], options: Sequence[str]) -> list[Guess]:
        if not (relevance := self._text.logits([question], exhibits)):
            return pooled(options, {})
        positions, logits = list(relevance), np.array(list(relevance.values()))  # (exhibits, 1)
        named = np.array([[mentioned(option, exhibits[at].texts) for option in options] for at in positions])
        support = np.exp(logits - logits.max()) * named**2  # (exhibits, options)
        return [
            Guess(option, float(np.log(column.max() + UNMENTIONED)), positions[column.argmax()])
            for option, column in zip(options, support.T, strict=True)
        ]
