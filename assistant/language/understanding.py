"""Turns a message into a Question: the tagger marks the words, and the calendar and the library give them meaning."""

import re
from collections.abc import Callable
from dataclasses import replace
from datetime import date

from albums.library import Library
from albums.photo import Limits
from assistant.language.marking import Marker
from assistant.language.periods import Calendar
from assistant.language.tagger import Tagged, split_words
from assistant.question import THAT, THEN, Kind, Order, Question, Role, Search, UnclearError, When

MAX_MESSAGE_CHARACTERS = 500
_DETERMINERS = re.compile(r"^((an?|the|that|this|those|these|my|our|any|some|all|of|his|her|their)( |$))+", re.I)
_ORDINALS = ["first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth"]
_POINTING = re.compile(rf"\bthe ({'|'.join(_ORDINALS)}|last) (?:one|photo|picture)\b(?! (?:of|from|with)\b)", re.I)
_EVERYTHING = re.compile(r"\b(all|every\w*|(my|our) (photos|pictures|pics|library))\b", re.I)
_RECURRING = re.compile(r"\b(an?|every) (\w+day|weekend)\b|\b(\w{3,}(?<!holi)days|weekends)\b|\d ?[ap]m\b", re.I)


class Understanding:
    def __init__(self, marker: Marker, library: Library, today: Callable[[], date] = date.today) -> None:
        self._marker = marker
        self._library = library
        self._today = today

    def read(self, message: str) -> Question:
        if len(message) > MAX_MESSAGE_CHARACTERS:
            raise UnclearError(f"That message is too long: keep it under {MAX_MESSAGE_CHARACTERS} characters.")
        if not any(character.isalnum() for character in message):
            return Question(Kind.OTHER)
        tagged, position = self._marked(message)
        question = Question(
            tagged.kind,
            self._search(tagged),
            asked=_asked(tagged),
            counted=" ".join(tagged.spans(Role.COUNTED)),
            order=tagged.order,
            grain=tagged.grain,
            refers=tagged.refers,
            checks_those=tagged.kind is Kind.EVER and bool(re.search(r"\b(was|is|were|are)\b", message, re.I)),
            name=" ".join(tagged.spans(Role.NAME)),
            position=position,
        )
        is_open = question.search == Search() and question.order is Order.ANY and not question.refers
        if question.kind is Kind.SHOW and is_open and not _EVERYTHING.search(message):
            raise UnclearError("I didn't catch what to look for. Name a thing, a place, a time or a person.")
        return question

    def _marked(self, message: str) -> tuple[Tagged, int | None]:
        """The tags, and the position that the message points at: of a photo on screen, or of a correction."""
        tagged = self._marker.mark(split_words(message))
        if tagged.kind is Kind.UNDO:
            number = re.search(r"\d{1,9}", message)
            return tagged, int(number[0]) if number else None
        ordinal = pointing[1].lower() if (pointing := _POINTING.search(message)) else ""
        if ordinal in _ORDINALS[1:]:
            that_one = self._marker.mark(split_words(_POINTING.sub("that photo", message)))
            return replace(that_one, refers=True), _ORDINALS.index(ordinal)
        # In a question, "the last one" is the latest in time.
        return tagged, -1 if ordinal == "last" and tagged.kind in (Kind.CORRECT, Kind.NOT_THIS_PHOTO) else None

    def _search(self, tagged: Tagged) -> Search:
        when, not_dates = self._when(tagged.spans(Role.TIME))
        without = _bare(tagged.spans(Role.WITHOUT))
        dates = [span for span in without if re.search(r"\d{4}", span)]
        return Search(
            subject=", ".join(dict.fromkeys(_bare(tagged.spans(Role.SUBJECT, Role.SCENE) + not_dates))),
            occasion=" ".join(_bare(tagged.spans(Role.OCCASION))),
            when=when,
            places=tuple(_bare(tagged.spans(Role.PLACE))),
            people=tuple(re.sub(r"'s$", "", name) for name in tagged.spans(Role.PERSON)),
            written=" ".join(tagged.spans(Role.WRITTEN)),
            without=tuple(span for span in without if span not in dates),
            not_when=self._when(dates)[0],
            before=self._anchor(tagged, Role.BEFORE),
            after=self._anchor(tagged, Role.AFTER),
        )

    def _when(self, spans: list[str]) -> tuple[When | None, list[str]]:
        """The time limit, and the spans that were no dates after all ("at dusk")."""
        if not spans or spans[0].lower() in ("then", "that day"):
            return THEN if spans else None, []
        if _RECURRING.search(" ".join(spans)):
            raise UnclearError("I can't search by weekday or hour. Give me a day, a month or a year.")
        calendar = Calendar(self._today(), self._library.years())
        for words in [" ".join(spans), *sorted(spans, key=len, reverse=True)]:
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
        inner = self._marker.mark(split_words(f"When was {'it that ' if clause else ''}{spans[0]}?"))
        unnested = tuple(Role.OTHER if each in (Role.BEFORE, Role.AFTER) else each for each in inner.roles)
        return self._search(replace(inner, roles=unnested))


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
