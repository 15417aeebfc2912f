"""The base of the readers that have no words of their own."""

from collections.abc import Sequence

from assistant.reader import Exhibit, Guess


class Rater:
    def propose(self, question: str, exhibits: Sequence[Exhibit]) -> list[Guess]:
        return []
