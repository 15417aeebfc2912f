"""A logistic regression over each question's candidates."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import logsumexp, softmax

PENALTY = 1.0  # on the squared weights, in units of each feature's spread


class Choice(NamedTuple):
    scores: np.ndarray  # (candidates, features)
    right: np.ndarray  # (candidates,), true for at least one


def regress(choices: Sequence[Choice], least: float | None = 0.0, penalty: float = PENALTY) -> np.ndarray:
    """The weights that make the right candidates likeliest. By default no reader is trusted to be wrong."""
    spreads = np.array([choice.scores.std(axis=0) for choice in choices])  # (choices, features)
    spread = spreads.sum(axis=0) / np.maximum((spreads > 1e-9).sum(axis=0), 1)  # where the feature has an opinion

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        total, slope = penalty * np.sum((weights * spread) ** 2) / 2, penalty * weights * spread**2
        for scores, right in choices:
            logits = scores @ weights
            total += logsumexp(logits) - logsumexp(logits[right])
            slope += softmax(logits) @ scores - softmax(logits[right]) @ scores[right]
        return total, slope

    return minimize(loss, np.zeros(len(spread)), jac=True, bounds=[(least, None)] * len(spread)).x
