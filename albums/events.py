"""Groups photos into outings, whose members share a name and lend each other their place."""

import sqlite3
from bisect import bisect
from collections.abc import Iterable, Iterator
from datetime import datetime, timedelta
from typing import Any, NamedTuple

from albums.copies import link_copies
from albums.places import distance_km

GAP = timedelta(hours=5)
JUMP_KM = 50


class _Member(NamedTuple):
    id: int
    taken: str | None
    album: str
    lat: float | None
    lon: float | None
    own_place: int | None
    own_hemisphere: str | None
    stored: tuple[Any, ...]  # event, event_name, place, hemisphere


def regroup(db: sqlite3.Connection) -> None:
    """Works out all that depends on other photos. Only the rows that change are written."""
    link_copies(db)
    names = dict(
        db.execute(
            "SELECT photo, max(id) FROM corrected JOIN corrections ON id = correction WHERE kind = 'event_name' "
            "GROUP BY photo"
        ).fetchall()
    )
    titles = dict(db.execute("SELECT id, value FROM corrections WHERE kind = 'event_name'").fetchall())
    rows = db.execute(
        """SELECT id, taken, album, near_lat, near_lon, own_place, own_hemisphere, event, event_name, place, hemisphere
           FROM photos WHERE gone IS NULL ORDER BY taken, id"""
    )
    moved, renamed, southern = [], [], 0
    for members in _events(_Member._make((*row[:7], row[7:])) for row in rows):
        event = min(member.id for member in members) if len(members[0].taken or "") >= len("2024-05-01") else None
        name = titles.get(max(names.get(member.id, 0) for member in members))
        located = [member for member in members if member.own_place]
        for member in members:
            # A position with no place, as at sea, is still better than a neighbour's.
            lender = member if member.own_place or member.lat is not None or not located else _nearest(member, located)
            southern += {"south": 1, "north": -1, None: 0}[member.own_hemisphere]
            if (event, lender.own_place, lender.own_hemisphere) != (member.stored[0], *member.stored[2:]):
                moved.append((event, lender.own_place, lender.own_hemisphere, member.id))
            if name != member.stored[1]:
                renamed.append((name, member.id))
    db.executemany("UPDATE photos SET event = ?, place = ?, hemisphere = ? WHERE id = ?", moved)
    db.executemany("UPDATE photos SET event_name = ? WHERE id = ?", renamed)
    db.execute("DELETE FROM places WHERE NOT EXISTS (SELECT 1 FROM photos WHERE own_place = places.id)")
    db.execute("UPDATE state SET ungrouped = 0, hemisphere = ?", ("south" if southern > 0 else "north",))


def _events(in_time_order: Iterable[_Member]) -> Iterator[list[_Member]]:
    """Photos with only a day form an event for each day and album; one known less well stands alone."""
    by_day: dict[tuple[str, str], list[_Member]] = {}
    outing: list[_Member] = []
    last_time, last_point = datetime.min, None
    for member in in_time_order:
        if member.taken is None or len(member.taken) < len("2024-05-01"):
            yield [member]
        elif "T" not in member.taken:
            by_day.setdefault((member.taken, member.album), []).append(member)
        else:
            time = datetime.fromisoformat(member.taken)
            point = None if member.lat is None or member.lon is None else (member.lat, member.lon)
            jumped = point and last_point and distance_km(point, last_point) > JUMP_KM
            if outing and (time - last_time > GAP or jumped):
                yield outing
                outing, last_point = [], None
            outing.append(member)
            last_time, last_point = time, point or last_point
    yield from filter(None, [outing, *by_day.values()])


def _nearest(member: _Member, located: list[_Member]) -> _Member:
    after = bisect(located, member.taken or "", key=lambda other: other.taken or "")
    time = datetime.fromisoformat(member.taken or "")
    neighbours = located[max(0, after - 1) : after + 1]
    return min(neighbours, key=lambda other: abs(datetime.fromisoformat(other.taken or "") - time))
