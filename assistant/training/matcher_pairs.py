"""The matcher's training pairs from captions and from lists of what occasions hold."""

import csv
import random
import re
import tomllib
import zlib
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from pathlib import Path

from pydantic import BaseModel

from assistant.evaluation.records import parse_json, read_text
from pretrained.errors import LookbackError
from pretrained.text.english import content_words, with_ing
from scene_graph.vocabulary import COLOURS, is_person

OCCASIONS = Path(__file__).parent / "data" / "occasions.toml"
REGIONS = 7000
ABOUT_AN_OCCASION = ["{}", "{}", "When was the {}?", "Where was our {}?", "Show me photos of the {}", "my {} pictures"]
ABOUT_A_THING = ["{}", "The photo shows {}.", "There is {}."]


@dataclass(frozen=True)
class Pair:
    """A sentence that bears on a question, and on its answer where one is given."""

    kind: str  # the figures are reported by kind
    split: str
    question: str
    sentence: str
    answer: str = ""
    topic: str = ""  # pairs of one topic are easy to confuse, so they serve as each other's negatives
    wrong: tuple[str, ...] = ()  # the data's own wrong options


def split_of(key: object) -> str:
    """A tenth each for val and test. All pairs with one key, such as an image, stay together."""
    return {0: "val", 1: "test"}.get(zlib.crc32(str(key).encode()) % 10, "train")


class _Asked(BaseModel):
    question: str
    answer: str


class _Captioned(BaseModel):
    image_id: int
    held_out: bool
    captions: list[str]
    qas: list[_Asked]


def caption_pairs(path: Path) -> Iterator[Pair]:
    """A VQA question with the COCO caption of its image that shares most words with it and its answer."""
    for line in filter(str.strip, read_text(path).split("\n")):
        image = parse_json(line, _Captioned, path)
        split = "test" if image.held_out else "val" if split_of(image.image_id) == "val" else "train"
        for asked in image.qas:
            if asked.answer in ("yes", "no") or not image.captions:
                continue
            question, answer = content_words(asked.question), content_words(asked.answer)
            said = {caption.strip(): content_words(caption) for caption in image.captions}
            best = max(said, key=lambda caption: 2 * len(answer & said[caption]) + len(question & said[caption]))
            topic = " ".join(asked.question.lower().split()[:2])
            yield Pair("caption, question", split, asked.question, best, topic=topic)
            if answer & said[best] or not (asked.answer.isdigit() or asked.answer in COLOURS):  # else it can't be told
                yield Pair("caption, option", split, asked.question, best, asked.answer, topic)


def region_pairs(path: Path, left_out: Collection[int], chance: random.Random) -> Iterator[Pair]:
    """A question made from one fact of a FACTUAL scene graph, with the description that states the fact."""
    rows = list(csv.DictReader(read_text(path).splitlines(), restval=""))
    if not rows or not {"image_id", "caption", "scene_graph"} <= rows[0].keys():
        raise LookbackError(f"{path} needs the columns image_id, caption and scene_graph.")
    banned = set(map(str, left_out))
    rows = [row for row in rows if row["image_id"] not in banned]
    for row in chance.sample(rows, min(REGIONS, len(rows))):
        facts = [fact.split(" , ") for fact in re.findall(r"\( ([^()]+) \)", row["scene_graph"])]
        if questions := [asked for fact in facts if len(fact) == 3 for asked in _questions(*fact)]:
            question, answer, topic = chance.choice(questions)
            split = split_of(row["image_id"])
            yield Pair("region, question", split, question, row["caption"], topic=topic)
            yield Pair("region, option", split, question, row["caption"], answer, topic)


def _questions(subject: str, predicate: str, target: str) -> Iterator[tuple[str, str, str]]:
    """Question, answer and topic."""
    if predicate == "is":
        if target in COLOURS:
            yield f"What color is the {subject}?", target, "colour"
        elif target.isdigit():
            yield f"How many {subject} are there?", target, "number"
        elif target.endswith("ing"):
            yield f"What is the {subject} doing?", target, "doing"
        return
    if predicate == "have":
        yield f"What does the {subject} have?", target, "have"
        return
    doing, asking = with_ing(predicate), "Who" if is_person(subject) else "What"
    yield f"What is the {subject} {doing}?", target, predicate
    yield f"{asking} is {doing} the {target}?", f"the {subject}", asking
    if doing == predicate:  # a preposition
        yield f"Where is the {subject}?", f"{predicate} the {target}", "where"


def occasion_pairs(chance: random.Random) -> Iterator[Pair]:
    """A scene word with a thing that is seen there. Things are held out, so every occasion is still taught."""
    for names, things in tomllib.loads(read_text(OCCASIONS)).items():
        for thing in things.split("; "):
            for name in names.split(", "):
                for wording in chance.sample(ABOUT_AN_OCCASION, 2):
                    sentence = chance.choice(ABOUT_A_THING).format(thing)
                    yield Pair("scene word, thing", split_of(thing), wording.format(name), sentence)
