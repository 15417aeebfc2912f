"""The indexer's two encoders, imported on first use: torch takes longer to import than a rescan does to run."""

import functools
import importlib
from collections.abc import Sequence
from typing import Any

import numpy as np
from PIL import Image

from pretrained import names


class LazyEncoder:
    def __init__(self, name: str, module: str, model: str) -> None:
        self.name = name
        self._found_at = (module, model)

    def embed_images(self, images: Sequence[Image.Image]) -> np.ndarray:
        return self._model.embed_images(images)

    def embed_texts(self, texts: Sequence[str]) -> np.ndarray:
        return self._model.embed_texts(texts)

    @functools.cached_property
    def _model(self) -> Any:
        module, model = self._found_at
        return getattr(importlib.import_module(module), model)(self.name)


def encoders() -> tuple[LazyEncoder, LazyEncoder]:
    """For pixels, and for text."""
    return LazyEncoder(names.SIGLIP, "pretrained.siglip", "Siglip"), LazyEncoder(
        names.MINILM, "pretrained.minilm", "MiniLM"
    )
