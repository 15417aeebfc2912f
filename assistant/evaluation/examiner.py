"""Puts one question to a panel, with the ground truth pressing "That's wrong"."""

from dataclasses import replace

from assistant.evaluation.benchmarks.benchmark import Case
from assistant.evaluation.lineup import Ranker
from assistant.evaluation.outcome import Outcome
from assistant.readers.panel import Panel


def examine(case: Case, panel: Panel, rank: Ranker) -> Outcome:
    exhibits = case.exhibits()
    ranked = panel.first_look(case.question, exhibits, case.options)
    if not ranked:  # an open question whose photo is missing
        return Outcome(case.type, (), first=False, second=False, runner_up=False, chance=0.0, blind=False)
    best, tries = ranked[0], [ranked[0].answer]
    first = case.accepts(best.answer)
    if not first:
        tries += [guess.answer for guess in panel.second_look(case.question, exhibits, tries, case.options)[:1]]
    others = [case.accepts(guess.answer) for guess in ranked if guess.answer != best.answer and not first]
    blind = panel.first_look(case.question, [replace(exhibit, picture=None) for exhibit in exhibits], case.options)
    evidence = None
    if case.evidence:
        shown = dict.fromkeys([best.exhibit, *rank(f"{case.question} {best.answer}", exhibits)])
        evidence = next(place for place, position in enumerate(shown, 1) if position in case.evidence)
    return Outcome(
        type=case.type,
        tries=tuple(tries),
        first=first,
        second=not first and case.accepts(tries[-1]),
        runner_up=any(others[:1]),
        chance=sum(others) / max(len(others), 1),
        blind=any(case.accepts(guess.answer) for guess in blind[:1]),
        evidence=evidence,
        exhibit=best.exhibit,
    )
