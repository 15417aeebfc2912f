"""Keeps costly readers to the few photos that matter."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from assistant.reader import Guess, Reader, Shot
from assistant.readers.pooling import pictures
from assistant.readers.siglip import SiglipReader
from assistant.readers.text import TextReader
from assistant.toolbox import Toolbox

FEW = 3


class Spotlight:
    """Ranks shots by how well their pixels and their text match a phrase."""

    def __init__(self, siglip: SiglipReader, text: TextReader) -> None:
        self._siglip = siglip
        self._text = text

    @classmethod
    def of(cls, toolbox: Toolbox) -> "Spotlight":
        return cls(SiglipReader(toolbox.siglip, toolbox.cache), TextReader(toolbox.minilm))

    def rank(self, phrase: str, shots: Sequence[Shot]) -> list[int]:
        """Positions, best first."""
        if len(shots) == 1:
            return [0]
        seen = {position: self._siglip.logits(picture, [phrase]) for position, picture in pictures(shots).items()}
        total = np.zeros(len(shots))
        for channel in filter(None, (seen, self._text.logits([phrase], shots))):
            logits = np.array(list(channel.values()))[:, 0]
            total[list(channel)] += logits - logits.mean()  # a shot without this channel counts as average in it
        return np.argsort(-total, kind="stable").tolist()

    def narrow(self, question: str, shots: Sequence[Shot]) -> Sequence[Shot]:
        """The same shots, of which only the best few keep their pixels."""
        if len(pictures(shots)) <= FEW:
            return shots
        best = [position for position in self.rank(question, shots) if shots[position].picture][:FEW]
        return [shot if position in best else replace(shot, picture=None) for position, shot in enumerate(shots)]


class Focused:
    """A reader that looks at the best few photos only."""

    def __init__(self, reader: Reader, spotlight: Spotlight) -> None:
        self.name = reader.name
        self._reader = reader
        self._spotlight = spotlight

    def propose(self, question: str, shots: Sequence[Shot]) -> list[Guess]:
        return self._reader.propose(question, self._spotlight.narrow(question, shots))

    def score(self, question: str, shots: Sequence[Shot], options: Sequence[str]) -> list[Guess]:
        return self._reader.score(question, self._spotlight.narrow(question, shots), options)
