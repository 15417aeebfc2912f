"""What the models will run on, told without importing torch."""

import importlib.util
import platform
import shutil
from pathlib import Path


def is_x86() -> bool:
    return platform.machine().lower() in ("x86_64", "amd64")


def expected_device() -> str:
    if (platform.system(), platform.machine()) == ("Darwin", "arm64"):
        return "mps, float16"
    torch = importlib.util.find_spec("torch")
    has_cuda = torch and torch.origin and any(Path(torch.origin).parent.glob("lib/*torch_cuda*"))
    if has_cuda and shutil.which("nvidia-smi"):
        return "cuda, float16"
    return "cpu, int8" if is_x86() else "cpu, float32"
