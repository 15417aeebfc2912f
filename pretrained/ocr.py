"""Reads the text in a photo, with the models that come in RapidOCR's wheel."""

import base64
import hashlib
import os
import threading
from contextlib import suppress
from dataclasses import dataclass
from importlib.metadata import PackagePath, files, version
from typing import Any

import numpy as np
from PIL import Image

from pretrained.errors import LookbackError
from pretrained.lazy_image import Box
from pretrained.steps import announce

# Or ONNX Runtime reports to Microsoft and keeps a device id. It reads this when it is imported.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"

MIN_CONFIDENCE = 0.75  # below it, bricks and leaves start to spell things
MAX_SIDE = 2400  # a receipt's small print survives it


@dataclass(frozen=True)
class Line:
    text: str
    box: Box
    slope: float = 0.0  # of its baseline, in shares of the height for each share of the width

    @property
    def height(self) -> float:
        """Of its letters: a slanted line's box is taller."""
        left, top, right, bottom = self.box
        return max(bottom - top - abs(self.slope) * (right - left), (bottom - top) / 8, 1e-3)


class Ocr:
    name = f"rapidocr@{version('rapidocr')} float32"

    def __init__(self) -> None:
        self._engine: Any = None
        self._lock = threading.Lock()

    def read(self, picture: Image.Image) -> list[Line]:
        """The lines of text, from the top down."""
        announce("Reading the text in the photo")
        image = picture.copy()
        image.thumbnail((MAX_SIDE, MAX_SIDE))
        with self._lock:
            if self._engine is None:
                self._engine = _engine()
            found = self._engine(image)
        lines = []
        for text, corners in zip(found.txts, found.boxes, strict=True) if found.txts else ():
            shares = np.clip(corners / np.array(image.size), 0, 1)  # (4, 2)
            (left, top), (right, bottom) = shares.min(0).tolist(), shares.max(0).tolist()
            across, down = (shares[1] - shares[0]).tolist()
            lines.append(Line(text.strip(), (left, top, right, bottom), down / across if across > abs(down) else 0.0))
        return [line for line in lines if any(character.isalnum() for character in line.text)]


def _engine() -> Any:
    """Left to find its models, RapidOCR would download any that is missing or changed, from a host of its own."""
    import onnxruntime
    from rapidocr import RapidOCR

    onnxruntime.disable_telemetry_events()  # on Windows, which has a channel of its own
    paths = {f"{step}.model_path": _installed_model(step.lower()) for step in ("Det", "Cls", "Rec")}
    return RapidOCR(params={"Global.log_level": "critical", "Global.text_score": MIN_CONFIDENCE, **paths})


def _installed_model(step: str) -> str:
    for file in files("rapidocr") or ():
        if file.match(f"*_{step}_*.onnx") and _is_as_installed(file):
            return str(file.locate())
    raise LookbackError(
        "A model that reads the text in photos is missing or has changed. "
        f"“pip install --force-reinstall --no-deps rapidocr=={version('rapidocr')}” brings it back."
    )


def _is_as_installed(file: PackagePath) -> bool:
    with suppress(OSError):
        content = file.read_binary()
        if file.hash is None:
            return True
        digest = hashlib.new(file.hash.mode, content).digest()
        return base64.urlsafe_b64encode(digest).decode().rstrip("=") == file.hash.value
    return False
