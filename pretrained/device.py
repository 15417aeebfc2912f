"""Where the models run, and in which precision."""

import functools

import torch

from pretrained.hardware import is_x86


@functools.cache
def device() -> torch.device:
    if torch.cuda.is_available():
        return torch.device("cuda")
    return torch.device("mps" if torch.backends.mps.is_available() else "cpu")


def precision() -> torch.dtype:
    return torch.float32 if device().type == "cpu" else torch.float16


def runs_int8() -> bool:
    return device().type == "cpu" and is_x86()
