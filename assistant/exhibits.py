"""Hands the library's photos to the readers, and their findings back."""

from collections.abc import Iterable, Sequence

from albums.library import Library
from albums.photo import Photo
from assistant.answer import Reason
from assistant.reader import Clue, Details, Exhibit
from assistant.readers.words import keywords
from assistant.wording import say_days

MOST_REASONS = 3


def exhibit_of(library: Library, photo: Photo) -> Exhibit:
    texts = (photo.caption, ", ".join(photo.keywords), photo.album, photo.event_name)
    details = Details(
        album=photo.event_name or photo.album,
        date=say_days(photo.period) if photo.period else "",
        place=str(photo.place or ""),
        title=", ".join(photo.keywords),
        caption=photo.caption or "",
    )
    return Exhibit(library.picture(photo), tuple(filter(None, texts)), details=details)


def reasons_from(clues: Iterable[Clue], photos: Sequence[Photo], about: str) -> tuple[Reason, ...]:
    """Only the sentences that speak of the answer, or of the thing that was looked for."""
    stated = {clue: clue.sentence.rpartition("? ")[2] for clue in clues}  # a description may repeat the question
    bearing = [clue for clue in stated if keywords(about) & keywords(stated[clue])][:MOST_REASONS]
    return tuple(Reason(photos[clue.exhibit], clue.sentence, clue.boxes) for clue in bearing)
