"""What the user can do with faces and their groups. Each act is one correction, so one undo takes it back."""

from collections.abc import Sequence

from albums.files.captions import tidy
from albums.library import Library
from albums.people.faces import Face
from albums.people.told import ANYONE
from pretrained.errors import LookbackError


def name_faces(library: Library, ids: Sequence[int], name: str) -> None:
    library.corrections.add("person", (), name, _surely(library.faces.with_ids(ids)))


def name_person(library: Library, person: int, name: str) -> None:
    """Giving someone another's name makes them one person."""
    faces = _surely(library.faces.of_people([person]))
    if not faces[0].name:
        library.corrections.add("person", (), name, faces)
    elif faces[0].name != tidy(name):
        library.corrections.add(
            "rename", (), f"{faces[0].name}: {library.corrections.spelling_of(name, faces[0].name)}"
        )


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
