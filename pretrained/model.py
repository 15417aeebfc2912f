"""What the pretrained models share: loading on first use, and one caller at a time."""

import gc
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import torch

from pretrained.device import device, precision, runs_int8
from pretrained.hub import downloaded, fetch
from pretrained.int8 import shrink
from pretrained.steps import announce

_IMPORTING = threading.Lock()  # transformers imports its parts lazily, which is not safe from two threads


class Pretrained:
    architecture: str  # the classes in transformers that load it
    processor = "AutoProcessor"
    activity = "Searching"  # what someone who waits is told
    heavy_parts: tuple[str, ...] = ()  # these run in eight bits on a CPU

    def __init__(self, name: str, exact: bool = False) -> None:
        """`exact` runs the network as it was published, to check the quick one against."""
        self.name = name
        self.exact = exact
        self._parts: tuple[Any, Any] | None = None
        self._lock = threading.RLock()  # tokenizers keep state between calls

    @contextmanager
    def running(self) -> Iterator[tuple[Any, Any]]:
        """The network and its processor, for this thread alone and without gradients."""
        announce(self.activity)
        with self._lock:
            if self._parts is None:
                announce("Loading a model" if downloaded(self.name) else "Downloading a model")
                folder = fetch(self.name)
                with _IMPORTING:
                    import transformers

                    transformers.logging.set_verbosity_error()
                    transformers.logging.disable_progress_bar()
                    self._parts = self._load(folder)
                announce(self.activity)
            with torch.no_grad():
                yield self._parts

    def _load(self, folder: Path) -> tuple[Any, Any]:
        import transformers

        architecture = getattr(transformers, self.architecture)
        network = architecture.from_pretrained(folder)
        for part in self.heavy_parts if runs_int8() and not self.exact else ():
            # Weights are mapped from their file. Read through a second mapping, they leave memory when it closes.
            shrink(network, architecture.from_pretrained(folder), part)
            gc.collect()
        return network.to(device(), precision()).eval(), getattr(transformers, self.processor).from_pretrained(folder)


def on_device(inputs: Any) -> dict[str, torch.Tensor]:
    """A processor's output, ready for a network."""
    return {
        key: value.to(device(), precision()) if value.is_floating_point() else value.to(device())
        for key, value in inputs.items()
    }
