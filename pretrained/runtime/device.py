"""Where the models run, and in which precision."""

import functools
import logging
import threading

import torch

from pretrained.runtime.hardware import wanted_device
from pretrained.runtime.int8 import largest_weight

LEAST_GPU_BYTES = 4 * 2**30  # all the models in half precision, and room to run them
CPU = torch.device("cpu")

_gpu_left = threading.Event()


def device() -> torch.device:
    return CPU if _gpu_left.is_set() else _chosen()


def leave_gpu(reason: str) -> None:
    """For the rest of this process."""
    if not _gpu_left.is_set():
        _gpu_left.set()
        logging.getLogger(__name__).warning("Lookback is running on the CPU, because %s.", reason)


def precision() -> torch.dtype:
    return torch.float32 if device() == CPU else torch.float16


def runs_int8() -> bool:
    return device() == CPU and largest_weight() is not None


def precision_name(eight_bits: bool = True) -> str:
    return "int8" if eight_bits and runs_int8() else str(precision()).removeprefix("torch.")


@functools.cache
def _chosen() -> torch.device:
    if wanted_device() == "cpu":  # so that a faulty driver is never touched
        return CPU
    found = "cuda" if torch.cuda.is_available() else "mps" if torch.backends.mps.is_available() else "cpu"
    name = wanted_device() or found
    if name == "cpu":
        return CPU
    if problem := _problem_with(name) if name == found else f"torch finds no {name} device":
        leave_gpu(problem)
        return CPU
    return torch.device(name)


def _problem_with(gpu: str) -> str:
    """torch also lists a card that its build has no code for."""
    try:
        ones = torch.ones(8, 8, device=gpu, dtype=torch.float16)
        (ones @ ones).softmax(-1).sum().item()
        if gpu == "cuda" and not wanted_device() and (free := torch.cuda.mem_get_info()[0]) < LEAST_GPU_BYTES:
            return f"the GPU has {free / 2**30:.1f} GB free, and the models need {LEAST_GPU_BYTES // 2**30}"
    except (RuntimeError, AssertionError) as error:
        cause = str(error).strip().partition("\n")[0]
        return f"the GPU does not work with this build of torch ({cause})"
    return ""
