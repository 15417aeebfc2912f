"""What the pretrained models share: loading on first use, and one caller at a time."""

import functools
import gc
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import torch

from pretrained.errors import GpuFullError
from pretrained.runtime.device import CPU, device, leave_gpu, precision, precision_name, runs_int8
from pretrained.runtime.hub import downloaded, fetch, with_revision
from pretrained.runtime.int8 import shrink
from pretrained.runtime.recent import Recent
from pretrained.steps import announce

_IMPORTING = threading.Lock()  # transformers imports its parts lazily, which is not safe from two threads
_APPLE_GPU = threading.RLock()  # two threads on it can kill the process (pytorch/pytorch#197805)


class Pretrained:
    architecture: str  # the classes in transformers that load it
    processor = "AutoProcessor"
    activity = "Searching"  # what someone who waits is told
    heavy_parts: tuple[str, ...] = ()  # these run in eight bits on a CPU

    def __init__(self, source: str, exact: bool = False) -> None:
        """`source` is a name on the hub, or a folder. `exact` runs the network as published, to check the quick one."""
        self.source = source
        self.exact = exact
        self._parts: tuple[Any, Any] | None = None
        self._loaded_on = CPU
        self._lock = threading.RLock()  # tokenizers keep state between calls

    @functools.cached_property
    def weights(self) -> str:
        """The model and its revision. Vectors of the same weights can be compared, whatever their precision."""
        return with_revision(self.source)

    @property
    def precision(self) -> str:
        return precision_name(bool(self.heavy_parts) and not self.exact)

    @property
    def name(self) -> str:
        """All that its results depend on, for the keys of caches."""
        return f"{self.weights} {self.precision}"

    @contextmanager
    def running(self) -> Iterator[tuple[Any, Any]]:
        """The network and its processor, for this thread alone and without gradients."""
        announce(self.activity)
        if self._parts is None and not downloaded(self.source):
            announce("Downloading a model")
            self._download()
        with _APPLE_GPU if device().type == "mps" else self._lock, torch.no_grad():
            try:
                yield self._loaded()
            except RuntimeError as error:
                if self._loaded_on == CPU or (device() != CPU and "out of memory" not in str(error)):
                    raise
                leave_gpu("the GPU ran out of memory")
                self.unload()
                raise GpuFullError("The GPU ran out of memory, so Lookback moved to the CPU. Try again.") from error

    def unload(self) -> None:
        """Frees its memory. The next use loads it again."""
        with self._lock:
            self._parts = None
            for features in vars(self).values():
                if isinstance(features, Recent):
                    features.clear()

    def _download(self) -> None:
        fetch(self.source)

    def _loaded(self) -> tuple[Any, Any]:
        if self._parts is None or self._loaded_on != device():
            announce("Loading a model")
            if self._parts:
                self.unload()
            with _IMPORTING:
                import transformers

                transformers.logging.set_verbosity_error()
                transformers.logging.disable_progress_bar()
                self._loaded_on = device()
                self._parts = self._load(fetch(self.source))
            announce(self.activity)
        return self._parts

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
