"""Says that nothing matches, and offers the near miss."""

from collections.abc import Iterator
from dataclasses import replace

from albums.library import Library
from assistant.answer import Answer
from assistant.focus import Focus, Found
from assistant.membership import Effort
from assistant.names import Names
from assistant.question import Kind, Question, Search
from assistant.wording import listed, say_photo, say_search

NOTHING = "nothing"
MOST_NEAR = 6
_VALUES = {Kind.EVER: "no"} | dict.fromkeys(
    (Kind.COUNT_PHOTOS, Kind.COUNT_DAYS, Kind.COUNT_OCCASIONS, Kind.COUNT_PLACES), "0"
)


def nothing(question: Question, found: Found, focus: Focus, library: Library) -> Answer:
    value = "no" if question.kind is Kind.YES_NO else _VALUES.get(question.kind)
    if strangers := [name for name in found.search.people if not Names(library).showing(name)]:
        text = f"No photo is tagged with {listed(strangers)}, and I don't recognise faces."
        return Answer(text, value, claim=NOTHING)
    text = f"I found no photos{say_search(found.search)}"
    for looser in _loosened(found.search):
        if near := focus.find(looser, Effort(wanted=1)).photos[:MOST_NEAR]:
            details = say_photo(near[0]) or "without a date or place"
            text += f", but there {'are some' if len(near) > 1 else 'is one'} taken {details}."
            return Answer(text, value, near=tuple(near), claim=NOTHING)
    unchecked = " I could not check every photo." if found.cut_short else ""
    return Answer(f"{text}.{unchecked}", value, claim=NOTHING)


def _loosened(search: Search) -> Iterator[Search]:
    """The same thing at another time, then in another place."""
    timeless = replace(search, when=None, before=None, after=None, among=None)
    anywhere = Search(search.subject, "" if search.subject else search.occasion, people=search.people)
    for looser in dict.fromkeys((timeless, anywhere)):
        if looser != search and (looser.subject or looser.occasion or looser.places or looser.people):
            yield looser
