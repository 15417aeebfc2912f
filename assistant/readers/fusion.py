"""How much each reader counts in each look."""

import json
from dataclasses import dataclass
from pathlib import Path

WEIGHTS = Path(__file__).parents[1] / "weights" / "fusion.json"


@dataclass(frozen=True)
class Fusion:
    """Weights by reader name. A reader that is not named in a look does not run in it."""

    first: dict[str, float]
    second: dict[str, float]

    @classmethod
    def load(cls, use: str) -> "Fusion":
        """The weights for "chat", or for the benchmark of that name."""
        return cls(**json.loads(WEIGHTS.read_bytes())[use])
