"""The pass that finds the same picture at another size or quality. It reads only thumbnails."""

import sqlite3
from contextlib import suppress

import numpy as np
from PIL import Image

from albums.indexing.passes import Pass
from albums.library import Library
from albums.photo import Photo

SIDE = 32
MOST_BITS_APART = 12
MOST_COMPARED = 12
SAME_SHAPE = 0.02
BLOCKS = 64  # along the longer side: a line of print fills some of them
ALIKE = 14  # the largest difference in a block, of 255
FLAT = 4  # a picture that varies less has nothing to be known by
_COSINES = np.cos(np.pi * np.outer(np.arange(1, 9), np.arange(SIDE) + 0.5) / SIDE)


class SketchPass(Pass):
    name, stage, version, batch = "sketch", "Finding copies", "1", 128

    def load(self, library: Library, photo: Photo) -> list[int] | None:
        """A perceptual hash: the signs of the lowest frequencies. A flat picture gets none."""
        if not (image := _thumbnail(library, photo.digest)):
            return None
        grey = np.asarray(image.convert("L").resize((SIDE, SIDE), Image.Resampling.BOX), float)
        waves = _COSINES @ grey @ _COSINES.T
        return [int.from_bytes(np.packbits(waves > np.median(waves)), signed=True)] if grey.std() > FLAT else []

    def save(self, db: sqlite3.Connection, library: Library, photo: Photo, result: list[int]) -> bool:
        for hash in result:
            bands = [number << 16 | hash >> 16 * number & 0xFFFF for number in range(4)]
            candidates = _candidates(db, photo, hash, bands)
            own = _thumbnail(library, photo.digest) if candidates else None
            for other, digest in candidates:
                difference = _difference(own, _thumbnail(library, digest), photo)
                if difference <= ALIKE:
                    db.execute("REPLACE INTO alike VALUES (?, ?, ?)", (*sorted([photo.id, other]), difference == 0))
                    db.execute("UPDATE state SET ungrouped = 1")
            db.executemany("REPLACE INTO sketches VALUES (?, ?, ?)", [(band, photo.id, hash) for band in bands])
        return True


def _candidates(db: sqlite3.Connection, photo: Photo, hash: int, bands: list[int]) -> list[tuple[int, str]]:
    """The closest hashes. Two stills that a camera gave different times are never copies."""
    rows = db.execute(
        """SELECT DISTINCT other.id, other.digest, hash FROM photos AS own, photos AS other JOIN (
               SELECT photo, hash FROM sketches WHERE band IN (?, ?, ?, ?) LIMIT 1000) ON photo = other.id
           WHERE own.id = ? AND other.id != own.id AND iif(own.duration IS NULL,
               other.duration IS NULL AND coalesce(own.tagged_time = other.tagged_time, 1),
               abs(own.duration - other.duration) < 0.3)""",
        (*bands, photo.id),
    )
    apart = sorted((((hash ^ row["hash"]) % 2**64).bit_count(), row["id"], row["digest"]) for row in rows)
    return [(id, digest) for bits, id, digest in apart[:MOST_COMPARED] if bits <= MOST_BITS_APART]


def _difference(one: Image.Image | None, other: Image.Image | None, photo: Photo) -> float:
    """A video's copy is compared coarsely: it is encoded far more roughly, and has its length in common too."""
    slack = 1 if photo.duration is None else 3
    if not one or not other or abs(one.width * other.height / (one.height * other.width) - 1) > slack * SAME_SHAPE:
        return np.inf
    scale = min(BLOCKS // slack**2, max(one.size) // 6, max(other.size) // 6) / max(one.size)
    size = (max(1, round(one.width * scale)), max(1, round(one.height * scale)))
    first, second = (np.asarray(image.resize(size, Image.Resampling.BILINEAR), float) for image in (one, other))
    return float(np.abs(first - second).max())


def _thumbnail(library: Library, digest: str) -> Image.Image | None:
    with suppress(OSError), Image.open(library.derived.thumbnail(digest)) as image:
        return image.convert("RGB")
    return None
