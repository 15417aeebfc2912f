"""Keeps in memory what was last worked out."""

import threading
from collections.abc import Callable, Hashable
from typing import Any, Generic, TypeVar

from cachetools import LRUCache

T = TypeVar("T")


class Recent(Generic[T]):
    """A thread-safe LRU cache that can fill its gaps as one batch. No lock is held while it does."""

    def __init__(self, size: int) -> None:
        self._values: LRUCache[Hashable, T] = LRUCache(size)
        self._lock = threading.Lock()

    def remember(self, key: Hashable, compute: Callable[[], T]) -> T:
        return self.remember_all([key], lambda _: [compute()])[0]

    def remember_all(self, keys: list[Any], compute: Callable[[list[Any]], Any]) -> list[T]:
        with self._lock:
            known = {key: self._values[key] for key in keys if key in self._values}
        if missing := [key for key in dict.fromkeys(keys) if key not in known]:
            computed = compute(missing)
            with self._lock:
                known |= {key: self._values.setdefault(key, each) for key, each in zip(missing, computed, strict=True)}
        return [known[key] for key in keys]

    def clear(self) -> None:
        with self._lock:
            self._values.clear()
