"""The world's towns, regions and countries, from GeoNames. Rows are parsed when wanted, so it opens at once."""

import functools
import json
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from pretrained.runtime.recent import Recent
from pretrained.text.words import fold

FILE = Path(__file__).with_name("gazetteer.npz")
KM_PER_DEGREE = 111.2


@dataclass(frozen=True)
class Town:
    name: str
    region: str
    county: str
    country: str  # ISO code
    names: tuple[str, ...]  # folded, its own first
    lat: float
    lon: float
    population: int


class Region(NamedTuple):
    name: str
    country: str
    population: int  # of its towns


class Gazetteer:
    """Towns are numbered from south to north."""

    def __init__(self) -> None:
        with np.load(FILE) as arrays:
            self.lat, self.lon = arrays["lat"] / 1000, arrays["lon"] / 1000
            self.population, self.zone = arrays["population"], arrays["zone"]
            rows, tables = arrays["rows"], json.loads(arrays["tables"].tobytes())
        self._rows = rows.tobytes()  # a line a town: name, region, county and |folded|names|, with tabs between
        self._starts = np.concatenate([[0], np.flatnonzero(rows == ord("\n")) + 1])
        self._named: Recent[list[Town]] = Recent(1024)
        self._short_names: dict[str, str] = tables["short_names"]
        self._regions = [Region(*region) for region in tables["regions"]]
        self._state_codes: dict[str, str] = tables["state_codes"]
        self.zones: list[tuple[str, str]] = tables["zones"]  # the time zone and country of each number in `zone`
        self.zone_countries: dict[str, str] = tables["zone_countries"]
        self.countries: dict[str, dict[str, Any]] = tables["countries"]  # by ISO code: name, names, areas
        self.known = frozenset(tables["known"])
        self.ordinary = frozenset(tables["ordinary"])  # names of small towns that are English words too

    def town(self, number: int) -> Town:
        name, region, county, names = self._rows[self._starts[number] : self._starts[number + 1]].decode().split("\t")
        country = self.zones[self.zone[number]][1]
        lat, lon, population = float(self.lat[number]), float(self.lon[number]), int(self.population[number])
        return Town(name, region, county, country, tuple(names.strip("|\n").split("|")), lat, lon, population)

    def around(self, lat: float, lon: float, km: float) -> tuple[np.ndarray, np.ndarray]:
        """The numbers of the towns within `km`, and their distances."""
        start, end = np.searchsorted(self.lat, [lat - km / KM_PER_DEGREE, lat + km / KM_PER_DEGREE])
        east = np.abs(self.lon[start:end] - lon)
        east = np.minimum(east, 360 - east) * np.cos(np.radians(lat))
        squares = east**2 + (self.lat[start:end] - lat) ** 2
        inside = np.flatnonzero(squares <= (km / KM_PER_DEGREE) ** 2)
        return start + inside, np.sqrt(squares[inside]) * KM_PER_DEGREE

    def towns_named(self, name: str) -> list[Town]:
        return self._named.remember(name, lambda: self._search(name))

    def regions_named(self, name: str) -> list[Region]:
        """The largest first."""
        return self._regions_by_name.get(fold(self._state_codes.get(name, name)), [])

    def country_named(self, name: str) -> str | None:
        return next((code for code, country in self.countries.items() if name in country["names"]), None)

    def division_names(self, division: str) -> set[str]:
        """The folded names of a region or county."""
        return {fold(division), self._short_names.get(division, "")} - {""}

    def usual_latitude(self, country: str) -> float | None:
        lats = self.lat[np.array([code == country for _, code in self.zones])[self.zone]]
        return float(np.median(lats)) if len(lats) else None

    def _search(self, name: str) -> list[Town]:
        found = [match.start() for match in re.finditer(re.escape(f"|{name}|".encode()), self._rows)]
        return [self.town(number) for number in np.searchsorted(self._starts, found) - 1]

    @functools.cached_property
    def _regions_by_name(self) -> dict[str, list[Region]]:
        regions: dict[str, list[Region]] = {}
        for region in self._regions:
            for name in self.division_names(region.name):
                regions.setdefault(name, []).append(region)
        return regions


@functools.cache
def gazetteer() -> Gazetteer:
    return Gazetteer()
