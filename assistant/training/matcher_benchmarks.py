"""The matcher's training pairs from Visual7W and MemexQA. Nothing of their test sets becomes a pair."""

import random
import re
from collections.abc import Callable, Iterator
from pathlib import Path

from PIL import Image
from pydantic import BaseModel

from assistant.evaluation.records import read_json, read_text
from assistant.training.matcher_pairs import Pair, split_of
from pretrained.errors import LookbackError
from pretrained.lazy_image import LazyImage
from pretrained.text.english import content_words
from scene_graph.scene import Fact

PICTURES = 2000  # each is read by SigLIP
ANSWERS = 3000
ASPECTS_ASKED = {
    "where": ("indoors", "outdoors", "occasion"),
    "when": ("time", "weather", "season", "occasion"),
    "who": ("people",),
}
ABOUT_THE_WHOLE = re.compile(r"\b(photo\w*|pic|picture|image|scene|shot|taken|this)\b", re.IGNORECASE)


class _Telling(BaseModel):
    type: str
    question: str
    answer: str
    multiple_choices: list[str]


class Visual7WImage(BaseModel):
    image_id: int
    filename: str
    split: str
    qa_pairs: list[_Telling]


class _Visual7W(BaseModel):
    images: list[Visual7WImage]


def read_visual7w(path: Path) -> list[Visual7WImage]:
    return read_json(path, _Visual7W).images


def answer_pairs(images: list[Visual7WImage], chance: random.Random) -> Iterator[Pair]:
    """A question with its answer as the sentence, which teaches what sort of sentence a question calls for."""
    asked = [(image.image_id, each) for image in images if image.split == "train" for each in image.qa_pairs]
    for image_id, each in chance.sample(asked, min(ANSWERS, len(asked))):
        yield Pair("answer, question", split_of(image_id), each.question, each.answer)


def scene_pairs(
    images: list[Visual7WImage], folder: Path, describe: Callable[[LazyImage], list[Fact]]
) -> Iterator[Pair]:
    """A question with what the scene graph itself says of the whole photo."""
    at_hand = [image for image in images if image.split == "train" and (folder / image.filename).is_file()]
    for image in at_hand[:PICTURES]:
        facts, split = describe(_picture(folder / image.filename)), split_of(image.image_id)
        for each in image.qa_pairs:
            for fact in (fact for fact in facts if fact.aspect in ASPECTS_ASKED.get(each.type, ())):
                wrong = tuple(each.multiple_choices)
                yield Pair("scene, option", split, each.question, fact.sentence, each.answer, each.type, wrong)
                if ABOUT_THE_WHOLE.search(each.question):
                    yield Pair("scene, question", split, each.question, fact.sentence)


def _picture(path: Path) -> LazyImage:
    def load() -> Image.Image:
        try:
            with Image.open(path) as image:
                return image.convert("RGB")
        except OSError as error:
            raise LookbackError(f"Could not read the image {path}: {error}.") from error

    return LazyImage(str(path), load)


class _Album(BaseModel, coerce_numbers_to_str=True):
    album_id: str
    flickr_user_id: str
    album_title: str
    album_when: str | None = None
    album_where: str | None = None
    photo_ids: list[str]
    photo_titles: list[str]
    photo_captions: list[str]


class _Question(BaseModel, coerce_numbers_to_str=True):
    question_id: str
    flickr_user_id: str
    question: str
    answer: str
    multiple_choices_4: list[str]
    album_ids: list[str]
    evidence_photo_ids: list[str]


class MemexQA:
    """What a MemexQA folder holds besides its test questions."""

    def __init__(self, folder: Path) -> None:
        test_ids = set(read_text(folder / "test_question.ids").split())
        questions = read_json(folder / "qas.json", list[_Question])
        self._albums = {album.album_id: album for album in read_json(folder / "album_info.json", list[_Album])}
        self._questions = [each for each in questions if each.question_id not in test_ids]
        self._test_users = {each.flickr_user_id for each in questions if each.question_id in test_ids}

    def title_pairs(self) -> Iterator[Pair]:
        """An album's title, often a scene word, with each of its captions."""
        for album in self._albums.values():
            if album.flickr_user_id not in self._test_users:
                for caption in filter(str.strip, album.photo_captions):
                    yield Pair("album title, caption", split_of(album.album_id), album.album_title, caption)

    def question_pairs(self) -> Iterator[Pair]:
        """A question with the text of its evidence that says most of the question, and most of the answer."""
        for each in self._questions:
            if texts := self._evidence(each):
                split, topic = split_of(each.question_id), each.question.lower().partition(" ")[0]
                wrong = tuple(option for option in each.multiple_choices_4 if option != each.answer)
                yield Pair("album text, question", split, each.question, _nearest(texts, each.question), topic=topic)
                yield Pair(
                    "album text, option", split, each.question, _nearest(texts, each.answer), each.answer, topic, wrong
                )

    def _evidence(self, question: _Question) -> list[str]:
        texts: list[str | None] = []
        for album in (self._albums[album_id] for album_id in question.album_ids if album_id in self._albums):
            for photo_id, title, caption in zip(
                album.photo_ids, album.photo_titles, album.photo_captions, strict=False
            ):
                if photo_id in question.evidence_photo_ids:
                    texts += [caption, title, album.album_title, album.album_when, album.album_where]
        return [text for text in texts if text]


def _nearest(texts: list[str], wanted: str) -> str:
    return max(texts, key=lambda text: len(content_words(text) & content_words(wanted)))
