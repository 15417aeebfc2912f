"""Coordinates and written names to places, with no network."""

import functools
import math
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from tzfpy import get_tz

from albums.photo import Hemisphere
from albums.places.aliases import ADJECTIVES, TERRITORIES
from albums.places.gazetteer import KM_PER_DEGREE, Region, Town, gazetteer
from pretrained.text.words import fold

Point = tuple[float, float]  # latitude, longitude

TOWN_KM = 60  # further from any town, a place has only a region
REGION_KM = 250
PEOPLE_PER_KM2 = 6000  # GeoNames has no outlines, so a town is a disc that holds its people at this density
SUBURB_REACH = 1.6  # in radii of that disc
CITY = 100_000
PEERS = 2.5  # of two towns within this ratio of population, neither is part of the other
_STATES = {territory: state for state, codes in TERRITORIES.items() for territory in codes.split()}
_SPOKEN = {"New York City": "New York"}


@dataclass(frozen=True)
class Location:
    town: str = ""
    region: str = ""
    country: str = ""
    names: frozenset[str] = frozenset()  # all that it goes by, folded
    hemisphere: Hemisphere | None = None
    centre: Point | None = None  # of the town

    def also_called(self, *names: str) -> "Location":
        return replace(self, names=self.names | {fold(name) for name in names} - {""})


def is_known_place(name: str) -> bool:
    """Whether it is a continent, country, region or city of 50,000 people, anywhere in the world."""
    return fold(name) in gazetteer().known or fold(name).removeprefix("the ") in gazetteer().known


def place_behind(name: str) -> str:
    """ "Greek" stands for Greece, and "Japanese" for Japan. Any other name stays as it is."""
    word = fold(name)
    stems = [word.removesuffix(ending) for ending in ("n", "an", "ian", "ese", "i") if word.endswith(ending)]
    countries = filter(gazetteer().country_named, (stem + end for stem in stems for end in ("", *"aoye")))
    return name if is_known_place(name) else (ADJECTIVES.get(word) or next(countries, "")).title() or name


@functools.cache
def continent_of(country: str) -> str | None:
    code = gazetteer().country_named(fold(country))
    return gazetteer().countries[code]["areas"][0].title() if code else None


def time_zone(point: Point) -> str:
    return get_tz(point[1], point[0])


def distance_km(one: Point, other: Point) -> float:
    east = (one[1] - other[1] + 180) % 360 - 180
    return KM_PER_DEGREE * math.hypot(one[0] - other[0], east * math.cos(math.radians((one[0] + other[0]) / 2)))


def locate(point: Point) -> Location | None:
    """The place at a GPS position. The open sea has none."""
    return _locate((round(point[0], 3), round(point[1], 3)))


def resolve(town: str, region: str = "", country: str = "", near: Point | None = None) -> Location:
    """The place that location tags name. What the gazetteer lacks stays as it was written."""
    code = gazetteer().country_named(fold(country))
    regions = [found[:2] for found in gazetteer().regions_named(fold(region)) if _lies_in(found.country, code)]
    towns = [
        found
        for found in gazetteer().towns_named(fold(town))
        if _lies_in(found.country, code) and (not regions or (found.region, found.country) in regions)
    ]
    if towns and (code or regions or not (region or country)):
        location = _town_location(max(towns, key=lambda found: _likelihood(found, fold(town), near)))
    elif regions:
        location = replace(_wide_location(*regions[0]), town=town)
    elif code:
        location = replace(_wide_location("", code), town=town, region=region)
    else:
        location = Location(town, region, country)
    return location.also_called(town, *(name for name in (region, country) if len(name) > 2))  # not a code like OR


