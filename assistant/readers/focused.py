"""Keeps costly readers to the few photos that matter."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from assistant.reader import Exhibit, Guess, Reader
from assistant.readers.pooling import pictures
from assistant.readers.siglip import SiglipReader
from assistant.readers.text import TextReader
from assistant.toolbox import Toolbox

FEW = 3


class Spotlight:
    """Ranks exhibits by how well their pixels and their text match a phrase."""

    def __init__(self, siglip: SiglipReader, text: TextReader) -> None:
        self._siglip = siglip
        self._text = text

    @classmethod
    def of(cls, toolbox: Toolbox) -> "Spotlight":
        return cls(SiglipReader(toolbox.siglip, toolbox.cache), TextReader(toolbox.minilm))

    def rank(self, phrase: str, exhibits: Sequence[Exhibit]) -> list[int]:
        """Positions, best first."""
        if len(exhibits) == 1:
            return [0]
        seen = {position: self._siglip.logits(picture, [phrase]) for position, picture in pictures(exhibits).items()}
        total = np.zeros(len(exhibits))
        for channel in filter(None, (seen, self._text.logits([phrase], exhibits))):
            logits = np.array(list(channel.values()))[:, 0]
            total[list(channel)] += logits - logits.mean()  # an exhibit without this channel counts as average in it
        return np.argsort(-total, kind="stable").tolist()

    def narrow(self, question: str, exhibits: Sequence[Exhibit]) -> Sequence[Exhibit]:
        """The same exhibits, of which only the best few keep their pixels."""
        if len(pictures(exhibits)) <= FEW:
            return exhibits
        best = [position for position in self.rank(question, exhibits) if exhibits[position].picture][:FEW]
        return [
            exhibit if position in best else replace(exhibit, picture=None) for position, exhibit in enumerate(exhibits)
        ]


class Focused:
    """A reader that looks at the best few photos only."""

    def __init__(self, reader: Reader, spotlight: Spotlight) -> None:
        self.name = reader.name
        self._reader = reader
        self._spotlight = spotlight

    def propose(self, question: str, exhibits: Sequence[Exhibit]) -> list[Guess]:
        return self._reader.propose(question, self._spotlight.narrow(question, exhibits))

    def score(self, question: str, exhibits: Sequence[Exhibit], options: Sequence[str]) -> list[Guess]:
        return self._reader.score(question, self._spotlight.narrow(question, exhibits), options)
