"""The passes that make photos searchable: a vector for the pixels, with a thumbnail, and one for the captions."""

import sqlite3
from collections.abc import Sequence
from contextlib import suppress
from typing import Any, NamedTuple, Protocol

import numpy as np
from PIL import Image

from albums.files.decode import UnreadableError, decode
from albums.indexing.passes import Pass
from albums.indexing.progress import CAPTIONS, LOOKING
from albums.library import Library
from albums.photo import Photo
from albums.store.derived import THUMBNAIL_SIDE, as_jpeg
from albums.store.vectors import STORED, Channel, save_vector
from albums.video import clips


class Encoder(Protocol):
    @property
    def weights(self) -> str: ...

    @property
    def precision(self) -> str: ...


class ImageEncoder(Encoder, Protocol):
    def embed_images(self, images: Sequence[Image.Image]) -> np.ndarray: ...


class TextEncoder(Encoder, Protocol):
    def embed_texts(self, texts: Sequence[str]) -> np.ndarray: ...


class Seen(NamedTuple):
    frames: dict[float, Any]  # by their seconds: images, and then their vectors. A still has one
    thumbnail: bytes | None


class PixelsPass(Pass):
    name, stage = "pixels", LOOKING

    def __init__(self, encoder: ImageEncoder) -> None:
        self._encoder, self.version = encoder, encoder.weights

    def load(self, library: Library, photo: Photo) -> Seen | None:
        """The model sees less than a thumbnail holds, so one will do while a still's original is away."""
        fault = None
        for path in photo.paths if photo.available else ():
            try:
                if photo.is_playable:
                    frames = clips.scenes(path, THUMBNAIL_SIDE, photo.duration or 0.0)
                else:
                    frames = {0.0: decode(path, THUMBNAIL_SIDE)}
                return Seen(frames, as_jpeg(frames[min(frames)]))
            except OSError as error:
                fault = error
        with suppress(OSError, UnreadableError):
            if not photo.is_playable:
                return Seen({0.0: decode(library.derived.thumbnail(photo.digest), THUMBNAIL_SIDE)}, None)
        if fault:
            raise fault
        return None

    def compute(self, inputs: list[Seen]) -> list[Seen]:
        vectors = iter(self._encoder.embed_images([image for seen in inputs for image in seen.frames.values()]))
        return [seen._replace(frames={second: next(vectors) for second in seen.frames}) for seen in inputs]

    def save(self, db: sqlite3.Connection, library: Library, photo: Photo, result: Seen) -> bool:
        if result.thumbnail:
            library.derived.save_thumbnail(photo.digest, result.thumbnail)
        save_vector(db, photo.id, "pixels", self.version, self._encoder.precision, result.frames[min(result.frames)])
        if photo.duration is not None:
            rows = [
                (photo.id, second, self.version, each.astype(STORED).tobytes())
                for second, each in result.frames.items()
            ]
            db.execute("DELETE FROM frames WHERE photo = ?", (photo.id,))
            db.executemany("INSERT INTO frames (photo, second, model, vector) VALUES (?, ?, ?, ?)", rows)
        return True


class CaptionsPass(Pass):
    name, stage, condition, batch = "captions", CAPTIONS, "text != ''", 256
    column = "text"
    channel: Channel = "text"

    def __init__(self, encoder: TextEncoder) -> None:
        self._encoder, self.version = encoder, encoder.weights

    def load(self, library: Library, photo: Photo) -> str | None:
        return library.store.value(f"SELECT {self.column} FROM photos WHERE id = ?", photo.id) or None

    def compute(self, inputs: list[str]) -> list[tuple[str, np.ndarray]]:
        texts = list(dict.fromkeys(inputs))  # an album's photos often share theirs
        vectors = dict(zip(texts, self._encoder.embed_texts(texts), strict=True))
        return [(text, vectors[text]) for text in inputs]

    def save(self, db: sqlite3.Connection, library: Library, photo: Photo, result: tuple[str, np.ndarray]) -> bool:
        if is_current := self.load(library, photo) == result[0]:
            save_vector(db, photo.id, self.channel, self.version, self._encoder.precision, result[1])
        return is_current