def resolve_name(name: str, near: Point | None = None) -> Location:
    """The place that someone typed: "Lisbon", "Tuscany", "the Netherlands" or "Paris, Texas"."""
    first, *wider = [part.strip() for part in name.split(",") if fold(part)]
    if not wider:
        return _resolve_alone(first, near)
    if len(wider) == 1 and gazetteer().regions_named(fold(wider[0])):  # Georgia is a state and a country
        in_region = resolve(first, wider[0], "", near)
        if in_region.centre or not gazetteer().country_named(fold(wider[0])):
            return in_region
    country = wider.pop() if gazetteer().country_named(fold(wider[-1])) else ""
    if not wider and any(gazetteer().country_named(fold(country)) == at.country for at in _wider_than_towns(first)):
        return resolve("", first, country)
    if wider and not gazetteer().regions_named(fold(wider[-1])):  # a spot in a town: "Belém, Porto Alegre"
        return resolve(wider[-1], "", country, near).also_called(first, *wider)
    return resolve(first, wider[-1] if wider else "", country, near).also_called(*wider[:-1])


def _lies_in(country: str, named: str | None) -> bool:
    return named in (None, country, _STATES.get(country))


def _resolve_alone(name: str, near: Point | None) -> Location:
    bare = fold(name).removeprefix("the ")
    if gazetteer().country_named(bare):
        return resolve("", "", bare)
    if len(bare) > 2 and _wider_than_towns(bare):
        return resolve("", bare)
    town = resolve(name, near=near)
    nearby = near and town.centre and distance_km(near, town.centre) < TOWN_KM
    return (
        Location(name).also_called(name, bare)
        if not town.centre or (bare in gazetteer().ordinary and not nearby)
        else town
    )


def _wider_than_towns(name: str) -> list[Region]:
    """The regions of that name, unless the largest is named after its city or a larger city shares the name."""
    regions = gazetteer().regions_named(fold(name))
    for town in gazetteer().towns_named(fold(name)) if regions else []:
        if (town.region, town.country) == regions[0][:2] or town.population > regions[0].population:
            return []
    return regions


def _likelihood(town: Town, name: str, near: Point | None) -> tuple[bool, float]:
    """Of namesakes, people mean the one nearby, else the largest. Another language's name counts for less."""
    nearby = near is not None and distance_km(near, (town.lat, town.lon)) < TOWN_KM
    return nearby, town.population * (1.0 if town.names[0] == name else 0.1)


@functools.lru_cache(maxsize=16384)
def _locate(point: Point) -> Location | None:
    hemisphere = _hemisphere(point[0])
    country, same_side = _side_of_border(time_zone(point))
    for reach in (TOWN_KM, REGION_KM) if country else (TOWN_KM,):
        numbers, kms = gazetteer().around(*point, reach)
        inside = same_side[gazetteer().zone[numbers]]
        if inside.any():
            numbers, kms = numbers[inside], kms[inside]
            nearest = gazetteer().town(numbers[kms.argmin()])
            if reach == TOWN_KM:
                return replace(_spoken_location(nearest, numbers, kms), hemisphere=hemisphere)
            return replace(_wide_location(nearest.region, nearest.country), hemisphere=hemisphere)
    return replace(_wide_location("", country), hemisphere=hemisphere) if country else None


@functools.cache
def _side_of_border(zone: str) -> tuple[str | None, np.ndarray]:
    """The nearest town may lie across a border, but time zones end at borders. At sea, any town will do."""
    country = gazetteer().zone_countries.get(zone)
    return country, np.array([name == zone or country in (code, None) for name, code in gazetteer().zones])


