"""Stores what the user teaches, and says it back."""

from collections.abc import Sequence
from datetime import date

from albums.corrections import Correction, checked
from albums.library import Library
from albums.people.told import ANYONE
from albums.photo import Period, at_moments
from assistant.answer import Answer, Reason
from assistant.message import Lesson, WhichFace
from assistant.wording import listed, plural, say_birthday, say_days, say_photo

_SAYINGS = {
    "place": "{photos} taken in {value}",
    "date": "{photos} dated {value}",
    "person": "{value} in {photos}",
    "not_person": "a face in {photos} that is not {value}",
    "same_person": "the faces in {photos} as one person",
    "hidden_face": "a face hidden in {photos}",
    "event_name": "an event of {photos} named “{value}”",
    "trip_name": "a trip of {photos} named “{value}”",
    "not_subject": "{photos} not showing “{value}”",
}


def describe(told: Correction | Lesson) -> str:
    key, _, value = told.value.partition(": ")
    match told.kind:
        case "relation":
            return f"you are {value}" if key == "me" else f"{value} is your {key}"
        case "rename":
            return f"{key} renamed to {value}"
        case "not_person" if told.value == ANYONE:
            return f"a face in {plural(len(told.photo_ids), 'photo')} taken out of its group"
        case "birthday":
            return f"{key}'s birthday is {say_birthday(value)}"
        case "home":
            first, last = map(date.fromisoformat, key.split("/"))
            if last == date.max:
                return f"home is {value}" + f" since {first:%B %Y}" * (first != date.min)
            return f"home was {value} {f'until {last:%B %Y}' if first == date.min else say_days(Period(first, last))}"
    return _SAYINGS[told.kind].format(photos=plural(len(told.photo_ids), "photo"), value=told.value)


def proposal(library: Library, lessons: Sequence[Lesson]) -> Answer:
    text = f"Shall I store this: {listed([describe(each) for each in lessons])}? Say “yes” if so."
    return Answer(text, near=library.lazily(_photo_ids(lessons)))


def which_face(library: Library, asked: WhichFace) -> Answer:
    (photo,) = at_moments(library.photos([asked.faces[0].photo]), {asked.faces[0].photo: asked.faces[0].second})
    boxes = tuple((str(number), face.box) for number, face in enumerate(asked.faces, 1))
    text = f"I see {len(boxes)} faces there. Which one is {asked.name}? Say “on the left”, or its number."
    return Answer(text, near=(photo,), reasons=(Reason(photo, "The faces are numbered from the left.", boxes),))


def learn(library: Library, lessons: Sequence[Lesson]) -> tuple[Answer, list[Correction]]:
    for lesson in lessons:  # all or none
        checked(lesson.kind, lesson.value)
    made = [library.corrections.add(each.kind, each.photo_ids, each.value, each.faces) for each in lessons]
    photos = library.lazily(_photo_ids(lessons))
    is_moved = photos and any(each.kind in ("date", "place") for each in lessons)
    now = f" I now have {'the first' if photos[1:2] else 'it'} as taken {say_photo(photos[0])}." if is_moved else ""
    for each in (each for each, lesson in zip(made, lessons, strict=True) if lesson.faces and each.kind == "person"):
        now += f" By that face, I now find {each.value} in {plural(len(library.labelled(each.value)), 'photo')}."
    text = f"Noted: {listed([describe(each) for each in made])}.{now} Say “undo” to take it back."
    return Answer(text, photos=photos), made


def listing(library: Library) -> Answer:
    lines = [f"{each.id}. {describe(each)}" for each in library.corrections.all()]
    return Answer("\n".join(["Your corrections:", *lines]) if lines else "You have made no corrections.")


def undo(library: Library, corrections: Sequence[Correction]) -> Answer:
    stored = {each.id for each in library.corrections.all()}
    undone = [describe(library.corrections.undo(each.id)) for each in corrections if each.id in stored]
    return Answer(f"Undone: {listed(undone)}." if undone else "There is no such correction to undo.")


def _photo_ids(lessons: Sequence[Lesson]) -> list[int]:
    return list(dict.fromkeys(id for lesson in lessons for id in lesson.photo_ids))
