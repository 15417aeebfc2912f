"""Puts a question to one photo, with the tool that suits its kind."""

import math
from collections.abc import Mapping, Sequence

import numpy as np
from rapidfuzz import fuzz

from albums.library import Library
from albums.photo import Photo
from albums.text import fold
from assistant.looking import read_lines, shot_of
from assistant.panel import Panel
from assistant.question import Kind, Question
from assistant.reader import Guess
from assistant.toolbox import Toolbox
from assistant.wording import MAX_VALUE_WORDS
from models.english import singular
from models.ocr import Line

COUNTS_WEIGHED = 6
DETECTOR_WEIGHT = 1.0
SAME_WORDS = 80  # fuzzy match, out of 100


class Inspector:
    def __init__(self, library: Library, toolbox: Toolbox, panel: Panel) -> None:
        self._library = library
        self._toolbox = toolbox
        self._panel = panel

    def read(self, question: Question, photo: Photo, rejected: Sequence[str] | None = None) -> list[Guess]:
        """Answers, best first, with log-probabilities. With `rejected` it is a second look, which leaves those out."""
        if question.kind is Kind.YES_NO:
            return self._yes_or_no(question.asked, photo)
        if question.kind is Kind.COUNT_THINGS and question.counted:
            return self._count(question, photo, rejected)
        if question.kind is Kind.TEXT:
            return self._written(question.asked, photo, rejected or ())
        return self._consult(question.asked, photo, rejected)

    def _consult(
        self, asked: str, photo: Photo, rejected: Sequence[str] | None, options: Sequence[str] | None = None
    ) -> list[Guess]:
        shots = [shot_of(self._library, photo)]
        if rejected is None:
            return self._panel.first_look(asked, shots, options)
        return self._panel.second_look(asked, shots, rejected, options)

    def _yes_or_no(self, asked: str, photo: Photo) -> list[Guess]:
        picture = self._library.picture(photo)
        yes = np.mean([model.yes(picture, asked) for model in (self._toolbox.blip, self._toolbox.smolvlm)])
        return _ranked({"yes": math.log(yes + 1e-6), "no": math.log(1 - yes + 1e-6)})

    def _count(self, question: Question, photo: Photo, rejected: Sequence[str] | None) -> list[Guess]:
        """The detector counts the boxes; the readers, who hear the whole question, weigh its likeliest numbers."""
        counts = self._toolbox.detector.count(self._library.picture(photo), singular(question.counted.lower()))
        detected = {str(number): chance for number, chance in counts}
        options = list(dict.fromkeys([*list(detected)[:COUNTS_WEIGHED], "1", "2", "3", "4"]))
        return _ranked(
            {
                guess.answer: guess.score + DETECTOR_WEIGHT * math.log(detected.get(guess.answer, 0) + 0.01)
                for guess in self._consult(question.asked, photo, rejected, options)
            }
        )

    def _written(self, asked: str, photo: Photo, rejected: Sequence[str]) -> list[Guess]:
        """OCR spells well but does not know which sign is meant; SmolVLM knows, but may make words up."""
        lines = read_lines(self._library, self._toolbox.ocr, photo)
        said, likelihood = self._toolbox.smolvlm.answer(
            self._library.picture(photo), f"{asked}\nGive a very brief answer."
        )
        said = said.strip(' ."')
        blocks = _blocks(lines)
        tallest = max((_height(line) for line in lines), default=1.0)
        scores = {_joined(block): math.log(max(map(_height, block)) / tallest) - 1 for block in blocks}
        for block in blocks:
            if fuzz.partial_ratio(fold(said), fold(_joined(block))) >= SAME_WORDS:
                scores[_joined(block)] = 1.0
        is_confirmed = fuzz.partial_ratio(fold(said), fold(_joined(lines))) >= SAME_WORDS
        if fold(said):
            scores[said] = 2.0 if is_confirmed else likelihood
        spent = set(map(fold, rejected))
        return _ranked({text: score for text, score in scores.items() if fold(text) not in spent})


def _blocks(lines: Sequence[Line]) -> list[list[Line]]:
    """Lines that stand close together, as on one sign, as long as they fit in a value."""
    blocks: list[list[Line]] = []
    for line in lines:
        fitting = (block for block in blocks if len(_joined([*block, line]).split()) <= MAX_VALUE_WORDS)
        if block := next((block for block in fitting if _adjoins(block[-1], line)), None):
            block.append(line)
        else:
            blocks.append([line])
    return blocks


def _adjoins(one: Line, other: Line) -> bool:
    reach = min(_height(one), _height(other))
    across = max(one.box[0], other.box[0]) - min(one.box[2], other.box[2])
    down = max(one.box[1], other.box[1]) - min(one.box[3], other.box[3])
    return max(across, down) < reach


def _height(line: Line) -> float:
    return max(line.box[3] - line.box[1], 1e-3)


def _joined(lines: Sequence[Line]) -> str:
    return " ".join(line.text for line in lines)


def _ranked(scores: Mapping[str, float]) -> list[Guess]:
    total = float(np.logaddexp.reduce(list(scores.values()))) if scores else 0.0
    return [Guess(answer, scores[answer] - total) for answer in sorted(scores, key=scores.__getitem__, reverse=True)]
