"""The base of the readers that have no words of their own."""

from collections.abc import Sequence

from assistant.reader import Guess, Shot


class Rater:
    def propose(self, question: str, shots: Sequence[Shot]) -> list[Guess]:
        return []
