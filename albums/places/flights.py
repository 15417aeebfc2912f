"""Tells a photo from an aircraft, which is no visit to the place below."""

from albums.places.locations import Point, continent_of, locate

SUMMITS = {"Asia": 8849, "South America": 6961, "North America": 6190, "Africa": 5895, "Europe": 5642}  # metres
OTHER_SUMMITS = 4892  # of Antarctica, and higher than Oceania's
GPS_ERROR = 300
CEILING = 16_000  # a greater altitude is a receiver's fault
FASTEST_TRAIN = 440  # km/h
MOUNTAIN, FASTEST_ON_A_MOUNTAIN = 3000, 260  # an airliner that climbs or descends is slow, but not as slow as a train


def is_airborne(point: Point, altitude: float | None, speed: float | None) -> bool:
    """The ground's height is not known, so it must be above its continent's summit, or too fast for the ground."""
    altitude = altitude if altitude and altitude < CEILING else 0
    if speed and speed > (FASTEST_ON_A_MOUNTAIN if altitude > MOUNTAIN else FASTEST_TRAIN):
        return True
    if altitude < OTHER_SUMMITS:
        return False
    below = locate(point)
    continent = continent_of(below.country) if below else None
    return altitude > SUMMITS.get(continent or "", OTHER_SUMMITS) + GPS_ERROR
