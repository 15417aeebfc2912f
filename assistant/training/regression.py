"""A logistic regression over each question's candidates."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import scipy.sparse
from scipy.optimize import minimize

PENALTY = 1.0  # on the squared weights, in units of each feature's spread


class Choice(NamedTuple):
    scores: np.ndarray  # (candidates, features)
    right: np.ndarray  # (candidates,), true for at least one


def regress(choices: Sequence[Choice], least: float | None = 0.0, penalty: float = PENALTY) -> np.ndarray:
    """The weights that make the right candidates likeliest. By default no reader is trusted to be wrong."""
    spreads = np.array([choice.scores.std(axis=0) for choice in choices])  # (choices, features)
    spread = spreads.sum(axis=0) / np.maximum((spreads > 1e-9).sum(axis=0), 1)  # where the feature has an opinion

    spread[spread == 0] = 1
    scores = scipy.sparse.vstack([scipy.sparse.csr_array(choice.scores / spread) for choice in choices])
    right, sizes = np.concatenate([choice.right for choice in choices]), [len(choice.right) for choice in choices]
    starts = np.cumsum([0, *sizes[:-1]])

    def normalised(logits: np.ndarray) -> tuple[float, np.ndarray]:
        """The sum of each question's log-sum-exp, and each candidate's chance."""
        totals = np.logaddexp.reduceat(logits, starts)
        return totals.sum(), np.exp(logits - np.repeat(totals, sizes))

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        logits = scores @ weights
        (of_all, chances), (of_right, wanted) = normalised(logits), normalised(np.where(right, logits, -np.inf))
        return of_all - of_right + penalty * weights @ weights / 2, (chances - wanted) @ scores + penalty * weights

    return minimize(loss, np.zeros(len(spread)), jac=True, bounds=[(least, None)] * len(spread)).x / spread


def fit_odds(signs: Sequence[dict[str, float]], truths: Sequence[bool]) -> dict[str, float]:
    """For a yes or no: a weight for each sign, and a bias."""
    rows = (np.array([[*each.values(), 1], np.zeros(len(each) + 1)]) for each in signs)
    choices = [Choice(row, np.array([truth, not truth])) for row, truth in zip(rows, truths, strict=True)]
    return dict(zip([*signs[0], "bias"], regress(choices, least=None).round(2).tolist(), strict=True))
