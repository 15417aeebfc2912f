"""Groups photos in time."""

from collections.abc import Iterable, Sequence
from datetime import timedelta

from albums.photo import Period, Photo

TRIP_GAP = timedelta(days=10)  # a trip may pass a week without a photo
OCCASION_GAP = timedelta(days=2)  # a festival or a safari goes on the next day


def span(photos: Iterable[Photo]) -> Period | None:
    periods = [photo.period for photo in photos if photo.period]
    return Period(min(p.first for p in periods), max(p.last for p in periods)) if periods else None


def runs(photos: Sequence[Photo], gap: timedelta | None) -> list[list[Photo]]:
    """Dated photos in time order, split at a longer gap or, without one, into events.

    A photo known only by month or year would bridge every gap in it, so it joins only its like.
    """
    groups: list[list[Photo]] = []
    for photo in sorted((photo for photo in photos if photo.taken), key=lambda photo: photo.taken or ""):
        if groups and _continues(groups[-1][-1], photo, gap):
            groups[-1].append(photo)
        else:
            groups.append([photo])
    return groups


def _continues(earlier: Photo, later: Photo, gap: timedelta | None) -> bool:
    before, after = earlier.period, later.period
    if before == after or (earlier.event is not None and earlier.event == later.event):
        return True
    if not (gap and before and after) or before.first != before.last or after.first != after.last:
        return False
    return after.first - before.last <= gap
