"""What the user can do with faces and their groups. Each act is one correction, so one undo takes it back."""

from collections.abc import Sequence

from albums.files.captions import tidy
from albums.library import Library
from albums.people.faces import Face
from albums.people.told import ANYONE
from pretrained.errors import LookbackError


class MergeError(LookbackError):
    """A typed name would make one person of two. Nothing was stored."""


def name_faces(library: Library, ids: Sequence[int], name: str, may_merge: bool = False) -> None:
    """Their groups follow them, so another person's name on the only face that was named would merge the two."""
    faces, name = _surely(library.faces.with_ids(ids)), library.corrections.spelling_of(name)
    with library.corrections.together():
        before = library.people()
        library.corrections.add("person", (), name, faces)
        merged = set(before) - set(library.people())
        if merged and name in before and not may_merge:
            raise MergeError(_merging(min(merged), name))


def name_person(library: Library, person: int, name: str, may_merge: bool = False) -> None:
    """Giving someone another's name makes them one person."""
    faces = _surely(library.faces.of_people([person]))
    old = faces[0].name or ""
    if old == tidy(name):
        return
    new = library.corrections.spelling_of(name, besides=old)
    taken = library.people() if old else [each.name for each in library.faces.people()]
    if new in taken and not may_merge:
        raise MergeError(_merging(old or "this person", new))
    if old:
        library.corrections.add("rename", (), f"{old}: {new}")
    else:
        library.corrections.add("person", (), new, faces)


def _merging(one: str, other: str) -> str:
    return f"There is someone called {other} already. Are {one} and {other} the same person?"


def merge(library: Library, people: Sequence[int]) -> None:
    faces = library.faces.of_people(people)
    if len({face.person for face in faces}) < 2:
        raise LookbackError("Tick at least two people to merge.")
    if len(names := sorted({face.name for face in faces if face.name})) > 1:
        raise LookbackError(f"{names[0]} and {names[1]} both have names. To merge them, give one the other's name.")
    if names:
        library.corrections.add("person", (), names[0], [face for face in faces if not face.name])
    else:
        library.corrections.add("same_person", (), "merged", faces)


def hide(library: Library, people: Sequence[int]) -> None:
    with library.corrections.together():
        for person in people:
            library.corrections.add("hidden_face", (), "hidden", _surely(library.faces.of_people([person])))


def show_again(library: Library, person: int) -> None:
    boxes = {face.photo: face.box for face in library.faces.of_people([person])}
    for correction in library.corrections.all("hidden_face"):
        spots = [(boxes[photo], x, y) for photo, x, y, _ in correction.spots if photo in boxes]
        if any(box[0] <= x <= box[2] and box[1] <= y <= box[3] for box, x, y in spots):
            library.corrections.undo(correction.id)


def refuse(library: Library, ids: Sequence[int], name: str = "") -> None:
    """These faces are not that person: by default the one whose group they are in."""
    faces = _surely(library.faces.with_ids(ids))
    library.corrections.add("not_person", (), name or faces[0].name or ANYONE, faces)


def _surely(faces: list[Face]) -> list[Face]:
    if not faces:
        raise LookbackError("Choose a face that is still in the library.")
    return faces
