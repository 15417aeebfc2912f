"""Indexing's second pass: a thumbnail and vectors for each photo that lacks them."""

import os
import sqlite3
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

import numpy as np
from PIL import Image

from albums.files.decode import UnreadableError, decode
from albums.indexing.prefetch import prefetched
from albums.indexing.progress import CAPTIONS, LOOKING, OnProgress, Progress
from albums.library import Library
from albums.merge import merge_photos
from albums.store.database import AMONG, id_list
from albums.store.derived import THUMBNAIL_SIDE, as_jpeg
from albums.store.vectors import STORED, Channel

IMAGE_BATCH = 16
TEXT_BATCH = 256


class ImageEncoder(Protocol):
    name: str

    def embed_images(self, images: Sequence[Image.Image]) -> np.ndarray: ...


class TextEncoder(Protocol):
    name: str

    def embed_texts(self, texts: Sequence[str]) -> np.ndarray: ...


@dataclass(frozen=True)
class _Look:
    id: int
    digest: str
    image: Image.Image | None = None
    thumbnail: bytes | None = None
    damage: str | None = None


def embed_pixels(library: Library, encoder: ImageEncoder, on_progress: OnProgress) -> int:
    """Covers every folder, so a new model replaces all of the old one's vectors. Returns how many it made."""
    waiting = _lacking(library, "pixels", encoder.name, "1")
    done = made = 0
    if waiting:
        on_progress(Progress(LOOKING, 0, len(waiting)))
    for batch in prefetched(lambda id: _look(library, id, encoder.name), waiting, IMAGE_BATCH):
        looks = [look for look in batch if look]
        images = {look.id: look.image for look in looks if look.image}
        vectors = dict(zip(images, encoder.embed_images(list(images.values())), strict=True)) if images else {}
        if looks:
            _save_looks(library, looks, vectors, encoder.name)
        done, made = done + len(batch), made + len(vectors)
        on_progress(Progress(LOOKING, done, len(waiting)))
    return made


def embed_texts(library: Library, encoder: TextEncoder, on_progress: OnProgress) -> None:
    waiting = _lacking(library, "text", encoder.name, "text != ''")
    for start in range(0, len(waiting), TEXT_BATCH):
        batch = waiting[start : start + TEXT_BATCH]
        rows = library.store.rows(f"SELECT id, text FROM photos WHERE id {AMONG}", id_list(batch))
        texts = list(dict.fromkeys(text for _, text in rows))  # an album's photos often share theirs
        vectors = dict(zip(texts, encoder.embed_texts(texts), strict=True)) if texts else {}
        with library.store.writing() as db:
            for id, text in rows:
                if library.store.value("SELECT text FROM photos WHERE id = ?", id) == text:
                    save_vector(db, id, "text", encoder.name, vectors[text])
        on_progress(Progress(CAPTIONS, start + len(batch), len(waiting)))


def save_vector(db: sqlite3.Connection, id: int, channel: Channel, model: str, vector: np.ndarray) -> None:
    db.execute("REPLACE INTO vectors VALUES (NULL, ?, ?, ?, ?)", (id, channel, model, vector.astype(STORED).tobytes()))


def _lacking(library: Library, channel: Channel, model: str, condition: str) -> list[int]:
    """Newest first: those are asked about most."""
    photos = f"FROM photos {'' if channel == 'text' else 'INDEXED BY photos_by_event'} WHERE {condition}"
    return library.store.column(
        f"""SELECT id FROM photos WHERE gone IS NULL AND id IN (
                SELECT id {photos} AND NOT EXISTS (
                    SELECT 1 FROM vectors WHERE channel = ? AND model = ? AND photo = photos.id))
            ORDER BY taken DESC, id""",
        channel,
        model,
    )


def _look(library: Library, id: int, model: str) -> _Look | None:
    """None if another process has got there first, or neither the photo nor its thumbnail is at hand."""
    files = library.store.rows("SELECT files.path, digest FROM files JOIN photos ON id = photo WHERE id = ?", id)
    if not files or library.vectors("pixels", model, [id]):
        return None
    digest = files[0]["digest"]
    for path, _ in files:
        try:
            image = decode(Path(os.fsdecode(path)), THUMBNAIL_SIDE)
            return _Look(id, digest, image, as_jpeg(image))
        except UnreadableError as error:
            return _Look(id, digest, damage=str(error))
        except OSError:
            continue
    if library.derived.has_thumbnail(digest):
        return _Look(id, digest, decode(library.derived.thumbnail(digest), THUMBNAIL_SIDE))
    return None


def _save_looks(library: Library, looks: list[_Look], vectors: dict[int, np.ndarray], model: str) -> None:
    with library.store.writing() as db:
        for look in looks:
            if library.store.value("SELECT digest FROM photos WHERE id = ?", look.id) != look.digest:
                continue  # rewritten or forgotten meanwhile
            if look.damage:  # its header was sound, but its pixels are not
                db.execute(
                    "REPLACE INTO skipped SELECT path, path, ? FROM files WHERE photo = ?", (look.damage, look.id)
                )
                db.execute("UPDATE files SET photo = NULL, facts = NULL WHERE photo = ?", (look.id,))
                merge_photos(db, [look.id])
                continue
            if look.thumbnail:
                library.derived.save_thumbnail(look.digest, look.thumbnail)
            save_vector(db, look.id, "pixels", model, vectors[look.id])
