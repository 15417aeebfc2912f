"""Picks the words of a page that answer a question. Nothing can be picked that OCR did not see.

Each run of words is scored by an extractive reader, by the labels around it, and by its shape for what is asked.
The likeliest are then read again.
"""

import functools
import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.special import softmax

from assistant.documents.layout import Cell, laid_out
from assistant.documents.rereading import reread
from assistant.documents.topics import nouns_of, support
from assistant.readers.words import keywords
from pretrained.extractor import Extractor
from pretrained.minilm import MiniLM
from pretrained.ocr import Line
from pretrained.smolvlm import SmolVLM
from pretrained.text.english import is_ordinary
from pretrained.text.words import fold

WEIGHTS = Path(__file__).parents[1] / "weights" / "reading.json"
MOST_WORDS, MOST_LINES, SHORTLIST = 7, 150, 10
SAME_MEANING = 0.6  # cosine
_WANTED = {
    "money": r"how much|cost|price|pay|paid|spen[dt]|total|fee|fare|bill|balance|owe|charge|c[ao]me to",
    "time": r"what time|when|until|till|opens?|closes?|how long",
    "clock": r"what time|time",
    "person": r"who|whose|speaker|author",
    "date": r"when|date|which day|what day|expir\w+|due|deadline|year",
    "number": r"how (many|long|far|high|big|heavy|fast|hot|often)|score|size|dose|altitude|height|weight|temperature|"
    r"level|floor",
    "code": r"number|no|code|password|pin|serial|model|ref\w*|id|seat|gate|platform|room|row|coach|plate|login",
    "phone": r"phone|ring|call|tel",
    "name": r"who|whose|name|called|brand|title|make|which|shop|store",
    "address": r"where|address|street|website|e ?mail",
}
_SHAPES = {
    "amount": r"^\D{0,4}\d[\d,. ]*[.,]\d\d\D{0,4}$|^[£$€¥]\S+$|^\S+ ?(€|kr|zł|kč|chf)$",
    "time": r"\d[:h.]\d\d\b|\d ?[ap]m\b",
    "date": r"\d[/.-]\d+[/.-]\d|\d/\d|\b(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec|mon|tue|wed|thu|fri|sat|sun)",
    "number": r"^[\d,.]+$",
    "measure": r"^[\d,.]+ ?[^\d\s]{1,7}$",
    "code": r"^(?=\S*\d)(?=\S*[a-z-])\S+$",
    "digits": r"^[\d+() -]{7,}$",
    "address": r"^\d+\w? \D{6,}$|^\D{6,} \d+\w?$|@|www|\.(com|org)",
    "words": r"^\D+$",
    "mixed": r"^\D{3,} .*\d",
}
_SHOWN_BY_SHAPE = r"costs?|price|total|time|day|date|number|name|code|amount|phone"
_ITEM = re.compile(
    r"(?:how much (?:was|were|is|are|did)|what did|price of) (?:the|an?|my|our) (\w+)|(\w+) (?:number|password)"
)
# What an answer of these kinds cannot do without.
_NEEDS = {
    r"costs?|price|fee|fare|tip|(pay|paid|spen[dt]) (for|at|on|in)": r"\d(?![\d,.]* ?(%|[kmc]?[glm]\b))|free",
    r"what time|how (many|much|far|high|long)|altitude|height|weight|number": r"\d|half|one|two|three|free",
    r"how much (was|were|is|are|did)": r"[£$€¥]|\d[.,]\d\d\b|\d ?(kr|eur|usd|p)\b|^\D{0,4}[\d,]+\D{0,6}$|free",
    r"(what|which|my) (platform|gate|seat|room|bay)": r"\d|\b[a-z]$",
    r"address": r"\d|@|www|\.\w\w|street|road|lane|square|way\b|stra(ss|ß)e|\b(rue|via|calle)\b",
    r"temperature|how (hot|cold|warm)": r"°|deg|\d ?[cf]\b",
    r"^who|called$": r"^\D*[^\W\d]{3}\D*\d*$",
}
# On a bill, in the languages that travellers meet most.
_SUM = re.compile(
    r"\b(total[et]?|totaal|summe|gesamt\w*|sum|suma|razem|celkem|"
    r"to pay|payer|pagar|zahlen|charged|paid|due|amount|betrag|betala|alt)\b"
)
_BESIDE_THE_SUM = re.compile(r"\b(sub ?total|cash|change|vat|tax|tip|tendered|mwst|iva|tva|bar|saved?|ht|net+o)\b")


