"""The tagger's examples: phrasings crossed with subjects, places and dates, and real questions about photos."""

import csv
import json
import random
import re
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from albums.places.gazetteer import gazetteer
from assistant.evaluation.records import read_text
from assistant.language.tagger import Tagged, split_words
from assistant.question import SEEN_KINDS, Kind, Role
from assistant.training.grammar import Grammar, Phrasing
from pretrained.errors import LookbackError

DATA = Path(__file__).parent / "data"
REAL_SHARE = 0.12
_UNADORNED = {Kind.REJECT, Kind.GREETING, Kind.THANKS, Kind.INSTEAD, Kind.NARROW, Kind.CORRECT, Kind.NOT_THIS_PHOTO}
_DETERMINERS = {"the", "this", "that", "these", "those"}
_NOT_THINGS = {"color", "picture", "photo", "image", "weather", "name", "background", "foreground", "left", "right"}
_NOT_THINGS |= {"top", "front", "side", "middle", "scene", "time", "day", "number", "shape", "type", "kind", "back"}


@dataclass(frozen=True)
class Example:
    tagged: Tagged
    is_place: list[bool]
    is_person: list[bool]


class Examples:
    def __init__(self, folder: Path) -> None:
        descriptions, nouns, attributes = _region_descriptions(_find(folder, "factual_sg.csv.gz"))
        self._grammar = Grammar(_read("fillers.txt") + _read("phrasings.txt"), _fillers(descriptions, nouns))
        unseen = Grammar(_read("unseen.txt"), {}).phrasings
        self._splits = {"train": self._grammar.phrasings, "val": unseen[::2], "test": unseen[1::2]}
        questions = _real_questions(_find(folder, "vqa_coco_captions.jsonl.gz"))
        things = set(nouns) - _NOT_THINGS
        self._real = [found for question in questions if (found := _marked_up(question, things, attributes))]

    def sample(self, split: str, count: int, seed: int) -> list[Example]:
        rng = random.Random(seed)
        phrasings = self._splits[split]
        of_kind = Counter(phrasing.kind for phrasing in phrasings)
        weights = [of_kind[phrasing.kind] ** -0.15 for phrasing in phrasings]  # rare kinds get a little more
        chosen = rng.choices(phrasings, weights, k=count)
        if split == "train":
            chosen = [rng.choice(self._real) if rng.random() < REAL_SHARE else phrasing for phrasing in chosen]
        return [_as_typed(self._grammar.sample(_adorned(phrasing), rng), rng) for phrasing in chosen]


def _read(name: str) -> str:
    return (DATA / name).read_text(encoding="utf-8")


def _adorned(phrasing: Phrasing) -> Phrasing:
    if phrasing.kind in _UNADORNED:
        return replace(phrasing, pattern=f"{phrasing.pattern} (.|!|?|||)")
    return replace(phrasing, pattern=f"$intro {phrasing.pattern} $outro (?|?|.||)")


def _as_typed(tagged: Tagged, rng: random.Random) -> Example:
    """Adds people's capitals and slips, and a library that knows only some of the names."""
    words = [
        _slip(word, rng) if len(word) > 3 and word.isalpha() and rng.random() < 0.015 else word for word in tagged.words
    ]
    words = [word.lower() for word in words] if rng.random() < 0.4 else [words[0].capitalize(), *words[1:]]

    def hints(role: Role, known: float) -> list[bool]:
        knows = rng.random() < known
        return [knows if actual is role else rng.random() < 0.01 for actual in tagged.roles]

    return Example(replace(tagged, words=tuple(words)), hints(Role.PLACE, 0.65), hints(Role.PERSON, 0.7))


def _slip(word: str, rng: random.Random) -> str:
    at = rng.randrange(1, len(word) - 1)
    start, letter, following, end = word[:at], word[at], word[at + 1], word[at + 2 :]
    return start + rng.choice([following, following + letter, letter * 2 + following]) + end


