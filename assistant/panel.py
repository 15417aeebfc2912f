"""Several readers, one ranking. The chat and the benchmarks both answer through this class."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from assistant.fusion import Fusion
from assistant.reader import Guess, Reader, Shot
from assistant.readers.pooling import distinct
from assistant.readers.roster import roster
from assistant.readers.words import gist
from assistant.toolbox import Toolbox

FIRST_PROPOSALS = 4  # from each reader
SECOND_PROPOSALS = 6


class Panel:
    def __init__(self, readers: Iterable[Reader], fusion: Fusion) -> None:
        self.readers = {reader.name: reader for reader in readers}
        self.fusion = fusion

    @classmethod
    def for_chat(cls, toolbox: Toolbox) -> "Panel":
        return cls(roster(toolbox), Fusion.load("chat"))

    def first_look(self, question: str, shots: Sequence[Shot], options: Sequence[str] | None = None) -> list[Guess]:
        """The options, or else the readers' own answers, best first. Scores are log-probabilities."""
        if options is None:
            options = self.candidates(self.fusion.first, question, shots, FIRST_PROPOSALS)
        return _ranked(self._fuse(self.fusion.first, question, shots, options))

    def second_look(
        self, question: str, shots: Sequence[Shot], rejected: Sequence[str], options: Sequence[str] | None = None
    ) -> list[Guess]:
        """Like the first look, with the slower readers too and without the rejected answers."""
        if options is None:
            options = self.candidates(self.fusion.second, question, shots, SECOND_PROPOSALS, rejected)
        if all(option in rejected for option in options):
            return []
        # Rejected options are scored too, so that what the first look cached is found again.
        guesses = self._fuse(self.fusion.second, question, shots, options)
        return _ranked([guess for guess in guesses if guess.answer not in rejected])

    def candidates(
        self, names: Iterable[str], question: str, shots: Sequence[Shot], each: int, rejected: Sequence[str] = ()
    ) -> list[str]:
        """The best `each` answers of every named reader. Another spelling of a rejected answer is rejected too."""
        spent = {gist(answer) for answer in rejected}
        proposals: list[Guess] = []
        for name in names:
            fresh = [guess for guess in self.readers[name].propose(question, shots) if gist(guess.answer) not in spent]
            proposals += fresh[:each]
        return [guess.answer for guess in distinct(proposals)]

    def _fuse(
        self, weights: Mapping[str, float], question: str, shots: Sequence[Shot], options: Sequence[str]
    ) -> list[Guess]:
        if not options:
            return []
        readings = [self.readers[name].score(question, shots, options) for name in weights]
        votes = np.array([[guess.score for guess in reading] for reading in readings])  # (readers, options)
        votes *= np.array(list(weights.values()))[:, None]
        # The reader that tells the options apart most sharply says which shot shows each.
        witness = readings[np.ptp(votes, axis=1).argmax()]
        return [
            Guess(option, float(total), witness[at].shot, sum((reading[at].clues for reading in readings), ()))
            for at, (option, total) in enumerate(zip(options, votes.sum(axis=0), strict=True))
        ]


def _ranked(guesses: Sequence[Guess]) -> list[Guess]:
    total = float(np.logaddexp.reduce([guess.score for guess in guesses]))
    best_first = sorted(guesses, key=lambda guess: -guess.score)
    return [Guess(guess.answer, guess.score - total, guess.shot, guess.clues) for guess in best_first]
