"""Stores what the user says about the photos of the last answer, and lists or undoes it."""

from collections.abc import Sequence

from albums.corrections import Correction
from albums.library import Library
from albums.photo import Period, Photo
from assistant.answer import Answer
from assistant.question import Question, UnclearError, When
from assistant.wording import iso, listed, plural, say_photo

_SAYINGS = {
    "place": "{photos} taken in {value}",
    "date": "{photos} dated {value}",
    "person": "{value} in {photos}",
    "event_name": "an event of {photos} named “{value}”",
    "not_subject": "{photos} not showing “{value}”",
}


def describe(correction: Correction) -> str:
    photos = plural(len(correction.photo_ids), "photo")
    return _SAYINGS[correction.kind].format(photos=photos, value=correction.value)


def correct(library: Library, question: Question, shown: Sequence[Photo]) -> Answer:
    """A name goes to the first photo; a date or place to those shown from its event; an event's name to the event."""
    first, said = shown[0], question.search
    together = [photo.id for photo in shown if photo is first or (first.event and photo.event == first.event)]
    date = _one_date(said.when, first) if said.when else None  # may raise, so it comes before anything is stored
    add = library.corrections.add
    made = [add("date", together, date)] if date else []
    made += [add("place", together, ", ".join(said.places))] if said.places else []
    made += [add("person", [first.id], name.title() if name.islower() else name) for name in said.people]
    if name := question.name or said.occasion:
        made.append(add("event_name", library.event_photos(first.event) if first.event else [first.id], name))
    note = f" {said.when.note}" if said.when and said.when.note else ""
    if said.when or said.places:
        note += f" I now have it as taken {say_photo(library.photos([first.id])[0])}."
    return Answer(f"Noted: {listed([describe(each) for each in made])}.{note} Say “undo” to take it back.")


def says_something(question: Question) -> bool:
    said = question.search
    return bool(said.when or said.places or said.people or said.occasion or question.name)


def listing(library: Library) -> Answer:
    lines = [f"{each.id}. {describe(each)}" for each in library.corrections.all()]
    return Answer("\n".join(["Your corrections:", *lines]) if lines else "You have made no corrections.")


def undo(library: Library, made_here: Sequence[Correction], number: int | None) -> Answer:
    """Takes back the numbered correction, else what the last correcting message stored, else the newest."""
    stored = library.corrections.all()
    if number is None:
        chosen = [each for each in made_here if each in stored] or stored[-1:]
    else:
        chosen = [each for each in stored if each.id == number]
    undone = [describe(library.corrections.undo(each.id)) for each in chosen]
    return Answer(f"Undone: {listed(undone)}." if undone else "There is no such correction to undo.")


def _one_date(when: When, photo: Photo) -> str:
    """ "It was in May" keeps the photo's year."""
    periods: Sequence[Period] = when.periods
    if len(periods) > 1 and photo.period:
        periods = [period for period in periods if period.first.year == photo.period.first.year]
    if len(periods) != 1 or "/" in iso(periods[0]):
        raise UnclearError(f"I can store a day, a month or a year, but not “{when.label}”. Try “it was in May 2019”.")
    return iso(periods[0])
