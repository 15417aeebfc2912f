"""Reads corrections and taught facts. Only a clear instruction is stored without asking."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from datetime import date

from albums.people.faces import Face
from albums.photo import Period, ids_of
from albums.places.locations import is_known_place, resolve_name
from assistant.language.planner import Planner
from assistant.language.positions import face_at
from assistant.language.tags import Part, Role, Span, Tagged
from assistant.message import Chat, Lesson, Teach, WhichFace
from assistant.plan import Output, Plan, UnclearError
from assistant.search.names import PETS, Names, is_called, relation_key
from assistant.wording import iso, listed, say_birthday

SURE = 0.8  # of the intent
MANY = 200  # photos; a correction of more is confirmed first
_WHICH = "Which photo is that about? Find it first, then tell me."
_PLACED = re.compile(r"\b(in|at|from|near|place|location|where|town|city|to)\b")
_NAMING = re.compile(r"\b(call|(re)?name|title|label)", re.IGNORECASE)
_RENAMING = re.compile(r"(?:please )?(rename|merge) (.+?) (?:to|as|into|and|with) (.+?)[.!]?", re.IGNORECASE)
_DENYING = re.compile(r"\b(is|was|are|were|it's|that's)(n'?t| not| never) (\w+ )?(in|at|on|from)\b")
_ONLY_DENIES = re.compile(r"(and |but )?not (in|at|on|from)?\b ?[A-Z\d].*")  # "they were in Ghent, not in Bruges"
_DOUBTING = re.compile(r"\b(also|too|maybe|perhaps|might|think|probably|once|again)\b|(n't (they|it)|, (right|no))\W*$")
_EXCEPTING = re.compile(r"\b(except|apart|but|without|only|some|most|half|other)\b")
_DATED = re.compile(r"\b(in|on|from|date|dated|year|month|taken|to|was|were)\b")


@dataclass(frozen=True)
class Statements:
    planner: Planner
    find: Callable[[Plan], Sequence[int]]  # the photos that a correction in bulk names

    def correction(self, tagged: Tagged) -> Teach | WhichFace | None:
        """None if it affirms nothing."""
        main = tagged.only(Part.MAIN, Part.B)
        if not (said := main.having(Role.PLACE, Role.TIME, Role.PERSON, Role.NAME, Role.EVENT)):
            return self._denial(tagged)
        if _DENYING.search(main.frame()):  # whatever it names may be what it denies
            return None
        photos, is_clear = self._photos(tagged, main)
        lessons = []
        if places := main.having(Role.PLACE):
            place = ", ".join(span.text for span in places)
            is_placed = _PLACED.search(main.frame()) or re.search(r"\b(was|were)\b", " ".join(main.words))
            if is_placed or is_known_place(place):  # "this is Paris" may be a person, so it is asked back
                lessons.append(Lesson("place", place, photos))
                is_clear &= bool(_PLACED.search(main.frame()) or (is_placed and is_known_place(place)))
            else:
                said, is_clear = [replace(span, role=Role.PERSON) if span in places else span for span in said], False
        if times := main.having(Role.TIME):
            words = " ".join(span.text for span in times)
            if _DATED.search(main.frame()) or re.search(r"\d", words) or " " in words:
                lessons.append(Lesson("date", self._one_date(words, photos), photos))
            else:  # "this is April"
                said, is_clear = [replace(span, role=Role.PERSON) if span in times else span for span in said], False
        first = photos if tagged.only(Part.A).spans or self._is_plural(main) else photos[:1]
        names = [name for span in said if span.role is Role.PERSON for name in self._names(span)]
        faces, places_said = self._faces(first), [span.text for span in main.having(Role.ASK)]
        for at, name in enumerate(names):
            where = (
                " ".join(main.words) if len(names) == 1 else places_said[at] if len(places_said) == len(names) else ""
            )
            meant = (
                [] if self._is_pet(name) else [face] if (face := face_at(where, faces)) else faces * (len(names) == 1)
            )
            if len(meant) > 1:
                return WhichFace(name, tuple(meant))
            lessons.append(Lesson("person", name, first, tuple(meant)))
        for span in (span for span in said if span.role in (Role.NAME, Role.EVENT)):
            lessons.append(Lesson("event_name", span.text, self._whole_events(self._occasion(first))))
            is_clear &= span.role is Role.NAME and bool(_NAMING.search(" ".join(main.words)))
        is_doubtful = _DOUBTING.search(" ".join(main.words)) or _EXCEPTING.search(tagged.frame())
        return Teach(tuple(lessons), is_clear and tagged.chance >= SURE and not is_doubtful and len(photos) <= MANY)

    def renaming(self, message: str) -> Teach | None:
        """Of someone whom the library knows. To give them another's name makes the two one person."""
        library = self.planner.filters.library
        if not (said := _RENAMING.fullmatch(message.strip())):
            return None
        if len(meant := [name for name in library.people() if is_called(name, said[2])]) != 1:
            return None
        name = library.corrections.spelling_of(_as_name(said[3]), besides=meant[0])
        return Teach((Lesson("rename", f"{meant[0]}: {name}"),), is_clear=name not in library.people())

    def fact(self, tagged: Tagged) -> Teach:
        main = tagged.only(Part.MAIN)
        relations = [span.lower for span in main.having(Role.UNIT)]
        people, said = main.having(Role.PERSON), " ".join(relations)
        is_clear = tagged.chance >= SURE and not tagged.only(Part.NOT).spans
        if (places := main.having(Role.PLACE)) and re.search(r"home|liv|mov|based|house", said):
            place = ", ".join(span.text for span in places)
            if not resolve_name(place).centre:
                raise UnclearError(f"I don't know a town called {place}. Name the nearest one, as in “home is Kiel”.")
            return Teach((Lesson("home", f"{self._lived(main)}: {place}"),), is_clear and not people[1:])
        if re.search(r"b(irth)?day|born|birth", said) and (times := main.having(Role.TIME)):
            owner = people[0].text if people else relations[0] if len(relations) > 1 else "me"
            name = Names(self.planner.filters.library).meant_by(owner, may_be_new=True)[0]
            return Teach((Lesson("birthday", f"{name}: {self._birthday(times)}"),), is_clear)
        if not people or not relations:
            raise UnclearError("I can keep who someone is, where home is, and birthdays, as in “Anna is my wife”.")
        key = relation_key(next((each for each in relations if each.startswith(("my ", "our "))), relations[0]))
        is_clear &= key == "me" or any(each.startswith(("my ", "our ")) for each in relations)
        return Teach(tuple(Lesson("relation", f"{key}: {_as_name(span.text)}") for span in people), is_clear)

    def recall(self, tagged: Tagged) -> Chat:
        names, said = Names(self.planner.filters.library), " ".join(tagged.words).lower()
        if re.search(r"home|live", said):
            home = names.home(self.planner.filters.calendar.today)
            return Chat(f"Home is {home.place}, {home.country}.", f"{home.place}, {home.country}")
        owners = tagged.having(Role.PERSON) or [
            s for s in tagged.having(Role.UNIT) if not re.search("birth|born", s.lower)
        ]
        people = names.meant_by(owners[0].text if owners else "me")
        if not re.search(r"b(irth)?day|born|birth", said):
            if not tagged.having(Role.UNIT) and (known := names.relations_of(people[0])):
                return Chat(f"{people[0]} is {listed(known)}.", known[0])
            return Chat(f"That is {listed(people)}.", ", ".join(people))
        if not (day := names.birthday_in(f"{people[0]}'s birthday")):
            raise UnclearError(f"I don't know that birthday. Tell me, as in “{people[0]}'s birthday is 3 May”.")
        return Chat(f"{people[0]}'s birthday is {say_birthday(day)}.", day if day[0] != "-" else say_birthday(day))

    def _photos(self, tagged: Tagged, main: Tagged) -> tuple[tuple[int, ...], bool]:
        """Those that it is about, and whether that is clear."""
        chosen, last = tagged.only(Part.A), self.planner.last
        if chosen.having(Role.TIME, Role.PLACE, Role.FILE, Role.EVENT, Role.NAME, Role.SEE, Role.PERSON):
            words = replace(chosen, spans=tuple(replace(span, part=Part.MAIN) for span in chosen.spans))
            if tagged.only(Part.NOT).spans and not _ONLY_DENIES.fullmatch(" ".join(tagged.only(Part.NOT).words)):
                raise UnclearError("I can't leave photos out of a correction. Name just the ones that it is for.")
            plan = self.planner.plan(words, Output.SHOW)
            if not plan.filters or not (ids := self.find(plan)):
                raise UnclearError(f"I found no photos for “{' '.join(chosen.words)}”, so I stored nothing.")
            return tuple(ids), not plan.subject
        if not last or not last.photos or main.having(Role.SEE):
            raise UnclearError(_WHICH)
        for span in tagged.having(Role.REF):
            if pointed := last.pointed_at(span.text):
                return tuple(ids_of(pointed)), True
        if self._is_plural(main):
            return tuple(ids_of(last.photos)), len({photo.event for photo in last.photos[:MANY]}) == 1
        first = last.shown[0]
        together = [photo.id for photo in last.photos[:MANY] if first.event and photo.event == first.event]
        ids = tuple(dict.fromkeys([first.id, *together]))
        is_short = (
            len(main.words) <= 6 or main.having(Role.REF, Role.ASK) or re.search("date|place|location", main.frame())
        )
        return ids, bool(is_short) and (len(last.photos) <= 6 or len(ids) == len(last.photos))

    def _denial(self, tagged: Tagged) -> Teach | None:
        """ "That's not Anna", of a photo that has her name."""
        last = self.planner.last
        if not last or not last.photos or not (denied := tagged.only(Part.NOT).having(Role.PERSON)):
            return None
        pointed = [photo for span in tagged.having(Role.REF) for photo in last.pointed_at(span.text) or ()]
        photo = (pointed or last.shown)[0]
        if not (name := next((name for name in photo.people if is_called(name, _as_name(denied[0].text))), None)):
            return None
        faces = tuple(face for face in self.planner.filters.library.faces.in_photos([photo.id]) if face.name == name)
        return Teach((Lesson("not_person", name, (photo.id,), faces),), bool(pointed) or len(last.photos) == 1)

    def _faces(self, ids: Sequence[int]) -> list[Face]:
        """Those on screen, where one photo is meant."""
        last = self.planner.last
        second = next((photo.second for photo in (last.shown if last else ()) if photo.id == ids[0]), 0)
        faces = self.planner.filters.library.faces.in_photos(ids) if len(ids) == 1 else []
        return [face for face in faces if face.second == second]

    def _is_pet(self, name: str) -> bool:
        """A pet's name must not go to the face beside it."""
        last, facts = self.planner.last, self.planner.filters.library.corrections.facts("relation")
        subject = relation_key(last.plan.subject.rpartition(" ")[2]) if last else ""
        return subject in PETS or any(key in PETS and who == name for key, who in facts)

    def _is_plural(self, main: Tagged) -> bool:
        return any(re.search(r"\b(these|those|they|all|them|both)\b", span.lower) for span in main.having(Role.REF))

    def _names(self, span: Span) -> list[str]:
        """ "This is my wife" needs her name."""
        if re.match(r"(my|our) |(me|i|us)$", span.lower):
            return Names(self.planner.filters.library).meant_by(span.text)
        return [_as_name(span.text)]

    def _occasion(self, ids: Sequence[int]) -> Sequence[int]:
        """An answer to "when?" shows one occasion, which may be several days."""
        last = self.planner.last
        is_one = last and last.plan.output is Output.WHEN and not last.plan.many and ids[0] in ids_of(last.photos)
        return ids_of(last.photos) if last and is_one else ids

    def _whole_events(self, ids: Sequence[int]) -> tuple[int, ...]:
        library = self.planner.filters.library
        events = set(map(library.facet("event", ids).get, ids)) - {None}
        return tuple(dict.fromkeys([*ids, *(id for event in events for id in library.event_photos(event or 0))]))

    def _periods(self, words: str, years: Sequence[int] = ()) -> Sequence[Period]:
        calendar = self.planner.filters.calendar
        if not (days := replace(calendar, years=years or calendar.years).read(words)):
            raise UnclearError(f"I can't read “{words}” as a date. Try a form like 30 April 2022.")
        return days.periods

    def _one_date(self, words: str, ids: Sequence[int]) -> str:
        """ "It was in May" keeps the photo's year."""
        year = self.planner.filters.library.facet("year", ids[:1]).get(ids[0])
        periods = self._periods(words, [int(year)] if year else [1, 2])
        if len(periods) != 1 or "/" in iso(periods[0]):
            raise UnclearError(f"I can store a day, a month or a year, but not “{words}”. Try “it was in May 2019”.")
        if periods[0].first > self.planner.filters.calendar.today:
            raise UnclearError("That date is still to come, so I've changed nothing.")
        return iso(periods[0])

    def _birthday(self, times: Sequence[Span]) -> str:
        words = " ".join(span.text for span in times)
        period = self._periods(words, [2000])[0]  # a leap year
        if period.first != period.last:
            raise UnclearError("For a birthday I need the day, as in “3 May”.")
        return period.first.isoformat() if re.search(r"\d{4}|\d[./]\d+[./]\d", words) else f"--{period.first:%m-%d}"

    def _lived(self, main: Tagged) -> str:
        words = " ".join(span.text for span in main.having(Role.TIME))
        period = self._periods(words)[0] if words else Period(date.min, date.max)
        has_moved = re.search(r"\bmoved?\b", " ".join(main.words)) or re.fullmatch(r"from \S+( \d+)?", words)
        return f"{period.first}/{date.max if has_moved else period.last}"


def _as_name(text: str) -> str:
    name = re.sub(r"'s$", "", text)
    return name.title() if name.islower() else name
