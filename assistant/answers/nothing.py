"""Says that nothing matches, and offers the near miss."""

from collections.abc import Iterator
from dataclasses import replace

from albums.library import Library
from assistant.answer import Answer
from assistant.question import Kind, Question, Search
from assistant.search.finder import Found, PhotoFinder
from assistant.search.membership import Effort
from assistant.search.names import Names
from assistant.wording import listed, say_photo, say_search

NOTHING = "nothing"
MOST_NEAR = 6
EMPTY_VALUES = {Kind.EVER: "no", Kind.YES_NO: "no"} | dict.fromkeys(
    (Kind.COUNT_PHOTOS, Kind.COUNT_DAYS, Kind.COUNT_OCCASIONS, Kind.COUNT_PLACES), "0"
)


def nothing(question: Question, found: Found, finder: PhotoFinder, library: Library) -> Answer:
    value = EMPTY_VALUES.get(question.kind)
    if strangers := [name for name in found.search.people if not Names(library).showing(name)]:
        text = f"No photo is tagged with {listed(strangers)}, and I don't recognise faces."
        return Answer(text, value, claim=NOTHING)
    text = f"I found no photos{say_search(found.search)}"
    if found.search.written and library.unread(1):
        text += " among those whose text I have read; “lookback serve” reads the rest while it is idle"
    for looser in _loosened(found.search):
        if near := finder.find(looser, Effort(wanted=1)).photos[:MOST_NEAR]:
            if not near[0].taken and looser == _timeless(found.search):
                text = f"I found a photo{say_search(looser)}, but it has no date, so I can't tell."
                return Answer(text, near=tuple(near), claim=NOTHING)
            details = say_photo(near[0]) or "without a date or place"
            text += f", but there {'are some' if len(near) > 1 else 'is one'} taken {details}."
            return Answer(text, value, near=tuple(near), claim=NOTHING)
    unchecked = " I could not check every photo." if found.cut_short else ""
    return Answer(f"{text}.{unchecked}", value, claim=NOTHING)


def _timeless(search: Search) -> Search:
    return replace(search, when=None, not_when=None, before=None, after=None, among=None)


def _loosened(search: Search) -> Iterator[Search]:
    """The same thing at another time, then in another place."""
    anywhere = Search(search.subject, "" if search.subject else search.occasion, people=search.people)
    for looser in dict.fromkeys((_timeless(search), anywhere)):
        if looser != search and (looser.subject or looser.occasion or looser.places or looser.people):
            yield looser
