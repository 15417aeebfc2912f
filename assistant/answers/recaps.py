"""An account of a trip or a period, and all things of a sort that were seen. Every statement has its photo."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from albums.trips import TRIP_GAP
from assistant.answer import Answer, Stop
from assistant.answers.labels import title_of
from assistant.answers.photo_reading import PhotoReading
from assistant.plan import PLACE_UNITS, During, Output, Plan, Shows, Unit
from assistant.search.finder import PhotoFinder
from assistant.search.found import Found
from assistant.search.names import PETS
from assistant.search.sights import EVERY_NAME, Sights, names_of_sort
from assistant.wording import bare_list, iso, listed, plural, say_days, say_filters, sentence, some_of
from pretrained.text.english import singular

MOST_STOPS = 12
PHOTOS_A_STOP = 4
RECAP_CHECKS = 18  # shared by the stops
LIST_CHECKS = 30
MOST_SUGGESTED = 12
MOST_NAMED = 8  # photos that the reader names, for a sort that has no list


@dataclass(frozen=True)
class Recaps:
    finder: PhotoFinder
    sights: Sights
    reading: PhotoReading

    def recap(self, found: Found) -> Iterator[Answer]:
        is_whole = found.picked or found.plan.has(During) or not found.gap
        spells = [found.ids] if is_whole or not found.occasions else [group.ids for group in found.occasions]
        for ids in spells:
            parts = _parts(found, ids)
            checks = [max(2, round(RECAP_CHECKS * len(part) / len(ids))) for part in parts]
            stops = tuple(self._stop(found, *each) for each in zip(parts, checks, strict=True))
            days = found.grouping.span(ids)
            head = ", ".join(filter(None, [title_of(found, ids), say_days(days) if days else ""])) or "undated"
            head = sentence(f"{head}: {plural(len(ids), 'photo')}")
            head += f" That is one of {plural(len(spells), 'time')}; reject it for another." * (len(spells) > 1)
            yield Answer(
                "\n".join([head, *(f"{stop.title}. {stop.text}" for stop in stops)]),
                iso(days) if days else None,
                tuple(photo for stop in stops for photo in stop.photos),
                stops=stops,
                is_ordered=True,
            )

    def things(self, found: Found) -> Iterator[Answer]:
        sort = found.plan.thing or "things"
        names = names_of_sort(sort) or self._named_by_the_reader(found, singular(sort))
        if not (seen := self.sights.among(found.ids, names, LIST_CHECKS) if names else {}):
            yield Answer(f"I can't make out any {sort} in the photos{say_filters(found.plan.filters)}.", claim="none")
            return
        photos = tuple(found.grouping.library.photos(list(seen.values())))
        yield Answer(f"I can make out: {listed(list(seen))}.", bare_list(seen), photos, is_ordered=True)

    def same_pet(self, id: int) -> list[int]:
        """The photos that may show the same animal as this one, the likest first."""
        for kind in self.sights.among([id], EVERY_NAME, 1).keys() & PETS:
            others = [each for each in self.finder.picked(Plan(Output.SHOW, (Shows(kind),))).ids if each != id]
            return self.sights.like(id, others)[:MOST_SUGGESTED]
        return []

    def _stop(self, found: Found, ids: Sequence[int], checks: int) -> Stop:
        days, seen = found.grouping.span(ids), self.sights.among(ids, EVERY_NAME, checks)
        title = ", ".join(filter(None, [title_of(found, ids), say_days(days) if days else ""])) or "undated"
        people = sorted(found.groups(Unit.PERSON, ids), key=lambda group: -len(group.ids))
        text = f"{plural(len(ids), 'photo')}."
        text += f" With {some_of([group.key for group in people], most=6)}." * bool(people)
        text += f" Seen: {listed(list(seen))}." * bool(seen)
        shown = self.sights.varied(ids, max(PHOTOS_A_STOP, len(seen)), list(seen.values()))
        return Stop(title[0].upper() + title[1:], text, tuple(found.grouping.library.photos(shown)))

    def _named_by_the_reader(self, found: Found, sort: str) -> list[str]:
        plan = replace(found.plan, output=Output.SHOW, filters=(*found.plan.filters, Shows(sort)))
        if not (ids := self.finder.picked(plan).best_first()):
            return []
        asking = Plan(Output.LOOK, asked=f"What kind of {sort} is this?")
        photos = found.grouping.library.photos(self.sights.varied(ids, MOST_NAMED, ids[:1]))
        return list(dict.fromkeys(guess.answer for each in photos for guess in self.reading.read(asking, each)[:1]))


def _parts(found: Found, ids: Sequence[int]) -> Sequence[Sequence[int]]:
    """The finest division that is short enough to read. A photo with no place stays with the stop before it."""
    days = found.grouping.span(ids)
    is_long = days and (days.last - days.first).days > 31
    for unit in [Unit.TOWN, Unit.REGION, Unit.COUNTRY, Unit.MONTH, Unit.YEAR, Unit.DECADE]:
        values = found.grouping.values(unit, ids)
        spells = found.grouping.groups(ids, Unit.OCCASION, TRIP_GAP) if is_long and unit in PLACE_UNITS else []
        parts: list[list[int]] = []
        for spell in [group.ids for group in spells] or [ids]:
            parts.append([])
            key = next((values[id] for id in spell if id in values), None)
            for id in spell:
                parts += [[]] * (values.get(id, key) != key)
                parts[-1].append(id)
                key = values.get(id, key)
        if len(parts) == 1 and 1 < len(by_day := found.groups(Unit.DAY, ids)) <= MOST_STOPS:
            return [group.ids for group in by_day]
        if len(parts) <= MOST_STOPS:
            break
    return parts
