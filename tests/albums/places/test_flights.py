import pytest

from albums.trips import trips
from tests.albums.making import PARIS, clip, photo, takeout, xmp_of

TYROL, KILIMANJARO, EVEREST, ATHENS = (47.26, 11.39), (-3.0764, 37.354), (27.988, 86.925), (37.97, 23.73)


@pytest.mark.parametrize(
    ("at", "gps", "is_visit"),
    [
        (TYROL, {"GPSAltitude": 11_280.0}, False),
        (TYROL, {"GPSAltitude": 7000.0}, False),
        (TYROL, {"GPSSpeed": 850.0}, False),
        (TYROL, {"GPSSpeed": 300.0, "GPSSpeedRef": "N"}, False),
        (TYROL, {"GPSAltitude": 3500.0, "GPSSpeed": 380.0}, False),
        (EVEREST, {"GPSAltitude": 10_500.0}, False),
        (TYROL, {"GPSAltitude": 3700.0, "GPSSpeed": 3.0}, True),
        (TYROL, {"GPSAltitude": 600.0, "GPSSpeed": 320.0}, True),
        (TYROL, {"GPSAltitude": 65_535.0}, True),
        (KILIMANJARO, {"GPSAltitude": 5950.0}, True),
        (EVEREST, {"GPSAltitude": 8850.0}, True),
    ],
)
def test_a_photo_from_the_air_keeps_its_position_and_has_no_place(folder, indexed, at, gps, is_visit):
    photo(folder / "a.jpg", at=at, **gps)
    found = indexed()["a.jpg"]
    assert ((found.lat, found.lon), bool(found.place)) == (at, is_visit)


def test_a_flight_visits_only_its_ends_whatever_gives_the_height(library, folder, indexed):
    photo(folder / "1.jpg", "2014-05-03T09:10:00", PARIS)
    photo(
        folder / "2.jpg",
        "2014-05-03T12:00:00",
        TYROL,
        xmp=xmp_of(attributes='exif:GPSAltitude="22561/2" photoshop:City="Innsbruck"'),
    )
    position = {"latitude": 45.8, "longitude": 16, "altitude": 11_000.5}
    photo(folder / "3.jpg").with_suffix(".json").write_bytes(takeout(1_399_114_000, geoData=position))
    clip(folder / "4.mp4", creation_time="2014-05-03T11:25:00Z", location="+43.8600+018.4100+11250.000/")
    photo(folder / "5.jpg", "2014-05-03T18:30:00", ATHENS)
    assert len(indexed()) == 5 and library.distinct("country") == ["France", "Greece"]
    assert [trip.title for trip in trips(library)] == ["France and Greece"]
