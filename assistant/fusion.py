"""How much each reader counts in each look."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path

WEIGHTS = Path(__file__).parent / "weights"


@dataclass(frozen=True)
class Fusion:
    """Weights by reader name. A reader that is not named in a look does not run in it."""

    first: dict[str, float]
    second: dict[str, float]

    @classmethod
    def load(cls, path: Path = WEIGHTS / "fusion.json") -> "Fusion":
        return cls(**json.loads(path.read_bytes()))

    def save(self, path: Path) -> None:
        path.write_text(json.dumps(asdict(self), indent=2) + "\n", encoding="utf-8")