class Finding(NamedTuple):
    text: str
    chance: float
    line: Line
    label: str  # the words to its left


@dataclass(frozen=True)
class Run:
    cell: Cell
    start: int  # in its line
    end: int

    @property
    def text(self) -> str:
        return self.cell.line.text[self.start : self.end].strip(' ,.:;()"“”')

    @property
    def span(self) -> tuple[int, int]:
        """In the page's text."""
        start = self.cell.start + self.cell.line.text.index(self.text, self.start)
        return start, start + len(self.text)


Features = dict[str, float]
Described = tuple[list[Run], list[Features]]  # after the runs' features come those of there being no answer


def kinds_wanted(question: str) -> list[str]:
    return [name for name, pattern in _WANTED.items() if re.search(rf"\b({pattern})\b", fold(question))]


def can_answer(text: str, question: str) -> bool:
    needs = (need for asking, need in _NEEDS.items() if re.search(rf"\b({asking})\b", fold(question)))
    return all(re.search(need, text.lower()) for need in needs)


@functools.cache
def fitted(part: str) -> dict[str, float]:
    return json.loads(WEIGHTS.read_bytes())[part]


def scored(weights: Features, candidates: Sequence[Features]) -> np.ndarray:
    return np.array([sum(weights.get(name, 0) * value for name, value in each.items()) for each in candidates])


@dataclass(frozen=True)
class Extraction:
    extractor: Extractor
    minilm: MiniLM
    smolvlm: SmolVLM

    def findings(self, question: str, lines: Sequence[Line]) -> list[Finding]:
        """The best first. Runs that overlap are one finding. The chance that is left is that of no answer."""
        runs, features = self.shortlisted(question, lines, self.described(question, lines), fitted("answers"))
        chances = softmax(scored(fitted("rereading"), features))
        item = " ".join(map("".join, _ITEM.findall(fold(question))))
        page = "\n".join(line.text for line in lines)
        lacks_item = min(support(_asked_nouns(item), page, self.minilm), default=1) < SAME_MEANING
        found: dict[Run, float] = {}
        for at in np.argsort(-chances[:-1]):
            if lacks_item and self._is_for_another(_sides(runs[at])["before"], question):
                continue
            same = next((other for other in found if _is_same(runs[at], other)), runs[at])
            found[same] = found.get(same, 0) + float(chances[at])
        return sorted(
            (Finding(run.text, chance, run.cell.line, run.cell.left) for run, chance in found.items()),
            key=lambda f: -f.chance,
        )

    def shortlisted(self, question: str, lines: Sequence[Line], described: Described, weights: Features) -> Described:
        """The likeliest runs, each with its score so far and a second opinion."""
        (runs, features), scores = described, scored(weights, described[1])
        best = [at for at in np.argsort(-scores[:-1]) if not features[at]["cannot answer"]][:SHORTLIST]
        page, spans = laid_out(lines[:MOST_LINES])[0], [runs[at].span for at in best]
        opinions = reread(self.smolvlm, question, page, spans) if best else [{}]
        return [runs[at] for at in best], [
            {"first": scores[at], **opinion} for at, opinion in zip([*best, -1], opinions, strict=True)
        ]

    def _is_for_another(self, label: str, question: str) -> bool:
        """The lasagne's price is not the wine's. A sum is everything's, and an abbreviation may mean anything."""
        own = [noun for noun in _asked_nouns(label) if is_ordinary(noun) and len(noun) > 4]
        return bool(own) and not _SUM.search(fold(label)) and max(support(own, question, self.minilm)) < SAME_MEANING

    def described(self, question: str, lines: Sequence[Line]) -> Described:
        text, cells = laid_out(lines[:MOST_LINES])
        runs = [run for cell in cells for run in _runs(cell) if run.text]
        marks, asked = self.extractor.marks(question, text), keywords(question)
        labels = list({_lettered(side) for run in runs for side in _sides(run).values()} - {""})
        vectors = self.minilm.embed_texts([question, *labels])
        closeness = dict(zip(labels, (vectors[1:] @ vectors[0]).tolist(), strict=True))
        wanted = kinds_wanted(question)
        heading = keywords(cells[0].line.text)  # it names the document, and so tells no line from another
        usual, features = float(np.median([cell.line.height for cell in cells])), []
        largest = max((_number(run.text) for run in runs if re.search(_SHAPES["amount"], run.text.lower())), default=0)
        for run in runs:
            cell, own = run.cell, keywords(run.text)
            read = float(marks.starts[cell.start + run.start] + marks.ends[cell.start + run.end - 1])
            label = fold(_sides(run)["before"])
            shapes = [name for name, pattern in _SHAPES.items() if re.search(pattern, run.text.lower())]
            shapes += ["sum"] * bool(_SUM.search(label)) + ["beside sum"] * bool(_BESIDE_THE_SUM.search(label))
            shapes += ["heading"] * (cell.row == 0) + ["largest amount"] * (
                "amount" in shapes and _number(run.text) == largest
            )
            each = {
                "reader": max(read, -24),
                "reader's chance": float(np.exp(read / 3)),
                "repeats the question": _shared(own, asked) / max(len(own), 1),
                "starts its value": float(not (lead := cell.line.text[: run.start].strip()) or lead.endswith(":")),
                "ends its line": float(run.end == len(cell.line.text)),
                "cuts a number": float(bool(re.match(r" \d", cell.line.text[run.end :]) or lead[-1:].isdigit())),
                "cuts a name": float(
                    run.text[0].isupper() and bool(re.match(r" [A-Z][a-z]", cell.line.text[run.end :]))
                ),
                "numbers": float(min(3, len(re.findall(r"\d[\d:.,/-]*", run.text)))),
                "line is asked": min(2, _shared(keywords(f"{cell.left} {cell.line.text}") - own, asked - heading)),
                "cannot answer": float(not can_answer(run.text, question)),
                "words": float(np.log(len(run.text.split()))),
                "size": float(np.log(cell.line.height / usual)),
                **{f"{kind}: {shape}": 1.0 for kind in ["any", *wanted] for shape in shapes},
            }
            for side, words in _sides(run).items():
                each[f"{side} is close"] = closeness.get(_lettered(words), 0)
                each[f"{side} is asked"] = min(2, _shared(keywords(words), asked))
                each[f"{side} is all asked"] = _shared(said := keywords(_lettered(words)), asked) / max(len(said), 1)
                each[f"{side} is a heading"] = each[f"{side} is asked"] * (cell.row <= (side == "above"))
            features.append(each)
        written, page = keywords(text), "\n".join(cell.line.text for cell in cells)
        nouns = support(_asked_nouns(question), page, self.minilm)
        none = {
            "none": 1.0,
            "reader": max(marks.none, -24),
            "reader's none": max(marks.none, -24),
            "none: words not there": min(3, len(asked) - _shared(asked, written)),
            "none: closest label": max(closeness.values(), default=0),
            "none: weakest noun": min(nouns, default=1),
            "none: nouns not there": min(3, sum(each < SAME_MEANING for each in nouns)),
            "none: choices": float(np.log1p(len(runs))),
            **{f"{kind}: none": 1.0 for kind in wanted},
        }
        return runs, [*features, none]


