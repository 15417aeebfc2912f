"""Fits the readers' weights: a logistic regression over each question's candidates."""

from collections.abc import Sequence
from dataclasses import asdict

import numpy as np

from assistant.evaluation.benchmarks import memexqa, visual7w, vqa
from assistant.evaluation.benchmarks.benchmark import Case, sample
from assistant.evaluation.event_readers import event_readers
from assistant.evaluation.prior import AnswerPrior, unseen
from assistant.readers.fusion import WEIGHTS as WEIGHTS
from assistant.readers.fusion import Fusion
from assistant.readers.panel import FIRST_PROPOSALS, Panel
from assistant.readers.roster import roster
from assistant.readers.text import TextReader
from assistant.toolbox import Toolbox
from assistant.training.job import Job
from assistant.training.matcher_lists import unlearned
from assistant.training.regression import Choice, regress

PIXEL_READERS = ("blip", "blip-lift", "blip-verbatim", "blip-paraphrase", "siglip")
TEXT_READERS = ("text", "mention")
SECOND_READERS = ("smolvlm", "graph")
VISUAL7W_QUESTIONS = 500
VQA_QUESTIONS = 150
MEMEXQA_QUESTIONS = 500


def train(job: Job) -> dict[str, Fusion]:
    """The folder holds the downloads visual7w, vqa and memexqa."""
    toolbox, telling = Toolbox.load(job.cache), visual7w.load(job.folder / "visual7w", "train")
    # The matcher would seem better than it is on the photos that it learned from.
    pictured = sample(unlearned([case for case in telling.cases if not case.pointing]), VISUAL7W_QUESTIONS)
    # The chat's candidates are the readers' own answers, so it learns from open questions too.
    open_ended = sample(unlearned(vqa.load(job.folder / "vqa", "train").cases), VQA_QUESTIONS)
    written = sample(memexqa.load(job.folder / "memexqa", "train").cases, MEMEXQA_QUESTIONS)
    own = [AnswerPrior(unseen(telling.lessons, pictured)), *event_readers(TextReader(toolbox.minilm))]
    panel = Panel([*roster(toolbox), *own], Fusion({}, {}))
    everything = [*pictured, *open_ended, *written]
    fusions = {
        "chat": fit_fusion(job, panel, everything, (*PIXEL_READERS, *TEXT_READERS)),
        "visual7w": fit_fusion(job, panel, pictured, (*PIXEL_READERS, "prior")),
        "memexqa": fit_fusion(job, panel, everything, (*PIXEL_READERS, *TEXT_READERS, "order", "tally")),
    }
    job.write_json({use: asdict(fusion) for use, fusion in fusions.items()})
    return fusions


def fit_fusion(job: Job, panel: Panel, cases: Sequence[Case], first_readers: Sequence[str]) -> Fusion:
    """The first look is fitted alone, for its own accuracy. The second is fitted on the questions that it misses."""
    choices = (_choice(panel, case, first_readers, ()) for case in job.counted("First look", cases))
    first = _named(first_readers, regress([choice for choice in choices if choice]))

    # Misses are few, so the first look's readers keep their proportions and share one new factor.
    panel, retries = Panel(panel.readers.values(), Fusion(first, {})), []
    for case in job.counted("Second look", cases):
        said = [guess.answer for guess in panel.first_look(case.question, case.exhibits(), case.options)[:1]]
        if said and not case.accepts(said[0]) and (choice := _choice(panel, case, (*first, *SECOND_READERS), said)):
            fused = choice.scores[:, : len(first)] @ list(first.values())
            retries.append(Choice(np.column_stack([fused, choice.scores[:, len(first) :]]), choice.right))
    factor, *added = regress(retries) if retries else np.ones(1 + len(SECOND_READERS))
    second = _named(list(first), [factor * weight for weight in first.values()])
    return Fusion(
        first, second | {name: round(float(each), 3) for name, each in zip(SECOND_READERS, added, strict=True)}
    )


def _choice(panel: Panel, case: Case, names: Sequence[str], rejected: Sequence[str]) -> Choice | None:
    """None if the right answer is not among the candidates, since no weights could then find it."""
    exhibits = case.exhibits()
    options = case.options or (
        panel.shortlist(names, case.question, exhibits, rejected)
        if rejected
        else [guess.answer for guess in panel.proposals(names, case.question, exhibits, FIRST_PROPOSALS)]
    )
    right = np.array([case.accepts(option) for option in options if option not in rejected])
    if not right.any():
        return None
    readings = (panel.reading(name, case.question, exhibits, options, rejected) for name in names)
    return Choice(np.array([[guess.score for guess in reading] for reading in readings]).T, right)


def _named(names: Sequence[str], weights: Sequence[float] | np.ndarray) -> dict[str, float]:
    return {name: round(float(weight), 3) for name, weight in zip(names, weights, strict=True) if weight}
