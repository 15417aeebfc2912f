"""Tells whoever waits for an answer what the models are about to do. By raising, they can stop it there."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_listener: ContextVar[Callable[[str], None] | None] = ContextVar("listener", default=None)


class Stopped(BaseException):
    """Like KeyboardInterrupt, it passes through code that handles failures."""


def announce(step: str) -> None:
    if listener := _listener.get():
        listener(step)


@contextmanager
def followed_by(listener: Callable[[str], None]) -> Iterator[None]:
    """Only this thread's steps are heard."""
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)
