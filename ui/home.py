"""Where the library is kept."""

import os
from pathlib import Path
from typing import TYPE_CHECKING

import platformdirs

if TYPE_CHECKING:
    from albums.library import Library
    from assistant.assistant import Assistant


def home() -> Path:
    return Path(os.environ.get("LOOKBACK_HOME") or platformdirs.user_data_path("lookback", appauthor=False))


# These import late, so that `--help` is instant and the commands that only list things never load torch.


def open_library() -> "Library":
    from albums.library import Library

    return Library(home())


def open_assistant() -> "Assistant":
    from assistant.assistant import Assistant

    return Assistant.open(home())
