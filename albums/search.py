"""Finds photos by their vectors. A video is as near as its nearest frame."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from albums.store.database import AMONG, Store, id_list
from albums.store.vectors import STORED, Channel, VectorIndex

FRAMES_A_VIDEO = 8  # so many more frames than videos are fetched


class VectorSearch:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._indexes: dict[tuple[Channel, str], VectorIndex] = {}

    def similar(
        self, channel: Channel, model: str, vector: np.ndarray, among: ArrayLike, k: int
    ) -> list[tuple[int, float]]:
        found = self._index(channel, model).search(vector, among, k)
        if channel != "pixels" or not len(self._frames()):
            return found
        framed = [(id, cosine) for id, _, cosine in self._nearest_frames(model, vector, among, k * FRAMES_A_VIDEO)]
        best = dict(sorted([*found, *framed], key=lambda pair: pair[1]))
        return sorted(best.items(), key=lambda pair: -pair[1])[:k]

    def moments(self, model: str, vector: np.ndarray, among: ArrayLike) -> dict[int, float]:
        """For each video among them, the second of its nearest frame."""
        return {
            id: second for id, second, _ in reversed(self._nearest_frames(model, vector, among, len(self._frames())))
        }

    def vectors(self, channel: Channel, model: str, ids: Sequence[int]) -> dict[int, np.ndarray]:
        query = f"SELECT photo, vector FROM vectors WHERE channel = ? AND model = ? AND photo {AMONG}"
        return self._decoded(query, channel, model, id_list(ids))

    def frame_vectors(self, model: str, id: int) -> dict[float, np.ndarray]:
        """By their seconds. A still has one."""
        frames = self._decoded("SELECT second, vector FROM frames WHERE photo = ? AND model = ?", id, model)
        return frames or dict(zip([0.0], self.vectors("pixels", model, [id]).values(), strict=False))

    def _decoded(self, query: str, *values: object) -> dict:
        return {
            key: np.frombuffer(vector, STORED).astype(np.float32) for key, vector in self._store.rows(query, *values)
        }

    def _nearest_frames(
        self, model: str, vector: np.ndarray, among: ArrayLike, k: int
    ) -> list[tuple[int, float, float]]:
        frames = self._frames()
        wanted = {
            int(serial): (int(id), second) for serial, id, second in frames[np.isin(frames[:, 1], among)].tolist()
        }
        found = self._index("frames", model).search(vector, list(wanted), k) if wanted else []
        return [(*wanted[serial], cosine) for serial, cosine in found]

    def _frames(self) -> np.ndarray:
        """(frames, 3): serial, photo, second."""
        query = "SELECT serial, photo, second FROM frames"
        return self._store.remember(
            "frames", lambda: np.array(list(map(tuple, self._store.rows(query)))).reshape(-1, 3)
        )

    def _index(self, channel: Channel, model: str) -> VectorIndex:
        return self._indexes.setdefault((channel, model), VectorIndex(self._store, channel, model))
