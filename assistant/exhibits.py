"""Hands the library's photos to the readers, and their findings back."""

from collections.abc import Iterable, Sequence

from albums.library import Library
from albums.photo import Photo
from assistant.answer import Reason
from assistant.reader import Clue, Details, Exhibit
from assistant.wording import say_days
from pretrained.ocr import Line, Ocr


def exhibit_of(library: Library, photo: Photo) -> Exhibit:
    texts = (photo.caption, ", ".join(photo.keywords), photo.album, photo.event_name)
    details = Details(
        album=photo.event_name or photo.album,
        date=say_days(photo.period) if photo.period else "",
        place=str(photo.place or ""),
        title=", ".join([*photo.people, *photo.keywords]),
        caption=photo.caption or "",
    )
    return Exhibit(library.picture(photo), tuple(filter(None, texts)), details=details)


def reasons_from(clues: Iterable[Clue], photos: Sequence[Photo]) -> tuple[Reason, ...]:
    return tuple(Reason(photos[clue.exhibit], clue.sentence, clue.boxes) for clue in clues)


def read_lines(library: Library, ocr: Ocr, photo: Photo) -> list[Line]:
    """The text in a photo. It is read once, and is searchable from then on."""

    picture = library.picture(photo)

    def read() -> list[tuple[str, tuple[float, ...]]]:
        return [(line.text, line.box) for line in ocr.read(picture)]

    lines = [Line(text, tuple(box)) for text, box in library.cache.remember(picture.digest, ocr.name, read)]
    if photo.read_text is None and picture.digest == photo.digest:
        library.store_read_text(photo, "\n".join(line.text for line in lines))
    return lines
