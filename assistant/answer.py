"""What the assistant replies."""

import functools
from collections.abc import Hashable
from dataclasses import dataclass

from albums.photo import Photo
from pretrained.lazy_image import Box

FEW_PHOTOS = 6


@dataclass(frozen=True)
class Reason:
    """A sentence of a second look, with the photo and the named boxes that it speaks of."""

    photo: Photo
    sentence: str
    boxes: tuple[tuple[str, Box], ...] = ()


@dataclass(frozen=True)
class Answer:
    text: str
    value: str | None = None  # the bare answer, in at most ten words
    photos: tuple[Photo, ...] = ()  # best evidence first
    near: tuple[Photo, ...] = ()  # a near miss, where nothing matched
    look: int = 1  # 2 or more after rejections
    reading: str = ""  # how the question was read
    about: str = ""  # the phrase that the photos were found by
    reasons: tuple[Reason, ...] = ()
    claim: Hashable = None  # what a rejection rules out, where that is not the value

    @functools.cached_property
    def on_screen(self) -> tuple[Photo, ...]:
        """The photos as they are shown: a few with the best first, and many by date."""
        photos = self.photos or self.near
        return photos if len(photos) <= FEW_PHOTOS else tuple(sorted(photos, key=lambda photo: photo.taken or "~"))

    @property
    def rejects(self) -> Hashable:
        return self.claim or self.value
