"""Keeps threads reading files while the indexer stores or embeds the last ones."""

import os
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

T = TypeVar("T")
R = TypeVar("R")


def prefetched(work: Callable[[T], R], items: Sequence[T], size: int) -> Iterator[list[R]]:
    """The results in order, in batches. The next batch is prepared while the caller is busy with this one."""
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
