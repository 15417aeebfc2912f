"""What the library knows about a photo, and the limits that a question can put on it."""

import calendar
import functools
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from pathlib import Path
from typing import Any, Literal, Protocol

Hemisphere = Literal["north", "south"]
Kind = Literal["photo", "screenshot", "video"]
PlaceSource = Literal["gps", "tags", "event", "correction"]


@dataclass(frozen=True)
class Place:
    """Any of the three names may be empty. An "event" place is borrowed from a located photo of the same event."""

    town: str
    region: str
    country: str
    source: PlaceSource

    def __str__(self) -> str:
        return ", ".join(dict.fromkeys(name for name in (self.town, self.region, self.country) if name))


@dataclass(frozen=True)
class Period:
    """Whole days, both ends included. With a hemisphere, as for a season, it holds only for photos taken there."""

    first: date
    last: date
    hemisphere: Hemisphere | None = None


@functools.lru_cache(maxsize=2**15)
def period_of(taken: str) -> Period:
    """The days that an ISO time, day, month or year may mean."""
    if len(taken) == len("2024"):
        return Period(date(int(taken), 1, 1), date(int(taken), 12, 31))
    if len(taken) == len("2024-05"):
        first = date.fromisoformat(f"{taken}-01")
        return Period(first, first.replace(day=calendar.monthrange(first.year, first.month)[1]))
    day = date.fromisoformat(taken[:10])
    return Period(day, day)


@dataclass(frozen=True)
class Condition:
    """On one of the library's facets. A photo that lacks the facet meets only "missing"."""

    facet: str
    test: Literal["among", "between", "missing", "contains"]
    values: tuple[str | float, ...] = ()


@dataclass(frozen=True)
class Limits:
    periods: tuple[Period, ...] = ()  # any of them; a photo known only by month or year must lie inside
    places: tuple[str, ...] = ()  # all of them, by folded name
    people: tuple[str, ...] = ()  # all of them, by their stored names
    conditions: tuple[Condition, ...] = ()


@dataclass(frozen=True)
class Details:
    """What else its files say. Each is a column of the store."""

    camera: str | None = None
    lens: str | None = None
    iso: float | None = None
    focal_length: float | None = None  # millimetres
    aperture: float | None = None
    exposure: float | None = None  # seconds
    altitude: float | None = None  # metres
    rating: float | None = None  # stars
    favourite: bool | None = None


@dataclass(frozen=True)
class Photo:
    """One photo, however many identical copies there are, with the user's corrections applied."""

    id: int
    digest: str  # hash of the file's content
    paths: tuple[Path, ...]
    taken: str | None = None  # ISO local wall clock, or the day, month or year where no more is known
    lat: float | None = None
    lon: float | None = None
    place: Place | None = None
    width: int = 0  # as displayed
    height: int = 0
    caption: str | None = None
    keywords: tuple[str, ...] = ()
    people: tuple[str, ...] = ()
    album: str = ""  # the folder's name, where that says something
    event: int | None = None
    event_name: str | None = None
    read_text: str | None = None  # what OCR found; None until it has run
    available: bool = True  # False while its drive is unplugged
    kind: Kind = "photo"
    details: Details = Details()
    duration: float | None = None  # of a video, in seconds
    second: float = 0.0  # of the frame that stands for a video
    is_preview: bool = False  # its file is a still that stands in for the original

    @property
    def is_playable(self) -> bool:
        return self.kind == "video" and not self.is_preview

    @property
    def period(self) -> Period | None:
        return period_of(self.taken[:10]) if self.taken else None


class Loader(Protocol):
    def photos(self, ids: Sequence[int]) -> list[Photo]: ...

    def ordered(self, ids: Iterable[int]) -> list[int]: ...

    def of_kind(self, kind: Kind) -> set[int]: ...

    def paths(self, ids: Sequence[int]) -> list[str]: ...


@dataclass(frozen=True, eq=False)
class PhotoList(Sequence[Photo]):
    """Many photos, loaded as they are used."""

    ids: Sequence[int]
    loader: Loader
    moments: Mapping[int, float] = field(default_factory=dict)

    def by_date(self) -> "PhotoList":
        return replace(self, ids=self.loader.ordered(self.ids))

    def __len__(self) -> int:
        return len(self.ids)

    def __getitem__(self, at: Any) -> Any:
        if isinstance(at, slice):
            return at_moments(self.loader.photos(self.ids[at]), self.moments)
        return at_moments(self.loader.photos([self.ids[at]]), self.moments)[0]

    def __iter__(self) -> Iterator[Photo]:
        for start in range(0, len(self.ids), 1000):
            yield from self[start : start + 1000]


def at_moments(photos: Sequence[Photo], moments: Mapping[int, float]) -> Sequence[Photo]:
    """With each video at the given second."""

    def moved(photo: Photo) -> Photo:
        return replace(photo, second=moments[photo.id]) if photo.id in moments else photo

    if not moments:
        return photos
    return replace(photos, moments=moments) if isinstance(photos, PhotoList) else tuple(map(moved, photos))


def ids_of(photos: Sequence[Photo]) -> Sequence[int]:
    return photos.ids if isinstance(photos, PhotoList) else [photo.id for photo in photos]


def paths_of(photos: Sequence[Photo]) -> list[str]:
    return photos.loader.paths(photos.ids) if isinstance(photos, PhotoList) else [str(each.paths[0]) for each in photos]


def moments_of(photos: Sequence[Photo]) -> Mapping[int, float]:
    return photos.moments if isinstance(photos, PhotoList) else {each.id: each.second for each in photos if each.second}


def videos_in(photos: Sequence[Photo]) -> Sequence[Photo]:
    if isinstance(photos, PhotoList):
        return replace(photos, ids=list(filter(photos.loader.of_kind("video").__contains__, photos.ids)))
    return [photo for photo in photos if photo.kind == "video"]
