"""Finds a model's files, and goes to the network only when they are not here yet."""

import functools
import hashlib
import logging
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from pretrained.errors import LookbackError
from pretrained.names import REVISIONS

# Read when the hub's client is imported, so it is set before any function below imports it.
os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
os.environ.setdefault("USE_HUB_KERNELS", "NO")  # or transformers may fetch compiled code whenever a model loads

_SETTINGS = ["*.json", "*.txt", "*.model", "*.jinja"]
_OTHER_RUNTIMES = ["onnx/*", "openvino/*"]


def downloaded(name: str) -> Path | None:
    """The model's folder, if a download of it has finished. An absolute name is a folder already."""
    if Path(name).is_absolute():
        return Path(name)
    marker = _marker(name)
    folder = Path(marker.read_text(encoding="utf-8")) if marker.exists() else None
    return folder if folder and any(weights.exists() for weights in folder.glob("*.safetensors")) else None


def with_revision(name: str) -> str:
    """Names the very weights: those that are here, or else those that would be downloaded."""
    if Path(name).is_absolute():
        return f"{name}@{max((file.stat().st_mtime_ns for file in Path(name).glob('*.safetensors')), default=0)}"
    folder = downloaded(name)
    return f"{name}@{(folder.name if folder else REVISIONS.get(name, 'main'))[:12]}"


def fetch(name: str) -> Path:
    """The model's folder. The first call downloads it, with a progress bar on standard error."""
    if folder := downloaded(name):
        return folder
    with _explained(name):
        folder = _download(name, [*_SETTINGS, "*.safetensors"])
        if not any(folder.glob("*.safetensors")):  # with no network, the client returns an unfinished download
            raise FileNotFoundError("its weights are missing")
        _marker(name).write_text(str(folder), encoding="utf-8")
    return folder


def fetch_settings(name: str) -> Path:
    """Like `fetch`, without waiting for the weights."""
    with _explained(name):
        return downloaded(name) or _download(name, _SETTINGS)


def fetch_file(file: str, name: str, sha256: str) -> Path:
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    with _explained(name):
        path = Path(
            cached if isinstance(cached := try_to_load_from_cache(name, file), str) else hf_hub_download(name, file)
        )
    if hashlib.sha256(path.read_bytes()).hexdigest() != sha256:
        logging.getLogger(__name__).warning("%s is not the file that Lookback was written for.", path)
    return path


def _download(name: str, patterns: list[str]) -> Path:
    from huggingface_hub import snapshot_download
    from huggingface_hub.errors import RevisionNotFoundError

    download = functools.partial(snapshot_download, name, allow_patterns=patterns, ignore_patterns=_OTHER_RUNTIMES)
    try:
        return Path(download(revision=REVISIONS.get(name)))
    except RevisionNotFoundError:  # a publisher can rewrite its history, and a mirror may keep only the newest
        logging.getLogger(__name__).warning("The tested revision of %s is gone, so its newest is used.", name)
        return Path(download())


@contextmanager
def _explained(name: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # the client raises its own, its HTTP library's and the system's errors
        raise LookbackError(
            f"Could not download the model {name} from huggingface.co ({type(error).__name__}). "
            "Check the name, the network and the free disk space, then try again: finished files are kept."
        ) from error


def _marker(name: str) -> Path:
    """The hub's cache cannot tell a finished download from a broken-off one without the network; this file can."""
    from huggingface_hub.constants import HF_HUB_CACHE

    return Path(HF_HUB_CACHE, f"models--{name.replace('/', '--')}", "lookback-complete")
