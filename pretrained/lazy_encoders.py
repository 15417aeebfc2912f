"""The indexer's two encoders, imported on first use: torch takes longer to import than a rescan does to run."""

import functools
import importlib
from collections.abc import Sequence
from typing import Any

import numpy as np
from PIL import Image

from pretrained import names
from pretrained.runtime.hub import with_revision


class LazyEncoder:
    def __init__(self, source: str, module: str, model: str) -> None:
        self.weights = with_revision(source)
        self._found_at = (module, model)

    @property
    def precision(self) -> str:
        return self._model.precision

    def embed_images(self, images: Sequence[Image.Image]) -> np.ndarray:
        return self._model.embed_images(images)

    def embed_texts(self, texts: Sequence[str]) -> np.ndarray:
        return self._model.embed_texts(texts)

    def logits(self, cosines: np.ndarray) -> np.ndarray:
        return self._model.logits(cosines)

    @functools.cached_property
    def _model(self) -> Any:
        module, model = self._found_at
        return getattr(importlib.import_module(module), model)()


def encoders() -> tuple[LazyEncoder, LazyEncoder]:
    """For pixels, and for text."""
    return LazyEncoder(names.SIGLIP, "pretrained.siglip", "Siglip"), LazyEncoder(
        names.MINILM, "pretrained.minilm", "MiniLM"
    )
