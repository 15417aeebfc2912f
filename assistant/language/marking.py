"""Runs the tagger with what the library knows: its names mend slips, and hint at places and people."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from albums.library import Library
from albums.places.locations import is_known_place
from assistant.language.spelling import is_ordinary, mend
from assistant.language.tagger import Tagged, Tagger, split_words
from assistant.question import Kind, Role
from pretrained.words import fold

MAX_NAME_WORDS = 4
NEGATION_REACH = 3  # words: "not taken in Paris"
_NEW_NAMES = (Role.PERSON, Role.NAME)


class Marker:
    def __init__(self, tagger: Tagger, library: Library) -> None:
        self._tagger = tagger
        self._library = library

    def mark(self, words: list[str]) -> Tagged:
        mended = self._mended(words)
        is_place = _named(mended, self._library.place_names().__contains__)
        tagged = self._tagger.tag(mended, is_place, _named(mended, self._people().__contains__))
        tagged = replace(tagged, roles=self._tidied(tagged))
        return _as_statement(tagged, words) if tagged.kind is Kind.CORRECT else tagged

    def is_person(self, keyword: str) -> bool:
        """Whether a keyword reads as someone's name."""
        words = split_words(keyword)
        if not 0 < len(words) <= MAX_NAME_WORDS or not keyword[0].isupper() or is_known_place(keyword):
            return False
        return set(self.mark(["Show", "me", "photos", "of", *words]).roles[-len(words) :]) == {Role.PERSON}

    def _mended(self, words: list[str]) -> list[str]:
        names = self._library.place_names() | self._people()
        in_a_name = _named(words, lambda name: name in names or is_known_place(name))
        return [
            word if kept else mend(word, names, self._is_written) for word, kept in zip(words, in_a_name, strict=True)
        ]

    def _tidied(self, tagged: Tagged) -> tuple[Role, ...]:
        roles = [Role.OTHER, *tagged.roles, Role.OTHER]
        for at, word in enumerate(map(str.lower, tagged.words), 1):
            before, after = roles[at - 1], roles[at + 1]
            if word in ("one", "ones") and before is Role.SUBJECT:
                roles[at] = before  # "the red ones": the conversation puts the earlier subject in its place
            elif before is after and (before, word) in ((Role.PLACE, "and"), (Role.PLACE, "or"), (Role.PERSON, "or")):
                roles[at] = before  # alternatives are one limit
            elif roles[at] is Role.OTHER and word.isalpha() and not is_ordinary(word) and self._is_written(word):
                roles[at] = Role.PLACE  # a name that only this library knows is never filler
        return tuple(roles[1:-1])

    def _people(self) -> set[str]:
        names = [fold(name) for name in self._library.people()]
        return {*names, *(name.partition(" ")[0] for name in names)}

    def _is_written(self, word: str) -> bool:
        return bool(self._library.with_words(word, ("caption", "keywords", "people", "album", "event_name")))


def _as_statement(tagged: Tagged, typed: Sequence[str]) -> Tagged:
    """A correction is stored, so it must not be a question, nor hold what it denies. A new name is no slip."""
    if typed[-1] == "?":
        return replace(tagged, kind=Kind.EVER, refers=True)
    words, roles, denied_until = list(tagged.words), list(tagged.roles), -1
    for at, role in enumerate(tagged.roles):
        if role is Role.OTHER and (words[at].lower() == "not" or words[at].lower().endswith("n't")):
            denied_until = at + NEGATION_REACH
        elif not words[at][0].isalnum():
            denied_until = -1
        elif role is not Role.OTHER and at <= denied_until:
            roles[at], denied_until = Role.OTHER, at + 1
        if role in _NEW_NAMES:
            words[at] = typed[at]
    return replace(tagged, words=tuple(words), roles=tuple(roles))


def _named(words: Sequence[str], is_name: Callable[[str], bool]) -> list[bool]:
    """For each word, whether it is part of a name."""
    marks = [False] * len(words)
    for start in range(len(words)):
        for end in range(start + 1, min(start + MAX_NAME_WORDS, len(words)) + 1):
            if words[start].isalnum() and words[end - 1].isalnum() and is_name(fold(" ".join(words[start:end]))):
                marks[start:end] = [True] * (end - start)
    return marks
