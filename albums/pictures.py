"""A photo's pixels: from its original, or from its thumbnail while that is away."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from PIL import Image

from albums.files.decode import UnreadableError, decode
from albums.files.disk import is_at_hand
from albums.photo import Photo
from albums.store.database import Store
from albums.store.derived import THUMBNAIL_SIDE, Derived, as_jpeg
from albums.video import clips
from pretrained.errors import LookbackError
from pretrained.lazy_image import LazyImage

PICTURE_SIDE = 1600


class Pictures:
    def __init__(self, store: Store, derived: Derived, holds: Callable[[str], bool]) -> None:
        self._store, self._derived, self._holds = store, derived, holds

    def picture(self, photo: Photo, side: int = PICTURE_SIDE) -> LazyImage:
        """A frame, and a thumbnail that stands in, each go by a key of their own."""
        if not any(map(is_at_hand, photo.paths)):
            stand_in = self._derived.thumbnail(photo.digest)
            return LazyImage(f"{photo.digest}/thumbnail", lambda: _surely(photo, lambda: decode(stand_in, side)))
        key = f"{photo.digest}/{photo.second}" if photo.kind == "video" else photo.digest
        return LazyImage(key, lambda: _surely(photo, lambda: self.original(photo, side)))

    def original(self, photo: Photo, side: int) -> Image.Image | None:
        """None while it is away."""
        for path in filter(is_at_hand, photo.paths):
            return clips.frame_at(path, photo.second, side) if photo.is_playable else decode(path, side)
        return None

    def thumbnail(self, photo: Photo) -> Path:
        """Made now if indexing has not reached the photo yet."""
        if not self._derived.has_thumbnail(photo.digest):
            jpeg = as_jpeg(_surely(photo, lambda: self.original(photo, THUMBNAIL_SIDE)))
            with self._store.writing():
                if not self._holds(photo.digest):
                    raise LookbackError(f"The photo {photo.paths[0]} has changed or left the library.")
                self._derived.save_thumbnail(photo.digest, jpeg)
        return self._derived.thumbnail(photo.digest)


def _surely(photo: Photo, load: Callable[[], Image.Image | None]) -> Image.Image:
    with suppress(OSError, UnreadableError):
        if image := load():
            return image
    raise LookbackError(f"Could not read {photo.paths[0]}. If its drive is plugged in, index its folder again.")
