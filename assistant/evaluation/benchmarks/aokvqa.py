"""A-OKVQA (Schwenk et al., ECCV 2022): four-way questions, many of which need outside knowledge."""

from pathlib import Path

from pydantic import BaseModel, NonNegativeInt

from assistant.evaluation.benchmarks import coco
from assistant.evaluation.benchmarks.benchmark import Benchmark, Case
from assistant.evaluation.records import Download, malformed, read_json, require_unique


class _Question(BaseModel):
    question_id: str
    image_id: int
    question: str
    choices: list[str]
    correct_choice_idx: NonNegativeInt


def load(path: Path, split: str = "val") -> Benchmark:
    """The answers to the test split are not public."""
    download = Download(path)
    file = download.require(f"aokvqa_*_{split}.json")[0]
    questions = read_json(file, list[_Question])
    require_unique(file, "question_id", (asked.question_id for asked in questions))
    photos = coco.sources(download, {asked.image_id for asked in questions})
    cases = []
    for asked in questions:
        if asked.correct_choice_idx >= len(asked.choices):
            raise malformed(file, f"correct_choice_idx of question_id {asked.question_id}", "there is no such choice")
        answer, sources = asked.choices[asked.correct_choice_idx], (photos[asked.image_id],)
        group = str(asked.image_id)
        cases.append(Case(asked.question_id, "all", asked.question, answer, tuple(asked.choices), sources, group))
    missing = sum(source.path is None for source in photos.values())
    return Benchmark("aokvqa", split, cases, missing, notes=["The readers were probably trained on COCO's photos."])
