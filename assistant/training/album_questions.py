"""Four-way questions made by rule from MemexQA's albums, for a download that has few training questions.

Wrong options are of the answer's kind, and many are in the question's own albums, so finding one there proves little.
"""

import functools
import random
import re
import tomllib
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date
from pathlib import Path
from typing import TypeVar

from lemminflect import getAllLemmas

from assistant.evaluation.benchmarks.benchmark import SEED, Case, Source
from pretrained.text.english import FUNCTION_WORDS, content_words, is_noun, words_of

OPTIONS = 4
MOST_ALBUMS = 5  # in one question's context
STRANGERS = 30  # other albums that lend wrong options
PHOTOS_ASKED = 3  # of each album
WORDINGS = Path(__file__).parent / "data" / "album_wordings.toml"

Album = Sequence[Source]
T = TypeVar("T")


@dataclass(frozen=True)
class _Draft:
    kind: str  # a key of the wordings
    topic: str
    answer: str
    rivals: Sequence[str]  # the hardest first
    evidence: Sequence[Source]
    context: Sequence[Album]
    hidden: str = ""  # a caption that the context goes without


def generate(albums: Sequence[tuple[str, Album]]) -> list[Case]:
    """From each album, with its user."""
    chance, wordings = random.Random(SEED), tomllib.loads(WORDINGS.read_text(encoding="utf-8"))
    by_user = defaultdict(list)
    for user, album in albums:
        by_user[user].append(album)
    cases: list[Case] = []
    for user, album in albums:
        own = [other for other in _shuffled(by_user[user], chance) if other is not album]
        timeline = sorted([album, *own[: MOST_ALBUMS - 1]], key=lambda each: each[0].day or date.min)
        strangers = [other for _, other in chance.sample(albums, min(STRANGERS, len(albums))) if other is not album]
        for draft in _Drafter(album, timeline, strangers, chance).drafts():
            unlike = {rival.lower(): rival for rival in draft.rivals if rival and rival.lower() != draft.answer.lower()}
            if draft.topic and draft.answer and len(unlike) >= OPTIONS - 1:
                question = chance.choice(wordings[draft.kind]).format(draft.topic)
                options = tuple(_shuffled([draft.answer, *[*unlike.values()][: OPTIONS - 1]], chance))
                photos = [photo for each in draft.context for photo in each]
                evidence = frozenset(at for at, photo in enumerate(photos) if photo in draft.evidence)
                sources = tuple(_without(draft.hidden, photo) for photo in photos)
                asked = (f"made-{len(cases)}", draft.kind, question, draft.answer, options)
                cases.append(Case(*asked, sources, user, evidence))
    return cases


