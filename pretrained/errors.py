"""The error that the command line and the page show as it is."""

from collections.abc import Callable
from typing import TypeVar

T = TypeVar("T")


class LookbackError(Exception):
    """A problem that the user can mend. The message names the cause and what to do."""


class GpuFullError(LookbackError):
    """The models have moved to the CPU, where the same work will succeed."""


def on_any_device(work: Callable[[], T]) -> T:
    try:
        return work()
    except GpuFullError:
        return work()