def _fillers(descriptions: list[str], nouns: list[str]) -> dict[str, Callable[[random.Random], str]]:
    world = gazetteer()

    def plain(names: Iterable[str]) -> list[str]:
        return [name for name in names if re.fullmatch(r"[\w' -]+", name)]

    towns = plain(world.town(number).name for number in np.flatnonzero(world.population > 15_000).tolist())
    cities = plain(world.town(number).name for number in np.flatnonzero(world.population > 500_000).tolist())
    countries = plain(country["name"] for country in world.countries.values())

    def date_digits(rng: random.Random) -> str:
        day, month, year = rng.randint(1, 28), rng.randint(1, 12), rng.randint(1995, 2030)
        mark = rng.choice("//.-")
        forms = [(day, month, year), (f"{month:02}", f"{day:02}", year), (year, f"{month:02}", f"{day:02}")]
        return mark.join(map(str, rng.choice([*forms, (day, month, f"{year % 100:02}")])))

    return {
        "described": lambda rng: rng.choice(descriptions),
        "noun": lambda rng: rng.choice(nouns),
        "town": lambda rng: rng.choice(rng.choice([towns, cities])),
        "country": lambda rng: rng.choice(countries),
        "date_digits": date_digits,
    }


def _find(folder: Path, name: str) -> Path:
    if path := next(folder.rglob(name), None):
        return path
    raise LookbackError(f"There is no {name} under {folder}. docs/networks.md says what the tagger is trained on.")


def _region_descriptions(path: Path) -> tuple[list[str], list[str], set[str]]:
    """FACTUAL's descriptions that are noun phrases, and the nouns and attributes of its graphs."""
    descriptions = []
    nouns: Counter[str] = Counter()
    attributes: Counter[str] = Counter()
    for row in csv.DictReader(read_text(path).splitlines()):
        text = re.sub(r"^(a|an|the) ", "", row["caption"].lower().strip(" ."))
        if re.fullmatch(r"[a-z ]+", text) and not re.search(r"\b(is|are|has|have|this|there|photo|picture)\b", text):
            descriptions.append(text)
        for subject, predicate, target in re.findall(r"\( ([a-z ]+) , ([a-z ]+) , ([a-z ]+) \)", row["scene_graph"]):
            nouns[subject] += 1
            (attributes if predicate == "is" else nouns)[target] += 1
    common = [noun for noun, count in nouns.items() if count >= 3 and count > attributes[noun]]
    return descriptions, common, {word for word, count in attributes.items() if count >= 2}


def _real_questions(path: Path) -> list[str]:
    rows = [json.loads(line) for line in read_text(path).splitlines() if line.strip()]
    return [pair["question"] for row in rows if not row["held_out"] for pair in row["qas"]]


def _marked_up(question: str, nouns: set[str], attributes: set[str]) -> Phrasing | None:
    """A VQA question as a phrasing: "the" and the things after it find the photo, and the other words ask about it."""
    words = split_words(question.lower().rstrip("? "))
    text = " ".join(words)
    kind = _kind_of(text)
    if kind not in SEEN_KINDS or not re.fullmatch(r"[a-z' ]+", text):
        return None
    # One letter a word, so that noun phrases can be found by a pattern.
    classes = {**dict.fromkeys(attributes, "a"), **dict.fromkeys(nouns, "n"), **dict.fromkeys(_DETERMINERS, "d")}
    classes |= dict.fromkeys(("in", "on", "with", "of", "at", "near", "by"), "p")
    shape = "".join("-" if word in _NOT_THINGS else classes.get(word.removesuffix("'s"), "-") for word in words)
    subject = re.search(r"d[an]*n" if kind is Kind.YES_NO else r"d[an]*n(pd[an]*n)*", shape)
    if not subject or words[subject.start()] != "the":
        return None
    before, named, after = (
        " ".join(part) for part in (words[: subject.start()], words[slice(*subject.span())], words[subject.end() :])
    )
    if kind is Kind.COUNT_THINGS:
        before = re.sub(r"how many (.+?)(?= (is|are|do|does|can|in|on|have)\b|$)", r"how many [counted \1]", before)
    return Phrasing(kind, f"[ask {before} [subject {named}] {after}] $in_photo")


def _kind_of(question: str) -> Kind:
    if re.search(r"\b(say|says|written|printed|brand|word|words|letter|letters|name|number)\b", question):
        return Kind.TEXT if question.startswith("wh") else Kind.OTHER
    if question.startswith("how many"):
        return Kind.COUNT_THINGS
    if re.match(r"(is|are|does|do|can|has|was) ", question):
        return Kind.YES_NO
    return Kind.WHAT if re.match(r"(what|which|how|why)\b(?! (time|year|city|country|day))", question) else Kind.OTHER
