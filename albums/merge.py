"""Makes a photo's row from what its files say and what the user has corrected."""

import json
import sqlite3
import time
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from albums.files.captions import distinct
from albums.files.facts import Facts
from albums.people.told import merge_people
from albums.photo import PlaceSource, period_of
from albums.places.flights import is_airborne
from albums.places.locations import Location, Point, locate, resolve, resolve_name
from albums.store.queries import DETAILS


def merge_photos(db: sqlite3.Connection, ids: Iterable[int]) -> None:
    """A photo with no file left is marked as gone. Its row stays, in case the file turns up elsewhere."""
    for id in sorted(set(ids)):
        files = db.execute(
            "SELECT path, available, facts FROM files WHERE photo = ? ORDER BY NOT available, path", (id,)
        ).fetchall()
        db.execute("DELETE FROM labels WHERE photo = ?", (id,))
        db.execute("UPDATE state SET ungrouped = 1")
        if files:
            _merge(db, id, files)
        else:
            db.execute(
                """UPDATE photos SET gone = coalesce(gone, ?), place = NULL, own_place = NULL, event = NULL
                   WHERE id = ?""",
                (int(time.time()), id),
            )


def forget_passes(db: sqlite3.Connection, id: int) -> None:
    """Deletes all that was worked out from a photo's content."""
    for table in ("passed", "vectors", "sketches", "written", "frames", "faces"):
        db.execute(f"DELETE FROM {table} WHERE photo = ?", (id,))
    db.execute("DELETE FROM alike WHERE photo = ?1 OR other = ?1", (id,))
    db.execute("UPDATE photos SET read_text = NULL WHERE id = ?", (id,))


def _merge(db: sqlite3.Connection, id: int, files: list[sqlite3.Row]) -> None:
    """The first path wins a conflict, and the latest correction wins over all."""
    copies = [Facts.from_json(file["facts"]) for file in files]
    corrections = db.execute(
        "SELECT kind, value FROM corrected JOIN corrections ON id = correction WHERE photo = ? ORDER BY made, id", (id,)
    ).fetchall()
    latest = dict(corrections)
    tagged = next((copy for copy in copies if copy.taken and not copy.named_date), None)
    own_time = tagged.taken if tagged else _first(copy.taken for copy in copies)
    lent_time = db.execute("SELECT lent_time FROM photos WHERE id = ?", (id,)).fetchone()[0]
    taken = _corrected_time(lent_time or own_time or _first(copy.folder_date for copy in copies), latest.get("date"))
    captions = distinct(caption for copy in copies for caption in copy.captions)
    keywords = distinct(keyword for copy in copies for keyword in copy.keywords)
    regions = json.dumps(named) if (named := _first(copy.regions for copy in copies)) else None
    db.execute(
        "UPDATE faces SET cluster = NULL WHERE photo = ?1 AND (SELECT regions FROM photos WHERE id = ?1) IS NOT ?2",
        (id, regions),
    )
    album = _first(copy.album for copy in copies) or ""
    columns = {
        "path": files[0]["path"],
        "gone": None,
        "available": files[0]["available"],
        "width": copies[0].width,
        "height": copies[0].height,
        "taken": taken,
        "first_day": taken and period_of(taken).first.isoformat(),
        "last_day": taken and period_of(taken).last.isoformat(),
        "caption": _first(captions),
        "captions": "\n".join(captions),
        "keywords": json.dumps(keywords, ensure_ascii=False),
        "regions": regions,
        "duration": copies[0].duration,
        "is_preview": copies[0].is_preview,
        "pairing": copies[0].pairing,
        "album": album,
        "text": ". ".join(filter(None, [*captions, ", ".join(keywords), album])),
        "shot": copies[0].shot,
        "version": copies[0].version,
        "shot_time": own_time if own_time and "T" in own_time else None,
        "tagged_time": tagged and tagged.taken,
        "moment": _first(copy.moment for copy in ([tagged] if tagged else copies)),
        "size": copies[0].size,
        "kind": max(copy.kind for copy in copies),
        **{name: _first(copy.details.get(name) for copy in copies) for name in DETAILS},
        **_place_columns(db, copies, latest.get("place")),
    }
    db.execute(
        f"UPDATE photos SET {', '.join(f'{name} = ?' for name in columns)} WHERE id = ?", (*columns.values(), id)
    )
    merge_people(db, [id])


def _first(values: Iterable[Any]) -> Any:
    return next(filter(None, values), None)


def _corrected_time(taken: str | None, correction: str | None) -> str | None:
    """A correction that only confirms the day, month or year costs no precision."""
    return taken if correction is None or (taken or "").startswith(correction) else correction


def _place_columns(db: sqlite3.Connection, copies: list[Facts], correction: str | None) -> dict[str, Any]:
    point: Point | None = _first(copy.point for copy in copies)
    spot, *tags = _first(copy.place for copy in copies if any(copy.place)) or ("", "", "", "")
    source: PlaceSource = "gps"
    altitude, speed = _first(copy.details.get("altitude") for copy in copies), _first(copy.speed for copy in copies)
    location = locate(point) if point else None
    if point and is_airborne(point, altitude, speed):  # its tags too name what lay below
        location = None
    elif location:
        location = location.also_called(spot, *tags)
    elif any(tags) or spot:
        location, source = (resolve(*tags) if any(tags) else Location(spot)).also_called(spot), "tags"
    if correction:
        location, point = _corrected_place(location, point, correction)
        source = "correction"
    near = point or (location and location.centre) or (None, None)
    place = location and _place_id(db, location)
    hemisphere = location and location.hemisphere
    return {
        "lat": point and point[0],
        "lon": point and point[1],
        "near_lat": near[0],
        "near_lon": near[1],
        "own_place": place,
        "own_source": location and source,
        "own_hemisphere": hemisphere,
        "place": place,
        "hemisphere": hemisphere,
    }


def _corrected_place(before: Location | None, point: Point | None, name: str) -> tuple[Location, Point | None]:
    """A name that the gazetteer lacks, such as "the cabin", renames the spot. A known one elsewhere moves the photo."""
    named = resolve_name(name, point)
    if before is None:
        return named, None
    if not named.country:
        return replace(before, town=named.town, names=before.names | named.names), point
    if not named.town and named.names <= before.names:  # it only confirms the region or the country
        return before, point
    return named, point if (named.town, named.country) == (before.town, before.country) else None


def _place_id(db: sqlite3.Connection, location: Location) -> int:
    key = (location.town, location.region, location.country, f"|{'|'.join(sorted(location.names))}|")
    row = db.execute("SELECT id FROM places WHERE (town, region, country, names) = (?, ?, ?, ?)", key).fetchone()
    return (row or db.execute("INSERT INTO places VALUES (NULL, ?, ?, ?, ?) RETURNING id", key).fetchall()[0])[0]
