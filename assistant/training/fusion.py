"""Fits the readers' weights: a logistic regression over each question's candidates."""

import json
import tempfile
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np
from scipy.optimize import minimize
from scipy.special import logsumexp, softmax

from assistant.evaluation.benchmarks import memexqa, visual7w, vqa
from assistant.evaluation.benchmarks.benchmark import Case, sample
from assistant.evaluation.prior import AnswerPrior, unseen
from assistant.readers.fusion import WEIGHTS as WEIGHTS
from assistant.readers.fusion import Fusion
from assistant.readers.panel import FIRST_PROPOSALS, Panel
from assistant.readers.roster import roster
from assistant.toolbox import Toolbox
from pretrained.cache import FeatureCache

PIXEL_READERS = ("blip", "blip-lift", "blip-verbatim", "blip-paraphrase", "siglip")
TEXT_READERS = ("text", "mention", "order", "tally")
SECOND_READERS = ("smolvlm", "graph")
VISUAL7W_QUESTIONS = 500
VQA_QUESTIONS = 150
MEMEXQA_QUESTIONS = 500
LEAST_SECOND_WEIGHT = 0.15  # misses are too few to tell a small weight from none; chosen on MemexQA-format val
PENALTY = 1.0  # on the squared weights, in units of each reader's spread


@dataclass(frozen=True)
class _Choice:
    scores: np.ndarray  # (candidates, readers)
    right: np.ndarray  # (candidates,), true for at least one


def train(folder: Path, output: Path, on_progress: Callable[[str], None]) -> dict[str, Fusion]:
    """`folder` holds the downloads visual7w, vqa and memexqa. Writes the weights to the file `output`."""
    with tempfile.TemporaryDirectory() as cache:
        fusions = fit_all(folder, Toolbox.load(FeatureCache(Path(cache))), on_progress)
    text = json.dumps({use: asdict(fusion) for use, fusion in fusions.items()}, indent=2)
    output.write_text(text + "\n", encoding="utf-8")
    return fusions


def fit_all(folder: Path, toolbox: Toolbox, on_progress: Callable[[str], None]) -> dict[str, Fusion]:
    telling = visual7w.load(folder / "visual7w", "train")
    pictured = sample([case for case in telling.cases if not case.pointing], VISUAL7W_QUESTIONS)
    # The chat's candidates are the readers' own answers, so it learns from open questions too.
    open_ended = sample(vqa.load(folder / "vqa", "train").cases, VQA_QUESTIONS)
    written = sample(memexqa.load(folder / "memexqa", "train").cases, MEMEXQA_QUESTIONS)
    readers = [*roster(toolbox), AnswerPrior(unseen(telling.lessons, pictured))]
    panel = Panel(readers, Fusion({}, {}))
    return {
        "chat": fit_fusion(panel, [*pictured, *open_ended, *written], (*PIXEL_READERS, *TEXT_READERS), on_progress),
        "visual7w": fit_fusion(panel, pictured, (*PIXEL_READERS, "prior"), on_progress),
    }


def fit_fusion(
    panel: Panel, cases: Sequence[Case], first_readers: Sequence[str], on_progress: Callable[[str], None]
) -> Fusion:
    """The first look is fitted alone, for its own accuracy. The second is fitted on the questions that it misses."""
    choices = (_choice(panel, case, first_readers, ()) for case in _counted(cases, "First look", on_progress))
    fitted = _named(first_readers, _regress([choice for choice in choices if choice]))
    first = {name: weight for name, weight in fitted.items() if weight}

    # Misses are few, so the first look's readers keep their proportions and share one new factor.
    panel, retries = Panel(panel.readers.values(), Fusion(first, {})), []
    for case in _counted(cases, "Second look", on_progress):
        said = [guess.answer for guess in panel.first_look(case.question, case.exhibits(), case.options)[:1]]
        if said and not case.accepts(said[0]) and (choice := _choice(panel, case, (*first, *SECOND_READERS), said)):
            fused = choice.scores[:, : len(first)] @ list(first.values())
            retries.append(_Choice(np.column_stack([fused, choice.scores[:, len(first) :]]), choice.right))
    factor, *added = _regress(retries) if retries else np.ones(1 + len(SECOND_READERS))
    added = [max(weight, LEAST_SECOND_WEIGHT) for weight in added]
    return Fusion(first, _named((*first, *SECOND_READERS), [*(factor * weight for weight in first.values()), *added]))


def _choice(panel: Panel, case: Case, names: Sequence[str], rejected: Sequence[str]) -> _Choice | None:
    """None if the right answer is not among the candidates, since no weights could then find it."""
    exhibits = case.exhibits()
    options = case.options or (
        panel.shortlist(names, case.question, exhibits, rejected)
        if rejected
        else panel.candidates(names, case.question, exhibits, FIRST_PROPOSALS)
    )
    right = np.array([case.accepts(option) for option in options if option not in rejected])
    if not right.any():
        return None
    readings = (panel.reading(name, case.question, exhibits, options, rejected) for name in names)
    return _Choice(np.array([[guess.score for guess in reading] for reading in readings]).T, right)


def _regress(choices: Sequence[_Choice]) -> np.ndarray:
    """The weights that make the right candidates likeliest. None is negative: no reader is trusted to be wrong."""
    spreads = np.array([choice.scores.std(axis=0) for choice in choices])  # (choices, readers)
    spread = spreads.sum(axis=0) / np.maximum((spreads > 1e-9).sum(axis=0), 1)  # where the reader has an opinion

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        total, slope = PENALTY * np.sum((weights * spread) ** 2) / 2, PENALTY * weights * spread**2
        for choice in choices:
            logits = choice.scores @ weights
            total += logsumexp(logits) - logsumexp(logits[choice.right])
            slope += softmax(logits) @ choice.scores - softmax(logits[choice.right]) @ choice.scores[choice.right]
        return total, slope

    return minimize(loss, np.zeros(len(spread)), jac=True, bounds=[(0, None)] * len(spread)).x


def _named(names: Sequence[str], weights: Sequence[float] | np.ndarray) -> dict[str, float]:
    return {name: round(float(weight), 3) for name, weight in zip(names, weights, strict=True)}


def _counted(cases: Sequence[Case], stage: str, on_progress: Callable[[str], None]) -> Iterator[Case]:
    for done, case in enumerate(cases):
        if done % 50 == 0:
            on_progress(f"{stage}: {done} of {len(cases)} questions")
        yield case
