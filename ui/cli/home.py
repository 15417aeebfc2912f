"""Where the library is kept."""

import gc
import os
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import platformdirs
import typer

if TYPE_CHECKING:
    from albums.library import Library
    from assistant.assistant import Assistant
    from pretrained.runtime.cache import FeatureCache


BENCHMARK_CACHE_BYTES = 32 * 2**30  # the readers train on a feature grid of each image

ReaderOption = Annotated[
    str | None,
    typer.Option(
        help="Who takes the first look: a built-in or trained reader, a model's name or folder, or a server's address."
    ),
]


def home() -> Path:
    return Path(os.environ.get("LOOKBACK_HOME") or platformdirs.user_data_path("lookback", appauthor=False))


def benchmark_cache() -> "FeatureCache":
    from pretrained.runtime.cache import FeatureCache

    return FeatureCache(home() / "evaluations" / "cache", BENCHMARK_CACHE_BYTES)


# These import late, so that `--help` is instant and the commands that only list things never load torch.


def open_library() -> "Library":
    from albums.library import Library

    return Library(home())


def open_assistant(reader: str | None = None) -> "Assistant":
    gc.disable()  # torch's import makes many objects and no garbage: collecting would add a fifth to a short command
    from assistant.assistant import Assistant

    gc.freeze()
    gc.enable()
    return Assistant.open(home(), reader)
