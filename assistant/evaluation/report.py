"""From outcomes to figures: percentages with 95% intervals, overall and by type."""

import math
from collections.abc import Sequence
from typing import Any

from assistant.evaluation.outcome import Outcome

Z = 1.96
LABELS = {
    "first": "First try",
    "within_two": "Within two",
    "corrected": "Misses corrected",
    "next_best": "Within two, by the runner-up",
    "next_best_corrected": "Misses corrected by the runner-up",
    "gain": "Second look minus runner-up, on the misses",
    "random_second": "Within two, by a random second guess",
    "no_image": "First try with no image",
    "evidence_at_1": "Evidence hit at 1",
    "evidence_at_3": "Evidence hit at 3",
}


def summarise(outcomes: Sequence[Outcome]) -> dict[str, Any]:
    """`n`, each key of LABELS (None where nothing was measured), their `intervals`, and the same `by_type`."""
    types = sorted({outcome.type for outcome in outcomes})
    by_type = {name: _figures([outcome for outcome in outcomes if outcome.type == name]) for name in types}
    return {**_figures(outcomes), "by_type": by_type}


def wilson(successes: float, n: int) -> tuple[float, float]:
    centre = (successes + Z**2 / 2) / (n + Z**2)
    reach = Z * math.sqrt(successes * (n - successes) / n + Z**2 / 4) / (n + Z**2)
    return max(0.0, centre - reach), min(1.0, centre + reach)


def paired(wins: int, losses: int, n: int) -> tuple[float, float]:
    """Agresti and Min's interval for the difference of two shares of the same questions."""
    centre = (wins - losses) / (n + 2)
    reach = Z * math.sqrt(wins + losses + 1 - (wins - losses) ** 2 / (n + 2)) / (n + 2)
    return max(-1.0, centre - reach), min(1.0, centre + reach)


def _figures(outcomes: Sequence[Outcome]) -> dict[str, Any]:
    misses = [outcome for outcome in outcomes if not outcome.first]
    compared = [outcome for outcome in misses if outcome.runner_up is not None]
    ranks = [outcome.evidence for outcome in outcomes if outcome.evidence is not None]
    samples: dict[str, Sequence[float]] = {
        "first": [outcome.first for outcome in outcomes],
        "within_two": [outcome.first or outcome.second for outcome in outcomes],
        "corrected": [outcome.second for outcome in misses],
        "next_best": [outcome.first or outcome.runner_up for outcome in outcomes if outcome.runner_up is not None],
        "next_best_corrected": [bool(outcome.runner_up) for outcome in compared],
        "random_second": [outcome.first or outcome.chance for outcome in outcomes if outcome.chance is not None],
        "no_image": [outcome.blind for outcome in outcomes if outcome.blind is not None],
        "evidence_at_1": [rank <= 1 for rank in ranks],
        "evidence_at_3": [rank <= 3 for rank in ranks],
    }
    found = {key: (sum(hits) / len(hits), *wilson(sum(hits), len(hits))) for key, hits in samples.items() if hits}
    if compared:
        wins = sum(outcome.second and not outcome.runner_up for outcome in compared)
        losses = sum(bool(outcome.runner_up) and not outcome.second for outcome in compared)
        found["gain"] = ((wins - losses) / len(compared), *paired(wins, losses, len(compared)))
    percent = {key: [round(100 * share, 1) for share in shares] for key, shares in found.items()}
    return {
        "n": len(outcomes),
        **{key: percent[key][0] if key in percent else None for key in LABELS},
        "intervals": {key: shares[1:] for key, shares in percent.items()},
    }
