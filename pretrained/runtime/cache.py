"""Keeps on disk what the models worked out."""

import hashlib
import io
import json
import os
import shutil
import tempfile
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np

SHARED = "shared"  # stands for the digest where a result is about no photo
MAX_BYTES = 2**30
_SHARDS = 256  # a digest's first two digits; each has its share of the limit, so trimming never walks the whole
_BLOCK = 4096  # what even a small file takes on disk


class FeatureCache:
    """Results, in one folder a photo so that forgetting a photo removes them all. The least lately used make room."""

    def __init__(
        self, folder: Path, max_bytes: int = MAX_BYTES, is_wanted: Callable[[str], bool] = lambda digest: True
    ) -> None:
        self.folder = folder
        self._max_bytes = max_bytes
        self._is_wanted = is_wanted

    def remember(self, digest: str, recipe: str, compute: Callable[[], Any]) -> Any:
        """The stored result of `recipe` (the model's name and its input) on a photo, computed if there is none.

        A crop or a stand-in of the photo goes by "digest/its-name".
        """
        return self._remember(digest, recipe, json.loads, lambda: json.dumps(compute()).encode())

    def remember_array(self, digest: str, recipe: str, compute: Callable[[], np.ndarray]) -> np.ndarray:
        """Like `remember`, for features, which are kept in half precision."""

        def encoded() -> bytes:
            np.save(content := io.BytesIO(), compute().astype(np.float16))
            return content.getvalue()

        return self._remember(digest, f"{recipe} array", lambda content: np.load(io.BytesIO(content)), encoded)

    def digests(self) -> set[str]:
        return {path.name for path in self.folder.glob("*/*")} - {SHARED}

    def forget(self, digest: str) -> None:
        shutil.rmtree(self.folder / digest[:2] / digest, ignore_errors=True)

    def _remember(self, key: str, recipe: str, decode: Callable[[bytes], Any], compute: Callable[[], bytes]) -> Any:
        digest = key.partition("/")[0]
        path = self.folder / digest[:2] / digest / hashlib.sha256(f"{key} {recipe}".encode()).hexdigest()[:32]
        with suppress(OSError, ValueError, EOFError):  # a power cut can leave an empty file
            os.utime(path)
            return decode(path.read_bytes())
        content = compute()
        with suppress(OSError):  # a full disk costs only time
            write_whole(path, content)
            self._trim(path.parents[1])
        if digest != SHARED and not self._is_wanted(digest):  # asked last, so that no erasure slips in between
            self.forget(digest)
        return decode(content)

    def _trim(self, shard: Path) -> None:
        room = self._max_bytes // (_SHARDS // 16 if shard.name == SHARED[:2] else _SHARDS)
        files = [(entry.stat(), entry.path) for folder in shard.iterdir() for entry in list(os.scandir(folder))]
        for status, path in sorted(files, key=lambda file: -file[0].st_mtime_ns):
            if (room := room - max(status.st_size, _BLOCK)) < 0:
                Path(path).unlink()
                with suppress(OSError):  # it holds other results
                    Path(path).parent.rmdir()


def write_whole(path: Path, content: bytes) -> None:
    """The new file takes the old one's place only once it is complete."""
    path.parent.mkdir(parents=True, exist_ok=True)
    handle, draft = tempfile.mkstemp(dir=path.parent)
    try:
        with os.fdopen(handle, "wb") as file:
            file.write(content)
        Path(draft).replace(path)
    finally:
        Path(draft).unlink(missing_ok=True)