def _asked_nouns(question: str) -> list[str]:
    """Those of the clause that asks, but for the ones such as "price" that a value's shape can show."""
    clauses = re.split(r"[,.?!;] ", question)
    asking = next((each for each in clauses[::-1] if re.search(r"(?i)\b(wh\w+|how)\b", each)), question)
    return [noun for noun in nouns_of(asking) if not re.fullmatch(_SHOWN_BY_SHAPE, noun)]


def _runs(cell: Cell) -> Iterator[Run]:
    words = [word.span() for word in re.finditer(r"[^\W\d]{2,}:|\S+", cell.line.text)]
    for first, (start, _) in enumerate(words):
        yield from (Run(cell, start, end) for _, end in words[first : first + MOST_WORDS])


def _sides(run: Run) -> dict[str, str]:
    cell, text = run.cell, run.cell.line.text
    before, after = text[: run.start].strip() or cell.left, text[run.end :].strip() or cell.right
    return {"before": before, "after": after, "row": cell.left, "above": cell.above, "below": cell.below}


def _number(amount: str) -> int:
    return int(re.sub(r"\D", "", amount)[:12] or 0)


def _lettered(text: str) -> str:
    return " ".join(word for word in fold(text).split() if word.isalpha())


def _shared(words: frozenset[str], asked: frozenset[str]) -> int:
    """A label is often cut short: PLAT, EXP."""
    return sum(word in asked or (len(word) > 2 and any(each.startswith(word) for each in asked)) for word in words)


def _is_same(run: Run, other: Run) -> bool:
    return run.text == other.text or (run.cell is other.cell and run.start < other.end and other.start < run.end)
