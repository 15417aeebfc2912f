"""The library from afar: its events, and where it was mostly made."""

from dataclasses import dataclass

from albums.library import Library
from albums.photo import Period, period_of


@dataclass(frozen=True)
class Event:
    id: int
    days: Period
    size: int
    name: str | None  # the one that the user gave it
    album: str
    place: str  # its town, else its region or country
    country: str

    @property
    def title(self) -> str:
        return self.name or self.album or self.place


def events(library: Library) -> list[Event]:
    """The latest first."""
    query = """
        SELECT event, first, last, size, name, album, coalesce(nullif(town, ''), nullif(region, ''), country, ''),
            coalesce(country, '')
        FROM (
            SELECT event, min(taken) AS first, max(taken) AS last, count(*) AS size, max(event_name) AS name,
                max(album) AS album, min(place) AS place
            FROM shown WHERE event NOT NULL GROUP BY +event
        ) LEFT JOIN places ON places.id = place ORDER BY first DESC"""

    def read() -> list[Event]:
        rows = library.store.rows(query)
        return [
            Event(id, Period(period_of(first).first, period_of(last).last), *rest) for id, first, last, *rest in rows
        ]

    return library.store.remember("events", read)


def without_event(library: Library) -> list[int]:
    """The photos whose day is not known."""
    return library.store.column("SELECT id FROM shown WHERE event IS NULL ORDER BY taken NULLS LAST, id")


def away_from_home(library: Library) -> set[int]:
    """The located photos outside the region that has photos in the most months."""
    located = "FROM shown JOIN places ON places.id = place"
    query = f"""
        SELECT shown.id {located} WHERE (region, country) IS NOT (
            SELECT region, country {located} GROUP BY 1, 2
            ORDER BY count(DISTINCT substr(taken, 1, 7)) DESC, min(taken) LIMIT 1)"""
    return library.store.remember("away", lambda: set(library.store.column(query)))
