"""Runs a network over many inputs, in the way that suits the device."""

import functools
import math
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

import numpy as np
import torch

from pretrained.runtime.device import device

T = TypeVar("T")

GPU_BATCH = 64
CORE_BATCH = 4  # more would not fit a core's cache


def in_batches(encode: Callable[[Sequence[T]], np.ndarray], items: Sequence[T]) -> np.ndarray:
    """On a CPU each core takes batches of its own. Cores that share one wait for each other at every step."""
    on_cpu = device().type == "cpu"
    size = min(CORE_BATCH, math.ceil(len(items) / torch.get_num_threads())) if on_cpu else GPU_BATCH
    batches = [items[start : start + size] for start in range(0, len(items), size)]
    side_by_side = on_cpu and len(batches) > 1
    return np.concatenate(list((_cores().map if side_by_side else map)(torch.no_grad()(encode), batches)))


@functools.cache
def _cores() -> ThreadPoolExecutor:
    cores = torch.get_num_threads()
    pool = ThreadPoolExecutor(cores)
    everyone = threading.Barrier(cores)

    def keep_to_one_core(_: int) -> None:
        torch.get_num_threads()  # a thread's first call takes on the default, which would undo the next line
        torch.set_num_threads(1)
        everyone.wait()

    list(pool.map(keep_to_one_core, range(cores)))
    torch.set_num_threads(cores)  # it is also the default for threads yet to come
    return pool
