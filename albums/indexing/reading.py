"""The passes that read the text in photos: which are likely to hold any, what it says, and what that means."""

import json
import sqlite3
from collections.abc import Callable
from dataclasses import astuple, replace
from typing import Protocol

import numpy as np
from PIL import Image

from albums.files.captions import tidy
from albums.indexing.embedding import CaptionsPass
from albums.indexing.passes import Pass
from albums.library import Library
from albums.photo import Photo
from pretrained.ocr import MAX_SIDE, Line
from pretrained.writing import LIKELY

READING_TEXT = "Reading text"
FRAMES_READ = 4  # of a video


class TextReader(Protocol):
    name: str

    def read(self, picture: Image.Image) -> list[Line]: ...


class WritingPass(Pass):
    name, stage, batch = "writing", "Looking for text", 512

    def __init__(self, model: str, odds_of: Callable[[np.ndarray], np.ndarray]) -> None:
        self.version, self._odds_of = model, odds_of

    def load(self, library: Library, photo: Photo) -> dict[float, np.ndarray] | None:
        return library.frame_vectors(self.version, photo.id) or None

    def compute(self, inputs: list[dict[float, np.ndarray]]) -> list[dict[float, float]]:
        odds = iter(self._odds_of(np.stack([vector for frames in inputs for vector in frames.values()])).tolist())
        return [{second: next(odds) for second in frames} for frames in inputs]

    def save(self, db: sqlite3.Connection, library: Library, photo: Photo, result: dict[float, float]) -> bool:
        db.execute("UPDATE photos SET writing = ? WHERE id = ?", (max(result.values()), photo.id))
        rows = [(odds, photo.id, second) for second, odds in result.items()]
        db.executemany("UPDATE frames SET writing = ? WHERE photo = ? AND second = ?", rows)
        return True


class TextPass(Pass):
    """A scan covers the likely photos. It is run on the others when they are needed, or when there is time."""

    name, stage, batch = "text", READING_TEXT, 2
    condition = f"copy_of IS NULL AND (kind = 'screenshot' OR writing > {LIKELY})"

    def __init__(self, ocr: TextReader) -> None:
        self._ocr, self.version = ocr, ocr.name

    def load(self, library: Library, photo: Photo) -> dict[float, Image.Image] | None:
        query = "SELECT second FROM frames WHERE photo = ? ORDER BY writing DESC LIMIT ?"
        seconds = library.store.column(query, photo.id, FRAMES_READ) or [0.0]
        pictures = {second: library.original(replace(photo, second=second), MAX_SIDE) for second in seconds}
        return {second: picture for second, picture in pictures.items() if picture} or None

    def compute(self, inputs: list[dict[float, Image.Image]]) -> list[dict[float, list[Line]]]:
        return [{second: self._ocr.read(image) for second, image in frames.items()} for frames in inputs]

    def save(self, db: sqlite3.Connection, library: Library, photo: Photo, result: dict[float, list[Line]]) -> bool:
        pages = {second: [replace(line, text=tidy(line.text)) for line in lines] for second, lines in result.items()}
        rows = [(photo.id, second, json.dumps(list(map(astuple, lines)))) for second, lines in pages.items() if lines]
        db.execute("DELETE FROM written WHERE photo = ?", (photo.id,))
        db.executemany("INSERT INTO written VALUES (?, ?, ?)", rows)
        text = "\n".join(dict.fromkeys(line.text for lines in pages.values() for line in lines))
        db.execute("UPDATE photos SET read_text = ? WHERE id = ?", (text, photo.id))
        return True


class WrittenPass(CaptionsPass):
    name, stage, condition, batch = "written", READING_TEXT, "read_text != ''", 32
    column, channel = "read_text", "written"
