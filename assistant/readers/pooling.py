"""From scores for each exhibit to one guess for each option."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from assistant.reader import Exhibit, Guess
from assistant.readers.words import is_fragment
from pretrained.lazy_image import LazyImage
from pretrained.text.english import gist


def pictures(exhibits: Sequence[Exhibit]) -> dict[int, LazyImage]:
    """The exhibits that have pixels, by position."""
    return {position: exhibit.picture for position, exhibit in enumerate(exhibits) if exhibit.picture}


def pooled(options: Sequence[str], by_exhibit: Mapping[int, Sequence[float]]) -> list[Guess]:
    """An option may hold in any exhibit, so its probabilities are averaged. With no exhibits, all options tie."""
    if not by_exhibit:
        return [Guess(option, 0.0) for option in options]
    positions, scores = list(by_exhibit), np.array(list(by_exhibit.values()))  # (exhibits, options)
    means = np.logaddexp.reduce(scores, axis=0) - np.log(len(positions))
    return [
        Guess(option, float(mean), positions[best])
        for option, mean, best in zip(options, means, scores.argmax(axis=0), strict=True)
    ]


def distinct(guesses: Iterable[Guess]) -> list[Guess]:
    """Best first, with one spelling of each answer and no fragment."""
    best: dict[frozenset[str], Guess] = {}
    for guess in sorted(guesses, key=lambda guess: -guess.score):
        if not is_fragment(guess.answer):
            best.setdefault(gist(guess.answer), guess)
    return list(best.values())
