"""The filters that need no look at a photo, as sets of ids."""

import re
from collections.abc import Sequence
from datetime import date, datetime, timedelta

from dateutil.relativedelta import relativedelta

from albums.library import Library
from albums.overview import events
from albums.photo import Condition, Limits, Period, period_of
from albums.trips import home_on, homes, is_away
from assistant.plan import Among, AnyOf, At, Beside, During, Filter, Has, Unit, Whereabouts, With
from assistant.search.groups import Grouping
from assistant.search.names import Names

_STEPS = {Unit.DAY: ("days", 10), Unit.MONTH: ("months", 7), Unit.YEAR: ("years", 4)}  # and the length in ISO


def within(library: Library, limit: During | At | Whereabouts | With | Has | Among) -> set[int]:
    match limit:
        case During(periods):
            return set(library.select(Limits(periods))) if periods else set()
        case At(place):
            return Names(library).at(place)
        case With(person, alone):
            return Names(library).showing(person) - (_having(library, "headcount", 2, 10**6) if alone else set())
        case Has(condition):
            return set(library.select(Limits(conditions=(condition,))))
        case Among(ids):
            return set(ids)
    return _whereabouts(library, limit.side)


def knowable(library: Library, limit: Filter) -> set[int] | None:
    """The photos of which a limit can be denied, if not all: one with no location is not known to be elsewhere."""
    match limit:
        case AnyOf(options):
            return knowable(library, options[0])
        case At() | Whereabouts():
            return set(library.facet("place"))
        case During() | Beside():
            return set(library.facet("time"))
        case Has(Condition(facet)) if re.fullmatch("weekday|clock|day_of_year|altitude|iso|focal_length", facet):
            return set(library.facet(facet))
    return None


def beside(grouping: Grouping, limit: Beside, anchor: Sequence[int]) -> set[int]:
    """The photos before, after or during those of the anchor."""
    library, unit = grouping.library, limit.unit
    if limit.side == "during" and unit is Unit.PHOTO:
        return set(anchor)
    if unit is Unit.TRIP or limit.side == "during":
        values = grouping.values(unit or Unit.EVENT, library.select())
        step = {"before": -1, "after": 1}.get(limit.side)
        shared = {values[id] + step if step else values[id] for id in anchor if id in values}
        return {id for id, value in values.items() if value in shared} | set(() if step else anchor)
    times, is_before = library.facet("time", anchor), limit.side == "before"
    if not (days := grouping.span(anchor)):
        return set()
    edge = days.first if is_before else days.last
    if unit in _STEPS:
        name, length = _STEPS[unit]
        next_one = edge + relativedelta(**{name: -limit.steps if is_before else limit.steps})
        return within(library, During((period_of(next_one.isoformat()[:length]),), ""))
    if limit.reach:
        far = edge - limit.reach if is_before else edge + limit.reach
    else:
        far = date.min if is_before else date.max
    near = edge + timedelta(-1 if is_before else 1)
    found = within(library, During((Period(min(near, far), max(near, far)),), ""))
    if all("T" in times.get(id, "") for id in anchor):
        moment = (min if is_before else max)(times[id] for id in anchor)
        day = datetime.fromisoformat(moment).date()
        ends = (f"{day}T", moment) if is_before else (moment, f"{day}U")
        found |= _having(library, "time", *ends) - set(anchor)
    return found


def _having(library: Library, facet: str, least: float | str, most: float | str) -> set[int]:
    return within(library, Has(Condition(facet, "between", (least, most)), ""))


def _whereabouts(library: Library, side: str) -> set[int]:
    known = homes(library)
    if side != "away":
        Names(library).home(date.max)  # or it asks where that is

    def is_there() -> set[int]:
        there = set()
        for event in events(library):
            home = home_on(known, event.days.first)
            is_abroad = bool(event.country and home and event.country != home.country)
            away = is_away(event, known)
            if {"abroad": is_abroad, "away": away or is_abroad, "home": away is False}[side]:
                there.add(event.id)
        return {id for id, event in library.facet("event").items() if event in there}

    return library.store.remember(f"photos {side}", is_there)
