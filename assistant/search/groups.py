"""Groups photos by any unit, and measures the groups. It works on ids and facets, and loads no photos."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from functools import partial
from typing import Any, NamedTuple

from albums.library import Library
from albums.photo import Period, period_of
from albums.places.locations import continent_of, distance_km
from albums.trips import home_on, homes, trips
from assistant.plan import Order, UnclearError, Unit

LONGEST_VISIT = timedelta(days=31)  # a longer run of photos at home is life, not an occasion


class Group(NamedTuple):
    key: Any
    ids: Sequence[int]  # in time order


@dataclass(frozen=True)
class Grouping:
    library: Library
    is_person: Callable[[str], bool]  # of a keyword

    def groups(self, ids: Sequence[int], unit: Unit, gap: timedelta | None = None) -> list[Group]:
        """By their first photo. One that lacks the unit is in none. `gap` is the longest pause within an occasion."""
        if unit is Unit.PHOTO:
            return [Group(id, (id,)) for id in ids]
        if unit is Unit.PERSON:
            return self._people(ids)
        if unit is Unit.OCCASION:
            return self._into_occasions(ids, gap)(ids)
        values, grouped = self.values(unit, ids), defaultdict(list)
        for id in ids:
            grouped[values.get(id)].append(id)
        return [Group(key, members) for key, members in grouped.items() if key is not None]

    def values(self, unit: Unit, ids: Sequence[int]) -> dict[int, Any]:
        if unit is Unit.CONTINENT:
            return {id: continent_of(country) for id, country in self.library.facet("country", ids).items()}
        if unit is Unit.CLOCK:
            clocks = self.library.facet(unit, ids).items()
            return {id: minute + 1440 * (minute < 240) for id, minute in clocks}  # a night goes on until four
        if unit is Unit.TRIP:
            numbers = self._trip_numbers()
            return {id: numbers[event] for id, event in self.library.facet("event", ids).items() if event in numbers}
        return self._distances(ids) if unit is Unit.DISTANCE else self.library.facet(unit, ids)

    def measure(self, ids: Sequence[int], order: Order, gap: timedelta | None) -> Callable[[Sequence[int]], Any]:
        """For any group of these photos, what it is ordered by, or None where that is unknown."""
        if order.counts and order.by is Unit.PHOTO:
            videos = self.library.of_kind("video")  # they are no photos, unless they are all that was asked for
            return len if videos.issuperset(ids) else lambda group: len(group) - len(videos.intersection(group))
        if order.by is Unit.VIDEO:
            return len  # the plan finds nothing else
        if order.by is Unit.LENGTH:
            occasions = self._into_occasions(ids, gap)
            return lambda group: sum(self.length(each.ids) for each in occasions(group)) or None
        if order.counts and order.by in (Unit.OCCASION, Unit.PERSON):
            split = self._into_occasions(ids, gap) if order.by is Unit.OCCASION else self._people
            return lambda group: len(split(group))
        values = self.values(order.by, ids)
        if order.counts:
            return lambda group: len(set(map(values.get, group)) - {None})
        extreme = max if order.descending else min
        return lambda group: extreme((values[id] for id in group if id in values), default=None)

    def span(self, ids: Sequence[int]) -> Period | None:
        times = self.library.facet("time", ids)
        periods = [period_of(day) for day in {times[id][:10] for id in ids if id in times}]
        return Period(min(each.first for each in periods), max(each.last for each in periods)) if periods else None

    def length(self, ids: Sequence[int]) -> int:
        """In days, both ends included. 0 where a day is not known."""
        days = self.library.facet("day", (ids[0], ids[-1]))
        first, last = days.get(ids[0]), days.get(ids[-1])
        return (date.fromisoformat(last) - date.fromisoformat(first)).days + 1 if first and last else 0

    def _into_occasions(self, ids: Sequence[int], gap: timedelta | None) -> Callable[[Sequence[int]], list[Group]]:
        """Splits any group of these photos. The store is read once for them all."""
        return partial(self._occasions, self.library.facet("time", ids), self.library.facet("event", ids), gap)

    def _occasions(
        self, times: dict[int, str], events: dict[int, int], gap: timedelta | None, ids: Sequence[int]
    ) -> list[Group]:
        """A photo known only by month or year would bridge every gap in it, so it joins only its like."""
        outings: dict[Any, list[int]] = defaultdict(list)
        for id in filter(times.__contains__, ids):
            outings[events.get(id) or times[id]].append(id)
        runs: list[list[list[int]]] = []
        end = None
        for outing in outings.values():
            first, last = (period_of(times[id][:10]) for id in (outing[0], outing[-1]))
            has_day = first.first == first.last
            runs += [[]] * (not (gap and has_day and end and first.first - end <= gap))
            runs[-1].append(outing)
            end = last.last if has_day else None
        occasions = []
        for run in runs:
            whole = [id for outing in run for id in outing]
            lasts = period_of(times[whole[-1]][:10]).last - period_of(times[whole[0]][:10]).last
            occasions += run if lasts > LONGEST_VISIT and events.get(whole[0]) not in self._trip_numbers() else [whole]
        return [Group(occasion[0], occasion) for occasion in occasions]

    def _people(self, ids: Sequence[int]) -> list[Group]:
        known, positions = set(self.library.people()), {id: at for at, id in enumerate(ids)}
        labels = self.library.labels_of(ids).items()
        return [
            Group(name, sorted(having, key=positions.__getitem__))
            for name, having in labels
            if name in known or self.is_person(name)
        ]

    def _trip_numbers(self) -> dict[int, int]:
        def number() -> dict[int, int]:
            return {event.id: at for at, trip in enumerate(trips(self.library)) for event in trip.events}

        return self.library.store.remember("trip numbers", number)

    def _distances(self, ids: Sequence[int]) -> dict[int, float]:
        if not (known := homes(self.library)):
            raise UnclearError("I can't tell from your photos where home is. Tell me, as in “home is Kiel”.")
        lats, lons, months = (self.library.facet(name, ids) for name in ("latitude", "longitude", "month"))
        lived = {month: home_on(known, period_of(month).first) or known[0] for month in set(months.values())}
        located = (id for id in ids if id in lats and id in months)
        return {id: round(distance_km((lats[id], lons[id]), lived[months[id]].point)) for id in located}