def _spoken_location(nearest: Town, numbers: np.ndarray, kms: np.ndarray) -> Location:
    """Climbs from the nearest town to the largest one that it is a district of, and keeps the names on the way."""
    populations = gazetteer().population[numbers]
    radii = kms / _radius_km(populations)
    reaching = np.flatnonzero((radii <= SUBURB_REACH) & (populations > nearest.population))
    larger = [(gazetteer().town(numbers[index]), radii[index]) for index in reaching[populations[reaching].argsort()]]
    town, names = nearest, set(_town_location(nearest).names)
    for city, radius in larger:
        outdone = any(1 < other.population / city.population < PEERS and deeper < radius for other, deeper in larger)
        inside = radius <= 1 and _share_a_region(town, city) and not outdone
        if _is_all_one_city(town, city) or (inside and _may_belong(town, city) and not _rivals(town, city)):
            town = city
            names.update(city.names if city.county == nearest.county else ())  # Brooklyn, on the way to New York
    metropolis = [city for city, _ in larger if city.population >= 2 * CITY and _may_belong(town, city)][-1:]
    location = _town_location(town)
    return replace(location, names=location.names.union(names, *(city.names for city in metropolis)))


def _radius_km(population: Any) -> Any:
    """Of one town's disc, or of an array's."""
    return 1 + np.sqrt(population / (PEOPLE_PER_KM2 * math.pi))


def _share_a_region(town: Town, city: Town) -> bool:
    """GeoNames gives a city state none, and files some of a metropolis's quarters under the region around it."""
    is_loosely_filed = not town.county and town.population < CITY / 2 and city.population >= 10 * CITY
    return city.region in ("", town.region) or is_loosely_filed


def _is_all_one_city(town: Town, city: Town) -> bool:
    """Where a region or county is no more than the city that it is named after, even a large town is a district."""
    if town.region != city.region or city.population < 2 * CITY:
        return False
    region = town.region or gazetteer().countries[town.country]["name"]
    if _is_named_after(region, city) and _extent(city, None) <= SUBURB_REACH:
        return True
    return _is_named_after(town.county, city) and _extent(city, town.county) <= 1  # the ring around it is no part


def _is_named_after(division: str, city: Town) -> bool:
    words = f" {fold(division)} "
    return any(f" {name} " in words for name in city.names)


@functools.cache
def _extent(city: Town, county: str | None) -> float:
    """How far most towns of the city's region, or of a county in it, lie from the city, in radii of its disc."""
    numbers, kms = gazetteer().around(city.lat, city.lon, 2 * TOWN_KM)
    towns = map(gazetteer().town, numbers)
    own = [
        (town.region, town.country) == (city.region, city.country) and county in (None, town.county) for town in towns
    ]
    return float(np.quantile(kms[own], 0.8) / _radius_km(city.population)) if any(own) else math.inf


def _may_belong(town: Town, larger: Town) -> bool:
    """A city in another region or county, like Newark beside New York, is a city of its own."""
    if f" {larger.names[0]} " in f" {town.names[0]} " and larger.region == town.region:  # South Boston, Lyon 03
        return True
    apart = larger.region not in ("", town.region) or (town.county and larger.county and town.county != larger.county)
    return larger.population >= PEERS * town.population and not (apart and town.population >= CITY)


def _rivals(town: Town, larger: Town) -> bool:
    """Only a metropolis swallows a sizeable neighbour."""
    return town.population >= CITY / 2 and larger.population < 5 * CITY and larger.names[0] not in town.names[0]


def _town_location(town: Town) -> Location:
    wide = _wide_location(town.region, town.country)
    names = wide.names | set(town.names) | gazetteer().division_names(town.county)
    spoken = _SPOKEN.get(town.name, town.name)
    return replace(wide, town=spoken, names=names, hemisphere=_hemisphere(town.lat), centre=(town.lat, town.lon))


@functools.cache
def _wide_location(region: str, code: str) -> Location:
    country, lat = gazetteer().countries[code], gazetteer().usual_latitude(code)
    names = frozenset({*country["names"], *country["areas"], *gazetteer().division_names(region)})
    if code in _STATES:  # but not its continent: Réunion is French, and in Africa
        names = names.union(gazetteer().countries[_STATES[code]]["names"])
    return Location("", region, country["name"], names, None if lat is None else _hemisphere(lat))


def _hemisphere(lat: float) -> Hemisphere:
    return "south" if lat < 0 else "north"
