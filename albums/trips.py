"""Where home was at each time, and the trips away from it."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from itertools import pairwise

from albums.library import Library
from albums.overview import Event, events
from albums.photo import Period
from albums.places.locations import Point, distance_km, resolve_name

HOME_KM = 60
TRIP_GAP = timedelta(days=10)  # a trip may pass a week without a photo
HOME_GAP = timedelta(days=200)  # a place that one returns to each summer is no home
SETTLED = timedelta(days=75)
RETURNS = 2  # after so many, a shorter stay is a home too


@dataclass(frozen=True)
class Home:
    place: str
    country: str
    point: Point
    days: Period
    weeks: int = 0  # with photos; 0 where the user has said it


@dataclass(frozen=True)
class Trip:
    events: tuple[Event, ...]  # in time order
    name: str = ""  # the one that the user gave it

    @property
    def days(self) -> Period:
        return Period(self.events[0].days.first, max(event.days.last for event in self.events))

    @property
    def title(self) -> str:
        """Its name, else its countries, else its two main towns."""
        if self.name:
            return self.name
        countries = list(dict.fromkeys(event.country for event in self.events if event.country))
        if len(countries) < 2:
            towns = Counter(event.place for event in self.events if event.place).most_common(2)
            return " and ".join(town for town, _ in towns)
        return " and ".join(filter(None, [", ".join(countries[:-1]), *countries[-1:]]))


def homes(library: Library) -> list[Home]:
    return library.store.remember("homes", lambda: _told(library) + _worked_out(events(library)[::-1]))


def home_on(known: Sequence[Home], day: date) -> Home | None:
    """The user's latest word, else the likeliest home of that time, else the nearest in time."""

    def fit(home: Home) -> tuple[timedelta, bool, int]:
        return -max(home.days.first - day, day - home.days.last, timedelta(0)), not home.weeks, home.weeks

    return max(known, key=fit, default=None)


def is_away(event: Event, known: Sequence[Home]) -> bool | None:
    """None for an event with no position."""
    home = home_on(known, event.days.first)
    return None if not event.point else not home or distance_km(event.point, home.point) > HOME_KM


def trips(library: Library) -> list[Trip]:
    """In time order. An event with no position belongs to a trip if it lies within one."""

    def group() -> list[Trip]:
        found: list[list[Event]] = []
        between: list[Event] | None = None  # since the last event away; None after one at home
        known = homes(library)
        for event in reversed(events(library)):
            if (away := is_away(event, known)) is None:
                between = None if between is None else [*between, event]
            elif away and between is not None and event.days.first - found[-1][-1].days.last <= TRIP_GAP:
                found[-1] += [*between, event]
            elif away:
                found.append([event])
            if away is not None:
                between = [] if away else None
        said = library.corrections.all("trip_name")
        of_photo = library.facet("event", [id for each in said for id in each.photo_ids])
        names = {of_photo.get(id): (each.id, each.value) for each in said for id in each.photo_ids}
        return [Trip(tuple(trip), max(names.get(event.id, (0, "")) for event in trip)[1]) for trip in found]

    return library.store.remember("trips", group)


def _told(library: Library) -> list[Home]:
    told = []
    for span, name in reversed(library.corrections.facts("home")):
        if (place := resolve_name(name)).centre:
            first, last = map(date.fromisoformat, span.split("/"))
            told.append(Home(place.town, place.country, place.centre, Period(first, last)))
    return told


def _worked_out(in_time_order: Sequence[Event]) -> list[Home]:
    """A home is a place with photos over months, or one that is come back to again and again."""
    found = []
    for point, there in _areas(in_time_order).items():
        stays = [[there[0]]]
        for earlier, event in pairwise(there):
            stays += [[]] * (event.days.first - earlier.days.last > HOME_GAP)
            stays[-1].append(event)
        for stay in stays:
            days = Period(stay[0].days.first, stay[-1].days.last)
            returns = sum(later.days.first - earlier.days.last > TRIP_GAP for earlier, later in pairwise(stay))
            weeks = len({event.days.first.isocalendar()[:2] for event in stay})
            if returns >= RETURNS or (days.last - days.first >= SETTLED and weeks > 2 * RETURNS):
                ((place, country), _), *_ = Counter((event.place, event.country) for event in stay).most_common(1)
                found.append(Home(place, country, point, days, weeks))
    return found


def _areas(in_time_order: Sequence[Event]) -> dict[Point, list[Event]]:
    """Events by the most photographed spot near them."""
    spots = {event.id: (round(event.point[0], 1), round(event.point[1], 1)) for event in in_time_order if event.point}
    centres: dict[Point, Point] = {}
    by_band: dict[int, list[Point]] = defaultdict(list)
    for spot, _ in Counter(spots.values()).most_common():
        band = int(spot[0] // 1)
        nearby = (centre for step in (0, -1, 1) for centre in by_band[band + step])
        centres[spot] = next((centre for centre in nearby if distance_km(centre, spot) <= HOME_KM / 2), spot)
        by_band[band] += [spot] * (centres[spot] == spot)
    areas: dict[Point, list[Event]] = defaultdict(list)
    for event in in_time_order:
        if event.id in spots:
            areas[centres[spots[event.id]]].append(event)
    return areas
