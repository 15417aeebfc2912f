"""Finds the photos that a place's or a person's name stands for."""

import re

from albums.library import Library
from albums.photo import Limits
from albums.places.locations import is_known_place
from albums.store.queries import Field
from pretrained.words import fold

# People add these to a name, or leave them off, as they please.
_GEOGRAPHY = re.compile(
    r"\b(the|of|city|town|village|state|county|province|region|area|national|park|valley|mount|mt|lake|island|isle)\b"
)


class Names:
    def __init__(self, library: Library) -> None:
        self._library = library

    def at(self, place: str) -> set[int]:
        """The photos located there, or whose text names it. "Paris, Texas" must be both; "Spain or Italy" either."""
        found: set[int] = set()
        for alternative in _alternatives(place):
            if parts := [self._at_one(part) for part in alternative.split(",") if fold(part)]:
                found |= set.intersection(*parts)
        return found

    def is_place(self, place: str) -> bool:
        """Whether it is a place on the map, with or without photos."""
        return any(is_known_place(alternative.partition(",")[0]) for alternative in _alternatives(place))

    def showing(self, person: str) -> set[int]:
        """A first name finds everyone who has it."""
        fields: tuple[Field, ...] = ("people", "keywords", "caption")
        return set().union(*(self._library.with_words(name, fields) for name in person.split(" or ")))

    def is_person(self, name: str) -> bool:
        return any(fold(name) in (fold(known), fold(known).partition(" ")[0]) for known in self._library.people())

    def _at_one(self, place: str) -> set[int]:
        name, known = fold(place), self._library.place_names()
        core = fold(_GEOGRAPHY.sub("", name)) or name
        if name in known:
            return self._located(name) | self._written(place)
        if is_known_place(place):  # York is not New York, nor Mexico New Mexico
            return self._written(place)
        longer = [other for other in known if f" {core} " in f" {other} "]
        return self._written(core).union(*map(self._located, longer)) or self._run_together(name.split(), known)

    def _run_together(self, words: list[str], known: set[str]) -> set[int]:
        """ "Athens Greece", typed without its comma."""
        for cut in range(1, len(words)):
            if (town := " ".join(words[:cut])) in known and (area := " ".join(words[cut:])) in known:
                return self._located(town) & self._located(area)
        return set()

    def _located(self, name: str) -> set[int]:
        return set(self._library.select(Limits(places=(name,))))

    def _written(self, place: str) -> set[int]:
        written = self._library.with_words(place, ("keywords", "caption", "album", "event_name"))
        if not is_known_place(place) or not written:
            return written
        # "Roast turkey" in Ohio is not in Turkey: a photo's own position outranks its words.
        photos = self._library.photos(sorted(written))
        name = fold(place)
        return {photo.id for photo in photos if not photo.place or name in map(fold, photo.keywords)}


def _alternatives(place: str) -> list[str]:
    return [place] if is_known_place(place) else re.split(r" (?:and|or) ", place)  # not Trinidad and Tobago
