"""Several readers, one ranking. The chat and the benchmarks both answer through this class."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace

import numpy as np
from scipy.special import log_softmax

from assistant.reader import Exhibit, Guess, Reader
from assistant.readers.fusion import Fusion
from assistant.readers.pooling import distinct
from assistant.readers.roster import roster
from assistant.readers.words import restates
from assistant.toolbox import Toolbox
from pretrained.text.english import gist

FIRST_PROPOSALS = 4  # from each reader
SETTLED = 0.5  # a proposal with this share of the probability is not put to the other readers
SECOND_PROPOSALS = 6
SHORTLIST = 3  # as many as a four-way question has left
COMPARING = {"smolvlm", "chat-model"}  # they see the options side by side, and a rejected one would distract them


class Panel:
    def __init__(self, readers: Iterable[Reader], fusion: Fusion) -> None:
        self.readers = {reader.name: reader for reader in readers}
        self.fusion = fusion

    @classmethod
    def for_chat(cls, toolbox: Toolbox) -> "Panel":
        return cls(roster(toolbox), Fusion.load("chat"))

    def led_by(self, reader: Reader) -> "Panel":
        """The reader takes the first look alone. In the second, the others join it."""
        fusion = Fusion({reader.name: 1.0}, {**self.fusion.second, reader.name: 1.0})
        return Panel([*self.readers.values(), reader], fusion)

    def first_look(
        self, question: str, exhibits: Sequence[Exhibit], options: Sequence[str] | None = None
    ) -> list[Guess]:
        """The options, or else the readers' own answers, best first. Scores are log-probabilities."""
        if options is None:
            proposed = self.proposals(self.fusion.first, question, exhibits, FIRST_PROPOSALS)
            shares = log_softmax([guess.score for guess in proposed]) if proposed else []
            if proposed and np.exp(shares[0]) >= SETTLED:
                return [replace(guess, score=float(share)) for guess, share in zip(proposed, shares, strict=True)]
            options = [guess.answer for guess in proposed]
        return self._fuse(self.fusion.first, question, exhibits, options)

    def second_look(
        self, question: str, exhibits: Sequence[Exhibit], rejected: Sequence[str], options: Sequence[str] | None = None
    ) -> list[Guess]:
        """Like the first look, with the slower readers too and without the rejected answers."""
        if options is None:
            options = self.shortlist(self.fusion.second, question, exhibits, rejected)
        return self._fuse(self.fusion.second, question, exhibits, options, rejected)

    def shortlist(
        self, names: Collection[str], question: str, exhibits: Sequence[Exhibit], rejected: Sequence[str]
    ) -> list[str]:
        """A second look's candidates. A comparing reader fails on long lists, but its own answer always has a place."""
        proposed = [guess.answer for guess in self.proposals(names, question, exhibits, SECOND_PROPOSALS, rejected)]
        best = [guess.answer for guess in self.first_look(question, exhibits, proposed)[:SHORTLIST]]
        own = self.proposals(COMPARING.intersection(names), question, exhibits, 1, rejected)
        return best + [guess.answer for guess in own if gist(guess.answer) not in map(gist, best)]

    def reading(
        self, name: str, question: str, exhibits: Sequence[Exhibit], options: Sequence[str], rejected: Sequence[str]
    ) -> list[Guess]:
        """One reader's guess for each option that is not rejected."""
        # The others are shown the rejected options too, so that what they cached earlier is found again.
        shown = [option for option in options if option not in rejected] if name in COMPARING else options
        return [guess for guess in self.readers[name].score(question, exhibits, shown) if guess.answer not in rejected]

    def proposals(
        self, names: Iterable[str], question: str, exhibits: Sequence[Exhibit], each: int, rejected: Sequence[str] = ()
    ) -> list[Guess]:
        """The best `each` answers of every named reader. Another wording of a rejected answer is rejected too."""
        proposals: list[Guess] = []
        for name in names:
            guesses = self.readers[name].propose(question, exhibits)
            fresh = [new for new in guesses if not any(restates(new.answer, old, question) for old in rejected)]
            proposals += fresh[:each]
        return distinct(proposals)

    def _fuse(
        self,
        weights: Mapping[str, float],
        question: str,
        exhibits: Sequence[Exhibit],
        options: Sequence[str],
        rejected: Sequence[str] = (),
    ) -> list[Guess]:
        if all(option in rejected for option in options):
            return []
        readings = [self.reading(name, question, exhibits, options, rejected) for name in weights]
        votes = np.array([[guess.score for guess in reading] for reading in readings])  # (readers, options)
        votes *= np.array(list(weights.values()))[:, None]
        # The reader that tells the options apart most sharply says which exhibit shows each.
        witness = readings[np.ptp(votes, axis=1).argmax()]
        fused = [
            Guess(guess.answer, float(score), guess.exhibit, sum((reading[at].clues for reading in readings), ()))
            for at, (guess, score) in enumerate(zip(witness, log_softmax(votes.sum(axis=0)), strict=True))
        ]
        return sorted(fused, key=lambda guess: -guess.score)
