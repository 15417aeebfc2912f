"""The library from afar: its events."""

from dataclasses import dataclass

from albums.library import Library
from albums.photo import Period, period_of
from albums.places.locations import Point


@dataclass(frozen=True)
class Event:
    id: int
    days: Period
    size: int
    name: str | None  # the one that the user gave it
    album: str
    place: str  # its town, else its region or country
    country: str
    point: Point | None

    @property
    def title(self) -> str:
        return self.name or self.album or self.place


def events(library: Library) -> list[Event]:
    """The latest first."""
    query = """
        SELECT event, substr(first, 1, 10), substr(last, 1, 10), size, name, album,
            coalesce(nullif(town, ''), nullif(region, ''), country, ''),
            coalesce(country, ''), lat, lon
        FROM (
            SELECT event, min(taken) AS first, max(taken) AS last, count(*) AS size, max(event_name) AS name,
                max(album) AS album, min(place) AS place, avg(near_lat) AS lat, min(near_lon) AS lon
            FROM shown WHERE event NOT NULL GROUP BY +event
        ) LEFT JOIN places ON places.id = place ORDER BY first DESC"""

    def read() -> list[Event]:
        rows = library.store.rows(query)
        return [
            Event(id, Period(period_of(first).first, period_of(last).last), *rest, point=lat and (lat, lon))  # type: ignore[misc]
            for id, first, last, *rest, lat, lon in rows
        ]

    return library.store.remember("events", read)


def without_event(library: Library) -> list[int]:
    """The photos whose day is not known."""
    return library.store.column("SELECT id FROM shown WHERE event IS NULL ORDER BY taken NULLS LAST, id")
