"""What photos can be filtered, grouped and ordered by, as SQL. A facet that a photo lacks is NULL."""

import json
from collections.abc import Sequence
from typing import Any

from albums.photo import Condition, Details
from albums.store.database import AMONG, Store, id_list
from pretrained.text.words import spaced

_DAY = "nullif(substr(taken, 1, 10 * (length(taken) >= 10)), '')"
_HAS_TIME = "length(taken) > 10"
_MONTH_NUMBER = "iif(length(taken) >= 7, substr(taken, 6, 2) + 0, NULL)"
_SOUTH = "(coalesce(hemisphere, (SELECT hemisphere FROM state)) = 'south')"
_OF_PLACE = "(SELECT {} FROM places WHERE places.id = place)".format
_WIDER = "nullif(trim(iif(region IN ('', town, country), '', region || ', ') || country, ', '), '')"
_FACES = "(SELECT count(*) FROM faces WHERE photo = shown.id AND kind != 'video')"

FACETS = {
    "time": "taken",
    "minute": f"iif({_HAS_TIME}, substr(taken, 1, 16), NULL)",
    "clock": f"iif({_HAS_TIME}, substr(taken, 12, 2) * 60 + substr(taken, 15, 2), NULL)",  # minutes from midnight
    "hour": f"iif({_HAS_TIME}, substr(taken, 12, 2) + 0, NULL)",
    "day": _DAY,
    "weekday": f"(strftime('%w', {_DAY}) + 6) % 7",  # from Monday
    "day_of_year": f"substr({_DAY}, 6)",
    "week": f"date({_DAY}, 'weekday 0', '-6 days')",
    "month": "iif(length(taken) >= 7, substr(taken, 1, 7), NULL)",
    "calendar_month": _MONTH_NUMBER,
    "season": f"({_MONTH_NUMBER} / 3 + 2 * {_SOUTH}) % 4",  # from winter
    "year": "substr(taken, 1, 4)",
    "decade": "substr(taken, 1, 3) || '0'",
    "event": "event",
    "event_name": "event_name",
    "trip_name": """(SELECT value FROM corrected JOIN corrections AS said ON said.id = correction
        WHERE photo = shown.id AND said.kind = 'trip_name' ORDER BY made DESC, correction DESC)""",
    "place": "place",
    "town": _OF_PLACE(f"nullif(trim(iif(town = country, '', town) || ', ' || coalesce({_WIDER}, ''), ', '), '')"),
    "region": _OF_PLACE("nullif(trim(iif(region = country, '', region) || ', ' || country, ', '), '')"),
    "country": _OF_PLACE("nullif(country, '')"),
    "latitude": "near_lat",
    "longitude": "near_lon",
    "position": "lat",
    "album": "nullif(album, '')",
    "keywords": "nullif(keywords, '[]')",
    "caption": "caption",
    "read_text": "nullif(read_text, '')",
    "writing": "writing",
    "headcount": f"max(json_array_length(people), {_FACES})",
    "digest": "digest",
    "kind": "kind",
    "shape": "1.0 * width / height",
    "resolution": "width * height",
    "size": "size",
    "duration": "duration",
    "file_name": "shot",
    "suffix": "lower(replace(CAST(path AS TEXT), rtrim(CAST(path AS TEXT), replace(CAST(path AS TEXT), '.', '')), ''))",
    **{name: name for name in Details.__annotations__},
}
FEW = 5000  # photos; for more, the whole library's values are read once and kept


def as_sql(condition: Condition) -> tuple[str, list[Any]]:
    facet, values = FACETS[condition.facet], list(condition.values)
    match condition.test:
        case "among":
            return f"{facet} {AMONG}", [json.dumps(values)]
        case "between":
            return f"{facet} BETWEEN ? AND ?", values
        case "contains":
            return f"instr(' ' || fold({facet}) || ' ', ?)", [f" {spaced(str(values[0]))} "]
    return f"{facet} IS NULL", []


def values_of(store: Store, facet: str, ids: Sequence[int] | None) -> dict[int, Any]:
    """By photo, for those that have the facet. It may hold other photos too."""

    def read(condition: str, *values: str) -> dict[int, Any]:
        query = f"""SELECT json_group_array(id), json_group_array(value) FROM (
                        SELECT id, {FACETS[facet]} AS value FROM shown WHERE {condition}) WHERE value NOT NULL"""
        return dict(zip(*map(json.loads, store.rows(query, *values)[0]), strict=True))

    if ids is not None and len(ids) <= FEW:
        return read(f"id {AMONG}", id_list(ids))
    return store.remember(f"facet {facet}", lambda: read("1"))
