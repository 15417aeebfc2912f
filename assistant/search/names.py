"""Finds the photos that a place's or a person's name stands for, and who "my wife" is."""

import re
from datetime import date

from albums.library import Library
from albums.photo import Limits
from albums.places.locations import is_known_place
from albums.trips import Home, home_on, homes
from assistant.plan import UnclearError
from pretrained.text.english import is_ordinary, is_plural, singular
from pretrained.text.words import fold

_SAME_RELATION = {
    "me": r"i|me|myself|my|name|self|im|mine",
    "mother": r"m[uoa]m+[ya]?",
    "father": r"dad+y?|papa",
    "grandmother": r"gran(dma|ny)?|nana?",
    "grandfather": r"grand(pa|d?ad)",
    "husband": r"hubby",
    "child": r"kid",
}
PETS = ("dog", "cat", "puppy", "kitten", "horse", "rabbit", "hamster", "guinea pig", "parrot", "pet")
_COVERS = {"child": ("son", "daughter"), "parent": ("mother", "father"), "partner": ("wife", "husband")}
_ONE_AT_A_TIME = ("me", "wife", "husband", "partner", "mother", "father", "boyfriend", "girlfriend")
# People add these to a name, or leave them off, as they please.
_GEOGRAPHY = re.compile(
    r"\b(the|of|city|town|village|state|county|province|region|area|national|park|valley|mount|mt|lake|island|isle)\b"
)


def relation_key(words: str) -> str:
    """ "Our mum's" and "my mother" are one relation."""
    word = singular(re.sub(r"^(my|our|the) ", "", fold(re.sub(r"['’]s$", "", words))))
    return next((key for key, pattern in _SAME_RELATION.items() if re.fullmatch(pattern, word)), word)


class Names:
    def __init__(self, library: Library) -> None:
        self._library = library

    def at(self, place: str) -> set[int]:
        """The photos located there, or whose text names it. "Paris, Texas" must be both."""
        parts = [self._at_one(part) for part in place.split(",") if fold(part)]
        return set.intersection(*parts) if parts else set()

    def is_place(self, place: str) -> bool:
        """Whether it is a place on the map, with or without photos."""
        return is_known_place(place.partition(",")[0])

    def meant_by(self, words: str, may_be_new: bool = False) -> list[str]:
        """The people behind a name or a relation. Looks are never guessed from."""
        name, key = re.sub(r"['’]s$", "", words), relation_key(words)
        facts = self._library.corrections.facts("relation")
        if told := list(dict.fromkeys(who for relation, who in facts if relation in (key, *_COVERS.get(key, ())))):
            if len(told) > 1 and key not in _ONE_AT_A_TIME and not is_plural(fold(name)):
                raise UnclearError(f"Which one do you mean: {' or '.join(told)}?")
            return told[-1:] if key in _ONE_AT_A_TIME else told
        if key == "me":
            raise UnclearError("Who are you in the photos? Tell me, as in “I am Tom”, and ask again.")
        is_relation, name = re.match(r"(my|our) |(us|we)$", name.lower()), re.sub(r"(?i)^(my|our) ", "", name)
        spelt = [known for known in self._library.people() if fold(known) == fold(name)]
        if (
            spelt
            or self.showing(name)
            or (not is_relation and (may_be_new or fold(name) in {fold(w) for _, w in facts}))
        ):
            return spelt[:1] or [name.title() if name.islower() else name]
        if is_relation or key != singular(fold(name)):
            whose = "“us”" if name.lower() in ("us", "we") else f"your {name}"
            raise UnclearError(f"Who is {whose}? Use a name, or tell me as in “Anna is my wife”, and ask again.")
        raise UnclearError(f"Who is {name}? No photo has that name yet. Find one, and tell me “this is {name}”.")

    def showing(self, person: str) -> set[int]:
        """A first name finds everyone who has it. Names are matched whole: Rose is not in a photo of roses."""
        name, people = fold(person), set(self._library.people())
        labels = [label for label in self._library.keywords() if label in people or label.istitle()]
        named = [label for label in labels if fold(label) == name or (label in people and is_called(label, name))]
        if not named and not is_ordinary(name):
            named = [label for label in labels if is_called(label, name) and not is_known_place(label)]
        return self._captioned(person).union(*map(self._library.labelled, named))

    def is_unnamed_pet(self, words: str) -> bool:
        """ "My dog" is any dog until it has a name."""
        key = relation_key(words)
        return key in PETS and key not in dict(self._library.corrections.facts("relation"))

    def relations_of(self, person: str) -> list[str]:
        facts = self._library.corrections.facts("relation")
        return ["you" if key == "me" else f"your {key}" for key, who in facts if fold(who) == fold(person)]

    def birthday_in(self, words: str) -> str | None:
        """For "Anna's birthday", the day that was taught: 1985-05-03, or --05-03."""
        owner = re.fullmatch(r"(.+?)(?:['’]s)? (?:birthday|bday)", words, re.IGNORECASE)
        if not owner or not (days := self._library.corrections.facts("birthday")):
            return None
        relations = self._library.corrections.facts("relation")
        people = {fold(owner[1]), *(fold(who) for key, who in relations if key == relation_key(owner[1]))}
        return next((day for who, day in reversed(days) if any(is_called(who, name) for name in people)), None)

    def home(self, day: date) -> Home:
        if not (home := home_on(homes(self._library), day)):
            raise UnclearError("I can't tell from your photos where home is. Tell me, as in “home is Kiel”.")
        return home

    def _captioned(self, person: str) -> set[int]:
        """A name that is also a word counts only where its capital cannot be the sentence's."""
        if not (candidates := list(self._library.with_words(person, ("caption",)))):
            return set()
        name = re.escape(person.title() if person.islower() else person)
        pattern = rf"(?<=[^.!?] ){name}\b|^{name}(?= and|,|'s|$)" if is_ordinary(person) else rf"(?i)\b{name}\b"
        captions = self._library.facet("caption", candidates)
        return {id for id in candidates if re.search(pattern, captions.get(id, ""))}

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


def is_called(full_name: str, name: str) -> bool:
    return f"{fold(full_name)} ".startswith(f"{fold(name)} ")
