"""MemexQA (Jiang et al.): four-way questions about a person's albums, with the photos that prove each answer."""

import html
import re
from collections.abc import Mapping, Sequence
from datetime import date, datetime
from pathlib import Path
from typing import Annotated, Any

from pydantic import BaseModel, Field

from assistant.evaluation.benchmarks.benchmark import Benchmark, Case, Source
from assistant.evaluation.records import Download, malformed, read_json, read_text, require_unique
from assistant.reader import Details
from pretrained.errors import LookbackError

OFFICIAL_TEST = 3_539
PUBLISHED = {"FVTA, first try": 66.9, "Xiao et al., within two": 85.4}
TYPES = ("how", "what", "when", "where", "who")


class _Question(BaseModel, coerce_numbers_to_str=True):
    question_id: str
    question: Annotated[str, Field(min_length=1)]
    answer: str
    multiple_choices_4: Annotated[list[str], Field(min_length=2)]
    album_ids: Annotated[list[str], Field(min_length=1)]
    evidence_photo_ids: list[str]
    flickr_user_id: str


class _Album(BaseModel, coerce_numbers_to_str=True):
    album_id: str
    flickr_user_id: str = ""
    album_title: str | None
    album_description: str | None
    album_when: str | None
    album_where: str | None
    photo_ids: Annotated[list[str], Field(min_length=1)]
    photo_titles: list[str | None]
    photo_captions: list[str | None]
    photo_tags: list[str | None]


def load(path: Path, split: str = "test") -> Benchmark:
    """The test split is `test_question.ids`. The download has no other, so train and val are both the rest."""
    download = Download(path)
    questions_file, albums_file = download.require("qas.json")[0], download.require("album_info.json")[0]
    questions = read_json(questions_file, list[_Question])
    require_unique(questions_file, "question_id", (question.question_id for question in questions))
    test_ids = _test_ids(download.require("test_question.ids")[0], questions)
    photos = _photos(download)
    albums = {album.album_id: _sources(album, photos, albums_file) for album in read_json(albums_file, list[_Album])}
    chosen = [question for question in questions if (question.question_id in test_ids) == (split == "test")]
    cases = [_case(question, albums, questions_file) for question in chosen]
    needed = {photo for question in chosen for album in question.album_ids for photo in albums[album]}
    official = split == "test" and len(cases) == OFFICIAL_TEST
    notes = [] if official else ["These are not the official test questions, so this is not a MemexQA score."]
    if needed.isdisjoint(photos) and (archives := download.find_all("shown_photos.t*")):
        notes.append(f"Unpack {archives[0]} to use its photos.")
    missing = len(needed - photos.keys())
    return Benchmark("memexqa", split, cases, missing, (), PUBLISHED if official else {}, notes, _export)


def albums(path: Path) -> list[tuple[str, list[Source]]]:
    """Every album, with its user."""
    download = Download(path)
    file, photos = download.require("album_info.json")[0], _photos(download)
    return [(each.flickr_user_id, [*_sources(each, photos, file).values()]) for each in read_json(file, list[_Album])]


def _photos(download: Download) -> dict[str, Path]:
    """By id. A file's name may hold more than that, as Flickr's own 4513010720_0f5aacacbf_o.jpg does."""
    return {part: image for name, image in download.images.items() for part in re.split(r"[\W_]+", name)}


def _test_ids(file: Path, questions: Sequence[_Question]) -> set[str]:
    ids = set(read_text(file).split())
    if unknown := ids - {question.question_id for question in questions}:
        raise LookbackError(f"{file} lists question_id {min(unknown)}, which is not in qas.json.")
    return ids


def _sources(album: _Album, photos: Mapping[str, Path], file: Path) -> dict[str, Source]:
    """By photo id. Each photo carries its album's text as well as its own."""
    own = {"photo_titles": album.photo_titles, "photo_captions": album.photo_captions, "photo_tags": album.photo_tags}
    for field, texts in own.items():
        if len(texts) != len(album.photo_ids):
            problem = f"{len(texts)} entries for {len(album.photo_ids)} photo_ids"
            raise malformed(file, f"{field} of album_id {album.album_id}", problem)
    shared = [album.album_title, album.album_when, album.album_where, album.album_description]
    day = _day(album.album_when)
    about_album = map(_plain, (album.album_title, album.album_description, album.album_when, album.album_where))
    common = Details(*about_album)
    return {
        photo: Source(
            photos.get(photo),
            tuple(dict.fromkeys(filter(None, map(_plain, [*shared, title, caption, tags])))),
            day=day,
            details=common._replace(title=_plain(title), caption=_plain(caption)),
        )
        for photo, title, caption, tags in zip(album.photo_ids, *own.values(), strict=True)
    }


def _day(when: str | None) -> date | None:
    try:
        return datetime.strptime(_plain(when), "on %B %d %Y").date()
    except ValueError:  # the wording still counts as text
        return None


def _plain(text: str | None) -> str:
    return " ".join(html.unescape(re.sub(r"</?[a-zA-Z][^<>]*>", " ", text or "")).split())


def _case(question: _Question, albums: Mapping[str, Mapping[str, Source]], file: Path) -> Case:
    where = f"of question_id {question.question_id}"
    if question.answer not in question.multiple_choices_4:
        raise malformed(file, f"answer {where}", "it is not among multiple_choices_4")
    if unknown := [album for album in question.album_ids if album not in albums]:
        raise malformed(file, f"album_ids {where}", f"{unknown[0]} is not in album_info.json")
    sources = {photo: source for album in question.album_ids for photo, source in albums[album].items()}
    words = re.findall(r"[a-z]+", question.question.lower())
    return Case(
        id=question.question_id,
        type=next((word for word in words if word in TYPES), "other"),
        question=question.question,
        answer=question.answer,
        options=tuple(question.multiple_choices_4),
        sources=tuple(sources.values()),
        group=question.flickr_user_id,
        evidence=frozenset(at for at, photo in enumerate(sources) if photo in question.evidence_photo_ids),
    )


def _export(answered: Sequence[tuple[Case, str]]) -> dict[str, Any]:
    return {"answers.json": {case.id: case.options.index(answer) for case, answer in answered if case.options}}
