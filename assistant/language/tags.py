"""What the tagger says of a message: its intent, and each word's role and part.

assistant/training/data/messages/README.md explains every label, with examples.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import StrEnum, auto

from assistant.plan import Output

_WORD = re.compile(r"\w+(?:[-/:']\w+|(?<=\d)[.,]\d+|\.(?:jpe?g|png|heic|mov|mp4)\b)*|'\d\d\b|[^\w\s]", re.IGNORECASE)


class Act(StrEnum):
    """The intents that are no question of their own. A question's intent is its `Output`."""

    INSTEAD = auto()
    NARROW = auto()
    REJECT = auto()
    DROP = auto()
    CORRECT = auto()
    FACT = auto()
    RECALL = auto()
    REMARK = auto()
    UNDO = auto()
    CORRECTIONS = auto()
    YES = auto()
    NO = auto()
    GREETING = auto()
    THANKS = auto()
    HELP = auto()
    UNKNOWABLE = auto()
    COMMAND = auto()
    FOREIGN = auto()


Intent = Output | Act
INTENTS: list[Intent] = [*Output, *Act]


class Role(StrEnum):
    FRAME = auto()  # "when did we", "photos of"
    SEE = auto()
    EXTRA = auto()
    EVENT = auto()
    TIME = auto()
    TODAY = auto()
    PLACE = auto()
    PERSON = auto()
    TEXT = auto()
    FILE = auto()
    UNIT = auto()
    RANK = auto()
    BY = auto()
    ASK = auto()
    REF = auto()
    NAME = auto()
    WISH = auto()
    ASIDE = auto()


class Part(StrEnum):
    MAIN = auto()
    NOT = auto()
    BEFORE = auto()
    AFTER = auto()
    DURING = auto()
    A = auto()
    B = auto()
    ALSO = auto()


@dataclass(frozen=True)
class Span:
    """Words that have one role. Each word of the frame is a span of its own."""

    words: tuple[str, ...]
    role: Role = Role.FRAME
    part: Part = Part.MAIN

    @property
    def text(self) -> str:
        return re.sub(r" (?=[,.?!;:)%])|(?<=[(#]) ", "", " ".join(self.words)).strip(" ,.?!:;\"“”'")

    @property
    def lower(self) -> str:
        return self.text.lower()


@dataclass(frozen=True)
class Tagged:
    intent: Intent
    spans: tuple[Span, ...]
    chance: float = 1.0  # of the intent
    runner_up: tuple[Intent, float] | None = None

    @property
    def words(self) -> list[str]:
        return [word for span in self.spans for word in span.words]

    def having(self, *roles: Role) -> list[Span]:
        return [span for span in self.spans if span.role in roles and span.text]

    def only(self, *parts: Part) -> "Tagged":
        return replace(self, spans=tuple(span for span in self.spans if span.part in parts))

    def frame(self) -> str:
        """The unmarked words, in lower case."""
        return " ".join(span.words[0].lower() for span in self.spans if span.role is Role.FRAME)

    def before(self, span: Span) -> str:
        """The frame's words between a span and the marked one before it."""
        return " ".join(reversed(list(_frame_words(reversed(self.spans[: self.place_of(span)])))))

    def after(self, span: Span) -> str:
        return " ".join(_frame_words(iter(self.spans[self.place_of(span) + 1 :])))

    def place_of(self, span: Span) -> int:
        return next(at for at, other in enumerate(self.spans) if other is span)


def _frame_words(spans: Iterator[Span]) -> Iterator[str]:
    for span in spans:
        if span.role is not Role.FRAME:
            return
        yield span.words[0].lower()


def split_words(text: str) -> list[str]:
    """Words and punctuation marks. A date such as 30.4.2022 is one word."""
    return _WORD.findall(text.replace("’", "'").replace("‘", "'"))


def parse_labelled(line: str) -> Tagged:
    """From the form in which the training messages are written: "when | when did we see [see the fox]"."""
    name, _, text = line.partition(" | ")
    spans: list[Span] = []
    role, part = Role.FRAME, Part.MAIN
    for piece in re.split(r"([\[{]\w+|[\]}])", text):
        if piece.startswith(("[", "]")):
            role = Role(piece[1:] or Role.FRAME)
        elif piece.startswith(("{", "}")):
            part = Part(piece[1:] or Part.MAIN)
        elif role is Role.FRAME:
            spans += [Span((word,), role, part) for word in split_words(piece)]
        elif words := split_words(piece):
            spans.append(Span(tuple(words), role, part))
    return Tagged(INTENTS[INTENTS.index(name)], tuple(spans))  # type: ignore[arg-type]


def as_labelled(tagged: Tagged) -> str:
    """The reverse of `parse_labelled`, for reading what the tagger made of a message."""
    pieces, part = [], Part.MAIN
    for span in (*tagged.spans, Span(())):
        if span.part is not part:
            pieces += ["}"] * (part is not Part.MAIN) + [f"{{{span.part}"] * (span.part is not Part.MAIN)
        words, part = " ".join(span.words), span.part
        pieces.append(words if span.role is Role.FRAME else f"[{span.role} {words}]")
    return f"{tagged.intent} | {' '.join(pieces).strip()}"
