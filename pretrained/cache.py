"""Keeps what the models worked out, on disk and in memory."""

import hashlib
import io
import json
import shutil
import tempfile
import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable
from pathlib import Path
from typing import Any, Generic, TypeVar

import numpy as np

T = TypeVar("T")


class FeatureCache:
    """Results, in one folder a photo so that forgetting a photo removes them all."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def remember(self, digest: str, recipe: str, compute: Callable[[], Any]) -> Any:
        """The stored result of `recipe` (the model's name and its input) on a photo, computed if there is none."""
        path = self._path(digest, recipe, "json")
        try:
            return json.loads(path.read_bytes())
        except (FileNotFoundError, ValueError):  # a power cut can leave an empty file
            text = json.dumps(compute())
        write_whole(path, text.encode())
        return json.loads(text)

    def remember_array(self, digest: str, recipe: str, compute: Callable[[], np.ndarray]) -> np.ndarray:
        """Like `remember`, for features, which are kept in half precision."""
        path, content = self._path(digest, recipe, "npy"), io.BytesIO()
        try:
            return np.load(path)
        except (FileNotFoundError, ValueError, EOFError):
            array = compute().astype(np.float16)
        np.save(content, array)
        write_whole(path, content.getvalue())
        return array

    def forget(self, digest: str) -> None:
        shutil.rmtree(self._folder_of(digest), ignore_errors=True)

    def _folder_of(self, digest: str) -> Path:
        return self.folder / digest[:2] / digest

    def _path(self, digest: str, recipe: str, suffix: str) -> Path:
        return self._folder_of(digest) / f"{hashlib.sha256(recipe.encode()).hexdigest()[:32]}.{suffix}"


def write_whole(path: Path, content: bytes) -> None:
    """The new file takes the old one's place only once it is complete."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.NamedTemporaryFile(dir=path.parent, delete=False) as draft:
        draft.write(content)
    Path(draft.name).replace(path)


class Recent(Generic[T]):
    """The values last used, up to a fixed number."""

    def __init__(self, size: int) -> None:
        self._size = size
        self._values: OrderedDict[Hashable, T] = OrderedDict()
        self._lock = threading.RLock()

    def remember(self, key: Hashable, compute: Callable[[], T]) -> T:
        with self._lock:
            if key not in self._values:
                self._values[key] = compute()
                if len(self._values) > self._size:
                    self._values.popitem(last=False)
            self._values.move_to_end(key)
            return self._values[key]

    def remember_all(self, keys: list[Any], compute: Callable[[list[Any]], Any]) -> list[T]:
        """Like `remember`, with the missing keys computed as one batch."""
        with self._lock:
            known = {key: self._values[key] for key in keys if key in self._values}
            if missing := [key for key in dict.fromkeys(keys) if key not in known]:
                known.update(zip(missing, compute(missing), strict=True))
            for key, value in known.items():
                self._values[key] = value
                self._values.move_to_end(key)
            while len(self._values) > self._size:
                self._values.popitem(last=False)
            return [known[key] for key in keys]
