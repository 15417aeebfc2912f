"""Folders as people type them into the page."""

from pathlib import Path

import platformdirs

from pretrained.errors import LookbackError

SUGGESTIONS = 30


def typed_folder(text: str) -> Path:
    """A file manager's "copy as path" puts quotes around it."""
    try:
        folder = Path(text.strip().strip("\"'")).expanduser()
    except RuntimeError as error:
        raise LookbackError(f"{text} names the home folder of no known user.") from error
    if not folder.is_absolute() or "\0" in text:
        raise LookbackError(f"Give the folder's whole path, such as {platformdirs.user_pictures_path()}.")
    return folder


def completions(text: str) -> list[str]:
    """The folders whose path starts with what has been typed."""
    try:
        typed = typed_folder(text or "~/")
        parent, start = (typed, "") if not text or text.endswith(("/", "\\")) else (typed.parent, typed.name.lower())
        names = (path for path in parent.iterdir() if path.name.lower().startswith(start) and path.name[0] != ".")
        return sorted(str(path) for path in names if path.is_dir())[:SUGGESTIONS]
    except (LookbackError, OSError):
        return []
