"""The files made from a photo: its thumbnail and the models' cached results. Both go by its digest."""

import io
import shutil
from collections.abc import Callable
from pathlib import Path

from PIL import Image

from pretrained.runtime.cache import FeatureCache

THUMBNAIL_SIDE = 512
_TOLD = b'{\n "lookback"'


class Derived:
    def __init__(self, home: Path, is_wanted: Callable[[str], bool]) -> None:
        self.thumbnails = home / "thumbnails"
        self.cache = FeatureCache(home / "cache", is_wanted=is_wanted)
        self.uploads = home / "uploads.draft"
        self._home = home
        self.thumbnails.mkdir(0o700, exist_ok=True)
        self.cache.folder.mkdir(0o700, exist_ok=True)

    def thumbnail(self, digest: str) -> Path:
        return self.thumbnails / digest[:2] / f"{digest}.jpg"

    def has_thumbnail(self, digest: str) -> bool:
        path = self.thumbnail(digest)
        return path.exists() and path.stat().st_size > 0  # a power cut can leave an empty file

    def save_thumbnail(self, digest: str, jpeg: bytes) -> None:
        """Call it inside a transaction, which keeps the photo from being forgotten meanwhile."""
        draft = self.draft("thumbnail")
        draft.write_bytes(jpeg)
        self.thumbnail(digest).parent.mkdir(0o700, parents=True, exist_ok=True)
        draft.replace(self.thumbnail(digest))

    def draft(self, name: str) -> Path:
        """Where a file is written before it takes its place. A transaction keeps other writers off it."""
        return self._home / f"{name}.draft"

    def remove_leftovers(self) -> None:
        """What a kill or a mending leaves in the library's folder. Call it inside a transaction."""
        shutil.rmtree(self.uploads, ignore_errors=True)
        leftovers = [self.draft("thumbnail"), self.draft("told.json"), self._home / "told.json.old"]
        # Format 2 let tempfile name its uploads and its drafts of told.json.
        leftovers += self._home.glob("tmp*/received")
        leftovers += [path for path in self._home.glob("tmp*") if path.is_file() and _is_told(path)]
        for path in leftovers:
            path.unlink(missing_ok=True)

    def digests(self) -> set[str]:
        return {path.stem for path in self.thumbnails.glob("*/*")} | self.cache.digests()

    def forget(self, digest: str) -> None:
        self.thumbnail(digest).unlink(missing_ok=True)
        self.cache.forget(digest)


def _is_told(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(len(_TOLD)) == _TOLD


def as_jpeg(image: Image.Image) -> bytes:
    buffer = io.BytesIO()
    image.save(buffer, "JPEG", quality=85)
    return buffer.getvalue()
