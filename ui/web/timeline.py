"""The timeline's cards: a trip with its days inside, or one outing."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from textwrap import shorten

from albums import overview
from albums.library import Library
from albums.overview import Event
from albums.photo import Period, Photo
from albums.trips import Trip, trips

AT_FIRST = 96  # outings; whole years are shown until there are so many


@dataclass(frozen=True)
class Card:
    events: tuple[Event, ...]
    title: str
    days: Period
    cover: Photo
    inside: tuple["Card", ...] = ()

    @property
    def size(self) -> int:
        return sum(event.size for event in self.events)


def entries(library: Library) -> list[Trip]:
    """The latest first. An outing that is on no trip is one of its own."""
    journeys = trips(library)
    away = {event.id for trip in journeys for event in trip.events}
    others = (Trip((event,)) for event in overview.events(library) if event.id not in away)
    return sorted([*journeys, *others], key=lambda each: each.days.first, reverse=True)


def cards(library: Library, shown: Sequence[Trip], sights: Mapping[int, str]) -> list[Card]:
    """`sights` name what some photos plainly show."""
    members = {event.id: library.event_photos(event.id) for trip in shown for event in trip.events}
    middles = library.photos([ids[len(ids) // 2] for ids in members.values() if ids])
    covers = {photo.event: photo for photo in middles}

    def card(event: Event, known_place: str = "") -> Card:
        cover, seen = covers[event.id], Counter(sights[id] for id in members[event.id] if id in sights)
        what = next((name.capitalize() for name, _ in seen.most_common(1)), cover.caption or "")
        place = "" if event.place == known_place else event.place
        title = (
            event.name
            or (event.album if not known_place else "")
            or " · ".join(filter(None, [place, shorten(what, 40, placeholder="…")]))
        )
        return Card((event,), title or f"{event.days.first:%A}", event.days, cover)

    found = []
    for trip in (trip for trip in shown if all(event.id in covers for event in trip.events)):
        largest = max(trip.events, key=lambda event: event.size)
        days = tuple(card(event, trip.title or "?") for event in trip.events)
        whole = Card(trip.events, trip.title, trip.days, covers[largest.id], days)
        found.append(whole if days[1:] else card(largest))
    return found


def earliest_year_shown(everything: Sequence[Trip]) -> int:
    outings = 0
    for trip in everything:
        if (outings := outings + len(trip.events)) >= AT_FIRST:
            return trip.days.first.year
    return 0
