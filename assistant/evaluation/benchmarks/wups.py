"""WUPS (Malinowski and Fritz, 2014): partial credit for a noun that is close to the right one in WordNet."""

from pathlib import Path

from assistant.evaluation.benchmarks.benchmark import spelling
from assistant.evaluation.records import read_text
from assistant.readers.words import bare
from pretrained.text.english import singular

DISCOUNT = 0.1  # for a similarity under the threshold
_BROADER = ("@", "@i")


class WordNet:
    def __init__(self, folder: Path) -> None:
        self._senses: dict[str, list[str]] = {}
        self._broader: dict[str, list[str]] = {}
        for fields in _entries(folder / "index.noun"):
            self._senses[fields[0]] = fields[-int(fields[2]) :]
        for fields in _entries(folder / "data.noun"):
            self._broader[fields[0]] = [fields[at + 1] for at, field in enumerate(fields) if field in _BROADER]

    def wups(self, answer: str, truth: str, threshold: float) -> float:
        similarity = 1.0 if spelling(answer) == spelling(truth) else self.similarity(answer, truth)
        return similarity if similarity >= threshold else DISCOUNT * similarity

    def similarity(self, word: str, other: str) -> float:
        """Wu and Palmer's, for the closest two senses: 2d / (2d + both ways up), where d is their meeting's depth."""
        above, above_other = self._above(word), self._above(other)
        meetings = ((self._depth(sense), above[sense] + above_other[sense]) for sense in above.keys() & above_other)
        return max((2 * depth / (2 * depth + apart) for depth, apart in meetings), default=0.0)

    def _above(self, word: str) -> dict[str, int]:
        """The word's senses and every broader one, with the fewest steps up to it."""
        forms = (form.replace(" ", "_") for form in (bare(word), singular(bare(word))))
        steps = {sense: 0 for form in forms for sense in self._senses.get(form, ())}
        for sense in (queue := list(steps)):
            for broader in self._broader[sense]:
                if broader not in steps:
                    steps[broader] = steps[sense] + 1
                    queue.append(broader)
        return steps

    def _depth(self, sense: str) -> int:
        return 1 + max(map(self._depth, self._broader[sense]), default=0)


def _entries(file: Path) -> list[list[str]]:
    """The licence's lines are indented, and a gloss follows a bar."""
    return [line.partition("|")[0].split() for line in read_text(file).splitlines() if line[:1].strip()]
