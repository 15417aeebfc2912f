"""Exact nearest-neighbour search. The FAISS index lives in memory and follows the store."""

import sqlite3
import sys
import threading
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from albums.store.database import Store

Channel = Literal["pixels", "text", "written", "frames"]
STORED = np.dtype("<f2")
_MANY = 5000
GPU_RESULTS = 2048  # the most that FAISS returns there
_ROWS_AT_A_TIME = 8192
_FRAMES = "(SELECT serial, serial AS photo, 'frames' AS channel, model, vector FROM frames)"


def _is_faiss_safe() -> bool:
    """On macOS, FAISS and torch each bring an OpenMP runtime, and two in one process crash it (faiss-wheels#73)."""
    return sys.platform in ("linux", "win32")


def _faiss() -> Any:
    """Imported late, so that listing the library does not wait for it."""
    import faiss

    return faiss


def _models_use_cuda() -> bool:
    """FAISS would also take a card that is too old or too small, or that the user has ruled out."""
    from pretrained.runtime.device import device

    return device().type == "cuda"


def nearest(queries: np.ndarray, keys: np.ndarray, k: int) -> np.ndarray:
    """For each query, the rows of the `k` keys with the largest products. Among many it is approximate."""
    k = min(k, len(keys))
    if len(queries) > _MANY and _is_faiss_safe():
        index = _faiss().IndexHNSWFlat(keys.shape[1], 16, _faiss().METRIC_INNER_PRODUCT)
        index.add(keys)
        index.hnsw.efSearch = 48
        return index.search(queries, k)[1]
    blocks = np.array_split(queries, 1 + len(queries) * len(keys) // 2**24)
    return np.concatenate([np.argpartition(-block @ keys.T, k - 1, axis=1)[:, :k].copy() for block in blocks])


def save_vector(
    db: sqlite3.Connection, id: int, channel: Channel, model: str, precision: str, vector: np.ndarray
) -> None:
    row = (id, channel, model, vector.astype(STORED).tobytes(), precision)
    db.execute("REPLACE INTO vectors VALUES (NULL, ?, ?, ?, ?, ?)", row)


class VectorIndex:
    """The vectors of one channel and one model, so those of two models are never compared."""

    def __init__(self, store: Store, channel: Channel, model: str) -> None:
        self._store = store
        self._key = (channel, model)
        # A frame is found by its own serial, since a video has many.
        self._table = _FRAMES if channel == "frames" else "vectors"
        self._lock = threading.Lock()
        self._index: Any = None
        self._blocks: list[np.ndarray] = []  # in its place, where FAISS cannot be used
        self._on_gpu: Any = None  # a copy, where faiss-gpu finds one
        self._photos = np.empty(0, np.int64)  # the photo of each row of the index
        self._rows = np.empty(0, np.int64)  # the row of each photo id, or -1
        self._revision = self._serial = -1

    def search(self, vector: np.ndarray, among: ArrayLike, k: int) -> list[tuple[int, float]]:
        with self._lock:
            self._catch_up()
            ids = np.asarray(among, np.int64)
            rows = self._rows[ids[(ids >= 0) & (ids < len(self._rows))]]
            wanted = np.zeros(len(self._photos), bool)
            wanted[rows[rows >= 0]] = True
            if (k := min(k, int(wanted.sum()))) <= 0:
                return []
            cosines, found = self._nearest(np.asarray(vector, np.float32).reshape(1, -1), wanted, k)
            return list(zip(self._photos[found].tolist(), cosines.tolist(), strict=True))

    def _nearest(self, query: np.ndarray, wanted: np.ndarray, k: int) -> tuple[np.ndarray, np.ndarray]:
        """A GPU index cannot filter. It serves while it can return all that is left out as well, so both are exact."""
        if self._index is None:
            cosines = np.concatenate([block.astype(np.float32) @ query[0] for block in self._blocks])
            found = np.argsort(np.where(wanted, -cosines, np.inf), kind="stable")[:k]
            return cosines[found], found
        if self._on_gpu and (reach := k + int((~wanted).sum())) <= GPU_RESULTS:
            (cosines,), (found,) = self._on_gpu.search(query, reach)
            return cosines[wanted[found]][:k], found[wanted[found]][:k]
        bitmap = np.packbits(wanted, bitorder="little")
        selector = _faiss().IDSelectorBitmap(bitmap)
        (cosines,), (found,) = self._index.search(query, k, params=_faiss().SearchParameters(sel=selector))
        return cosines, found

    def _catch_up(self) -> None:
        revision = self._store.revision()
        if revision == self._revision:
            return
        while rows := self._store.rows(
            f"""SELECT serial, photo, vector FROM {self._table}
               WHERE serial > ? AND +channel = ? AND model = ? ORDER BY serial LIMIT ?""",
            self._serial,
            *self._key,
            _ROWS_AT_A_TIME,
        ):
            serials, photos, vectors = zip(*rows, strict=True)
            self._append(np.array(photos), np.frombuffer(b"".join(vectors), STORED).reshape(len(rows), -1))
            self._serial = serials[-1]
        stored = f"FROM {self._table} WHERE channel = ? AND model = ?"
        if self._store.value(f"SELECT count(*) {stored}", *self._key) != (self._rows >= 0).sum():
            alive = self._store.column(f"SELECT photo {stored}", *self._key)
            self._rows[~np.isin(np.arange(len(self._rows)), alive)] = -1
        self._revision = revision

    def _append(self, photos: np.ndarray, vectors: np.ndarray) -> None:
        """A photo's earlier row stays in the index, but nothing points to it any more."""
        if _is_faiss_safe():
            self._add_to_faiss(vectors)
        else:
            self._blocks.append(vectors)
        self._rows = np.pad(self._rows, (0, max(0, photos.max() + 1 - len(self._rows))), constant_values=-1)
        self._rows[photos] = len(self._photos) + np.arange(len(photos))
        self._photos = np.concatenate([self._photos, photos])

    def _add_to_faiss(self, vectors: np.ndarray) -> None:
        if self._index is None:
            faiss = _faiss()
            half = faiss.ScalarQuantizer.QT_fp16  # what the store holds, so nothing is lost
            self._index = faiss.IndexScalarQuantizer(vectors.shape[1], half, faiss.METRIC_INNER_PRODUCT)
            if _models_use_cuda() and faiss.get_num_gpus():  # in this order: on a faulty driver, FAISS aborts
                self._on_gpu = faiss.index_cpu_to_all_gpus(faiss.IndexFlatIP(vectors.shape[1]), ngpu=1)
        self._index.add_sa_codes(vectors.view(np.uint8))
        if self._on_gpu:
            self._on_gpu.add(vectors.astype(np.float32))
