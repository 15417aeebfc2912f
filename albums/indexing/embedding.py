"""The passes that make photos searchable: a vector for the pixels, with a thumbnail, and one for the captions."""

import sqlite3
from collections.abc import Sequence
from contextlib import suppress
from typing import Protocol

import numpy as np
from PIL import Image

from albums.files.decode import UnreadableError, decode
from albums.indexing.passes import Pass
from albums.indexing.progress import CAPTIONS, LOOKING
from albums.library import Library
from albums.photo import Photo
from albums.store.derived import THUMBNAIL_SIDE, as_jpeg
from albums.store.vectors import save_vector


class Encoder(Protocol):
    @property
    def weights(self) -> str: ...

    @property
    def precision(self) -> str: ...


class ImageEncoder(Encoder, Protocol):
    def embed_images(self, images: Sequence[Image.Image]) -> np.ndarray: ...


class TextEncoder(Encoder, Protocol):
    def embed_texts(self, texts: Sequence[str]) -> np.ndarray: ...


class PixelsPass(Pass):
    name, stage = "pixels", LOOKING

    def __init__(self, encoder: ImageEncoder) -> None:
        self._encoder, self.version = encoder, encoder.weights

    def load(self, library: Library, photo: Photo) -> tuple[Image.Image, bytes | None] | None:
        """The model sees less than a thumbnail holds, so one will do while the original is away."""
        fault = None
        for path in photo.paths if photo.available else ():
            try:
                return (image := decode(path, THUMBNAIL_SIDE)), as_jpeg(image)
            except OSError as error:
                fault = error
        with suppress(OSError, UnreadableError):
            return decode(library.derived.thumbnail(photo.digest), THUMBNAIL_SIDE), None
        if fault:
            raise fault
        return None

    def compute(self, inputs: list[tuple[Image.Image, bytes | None]]) -> list[tuple[np.ndarray, bytes | None]]:
        images, thumbnails = zip(*inputs, strict=True)
        return list(zip(self._encoder.embed_images(images), thumbnails, strict=True))

    def save(
        self, db: sqlite3.Connection, library: Library, photo: Photo, result: tuple[np.ndarray, bytes | None]
    ) -> bool:
        vector, thumbnail = result
        if thumbnail:
            library.derived.save_thumbnail(photo.digest, thumbnail)
        save_vector(db, photo.id, "pixels", self.version, self._encoder.precision, vector)
        return True


class CaptionsPass(Pass):
    name, stage, condition, batch = "captions", CAPTIONS, "text != ''", 256

    def __init__(self, encoder: TextEncoder) -> None:
        self._encoder, self.version = encoder, encoder.weights

    def load(self, library: Library, photo: Photo) -> str | None:
        return library.store.value("SELECT text FROM photos WHERE id = ?", photo.id) or None

    def compute(self, inputs: list[str]) -> list[tuple[str, np.ndarray]]:
        texts = list(dict.fromkeys(inputs))  # an album's photos often share theirs
        vectors = dict(zip(texts, self._encoder.embed_texts(texts), strict=True))
        return [(text, vectors[text]) for text in inputs]

    def save(self, db: sqlite3.Connection, library: Library, photo: Photo, result: tuple[str, np.ndarray]) -> bool:
        if is_current := self.load(library, photo) == result[0]:
            save_vector(db, photo.id, "text", self.version, self._encoder.precision, result[1])
        return is_current
