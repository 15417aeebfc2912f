"""What the assistant replies."""

import functools
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from pathlib import Path

from albums.photo import Photo, PhotoList, videos_in
from assistant.plan import Plan
from pretrained.lazy_image import Box

FEW_PHOTOS = 6
PHOTOS_A_PAGE = 24


@dataclass(frozen=True)
class Reason:
    """A sentence that bears on an answer, with the photo and the named boxes that it speaks of."""

    photo: Photo
    sentence: str
    boxes: tuple[tuple[str, Box], ...] = ()


@dataclass(frozen=True)
class Table:
    heads: tuple[str, str]
    rows: tuple[tuple[str, int], ...]
    series: tuple[tuple[str, int], ...] = ()  # rows that follow each other in time, the empty ones too


@dataclass(frozen=True)
class Stop:
    """One part of a recap."""

    title: str
    text: str
    photos: tuple[Photo, ...]


@dataclass(frozen=True)
class Answer:
    text: str
    value: str | None = None  # the bare answer, in at most ten words
    photos: Sequence[Photo] = ()  # best evidence first
    near: Sequence[Photo] = ()  # a near miss, where nothing matched
    look: int = 1  # 2 or more after rejections
    plan: Plan | None = None
    reading: str = ""  # how the question was read
    table: Table | None = None  # the text spells these two out after its first line
    stops: tuple[Stop, ...] = ()
    is_ordered: bool = False  # the photos' order is part of the answer
    reasons: tuple[Reason, ...] = ()
    claim: Hashable = None  # what a rejection rules out, where that is not the value

    @functools.cached_property
    def on_screen(self) -> Sequence[Photo]:
        """The photos as they are shown: a few with the best first, and many by date."""
        photos = self.photos or self.near
        if len(photos) <= FEW_PHOTOS or self.is_ordered:
            return photos
        if isinstance(photos, PhotoList):
            return photos.by_date()
        return tuple(sorted(photos, key=lambda photo: photo.taken or "~"))

    @property
    def moments(self) -> list[tuple[Path, float]]:
        """For each video among the photos, the second at which the evidence is."""
        return [(photo.paths[0], photo.second) for photo in videos_in(self.photos)]

    @property
    def about(self) -> str:
        """The phrase that the photos were found by."""
        return self.plan.subject if self.plan else ""

    @property
    def rejects(self) -> Hashable:
        return self.claim or self.value
