"""Lays photos out on a Mercator map, whose outlines ship with Lookback."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from albums.library import Library
from albums.photo import Condition, Limits
from assistant.plan import Among, Filter

OUTLINES = Path(__file__).parent / "static" / "outlines.svg"
WIDTH = 18_000  # of the world: a step is about 2 km
SHAPE = 1.7
LEAST_SPAN = 60
CELLS, ROUTE_CELLS = 18, 12  # across the map; the photos in one are one dot
LABELS = 10
Area = tuple[float, float, float, float]  # left, top, right, bottom, on the map


@dataclass(frozen=True)
class Dot:
    x: float
    y: float
    count: int
    name: str
    area: Area
    is_labelled: bool


@dataclass(frozen=True)
class Map:
    view: Area
    dots: list[Dot]
    route: list[tuple[float, float]]


def projected(lat: Any, lon: Any) -> tuple[Any, Any]:
    north = np.arcsinh(np.tan(np.radians(np.clip(lat, -85, 85))))
    return WIDTH * (np.asarray(lon) / 360 + 0.5), WIDTH * (0.5 - north / (2 * np.pi))


def map_of(library: Library, ids: Sequence[int], is_route: bool = False, view: Area | None = None) -> Map | None:
    """None if no photo has a position. A route goes through `ids` in their order."""
    lats, lons, towns = (library.facet(name, ids) for name in ("latitude", "longitude", "town"))
    if not (located := [id for id in ids if id in lats]):
        return None
    points = np.column_stack(projected([lats[id] for id in located], [lons[id] for id in located]))
    view = _fitted(view or (*points.min(axis=0), *points.max(axis=0)), 1 if view else 1.25)
    cell = (view[2] - view[0]) / (ROUTE_CELLS if is_route else CELLS)
    _, numbers, counts = np.unique((points // cell) @ [1, 10**6], return_inverse=True, return_counts=True)
    dots: dict[int, Dot] = {}
    for number in np.argsort(-counts, kind="stable").tolist():
        members = np.flatnonzero(numbers == number)
        (x, y), names = points[members].mean(axis=0).tolist(), Counter(towns.get(located[at], "") for at in members)
        name = names.most_common(1)[0][0].partition(",")[0]
        labelled = [dot for dot in dots.values() if dot.is_labelled]
        has_room = all(
            (abs(dot.x - x) > 3 * cell or abs(dot.y - y) > 0.8 * cell) and dot.name != name for dot in labelled
        )
        area = (*(points[members].min(axis=0) - 0.01).tolist(), *(points[members].max(axis=0) + 0.01).tolist())
        if view[0] <= x <= view[2] and view[1] <= y <= view[3]:
            dots[number] = Dot(x, y, len(members), name, area, has_room and len(labelled) < LABELS)
    stops = [number for at, number in enumerate(numbers.tolist()) if is_route and (not at or number != numbers[at - 1])]
    return Map(view, list(dots.values()), [(dots[number].x, dots[number].y) for number in stops])


def photos_in(library: Library, area: Area) -> Filter:
    west, east = (360 * (x / WIDTH - 0.5) for x in area[::2])
    north, south = (float(np.degrees(np.arctan(np.sinh(2 * np.pi * (0.5 - y / WIDTH))))) for y in area[1::2])
    inside = (Condition("latitude", "between", (south, north)), Condition("longitude", "between", (west, east)))
    return Among(tuple(library.select(Limits(conditions=inside))), "in that area")


def _fitted(area: Sequence[float], margin: float) -> Area:
    left, top, right, bottom = map(float, area)
    across = min(1.1 * WIDTH, max(LEAST_SPAN, margin * (right - left), margin * SHAPE * (bottom - top))) / 2
    x, y = (left + right) / 2, (top + bottom) / 2
    return x - across, y - across / SHAPE, x + across, y + across / SHAPE
