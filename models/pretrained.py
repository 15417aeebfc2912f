"""What the pretrained models share: loading on first use, and one caller at a time."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import torch

from models.device import device, precision
from models.hub import fetch

_IMPORTING = threading.Lock()  # transformers imports its parts lazily, which is not safe from two threads


class Pretrained:
    architecture: str  # the class in transformers that loads it

    def __init__(self, name: str) -> None:
        self.name = name
        self._parts: tuple[Any, Any] | None = None
        self._lock = threading.RLock()  # tokenizers keep state between calls

    @contextmanager
    def running(self) -> Iterator[tuple[Any, Any]]:
        """The network and its processor, for this thread alone and without gradients."""
        with self._lock:
            if self._parts is None:
                folder = fetch(self.name)
                with _IMPORTING:
                    import transformers

                    transformers.logging.set_verbosity_error()
                    transformers.logging.disable_progress_bar()
                    self._parts = self._load(folder)
            with torch.no_grad():
                yield self._parts

    def _load(self, folder: Path) -> tuple[Any, Any]:
        import transformers

        network = getattr(transformers, self.architecture).from_pretrained(folder, dtype=precision())
        return network.to(device()).eval(), transformers.AutoProcessor.from_pretrained(folder)


def on_device(inputs: Any) -> dict[str, torch.Tensor]:
    """A processor's output, ready for a network."""
    return {
        key: value.to(device(), precision()) if value.is_floating_point() else value.to(device())
        for key, value in inputs.items()
    }
