"""The SQL that finds photos, and the way from their rows to `Photo`."""

import json
import os
import sqlite3
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import Any, Literal, get_args

from albums.photo import Details, Limits, Photo, Place
from albums.store.database import AMONG, Store, id_list
from albums.store.facets import as_sql
from pretrained.text.words import fold, spaced

Field = Literal["caption", "keywords", "people", "album", "event_name", "read_text"]

DETAILS = tuple(Details.__annotations__)

_IN_A_PERIOD = """first_day >= ? AND last_day <= ?
    AND (? IS NULL OR ? = coalesce(hemisphere, (SELECT hemisphere FROM state)))"""
_AT_A_PLACE = "+place IN (SELECT id FROM places WHERE instr(names, ?))"
_WITH_A_PERSON = """+id IN (
    SELECT coalesce(copy_of, id) FROM labels JOIN photos ON id = photo WHERE name = ?)"""


def select(store: Store, limits: Limits) -> list[int]:
    """One pass over an index that is already in time order."""
    conditions = ["1"]
    values: list[Any] = []
    if limits.periods:
        conditions.append(" OR ".join([_IN_A_PERIOD] * len(limits.periods)))
        for period in limits.periods:
            values += [period.first.isoformat(), period.last.isoformat(), period.hemisphere, period.hemisphere]
    conditions += [_AT_A_PLACE] * len(limits.places) + [_WITH_A_PERSON] * len(limits.people)
    values += [*(f"|{fold(place)}|" for place in limits.places), *limits.people]
    for condition, arguments in map(as_sql, limits.conditions):
        conditions.append(condition)
        values += arguments
    where = " AND ".join(f"({condition})" for condition in conditions)
    query = f"SELECT json_group_array(id) FROM (SELECT id FROM shown WHERE {where} ORDER BY taken NULLS LAST, id)"
    return json.loads(store.value(query, *values))


def with_words(store: Store, phrase: str, fields: Sequence[Field]) -> set[int]:
    """Folding leaves only letters and digits, and quotes keep words like AND from being operators."""
    words = " AND ".join(f'"{word}"' for word in dict.fromkeys(map(spaced, fold(phrase).split())))
    columns = " ".join(field for field in get_args(Field) if field in fields)
    if not words or not columns:
        return set()
    return set(
        store.column(
            """SELECT coalesce(copy_of, id) FROM words JOIN photos ON id = words.rowid
               WHERE words MATCH ? AND gone IS NULL""",
            f"{{{columns}}}: ({words})",
        )
    )


def load_photos(store: Store, ids: Sequence[int], people: Collection[str]) -> list[Photo]:
    """A keyword that is among the library's `people` names a person here too."""
    rows = store.rows(
        f"""SELECT photos.*, town, region, country, (
                SELECT group_concat(hex(path)) FROM files WHERE photo = photos.id AND available = photos.available
            ) AS paths, iif(kind = 'video', (SELECT min(second) FROM frames WHERE photo = photos.id), 0) AS cover
            FROM photos LEFT JOIN places ON places.id = place WHERE photos.id {AMONG} AND gone IS NULL""",
        id_list(ids),
    )
    photos = {row["id"]: _photo(row, people) for row in rows}
    return [photos[id] for id in ids if id in photos]


def _photo(row: sqlite3.Row, people: Collection[str]) -> Photo:
    keywords = json.loads(row["keywords"])
    source = row["own_source"] or "event"
    return Photo(
        id=row["id"],
        digest=row["digest"],
        paths=tuple(Path(os.fsdecode(bytes.fromhex(path))) for path in sorted(row["paths"].split(","))),
        taken=row["taken"],
        lat=row["lat"],
        lon=row["lon"],
        place=row["place"] and Place(row["town"], row["region"], row["country"], source),  # type: ignore[arg-type]
        width=row["width"],
        height=row["height"],
        caption=row["caption"],
        keywords=tuple(keywords),
        people=tuple(dict.fromkeys([*json.loads(row["people"]), *(word for word in keywords if word in people)])),
        album=row["album"],
        event=row["event"],
        event_name=row["event_name"],
        read_text=row["read_text"],
        available=bool(row["available"]),
        kind=row["kind"],
        duration=row["duration"],
        is_preview=bool(row["is_preview"]),
        second=row["cover"] or 0.0,
        details=Details(*(row[name] for name in DETAILS)),
    )
