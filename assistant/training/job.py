"""What `lookback train` hands to each trainer of shipped weights."""

import json
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from pretrained.runtime.cache import FeatureCache

T = TypeVar("T")


@dataclass(frozen=True)
class Job:
    folder: Path  # of the data
    output: Path
    cache: FeatureCache  # of the pretrained models' results, so that a broken-off run loses little
    on_progress: Callable[[str], None] = lambda line: None

    def counted(self, stage: str, items: Sequence[T]) -> Iterator[T]:
        for done, item in enumerate(items):
            if done % 50 == 0:
                self.on_progress(f"{stage}: {done:,} of {len(items):,}")
            yield item

    def write_json(self, weights: Any) -> None:
        self.output.write_text(json.dumps(weights, indent=2) + "\n", encoding="utf-8")
