"""VQA (Antol et al., ICCV 2015), open-ended: the readers propose the candidates, as they do in the chat."""

from pathlib import Path

from pydantic import BaseModel

from assistant.evaluation.benchmarks import coco
from assistant.evaluation.benchmarks.benchmark import Benchmark, Case
from assistant.evaluation.records import Download, malformed, read_json, require_unique

NOTES = [
    "A try is right if it is the annotators' commonest answer. VQA accuracy counts all ten, where the files have them.",
    "BLIP and SmolVLM were probably trained on VQA's questions.",
]


class _Question(BaseModel):
    question_id: int
    image_id: int
    question: str


class _Questions(BaseModel):
    questions: list[_Question]


class _Vote(BaseModel):
    answer: str


class _Annotation(BaseModel):
    question_id: int
    multiple_choice_answer: str
    answer_type: str | None = None
    answers: list[_Vote] = []


class _Annotations(BaseModel):
    annotations: list[_Annotation]


def load(path: Path, split: str = "val") -> Benchmark:
    download = Download(path)
    questions_file = download.require(f"{split}_questions.json", f"*OpenEnded_mscoco_{split}*_questions.json")[0]
    answers_file = download.require(f"{split}_annotations.json", f"*mscoco_{split}*_annotations.json")[0]
    questions = read_json(questions_file, _Questions).questions
    require_unique(questions_file, "question_id", (asked.question_id for asked in questions))
    answers = {row.question_id: row for row in read_json(answers_file, _Annotations).annotations}
    photos = coco.sources(download, {asked.image_id for asked in questions})
    cases = []
    for asked in questions:
        if (row := answers.get(asked.question_id)) is None:
            raise malformed(answers_file, "annotations", f"there is none for question_id {asked.question_id}")
        answer, votes = row.multiple_choice_answer, tuple(vote.answer for vote in row.answers)
        kind = row.answer_type or ("yes/no" if answer in ("yes", "no") else "number" if answer.isdigit() else "other")
        seen = ((photos[asked.image_id],), str(asked.image_id))
        cases.append(Case(str(asked.question_id), kind, asked.question, answer, None, *seen, votes=votes))
    missing = sum(source.path is None for source in photos.values())
    return Benchmark(
        "vqa", split, cases, missing, notes=NOTES, measure=lambda case, answer: {"VQA accuracy": case.credit(answer)}
    )
