"""The tagger's examples: the labelled messages, each time with other things, places, dates and habits of typing."""

import csv
import random
import re
import zlib
from collections import Counter, defaultdict
from dataclasses import replace
from pathlib import Path

import numpy as np

from albums.places.gazetteer import gazetteer
from albums.places.locations import is_known_place
from assistant.evaluation.records import read_text
from assistant.language.tagger import Message
from assistant.language.tagging import in_names
from assistant.language.tags import Act, Part, Role, Span, Tagged, parse_labelled, split_words
from assistant.plan import Output
from pretrained.errors import LookbackError

MESSAGES = Path(__file__).parent / "data" / "messages"
HELD_OUT = 25  # one message in so many is val, and one is test
SWAPPED = {Role.SEE, Role.EXTRA, Role.EVENT, Role.TIME, Role.PLACE, Role.PERSON, Role.TEXT, Role.NAME, Role.ASIDE}
_COMMON = {"home", "abroad", "foreign", "overseas", "away", "i", "me", "we", "us", "myself"}
_DETERMINERS = {"a", "an", "the", "my", "our", "that", "some"}

Example = tuple[Message, Tagged]


class Examples:
    def __init__(self, folder: Path) -> None:
        self.splits: dict[str, list[Tagged]] = defaultdict(list)
        lines = (line.strip() for file in sorted(MESSAGES.glob("*.txt")) for line in read_text(file).splitlines())
        for line in dict.fromkeys(line for line in lines if line and not line.startswith("#")):
            tagged = parse_labelled(line)
            share = zlib.crc32(" ".join(filter(str.isalnum, tagged.words)).lower().encode()) % HELD_OUT
            self.splits[{0: "val", 1: "test"}.get(share, "train")].append(tagged)
        self._spans: dict[tuple[Role, str], list[tuple[str, ...]]] = defaultdict(list)
        for span in (span for tagged in self.splits["train"] for span in tagged.having(*SWAPPED)):
            self._spans[_slot(span)].append(span.words)
        self._described, self._places = _region_descriptions(folder), _places()

    def frame_words(self) -> list[str]:
        """Those that questions leave unmarked more than once."""
        questions = [tagged for tagged in self.splits["train"] if tagged.intent in (*Output, Act.INSTEAD, Act.NARROW)]
        counts = Counter(word for tagged in questions for word in tagged.only(*set(Part) - {Part.ALSO}).frame().split())
        return sorted(word for word, count in counts.items() if count > 1)

    def held_out(self, split: str) -> list[Example]:
        return [_hinted(tagged, random.Random(0)) for tagged in self.splits[split]]

    def epoch(self, rng: random.Random) -> list[Example]:
        return [_hinted(_as_typed(self._varied(tagged, rng), rng), rng) for tagged in self.splits["train"]]

    def _varied(self, tagged: Tagged, rng: random.Random) -> Tagged:
        spans = [replace(span, words=self._other(span, rng)) if rng.random() < 0.5 else span for span in tagged.spans]
        if isinstance(tagged.intent, Output) and rng.random() < 0.05:
            aside = Span(rng.choice(self._spans[Role.ASIDE, ""]), Role.ASIDE)
            spans.insert(rng.choice([0, len(spans)]), aside)
        return replace(tagged, spans=tuple(spans))

    def _other(self, span: Span, rng: random.Random) -> tuple[str, ...]:
        role, shape = _slot(span)
        if role is Role.PLACE and shape == "name" and rng.random() < 0.6:
            return rng.choice(self._places)
        if role is Role.SEE and shape == "determined" and rng.random() < 0.3:
            return (span.words[0], *rng.choice(self._described))
        if role is Role.TIME:
            words = rng.choice(self._spans[role, shape])
            return tuple(re.sub(r"\b(19|20)\d\d\b", lambda _: str(rng.randint(1995, 2030)), word) for word in words)
        return rng.choice(self._spans[role, shape]) if role in SWAPPED else span.words


def _slot(span: Span) -> tuple[Role, str]:
    """Spans of one slot can stand in each other's sentences."""
    first, role = span.words[0].lower(), Role.SEE if span.role is Role.EXTRA else span.role
    if role in (Role.PLACE, Role.PERSON):
        return role, first if first in _COMMON else "owner" if span.words[-1].endswith("'s") else "name"
    if role is Role.TIME:
        return role, "led" if re.fullmatch("before|after|since|between|from|until|in|on|at|during", first) else ""
    if role not in (Role.SEE, Role.EVENT):
        return role, ""
    if first in _DETERMINERS:
        return role, "determined"
    return role, "doing" if first.endswith("ing") else "long" if len(span.words) > 2 else "short"


def _as_typed(tagged: Tagged, rng: random.Random) -> Tagged:
    """People leave out capitals and punctuation, and make slips."""
    lower, dictated, spans = rng.random() < 0.35, rng.random() < 0.25, []
    for span in tagged.spans:
        words = [word for word in span.words if not (dictated and word in ",.?!;:")]
        words = [_slip(word, rng) if len(word) > 3 and rng.random() < 0.01 else word for word in words]
        spans += [replace(span, words=tuple(word.lower() if lower else word for word in words))] if words else []
    return replace(tagged, spans=tuple(spans) or tagged.spans)


def _slip(word: str, rng: random.Random) -> str:
    at = rng.randrange(1, len(word) - 1)
    start, letter, following, end = word[:at], word[at], word[at + 1], word[at + 2 :]
    return start + rng.choice([following, following + letter, letter * 2 + following]) + end


def _hinted(tagged: Tagged, rng: random.Random) -> Example:
    """As from a library that knows only some of the names."""

    def known(role: Role) -> list[bool]:
        knows = [span.role is role and span.lower not in _COMMON and rng.random() < 0.6 for span in tagged.spans]
        return [hit or rng.random() < 0.004 for span, hit in zip(tagged.spans, knows, strict=True) for _ in span.words]

    on_the_map = in_names(tagged.words, is_known_place)
    return Message(tagged.words, np.logical_or(on_the_map, known(Role.PLACE)).tolist(), known(Role.PERSON)), tagged


def _places() -> list[tuple[str, ...]]:
    world = gazetteer()
    names = [world.town(number).name for number in np.flatnonzero(world.population > 300_000).tolist()]
    names += [world.town(number).name for number in range(0, len(world.population), 100)]
    names += 6 * [country["name"] for country in world.countries.values()]
    return [tuple(split_words(name)) for name in names if re.fullmatch(r"[\w' -]+", name)]


def _region_descriptions(folder: Path) -> list[tuple[str, ...]]:
    """FACTUAL's descriptions that are noun phrases."""
    if not (path := next(folder.rglob("factual_sg.csv.gz"), None)):
        raise LookbackError(f"There is no factual_sg.csv.gz under {folder}. docs/networks.md says where it is from.")
    texts = (row["caption"].lower().strip(" .") for row in csv.DictReader(read_text(path).splitlines()))
    phrases = (text for text in texts if not re.search(r"[^a-z ]|\b(is|are|has|have|this|there|photo|picture)\b", text))
    return [words for text in phrases if (words := tuple(re.sub(r"^(a|an|the) ", "", text).split()))]
