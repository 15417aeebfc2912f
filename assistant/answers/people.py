"""Who is in a photo, or was somewhere. A name comes only from what the user or a file has said."""

from collections.abc import Iterator, Sequence

from albums.people.faces import Face
from assistant.answer import Answer, Reason
from assistant.answers.facts import winners
from assistant.language.positions import face_at
from assistant.plan import Shows, Unit, With
from assistant.search.found import Found
from assistant.search.names import is_called
from assistant.wording import bare_list, listed, plural, sentence

FEW = 500  # photos; in more, the strangers are not worth counting

NO_NAMES = "I have no names for anyone there."
HOW_TO_NAME = " You can name people in the People tab, or say “this is Anna”."


def who(found: Found) -> Iterator[Answer]:
    """About one photo where something in it was named, and about all of them where an occasion or a time was."""
    if found.plan.picks and found.plan.picks[-1].unit is Unit.PERSON:
        yield winners(found)
        return
    library, is_of_one = found.grouping.library, found.plan.has(Shows) or bool(found.plan.asked.strip("?"))
    for at, ids in enumerate([[id] for id in found.best_first()] if is_of_one else [found.ids]):
        faces = [face for face in library.faces.in_photos(ids if len(ids) <= FEW else []) if not face.is_hidden]
        is_lone = len(ids) == len(faces) == 1 and faces[0].name and not found.plan.has(With)
        if face := face_at(found.plan.asked, faces) or (faces[0] if is_lone else None):
            yield from _of_one_face(found, face)
        else:
            yield from (answer for answer in _of_everyone(found, ids, faces) if answer.value or at == 0)


def _of_one_face(found: Found, face: Face) -> Iterator[Answer]:
    photos = found.photos([face.photo])
    if not face.name:
        yield Answer("You haven't named that person yet. Tell me, as in “this is Anna”.", near=photos, claim="no name")
        return
    yield Answer(f"That is {face.name}.", face.name, photos, reasons=_marked(found, [face]))
    for name in found.grouping.library.faces.resembled_by(face):
        yield Answer(f"It may be {name}. If so, say “this is {name}”.", name, photos)


def _of_everyone(found: Found, ids: Sequence[int], faces: Sequence[Face]) -> Iterator[Answer]:
    """After a rejection, those go who are in only one of the photos."""
    asked = [each.person for each in found.plan.every(With)]
    people = sorted(found.groups(Unit.PERSON, ids), key=lambda group: (-len(group.ids), group.key))
    others = [group for group in people if not any(is_called(group.key, name) for name in asked)]
    unnamed = len({face.person or -face.id for face in faces if not face.name})
    strangers = f"{plural(unnamed, 'face')} that you haven't named"
    if not others:
        text = f"I see {strangers}." if unnamed else NO_NAMES
        yield Answer(text + HOW_TO_NAME, near=found.photos(ids), claim="no name")
    for groups in filter(None, (others, [group for group in others if len(group.ids) > 1])):
        names, evidence = [group.key for group in groups], dict.fromkeys(id for group in groups for id in group.ids)
        text = sentence(listed(names)) + f" I also see {strangers}.{HOW_TO_NAME}" * bool(unnamed)
        marked = _marked(found, [face for face in faces if face.name in names]) if len(ids) == 1 else ()
        yield Answer(text, bare_list(names), found.photos(list(evidence)), reasons=marked, claim=tuple(names))


def _marked(found: Found, faces: Sequence[Face]) -> tuple[Reason, ...]:
    photos = [photo for face in faces[:1] for photo in found.photos([face.photo])]
    shown = [(face.name or "", face.box) for face in faces if face.second == photos[0].second]
    said = f"{'From the left' if shown[1:] else 'Marked'}: {listed([name for name, _ in shown])}."
    return (Reason(photos[0], said, tuple(shown)),) if shown else ()
