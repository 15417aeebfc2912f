"""Finds a model's files, and goes to the network only when they are not here yet."""

import os
from pathlib import Path

from pretrained.errors import LookbackError

# Read when the hub's client is imported, so it is set before any function below imports it.
os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")

_WANTED = ["*.json", "*.safetensors", "*.txt", "*.model", "*.jinja"]
_OTHER_RUNTIMES = ["onnx/*", "openvino/*"]


def downloaded(name: str) -> Path | None:
    """The model's folder, if a download of it has finished. An absolute name is a folder already."""
    if Path(name).is_absolute():
        return Path(name)
    marker = _marker(name)
    folder = Path(marker.read_text(encoding="utf-8")) if marker.exists() else None
    return folder if folder and any(weights.exists() for weights in folder.glob("*.safetensors")) else None


def fetch(name: str) -> Path:
    """The model's folder. The first call downloads it, with a progress bar on standard error."""
    from huggingface_hub import snapshot_download

    if folder := downloaded(name):
        return folder
    try:
        folder = Path(snapshot_download(name, allow_patterns=_WANTED, ignore_patterns=_OTHER_RUNTIMES))
        if not any(folder.glob("*.safetensors")):  # with no network, the client returns an unfinished download
            raise FileNotFoundError("its weights are missing")
        _marker(name).write_text(str(folder), encoding="utf-8")
    except Exception as error:  # the client raises its own, its HTTP library's and the system's errors
        raise LookbackError(
            f"Could not download the model {name} from huggingface.co ({type(error).__name__}). "
            "Check the name, the network and the free disk space, then try again: finished files are kept."
        ) from error
    return folder


def _marker(name: str) -> Path:
    """The hub's cache cannot tell a finished download from a broken-off one without the network; this file can."""
    from huggingface_hub.constants import HF_HUB_CACHE

    return Path(HF_HUB_CACHE, f"models--{name.replace('/', '--')}", "lookback-complete")
