"""What a group of photos is called, in a sentence and as a bare value."""

import calendar
from collections.abc import Sequence
from datetime import date, timedelta
from fractions import Fraction
from typing import Any

from albums.photo import Period, period_of
from albums.trips import trips
from assistant.plan import Order, Unit
from assistant.search.found import Found
from assistant.search.groups import Group
from assistant.wording import iso, listed, plural, say_days, shortened

_SEASONS = ("winter", "spring", "summer", "autumn")
_MEASURES = {
    Unit.ISO: "ISO {:g}",
    Unit.FOCAL_LENGTH: "{:g} mm",
    Unit.APERTURE: "f/{:g}",
    Unit.ALTITUDE: "{:,.0f} m above sea level",
    Unit.RATING: "{:g} stars",
    Unit.DURATION: "{:.0f} seconds",
    Unit.DISTANCE: "{:,.0f} km from home",
    Unit.LATITUDE: "latitude {:.4f}",
    Unit.LONGITUDE: "longitude {:.4f}",
}


def named(found: Found, unit: Unit, group: Group) -> tuple[str, str]:
    """Its name in a sentence, and as a value."""
    key = group.key
    match unit:
        case Unit.DAY | Unit.MONTH | Unit.YEAR:
            return _bare(period_of(key)), key
        case Unit.WEEK:
            week = Period(date.fromisoformat(key), date.fromisoformat(key) + timedelta(6))
            return f"the week {say_days(week)}", iso(week)
        case Unit.WEEKDAY | Unit.CALENDAR_MONTH | Unit.SEASON | Unit.DECADE | Unit.HOUR:
            names = {
                Unit.WEEKDAY: tuple(calendar.day_name),
                Unit.CALENDAR_MONTH: tuple(calendar.month_name),
                Unit.SEASON: _SEASONS,
            }
            name = names[unit][key] if unit in names else f"{key:02}:00" if unit is Unit.HOUR else f"{key}s"
            return name, name
        case Unit.TRIP | Unit.OCCASION | Unit.EVENT | Unit.PHOTO:
            days, title = found.grouping.span(group.ids), title_of(found, group.ids)
            said = ", ".join(filter(None, [title, _bare(days) if days else ""])) or "undated"
            return said, shortened(title) or (iso(days) if days else said)
    return say_measure(unit, key)


def title_of(found: Found, ids: Sequence[int]) -> str:
    """The one name that the photos were given, else the narrowest place that holds them all, else their countries."""
    library = found.grouping.library
    for facet in ("event_name", "trip_name", "town", "region", "country", "album"):
        values = library.facet(facet, ids)
        names = list(dict.fromkeys(values[id] for id in ids if id in values))
        if len(names) == 1 and (not facet.endswith("_name") or all(id in values for id in ids)):
            return names[0]
        if names and facet == "country":
            return listed(names) if len(names) <= 3 else plural(len(names), "country")
    return ""


def trip_of(found: Found, ids: Sequence[int]) -> Sequence[int]:
    """All photos of the trip that these belong to."""
    library = found.grouping.library
    numbers = found.grouping.values(Unit.TRIP, ids)
    events = next((trips(library)[numbers[id]].events for id in ids if id in numbers), ())
    return [id for event in events for id in library.event_photos(event.id)] or ids


def say_measure(unit: Unit, value: Any) -> tuple[str, str]:
    if unit in _MEASURES:
        return _MEASURES[unit].format(value), f"{value:.0f}" if unit is Unit.ALTITUDE else f"{value:g}"
    if unit is Unit.CLOCK:
        return (clock := f"{value // 60 % 24:02}:{value % 60:02}"), clock
    if unit is Unit.EXPOSURE:
        time = str(Fraction(1, round(1 / value))) if 0 < value < 0.5 else f"{value:g}"
        return f"{time} s", time
    if unit in (Unit.RESOLUTION, Unit.SIZE):
        return f"{value / 1e6:.1f} {'MB' if unit is Unit.SIZE else 'megapixels'}", f"{value / 1e6:.1f}"
    return str(value), shortened(str(value))


def say_amount(order: Order, value: Any) -> str:
    """What a group was ordered by: "85 photos", "9 days", "ISO 3200"."""
    if order.counts or order.by is Unit.LENGTH:
        return plural(value, "day" if order.by is Unit.LENGTH else noun_of(order.by))
    return _bare(period_of(value[:10])) if order.by is Unit.TIME else say_measure(order.by, value)[0]


def noun_of(unit: Unit) -> str:
    return {Unit.OCCASION: "time", Unit.TOWN: "place"}.get(unit, unit.replace("_", " "))


def _bare(period: Period) -> str:
    return say_days(period).partition(" ")[2]