@dataclass(frozen=True)
class _Drafter:
    album: Album
    timeline: Sequence[Album]  # the album among others of its user, the earliest first
    strangers: Sequence[Album]
    chance: random.Random

    def drafts(self) -> Iterator[_Draft]:
        yield from self._about_the_album()
        yield from self._about_order()
        yield from self._about_recurrence()
        for photo in _shuffled(self.album, self.chance)[:PHOTOS_ASKED]:
            yield from self._about_a_word(photo, "what", _nouns)
            yield from self._about_a_word(photo, "who", _names)

    def _about_the_album(self) -> Iterator[_Draft]:
        """One channel says which album is meant, and another holds the answer."""
        details = self.album[0].details
        for kind, read in (("when", self._date_reader()), ("where", _town), ("event", _title)):
            photo = self.chance.choice(self.album)
            shared = [details.description] if kind == "event" else [details.album, details.description]
            text = self.chance.choice([*filter(_topic_words, [*shared, *_own_texts(photo)])] or [""])
            evidence = self.album if text in shared else [photo]
            # People do not quote their captions. Without its caption, a photo must be found by meaning.
            hidden = text if text == photo.details.caption and self.chance.random() < 0.5 else ""
            yield _Draft(kind, self._topic(text), read(self.album), self._rivals(read), evidence, self.timeline, hidden)
        if self.chance.random() < 0.3:
            yield _Draft("occasion", details.date, details.album, self._rivals(_title), self.album, self.timeline)

    def _about_order(self) -> Iterator[_Draft]:
        kind, step = self.chance.choice([("after", 1), ("before", -1)])
        if 0 <= (at := self.timeline.index(self.album) + step) < len(self.timeline):
            meant, topic = self.timeline[at], self._topic(_title(self.album))
            if meant[0].day and self.album[0].day not in (None, meant[0].day):
                rivals = [title for title in self._rivals(_title) if title != _title(self.album)]
                yield _Draft(kind, topic, _title(meant), rivals, meant, self.timeline)

    def _about_recurrence(self) -> Iterator[_Draft]:
        """How often a thing is named, or when first or last."""
        things = _shuffled(_nouns(" ".join(photo.details.caption for photo in self.album)), self.chance)
        held = [(each, _words_in(each)) for each in self.timeline]
        places = {thing: [each for each, words in held if content_words(thing) <= words] for thing in things}
        # One thing for each count, or nearly every answer would be 1.
        if not (by_count := {len(naming): thing for thing, naming in places.items()}):
            return
        naming = places[thing := self.chance.choice([*by_count.values()])]
        if len(naming) > 1 and all(each[0].day for each in naming) and self.chance.random() < 0.5:
            kind, meant = self.chance.choice([("first", naming[0]), ("last", naming[-1])])
            read = self._date_reader()
            yield _Draft(kind, thing, read(meant), [*map(read, naming), *self._rivals(read)], meant, self.timeline)
        elif len(self.timeline) > 1:
            counts = _shuffled(map(str, range(1, MOST_ALBUMS + 1)), self.chance)
            evidence = [photo for each in naming for photo in each]
            yield _Draft("count", thing, str(len(naming)), counts, evidence, self.timeline)

    def _about_a_word(self, photo: Source, kind: str, find: Callable[[str], list[str]]) -> Iterator[_Draft]:
        """A word of the photo's title or caption is asked for, by the rest of that text or by the other text."""
        texts = _own_texts(photo)
        if not (found := [word for text in texts for word in find(text)]):
            return
        word, text = self.chance.choice(found), self.chance.choice(texts)
        taken = content_words(" ".join(texts))

        def named(albums: Iterable[Album]) -> list[str]:
            written = (text for each in albums for other in each for text in _own_texts(other))
            words = _shuffled(dict.fromkeys(word for text in written for word in find(text)), self.chance)
            return [word.title() for word in words if not content_words(word) <= taken]

        near = named([self.album])[: self.chance.randrange(OPTIONS)]
        far = named(self.chance.sample(self.strangers, min(OPTIONS, len(self.strangers))))
        yield _Draft(kind, self._topic(text, but=word), word.title(), near + far, [photo], [self.album])

    def _topic(self, text: str, but: str = "") -> str:
        """A few neighbouring words, since a question repeats little of a text."""
        words = [word for word in _topic_words(text) if content_words(word) != content_words(but)]
        length = self.chance.randint(2, 4)
        start = self.chance.randint(0, max(0, len(words) - length))
        return " ".join(words[start : start + length])

    def _rivals(self, read: Callable[[Album], str]) -> list[str]:
        return [read(each) for each in (*_shuffled(self.timeline, self.chance), *self.strangers)]

    def _date_reader(self) -> Callable[[Album], str]:
        """From "on April 11 2010" to the day, or to the month."""
        step = self.chance.choice([1, 2])
        return lambda album: " ".join(album[0].details.date.split()[1::step])


def _shuffled(items: Iterable[T], chance: random.Random) -> list[T]:
    chance.shuffle(listed := list(items))
    return listed


def _without(caption: str, photo: Source) -> Source:
    if not caption or caption != photo.details.caption:
        return photo
    texts = tuple(text for text in photo.texts if text != caption)
    return replace(photo, texts=texts, details=photo.details._replace(caption=""))


def _own_texts(photo: Source) -> list[str]:
    return [photo.details.title, photo.details.caption]


def _title(album: Album) -> str:
    return album[0].details.album


def _town(album: Album) -> str:
    return album[0].details.place.partition(",")[0]


def _words_in(album: Album) -> set[str]:
    return content_words(" ".join({text for photo in album for text in photo.texts}))


def _topic_words(text: str) -> list[str]:
    """Without numbers, which would give dates away, cameras' file names, and the captions' stand-ins such as [male]."""
    words = words_of(re.sub(r"\[\w+\]|\b(IMG|DSC)\w*", "", text, flags=re.IGNORECASE))
    return [word for word in words if word.isalpha() and word not in FUNCTION_WORDS]


def _nouns(text: str) -> list[str]:
    return [word for word in _topic_words(text) if len(word) > 3 and is_noun(word) and _in_lexicon(word)]


def _names(text: str) -> list[str]:
    words = re.findall(r"\b[A-Z][a-z]{2,}\b", text)
    return [word for word in words if word.lower() not in FUNCTION_WORDS and not _in_lexicon(word.lower())]


@functools.cache
def _in_lexicon(word: str) -> bool:
    return bool(getAllLemmas(word))
