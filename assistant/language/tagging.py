"""Runs the tagger with what the library knows. Its names mend slips, and are matched whole before anything else."""

import functools
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import accumulate
from typing import Protocol

from albums.library import Library
from albums.places.locations import is_known_place
from assistant.language.spelling import mend, mend_opener
from assistant.language.tagger import Message
from assistant.language.tags import Act, Role, Span, Tagged, split_words
from pretrained.text.english import is_ordinary
from pretrained.text.words import fold

MAX_NAME_WORDS = 8
_TEACHING = (Act.CORRECT, Act.FACT)
_SOUGHT = {Role.SEE, Role.EXTRA, Role.EVENT, Role.PLACE, Role.PERSON, Role.NAME}


class Tags(Protocol):
    @property
    def frame_words(self) -> frozenset[str]: ...

    def tag(self, message: Message, has_asides: bool = True) -> Tagged: ...


class Tagging:
    def __init__(self, tagger: Tags, library: Library) -> None:
        self.tagger = tagger
        self._library = library
        self.is_person = functools.lru_cache(maxsize=4096)(self._is_person)

    def tag(self, text: str, has_asides: bool = True) -> Tagged:
        typed = split_words(text)
        places, people = self._library.place_names(), self._people()
        words = self._mended(typed, places | people)
        is_place = in_names(words, lambda name: name in places or is_known_place(name))
        is_person = in_names(words, lambda name: name in people or name.removesuffix("s") in people)
        tagged = self.tagger.tag(Message(words, is_place, is_person), has_asides)
        if tagged.intent in _TEACHING:  # a new name is no slip
            return _with_words(tagged, typed, {Role.PERSON, Role.NAME})
        return self._with_names(_with_words(tagged, typed, {Role.TEXT, Role.FILE}))

    def _is_person(self, keyword: str) -> bool:
        """Whether a keyword reads as someone's name."""
        words = split_words(keyword)
        if not 0 < len(words) <= 4 or not keyword[0].isupper() or is_known_place(keyword):
            return False
        # Without its capital too, or any proper noun would do.
        readings = (self.tag(f"Show me photos of {each}").spans[4:] for each in (keyword, keyword.lower()))
        return not keyword.isupper() and all([span.role for span in spans] == [Role.PERSON] for spans in readings)

    def _mended(self, words: list[str], names: set[str]) -> list[str]:
        if words[1:] and fold(words[0]) not in names:
            words = [mend_opener(*words[:2]), *words[1:]]
        kept = in_names(words, lambda name: name in names or is_known_place(name))
        mended = functools.partial(mend, names=names, is_in_use=self._is_written, common=self.tagger.frame_words)
        return [word if keep else mended(word) for word, keep in zip(words, kept, strict=True)]

    def _with_names(self, tagged: Tagged) -> Tagged:
        """An event called "Anna's graduation" is one name, whatever the tagger made of its words."""
        titles, words = {fold(title) for title in self._library.titles()}, tagged.words
        roles = [span.role for span in tagged.spans for _ in span.words]
        for start, end in _runs(words, titles.__contains__):
            if end - start > 1 and _SOUGHT.intersection(roles[start:end]):
                tagged = _retagged(tagged, start, end, Role.NAME)
        for start, end in _runs(words, is_known_place):
            if end - start > 1 and Role.PLACE in roles[start:end] and not _is_one_span(tagged, start, end):
                tagged = _retagged(tagged, start, end, Role.PLACE)
        people = self._people()
        for start, end in _runs(words, people.__contains__):
            if end - start > 1:  # "Balu the bear"
                tagged = _retagged(tagged, start, end, Role.PERSON)
        spans = (replace(span, role=self._known_role(span, people)) for span in tagged.spans)
        return replace(tagged, spans=tuple(spans))

    def _known_role(self, span: Span, people: set[str]) -> Role:
        """Sydney is a place where the library has the town and no one of that name, and a person the other way."""
        name = fold(span.text)
        if (name in people) == (is_place := name in self._library.place_names()):
            return span.role
        if is_place:
            return Role.PLACE if span.role is Role.PERSON else span.role
        is_name = " " in name or not is_ordinary(name) or (span.role is Role.SEE and span.text.istitle())
        return Role.PERSON if is_name and span.role in (Role.SEE, Role.PLACE, Role.FRAME) else span.role

    def _people(self) -> set[str]:
        names = [fold(name) for name in self._library.people()]
        return {*names, *(name.partition(" ")[0] for name in names)}

    def _is_written(self, word: str) -> bool:
        fields = ("caption", "keywords", "people", "album", "event_name", "read_text")
        return bool(self._library.with_words(word, fields))  # type: ignore[arg-type]


def in_names(words: Sequence[str], is_name: Callable[[str], bool]) -> list[bool]:
    """For each word, whether it is part of a name."""
    marks = [False] * len(words)
    for start, end in _runs(words, lambda name: name != "us" and is_name(name)):
        marks[start:end] = [True] * (end - start)
    return marks


def _runs(words: Sequence[str], is_name: Callable[[str], bool]) -> Iterator[tuple[int, int]]:
    """The longest names, from the left."""
    start = 0
    while start < len(words):
        ends = range(min(start + MAX_NAME_WORDS, len(words)), start, -1) if words[start][0].isalnum() else ()
        named = (end for end in ends if words[end - 1][0].isalnum() and is_name(fold(" ".join(words[start:end]))))
        if end := next(named, 0):
            yield start, end
        start = end or start + 1


def _with_words(tagged: Tagged, typed: Sequence[str], roles: set[Role]) -> Tagged:
    """With the words of these roles as they were typed."""
    spans, at = [], 0
    for span in tagged.spans:
        spans.append(replace(span, words=tuple(typed[at : at + len(span.words)])) if span.role in roles else span)
        at += len(span.words)
    return replace(tagged, spans=tuple(spans))


def _is_one_span(tagged: Tagged, start: int, end: int) -> bool:
    return not any(start < cut < end for cut in accumulate(len(span.words) for span in tagged.spans))


def _retagged(tagged: Tagged, start: int, end: int, role: Role) -> Tagged:
    spans, at = [], 0
    for span in tagged.spans:
        before, after = span.words[: max(0, start - at)], span.words[max(0, end - at) :]
        spans += [replace(span, words=before)] * bool(before)
        if at <= start < at + len(span.words):
            spans.append(Span(tuple(tagged.words[start:end]), role, span.part))
        spans += [replace(span, words=after)] * bool(after)
        at += len(span.words)
    return replace(tagged, spans=tuple(spans))
