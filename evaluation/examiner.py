"""Puts one question to a panel, with the ground truth pressing "That's wrong"."""

from dataclasses import replace

from assistant.panel import Panel
from evaluation.benchmark import Case
from evaluation.lineup import Ranker
from evaluation.outcome import Outcome


def examine(case: Case, panel: Panel, rank: Ranker) -> Outcome:
    shots = case.shots()
    ranked = panel.first_look(case.question, shots, case.options)
    if not ranked:  # an open question whose photo is missing
        return Outcome(case.type, (), first=False, second=False, runner_up=False, chance=0.0, blind=False)
    best, tries = ranked[0], [ranked[0].answer]
    first = case.accepts(best.answer)
    if not first:
        tries += [guess.answer for guess in panel.second_look(case.question, shots, tries, case.options)[:1]]
    others = [case.accepts(guess.answer) for guess in ranked if guess.answer != best.answer and not first]
    blind = panel.first_look(case.question, [replace(shot, picture=None) for shot in shots], case.options)
    evidence = None
    if case.evidence:
        shown = dict.fromkeys([best.shot, *rank(f"{case.question} {best.answer}", shots)])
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
        shot=best.shot,
    )
