"""Questions to start with, made from the library's own places, trips and people. Each comes with its plan."""

from collections import Counter
from datetime import date

from albums import overview
from albums.library import Library
from albums.photo import Condition, Limits, period_of
from albums.trips import trips
from assistant.plan import At, During, Has, Order, Output, Pick, Plan, Unit, With

_LAST = (Pick(Unit.OCCASION, Order(descending=True), label="last"),)


def suggestions(library: Library, today: date) -> dict[str, Plan]:
    events, found = overview.events(library), {}
    this_day = Condition("day_of_year", "among", (f"{today:%m-%d}",))
    if library.select(Limits(conditions=(this_day,))):
        found["On this day"] = Plan(Output.SHOW, (Has(this_day, "on this day"),))
    for town, _ in Counter(event.place for event in events if event.place).most_common(1):
        found[f"When was I last in {town}?"] = Plan(Output.WHEN, (At(town),), _LAST)
    for person in library.people()[:1]:
        found[f"When was I last with {person}?"] = Plan(Output.WHEN, (With(person),), _LAST)
    if trips(library):
        found["Tell me about my last trip"] = Plan(
            Output.RECAP, (), (Pick(Unit.TRIP, Order(descending=True), label="last trip"),)
        )
    if len({event.country for event in events} - {""}) > 1:
        found["Which countries have I been to?"] = Plan(Output.WHERE, unit=Unit.COUNTRY, many=True)
    if len(years := library.years()) > 1:
        found["Photos per year"] = Plan(Output.TABLE, unit=Unit.YEAR)
    for year in map(str, years[-1:]):
        found[f"Show me photos from {year}"] = Plan(Output.SHOW, (During((period_of(year),), year),))
    return found
