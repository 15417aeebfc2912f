"""The files made from a photo: its thumbnail and the models' cached results. Both go by its digest."""

import io
from collections.abc import Callable
from pathlib import Path

from PIL import Image

from pretrained.runtime.cache import FeatureCache

THUMBNAIL_SIDE = 512


class Derived:
    def __init__(self, home: Path, is_wanted: Callable[[str], bool]) -> None:
        self.thumbnails = home / "thumbnails"
        self.cache = FeatureCache(home / "cache", is_wanted=is_wanted)
        self._draft = home / "thumbnail.draft"  # outside the folder that the page serves
        self.thumbnails.mkdir(0o700, exist_ok=True)
        self.cache.folder.mkdir(0o700, exist_ok=True)

    def thumbnail(self, digest: str) -> Path:
        return self.thumbnails / digest[:2] / f"{digest}.jpg"

    def has_thumbnail(self, digest: str) -> bool:
        path = self.thumbnail(digest)
        return path.exists() and path.stat().st_size > 0  # a power cut can leave an empty file

    def save_thumbnail(self, digest: str, jpeg: bytes) -> None:
        """Call it inside a transaction, which keeps other writers off the draft and the photo from being forgotten."""
        self._draft.write_bytes(jpeg)
        self.thumbnail(digest).parent.mkdir(0o700, parents=True, exist_ok=True)
        self._draft.replace(self.thumbnail(digest))

    def digests(self) -> set[str]:
        return {path.stem for path in self.thumbnails.glob("*/*")} | self.cache.digests()

    def forget(self, digest: str) -> None:
        self._draft.unlink(missing_ok=True)
        self.thumbnail(digest).unlink(missing_ok=True)
        self.cache.forget(digest)


def as_jpeg(image: Image.Image) -> bytes:
    buffer = io.BytesIO()
    image.save(buffer, "JPEG", quality=85)
    return buffer.getvalue()
