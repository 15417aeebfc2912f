"""Groups photos into outings, whose members share a name and lend each other their place."""

import sqlite3
from bisect import bisect
from collections.abc import Collection, Iterable, Iterator
from datetime import date, datetime, timedelta
from typing import Any, NamedTuple

from albums.clocks import lend_times
from albums.copies import link_copies
from albums.places.locations import distance_km

GAP = timedelta(hours=5)
JUMP_KM = 50
_DAY = timedelta(days=1)
_FEW_DAYS = 10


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
    """Works out all that depends on other photos."""
    link_copies(db)
    lend_times(db)
    _group(db, "1")
    _finish(db)


def regroup_around(db: sqlite3.Connection, dates: Collection[str | None]) -> None:
    """Like `regroup`, when only the photos with these values of `taken` have changed, and none of their files."""
    days = {date.fromisoformat(taken[:10]) for taken in dates if taken and _has_day(taken)}
    if len(days) > _FEW_DAYS:
        return regroup(db)
    for day in sorted(days):
        first, end = day - _DAY, day + 2 * _DAY
        while _may_run_into(db, first):
            first -= _DAY
        while _may_run_into(db, end):
            end += _DAY
        _group(db, "taken >= ? AND taken < ?", first.isoformat(), end.isoformat())
    for taken in {taken for taken in dates if not _has_day(taken)}:
        _group(db, "taken IS ?", taken)
    return _finish(db)


def _has_day(taken: str | None) -> bool:
    return len(taken or "") >= len("2024-05-01")


def _may_run_into(db: sqlite3.Connection, day: date) -> bool:
    """Whether there are photos close to both sides of the midnight that starts it."""
    midnight = datetime.combine(day, datetime.min.time())
    query = (
        "SELECT min(taken), max(taken) FROM photos WHERE gone IS NULL AND taken BETWEEN ? AND ? AND taken LIKE '%T%'"
    )
    first, last = db.execute(query, ((midnight - GAP).isoformat(), (midnight + GAP).isoformat())).fetchone()
    return bool(first) and first < midnight.isoformat() <= last


def _group(db: sqlite3.Connection, condition: str, *values: str | None) -> None:
    """Only the rows that change are written."""
    names = {
        photo: (correction, name)
        for photo, correction, name in db.execute(
            """SELECT photo, max(printf('%s %012d', made, id)), value
               FROM corrected JOIN corrections ON id = correction WHERE kind = 'event_name' GROUP BY photo"""
        )
    }
    rows = db.execute(
        f"""SELECT id, taken, album, near_lat, near_lon, own_place, own_hemisphere, event, event_name, place, hemisphere
            FROM photos WHERE gone IS NULL AND {condition} ORDER BY taken, id""",
        values,
    )
    moved, renamed = [], []
    for members in _events(_Member._make((*row[:7], row[7:])) for row in rows):
        event = min(member.id for member in members) if _has_day(members[0].taken) else None
        _, name = max((names[member.id] for member in members if member.id in names), default=("", None))
        located = [member for member in members if member.own_place]
        for member in members:
            # A position with no place, as at sea, is still better than a neighbour's.
            lender = member if member.own_place or member.lat is not None or not located else _nearest(member, located)
            if (event, lender.own_place, lender.own_hemisphere) != (member.stored[0], *member.stored[2:]):
                moved.append((event, lender.own_place, lender.own_hemisphere, member.id))
            if name != member.stored[1]:
                renamed.append((name, member.id))
    db.executemany("UPDATE photos SET event = ?, place = ?, hemisphere = ? WHERE id = ?", moved)
    db.executemany("UPDATE photos SET event_name = ? WHERE id = ?", renamed)


def _finish(db: sqlite3.Connection) -> None:
    db.execute("DELETE FROM places WHERE NOT EXISTS (SELECT 1 FROM photos WHERE own_place = places.id)")
    db.execute(
        """UPDATE state SET ungrouped = 0,
           hemisphere = (SELECT iif(avg(hemisphere = 'south') > 0.5, 'south', 'north') FROM shown)"""
    )


def _events(in_time_order: Iterable[_Member]) -> Iterator[list[_Member]]:
    """Photos with only a day form an event for each day and album; one known less well stands alone."""
    by_day: dict[tuple[str, str], list[_Member]] = {}
    outing: list[_Member] = []
    last_time, last_point = datetime.min, None
    for member in in_time_order:
        if member.taken is None or not _has_day(member.taken):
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
