"""How indexing tells how far it is, and how it spreads its work."""

import os
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from typing import TypeVar

T = TypeVar("T")
R = TypeVar("R")

SCANNING = "Scanning"
READING = "Reading dates and places"
LOOKING = "Looking at photos"
CAPTIONS = "Reading captions"


@dataclass(frozen=True)
class Progress:
    stage: str
    done: int
    total: int  # 0 while it is not known


OnProgress = Callable[[Progress], None]


def in_batches(work: Callable[[T], R], items: Sequence[T], size: int) -> Iterator[list[R]]:
    """The results in order. Threads prepare the next batch while the caller is busy with this one."""
    pool = ThreadPoolExecutor(min(8, os.cpu_count() or 1))
    ahead: deque[list[Future[R]]] = deque()
    try:
        for start in range(0, len(items), size):
            ahead.append([pool.submit(work, item) for item in items[start : start + size]])
            if len(ahead) > 1:
                yield [future.result() for future in ahead.popleft()]
        if ahead:
            yield [future.result() for future in ahead.popleft()]
    finally:
        pool.shutdown(cancel_futures=True)
