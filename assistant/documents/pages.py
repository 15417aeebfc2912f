"""Answers a question from the text in one photo, and marks the line."""

import math
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from rapidfuzz import fuzz

from assistant.documents import signs
from assistant.documents.extraction import Extraction, can_answer, kinds_wanted
from assistant.documents.layout import rows_of
from assistant.reader import Clue, Guess, Reader, ranked
from pretrained.lazy_image import LazyImage
from pretrained.ocr import Line
from pretrained.text.words import fold

DOCUMENT_LINES = 6
CREDIBLE, SURE = 0.25, 0.6  # chances
_ALL_OF_IT = re.compile(
    r"\b(says?|said|reads?|written|wording|printed|(words?|text)(?= (on|in|of|i[st]|was|are|were|that)\b|$))\b"
)
_ONE_FACT = re.compile(
    r"\b(how|when|where|who|which|what (?!(does|did|do|is|was|were|are|s|words?|text)\b)\w+)\b|about"
)


def asks_for_all(question: str) -> bool:
    """ "What does it say?", but not "what time did it say?"."""
    return bool(_ALL_OF_IT.search(fold(question)) and not _ONE_FACT.search(fold(question)))


def asks_for_a_name(question: str) -> bool:
    """ "Which shop was the sign for?", but not "where was the sign?"."""
    return bool(
        re.search(r"\b(whats?|which)\b", fold(question)) and re.search(r"\b(signs?|called|name)\b", fold(question))
    )


def transcript(lines: Sequence[Line]) -> str:
    return " / ".join(" ".join(line.text for line in row) for row in rows_of(lines))


@dataclass(frozen=True)
class Pages:
    extraction: Extraction
    ocr: Callable[[LazyImage], list[Line]]
    reader: Reader  # tells which of a street's signs is meant

    def read(self, asked: str, said: str, picture: LazyImage, lines: Sequence[Line]) -> list[Guess]:
        """`said` is the whole message, of which `asked` is the question."""
        found = self.facts(said, lines) if not asks_for_all(asked) else []
        is_of_a_page = len(lines) >= DOCUMENT_LINES or "money" in kinds_wanted(asked)  # any sign has some number
        if (found and found[0].score > math.log(SURE) and len(lines) > 2) or (is_of_a_page and not asks_for_all(asked)):
            return found
        guesses = ranked(signs.readings(asked, picture, lines, self.reader, self.ocr))
        fitting = (guess for guess in guesses if asks_for_all(asked) or can_answer(guess.answer, asked))
        return [_marked(guess.answer, guess.score, _holding(guess.answer, lines)) for guess in fitting]

    def facts(self, question: str, lines: Sequence[Line]) -> list[Guess]:
        """None unless the best is credible."""
        findings = self.extraction.findings(question, lines) if lines else []
        if not findings or findings[0].chance < CREDIBLE:
            return []
        return [_marked(each.text, math.log(each.chance), [each.line], each.label) for each in findings[:4]]


def _holding(text: str, lines: Sequence[Line]) -> list[Line]:
    return [line for line in lines if fuzz.partial_ratio(fold(text), fold(line.text)) >= signs.SAME_WORDS][:4]


def _marked(text: str, score: float, lines: Sequence[Line], label: str = "") -> Guess:
    said = f"{label} {transcript(lines)}".strip()
    clue = Clue(0, f"The writing says “{said}”.", tuple((line.text, line.box) for line in lines))
    return Guess(text, score, clues=(clue,) if lines else ())
