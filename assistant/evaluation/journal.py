"""Outcomes on disk, a line each, so that a run resumes after a kill and shards add up."""

import uuid
from contextlib import suppress
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from assistant.evaluation.outcome import Outcome

_LINE = TypeAdapter(tuple[str, Outcome])


class Journal:
    """Reads every run's file in the folder and writes its own, so runs side by side need no lock."""

    def __init__(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self._path = folder / f"{uuid.uuid4().hex}.jsonl"
        self.outcomes: dict[str, Outcome] = {}
        for path in folder.glob("*.jsonl"):
            with path.open("rb") as lines:
                for line in lines:
                    with suppress(ValidationError):  # a kill cut the line short, so that question is asked again
                        key, outcome = _LINE.validate_json(line)
                        self.outcomes[key] = outcome

    def add(self, key: str, outcome: Outcome) -> None:
        with self._path.open("ab") as file:
            file.write(_LINE.dump_json((key, outcome)) + b"\n")
        self.outcomes[key] = outcome
