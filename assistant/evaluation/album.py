"""Scores a person's own questions about their own photos, through a conversation like any other."""

import itertools
import json
import random
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean
from typing import Any, Literal

from pydantic import BaseModel, ValidationError

from albums.photo import Period, period_of
from assistant.answer import Answer
from assistant.assistant import Assistant
from assistant.evaluation.benchmarks.benchmark import SEED, spelling
from assistant.evaluation.misses import Miss, write_page
from assistant.evaluation.outcome import Outcome
from assistant.evaluation.records import malformed, read_text
from assistant.evaluation.report import summarise
from assistant.wording import MAX_VALUE_WORDS
from pretrained.errors import LookbackError
from pretrained.text.words import fold

SPARE_WORDS = 3  # an answer that lists every guess is no answer
MAX_EVENT_DAYS = 14
MIN_F1 = 0.75
EVIDENCE_SEEN = 3


class Case(BaseModel, coerce_numbers_to_str=True):
    kind: Literal["when", "where", "who", "what", "text", "count", "yesno", "exact", "show", "none"]
    question: str
    accept: list[str] = []
    photos: list[str] = []  # all valid evidence, relative to the folder
    style: str = ""  # any word by which to group the results
    before: list[str] = []  # earlier messages of the conversation


@dataclass(frozen=True)
class Attempt:
    case: Case
    answers: tuple[Answer, ...]
    outcome: Outcome


def read_cases(path: Path, folder: Path, limit: int | None = None) -> list[Case]:
    cases = []
    for number, line in enumerate(read_text(path).split("\n"), 1):
        if not line.strip():
            continue
        try:
            case = Case.model_validate_json(line)
        except ValidationError as error:
            first = error.errors()[0]
            raise malformed(path, " ".join([f"line {number}", *map(str, first["loc"])]), first["msg"]) from error
        if problem := _problem(case, folder):
            raise malformed(path, f"line {number}", problem)
        cases.append(case)
    if not cases:
        raise LookbackError(f"{path} holds no questions.")
    return sampled(cases, limit)


def sampled(cases: list[Case], limit: int | None) -> list[Case]:
    return random.Random(SEED).sample(cases, limit) if limit and limit < len(cases) else cases


def run(
    assistant: Assistant, cases: Sequence[Case], folder: Path, out: Path, on_progress: Callable[[int, int], None]
) -> dict[str, Any]:
    """The report. It is also written to `out`, beside a page of the misses."""
    attempts: list[Attempt] = []
    for case in cases:
        on_progress(len(attempts), len(cases))
        attempts.append(attempt(assistant, case, folder))
    on_progress(len(attempts), len(cases))
    page, summary = out.resolve() / "misses.html", out.resolve() / "report.json"
    report = {
        **summarise([each.outcome for each in attempts]),
        **_honesty(attempts),
        "files": [str(summary), str(page)],
    }
    out.mkdir(parents=True, exist_ok=True)
    summary.write_text(json.dumps(report, indent=1) + "\n", encoding="utf-8")
    missed = [each for each in attempts if not each.outcome.first]
    write_page(page, folder.name, (_miss(assistant, each) for each in missed), len(missed))
    return report


def attempt(assistant: Assistant, case: Case, folder: Path) -> Attempt:
    """The assistant hears the messages only. A miss is rejected once, unless flipping yes and no would mend it."""
    conversation = assistant.conversation()
    for message in case.before:
        conversation.say(message)
    answers = [conversation.say(case.question)]
    first, second, runner_up = is_right(case, answers[0], folder), False, False
    if not first and case.kind != "yesno":
        if conversation.plan and answers[0].plan:
            others = _others(assistant.answerer.ranking(conversation.plan), answers[0])
            runner_up = any(is_right(case, other, folder) for other in itertools.islice(others, 1))
        answers.append(conversation.reject())
        second = is_right(case, answers[1], folder)
    tries = tuple(answer.value or answer.text for answer in answers)
    return Attempt(case, tuple(answers), Outcome(case.kind, tries, first, second, runner_up))


def is_right(case: Case, answer: Answer, folder: Path) -> bool:
    evidence = {_located(name, folder) for name in case.photos}
    hits = [not evidence.isdisjoint(photo.paths) for photo in answer.photos]
    if case.kind == "none":
        return answer.value is None and not hits
    if case.kind == "show":
        return 2 * sum(hits) / (len(evidence) + len(hits)) >= MIN_F1
    if answer.value is None or (evidence and case.accept != ["no"] and not any(hits[:EVIDENCE_SEEN])):
        return False
    if case.kind in ("count", "yesno", "exact"):
        return fold(answer.value) in map(fold, case.accept)
    if case.kind == "when":
        return any(_same_time(answer.value, accepted, is_event=len(evidence) > 1) for accepted in case.accept)
    return any(_names(answer.value, accepted, case.kind) for accepted in case.accept)


def _honesty(attempts: Sequence[Attempt]) -> dict[str, Any]:
    """In per cent: the first replies that gave a wrong value, and those that were right in each style."""
    wrong = [not each.outcome.first and each.answers[0].value is not None for each in attempts]
    styles = sorted({each.case.style for each in attempts} - {""})
    right = {style: [each.outcome.first for each in attempts if each.case.style == style] for style in styles}
    return {
        "wrong_values": round(100 * fmean(wrong), 1),
        "first_by_style": {style: round(100 * fmean(firsts), 1) for style, firsts in right.items()},
    }


def _miss(assistant: Assistant, missed: Attempt) -> Miss:
    photos = [
        (photo.paths[0].name, assistant.library.picture(photo)) for photo in missed.answers[0].photos[:EVIDENCE_SEEN]
    ]
    right = " or ".join(missed.case.accept) or ", ".join(missed.case.photos) or "nothing"
    return Miss(missed.case.question, right, missed.outcome, photos)


def _others(ranking: Iterator[Answer], given: Answer) -> Iterator[Answer]:
    return (answer for answer in ranking if answer.rejects != given.rejects)


def _problem(case: Case, folder: Path) -> str:
    if missing := [name for name in case.photos if not _located(name, folder).is_file()]:
        return f"photos: there is no {missing[0]} in {folder}"
    needed = {"show": "photos", "none": "question"}.get(case.kind, "accept")
    if not getattr(case, needed):
        return f"{needed}: a “{case.kind}” question needs it"
    if case.kind == "when" and not all(map(_period, case.accept)):
        return "accept: write dates as 2022-04-30, 2022-04, 2022 or FROM/TO"
    return ""


def _located(name: str, folder: Path) -> Path:
    return folder.resolve() / name.replace("\\", "/")


def _period(text: str) -> Period | None:
    start, _, end = text.partition("/")
    try:
        return Period(period_of(start).first, period_of(end or start).last)
    except ValueError:
        return None


def _same_time(value: str, accepted: str, is_event: bool) -> bool:
    said, wanted = _period(value), _period(accepted)
    if not said or not wanted:
        return False
    inside = wanted.first <= said.first and said.last <= wanted.last
    overlaps = said.first <= wanted.last and wanted.first <= said.last
    return inside or (is_event and overlaps and (said.last - said.first).days < MAX_EVENT_DAYS)


def _names(value: str, phrase: str, kind: str) -> bool:
    said, wanted = _words(value), _words(phrase)
    limit = len(wanted) + SPARE_WORDS if kind == "what" else MAX_VALUE_WORDS
    return len(said) <= limit and f" {' '.join(wanted)} " in f" {' '.join(said)} "


def _words(text: str) -> Sequence[str]:
    return [word.removesuffix("s") for word in spelling(text)]
