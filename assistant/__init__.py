"""From a question to ranked answers with their evidence. docs/api.md describes `Assistant`."""

from typing import Any

from pretrained.errors import LookbackError as LookbackError


def __getattr__(name: str) -> Any:
    """`Assistant` brings torch with it, which the commands that only list things must not wait for."""
    if name != "Assistant":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from assistant.assistant import Assistant

    return Assistant
