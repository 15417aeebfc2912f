import pytest

from albums.photo import Limits, Place
from albums.places.locations import is_known_place, locate, resolve_name
from tests.albums.making import PARIS, photo, xmp_of


@pytest.mark.parametrize(
    ("point", "town"),
    [
        ((51.4779, 0.0), "London"),
        ((35.66, 139.70), "Tokyo"),
        ((-34.58, -58.42), "Buenos Aires"),
        ((40.68, -73.95), "New York"),
        (PARIS, "Paris"),
        ((52.49, 13.42), "Berlin"),
        ((40.735, -74.17), "Newark"),
        ((37.871, -122.257), "Berkeley"),
        ((42.374, -71.117), "Cambridge"),
        ((35.45, 139.63), "Yokohama"),
        ((48.80, 2.12), "Versailles"),
    ],
)
def test_the_town_is_the_one_people_would_say(point, town):
    assert locate(point).town == town


@pytest.mark.parametrize(
    ("point", "country"),
    [
        ((42.21, -83.095), "Canada"),
        ((-3.0764, 37.354), "Tanzania"),
        ((48.573, 7.81), "Germany"),
        ((48.573, 7.79), "France"),
        ((32.55, -117.04), "United States"),
        ((32.53, -117.04), "Mexico"),
        ((21.03, 105.85), "Vietnam"),  # in a time zone named after Bangkok
        ((-16.8, 179.99), "Fiji"),
        ((-89.0, 0.0), "Antarctica"),
    ],
)
def test_the_country_is_right_near_borders_and_far_from_towns(point, country):
    assert locate(point).country == country


def test_a_place_goes_by_its_usual_names_and_no_codes():
    assert locate((40.68, -73.95)).names >= {"brooklyn", "new york", "nyc", "kings county", "usa", "north america"}
    assert locate((51.47, -0.45)).names >= {"london", "england", "uk", "britain", "europe"}
    assert locate((52.358, 4.88)).names >= {"amsterdam", "holland", "netherlands"}
    assert "munchen" in locate((48.137, 11.575)).names
    assert not locate((51.5, -0.12)).names & {"lon", "lndn"}
    assert "new york" not in locate((40.735, -74.17)).names


@pytest.mark.parametrize(
    ("name", "place"),
    [
        ("lisboa", "Lisbon, Portugal"),
        ("Tuscany, Italy", "Tuscany, Italy"),
        ("the Netherlands", "Netherlands"),
        ("Florida", "Florida, United States"),
        ("Paris, Texas", "Paris, Texas, United States"),
        ("Portland, ME", "Portland, Maine, United States"),
        ("Atlanta, Georgia", "Atlanta, Georgia, United States"),
        ("Tbilisi, Georgia", "Tbilisi, Georgia"),
        ("Bath", "Bath, England, United Kingdom"),
        ("home", "home"),
        ("Gran's cabin, Norway", "Gran's cabin, Norway"),
    ],
)
def test_typed_names(name, place):
    found = resolve_name(name)
    assert str(Place(found.town, found.region, found.country, "correction")) == place


def test_known_places():
    assert all(map(is_known_place, ["Peru", "the USA", "Bavaria", "Kyōto", "Bombay", "Africa", "Wales"]))
    assert not any(map(is_known_place, ["wedding", "sunrise", "forest", "LHR", "Narnia", ""]))


def test_positions_and_tags_in_files(folder, indexed):
    for name, at in {"zero": (0, 0), "meridian": (51.4779, 0), "chile": (-18.49, -70.31), "sea": (30, -40)}.items():
        photo(folder / name, at=at)
    photo(folder / "tagged", xmp=xmp_of(attributes='photoshop:City="Athens" photoshop:State="Georgia"'))
    photos = indexed()
    assert {name: (found.lat, found.lon) for name, found in photos.items()} == {
        "zero": (None, None),
        "meridian": (51.4779, 0),
        "chile": (-18.49, -70.31),
        "sea": (30, -40),
        "tagged": (None, None),
    }
    assert (photos["zero"].place, photos["sea"].place, photos["chile"].place.country) == (None, None, "Chile")
    assert photos["tagged"].place == Place("Athens", "Georgia", "United States", "tags")


@pytest.mark.parametrize(
    ("point", "city", "district"),
    [
        ((47.5, 19.083), "Budapest", "pest"),
        ((47.495, 18.996), "Budapest", "martonhegy"),
        ((22.317, 114.183), "Hong Kong", "kowloon"),
        ((52.445, 13.575), "Berlin", "kopenick"),
        ((43.644, -79.567), "Toronto", "etobicoke"),
        ((25.08, 55.14), "Dubai", "dubai marina"),
    ],
)
def test_a_district_takes_its_citys_name_and_is_still_found(point, city, district):
    assert locate(point).town == city and district in locate(point).names


@pytest.mark.parametrize(
    ("point", "town"),
    [((52.4, 13.06), "Potsdam"), ((40.744, -74.032), "Hoboken"), ((47.669, 19.076), "Szentendre")],
)
def test_a_town_beside_a_city_keeps_its_name(point, town):
    assert locate(point).town == town


@pytest.mark.parametrize(
    ("point", "state", "continent"),
    [
        ((60.097, 19.935), "Finland", "europe"),
        ((78.22, 15.65), "Norway", "europe"),
        ((-20.88, 55.45), "France", "africa"),
        ((18.46, -66.11), "USA", "north america"),
        ((64.18, -51.72), "Denmark", "north america"),
    ],
)
def test_a_territory_is_found_by_its_state_and_on_its_own_continent(library, folder, indexed, point, state, continent):
    photo(folder / "a.jpg", at=point)
    assert indexed()["a.jpg"].place.country != state
    assert len(library.select(Limits(places=(state,)))) == 1
    assert locate(point).names & {"europe", "africa", "north america"} == {continent}


def test_a_territorys_town_may_be_written_with_its_state():
    assert resolve_name("Mariehamn, Finland") == resolve_name("Mariehamn")
