"""From scores for each shot to one guess for each option."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from assistant.reader import Guess, Shot
from assistant.readers.words import gist
from models.picture import Picture


def pictures(shots: Sequence[Shot]) -> dict[int, Picture]:
    """The shots that have pixels, by position."""
    return {position: shot.picture for position, shot in enumerate(shots) if shot.picture}


def pooled(options: Sequence[str], by_shot: Mapping[int, Sequence[float]]) -> list[Guess]:
    """An option may hold in any shot, so its probabilities are averaged. With no shots, all options tie."""
    if not by_shot:
        return [Guess(option, 0.0) for option in options]
    positions, scores = list(by_shot), np.array(list(by_shot.values()))  # (shots, options)
    means = np.logaddexp.reduce(scores, axis=0) - np.log(len(positions))
    return [
        Guess(option, float(mean), positions[best])
        for option, mean, best in zip(options, means, scores.argmax(axis=0), strict=True)
    ]


def distinct(guesses: Iterable[Guess]) -> list[Guess]:
    """Best first, with one spelling of each answer and no blank one."""
    best: dict[tuple[str, ...], Guess] = {}
    for guess in sorted(guesses, key=lambda guess: -guess.score):
        if guess.answer.strip():
            best.setdefault(gist(guess.answer), guess)
    return list(best.values())
