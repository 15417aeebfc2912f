"""Turns a message into a Question: the tagger marks the words, and the calendar and the library give them meaning."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import date

from albums.library import Library
from albums.photo import Limits
from albums.places import is_known_place
from albums.text import fold
from assistant.periods import Calendar
from assistant.question import THAT, THEN, Kind, Question, Role, Search, UnclearError, When
from assistant.spelling import is_ordinary, mend
from assistant.tagger import Tagged, Tagger, split_words

MAX_MESSAGE_CHARACTERS = 500
MAX_NAME_WORDS = 4
_DETERMINERS = re.compile(
    r"^((an?|the|that|this|those|these|my|our|any|some|all|of|his|her|their)( |$))+", re.IGNORECASE
)


class Understanding:
    def __init__(self, tagger: Tagger, library: Library, today: Callable[[], date] = date.today) -> None:
        self._tagger = tagger
        self._library = library
        self._today = today

    def read(self, message: str) -> Question:
        if len(message) > MAX_MESSAGE_CHARACTERS:
            raise UnclearError(f"That message is too long: keep it under {MAX_MESSAGE_CHARACTERS} characters.")
        words = split_words(message)
        if not any(word[0].isalnum() for word in words):
            return Question(Kind.OTHER)
        tagged = self._tag(self._mended(words))
        as_typed = replace(tagged, words=tuple(words))  # a new name is in no dictionary, and is no slip
        if tagged.kind is Kind.CORRECT:
            tagged = replace(tagged, kind=Kind.EVER, refers=True) if words[-1] == "?" else as_typed
        return Question(
            tagged.kind,
            self._search(tagged),
            asked=_asked(tagged),
            counted=" ".join(tagged.spans(Role.COUNTED)),
            order=tagged.order,
            grain=tagged.grain,
            refers=tagged.refers,
            name=" ".join(tagged.spans(Role.NAME)),
        )

    def is_person(self, keyword: str) -> bool:
        """Whether a keyword reads as someone's name."""
        words = split_words(keyword)
        if not 0 < len(words) <= MAX_NAME_WORDS or not keyword[0].isupper() or is_known_place(keyword):
            return False
        return set(self._tag(["Show", "me", "photos", "of", *words]).roles[-len(words) :]) == {Role.PERSON}

    def _mended(self, words: list[str]) -> list[str]:
        names = self._library.place_names() | self._people_words()
        in_a_name = _named(words, lambda name: name in names or is_known_place(name))
        return [
            word if kept else mend(word, names, self._is_written) for word, kept in zip(words, in_a_name, strict=True)
        ]

    def _tag(self, words: list[str]) -> Tagged:
        is_place = _named(words, self._library.place_names().__contains__)
        tagged = self._tagger.tag(words, is_place, _named(words, self._people_words().__contains__))
        roles = list(tagged.roles)
        for at, word in enumerate(words):
            if at and roles[at - 1] is Role.SUBJECT and word.lower() in ("one", "ones"):
                roles[at] = Role.SUBJECT  # "the red ones": the conversation puts the earlier subject in its place
            elif roles[at] is Role.OTHER and word.isalpha() and not is_ordinary(word) and self._is_written(word):
                roles[at] = Role.PLACE  # a name that only this library knows is never filler
        return replace(tagged, roles=tuple(roles))

    def _people_words(self) -> set[str]:
        return {fold(name) for name in self._library.people()} | {
            word for name in self._library.people() for word in fold(name).split()[:1]
        }

    def _is_written(self, word: str) -> bool:
        return bool(self._library.with_words(word, ("caption", "keywords", "people", "album", "event_name")))

    def _search(self, tagged: Tagged) -> Search:
        when, not_dates = self._when(tagged.spans(Role.TIME))
        return Search(
            subject=", ".join(dict.fromkeys(_bare(tagged.spans(Role.SUBJECT, Role.SCENE) + not_dates))),
            occasion=" ".join(_bare(tagged.spans(Role.OCCASION))),
            when=when,
            places=tuple(_bare(tagged.spans(Role.PLACE))),
            people=tuple(re.sub(r"'s$", "", name) for name in tagged.spans(Role.PERSON)),
            without=tuple(_bare(tagged.spans(Role.WITHOUT))),
            before=self._anchor(tagged, Role.BEFORE),
            after=self._anchor(tagged, Role.AFTER),
        )

    def _when(self, spans: list[str]) -> tuple[When | None, list[str]]:
        """The time limit, and the spans that were no dates after all ("at dusk")."""
        if spans and spans[0].lower() in ("then", "that day"):
            return THEN, []
        calendar = Calendar(self._today(), self._library.years())
        for words in [" ".join(spans), *sorted(spans, key=len, reverse=True)] if spans else []:
            if when := calendar.read(words):
                return self._likelier(when, replace(calendar, month_first=True).read(words)), []
        if mistyped := next((span for span in spans if re.search(r"\d", span)), None):
            raise UnclearError(f"I can't read “{mistyped}” as a date. Try a form like 30 April 2022.")
        return None, spans

    def _likelier(self, day_first: When, month_first: When | None) -> When:
        """03/04/2022 is 3 April, unless only 4 March has photos."""
        if day_first.note and month_first and not self._library.select(Limits(day_first.periods)):
            return month_first if self._library.select(Limits(month_first.periods)) else day_first
        return day_first

    def _anchor(self, tagged: Tagged, role: Role) -> Search | None:
        """The event in "before the wedding in 2019", read as a search of its own."""
        if not (spans := tagged.spans(role)):
            return None
        if tagged.kind is Kind.INSTEAD or spans[0].lower() in ("that", "this", "then", "it"):
            return THAT
        clause = re.match(r"(we|i)\b", spans[0], re.IGNORECASE)
        inner = self._tag(split_words(f"When was {'it that ' if clause else ''}{spans[0]}?"))
        unnested = tuple(Role.OTHER if each in (Role.BEFORE, Role.AFTER) else each for each in inner.roles)
        return self._search(replace(inner, roles=unnested))


def _named(words: Sequence[str], is_name: Callable[[str], bool]) -> list[bool]:
    """For each word, whether it is part of a name."""
    marks = [False] * len(words)
    for start in range(len(words)):
        for end in range(start + 1, min(start + MAX_NAME_WORDS, len(words)) + 1):
            if words[start].isalnum() and words[end - 1].isalnum() and is_name(fold(" ".join(words[start:end]))):
                marks[start:end] = [True] * (end - start)
    return marks


def _bare(spans: list[str]) -> list[str]:
    return [bare for span in spans if (bare := _DETERMINERS.sub("", span))]


def _asked(tagged: Tagged) -> str:
    """The question for a reader, who sees one photo and knows neither its date nor who is in it."""
    roles = (Role.ASK, Role.SUBJECT, Role.COUNTED)
    speaks_of_person = Role.SUBJECT not in tagged.roles
    words, previous = [], Role.OTHER
    for word, role in zip(tagged.words, tagged.roles, strict=True):
        if role in roles:
            words.append(word)
        elif role is Role.PERSON and previous is Role.ASK and speaks_of_person:
            words.append("the person")
        previous = role
    return f"{' '.join(words).replace(' ,', ',').strip(' ,.?')}?"
