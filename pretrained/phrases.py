"""SigLIP's vectors of the phrases that every library needs. They would take a minute to encode, so they ship."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from safetensors import safe_open
from safetensors.numpy import save_file

FILE = Path(__file__).parent / "phrases.safetensors"  # from `lookback train phrases`


@dataclass(frozen=True)
class Phrases:
    vectors: Mapping[str, np.ndarray] = field(default_factory=dict)
    scale_and_bias: tuple[float, float] | None = None

    @classmethod
    def of(cls, weights: str) -> "Phrases":
        """None are given for other weights than those that made them."""
        with safe_open(FILE, "np") as file:
            about, vectors = json.loads(file.metadata()["about"]), file.get_tensor("vectors").astype(np.float32)
        is_same = about["weights"] == weights
        return cls(dict(zip(about["texts"], vectors, strict=True)), tuple(about["logits"])) if is_same else cls()

    def save(self, file: Path, weights: str) -> None:
        about = {"weights": weights, "texts": list(self.vectors), "logits": self.scale_and_bias}
        save_file(
            {"vectors": np.stack(list(self.vectors.values())).astype(np.float16)}, file, {"about": json.dumps(about)}
        )
