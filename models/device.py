"""Where the models run, and in which precision."""

import functools

import torch


@functools.cache
def device() -> torch.device:
    if torch.cuda.is_available():
        return torch.device("cuda")
    return torch.device("mps" if torch.backends.mps.is_available() else "cpu")


@functools.cache
def precision() -> torch.dtype:
    """Half precision where the hardware has it. Emulated on other processors, it is slower than full precision."""
    if device().type != "cpu":
        return torch.float16
    return torch.bfloat16 if torch.cpu.get_capabilities().get("avx512_bf16") else torch.float32
