"""What the models will run on, told without importing torch."""

import ctypes
import gc
import importlib.util
import os
import platform
import shutil
from pathlib import Path

from pretrained.errors import LookbackError

DEVICES = ("cpu", "cuda", "mps")


def wanted_device() -> str:
    """Empty where the choice is left to Lookback."""
    if (name := os.environ.get("LOOKBACK_DEVICE", "").strip().lower()) not in ("", *DEVICES):
        raise LookbackError(f"LOOKBACK_DEVICE is “{name}”. It takes cpu, cuda or mps.")
    return name


def is_x86() -> bool:
    return platform.machine().lower() in ("x86_64", "amd64")


def expected_device() -> str:
    """Where there may be a GPU, only torch can tell whether it works."""
    torch = importlib.util.find_spec("torch")
    has_cuda = torch and torch.origin and any(Path(torch.origin).parent.glob("lib/*torch_cuda*"))
    has_gpu = platform.system() == "Darwin" or (has_cuda and shutil.which("nvidia-smi"))
    if (wanted_device() or ("gpu" if has_gpu else "cpu")) == "cpu":
        return "cpu, int8" if is_x86() else "cpu, float32"
    from pretrained.runtime.device import device, precision_name

    return f"{device()}, {precision_name()}"


def give_memory_back() -> None:
    """glibc keeps what has been freed, unless it is asked."""
    gc.collect()
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).malloc_trim(0)
