"""Reads the text in a photo, with the models that come in RapidOCR's wheel."""

import os
import threading
from dataclasses import dataclass
from importlib.metadata import version
from typing import Any

import numpy as np

from pretrained.lazy_image import Box, LazyImage
from pretrained.steps import announce

# Or ONNX Runtime reports to Microsoft and keeps a device id. It reads this when it is imported.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"

MIN_CONFIDENCE = 0.75  # below it, bricks and leaves start to spell things
MAX_SIDE = 1280


@dataclass(frozen=True)
class Line:
    text: str
    box: Box


class Ocr:
    name = f"rapidocr@{version('rapidocr')} float32"

    def __init__(self) -> None:
        self._engine: Any = None
        self._lock = threading.Lock()

    def read(self, picture: LazyImage) -> list[Line]:
        """The lines of text, from the top down."""
        announce("Reading the text in the photo")
        image = picture.load().copy()
        image.thumbnail((MAX_SIDE, MAX_SIDE))
        with self._lock:
            if self._engine is None:
                import onnxruntime
                from rapidocr import RapidOCR

                onnxruntime.disable_telemetry_events()  # on Windows, which has a channel of its own
                self._engine = RapidOCR(params={"Global.log_level": "critical", "Global.text_score": MIN_CONFIDENCE})
            found = self._engine(image)
        lines = []
        for text, corners in zip(found.txts, found.boxes, strict=True) if found.txts else ():
            shares = np.clip(corners / np.array(image.size), 0, 1)  # (4, 2)
            (left, top), (right, bottom) = shares.min(0).tolist(), shares.max(0).tolist()
            lines.append(Line(text.strip(), (left, top, right, bottom)))
        return [line for line in lines if any(character.isalnum() for character in line.text)]
