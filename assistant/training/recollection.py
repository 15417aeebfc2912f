"""Fits whether the photo that best suits a message is the one meant, on model-labelled questions about two albums."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from assistant.evaluation import album
from assistant.message import Ask
from assistant.plan import Shows, UnclearError
from assistant.search.recollection import MEANT, Recollection
from assistant.search.recollection import WEIGHTS as WEIGHTS
from assistant.search.subject_odds import odds_by
from assistant.training.job import Job
from assistant.training.membership import indexed_album
from assistant.training.regression import fit_odds

QUESTIONS = Path(album.__file__).parent / "questions"


def train(job: Job) -> dict[str, float]:
    """The folder holds albums/one and albums/two."""
    weights = fit_odds(*zip(*_examples(job, "train"), strict=True))
    job.write_json(weights)
    judged = [(odds_by(weights, signs) >= MEANT, is_meant) for signs, is_meant in _examples(job, "val")]
    hits = sum(is_taken and is_meant for is_taken, is_meant in judged)
    return {
        "val questions": len(judged),
        "precision": round(hits / sum(is_taken for is_taken, _ in judged), 3),
        "recall": round(hits / sum(is_meant for _, is_meant in judged), 3),
    }


def _examples(job: Job, split: str) -> Iterator[tuple[dict[str, float], bool]]:
    for file in sorted(QUESTIONS.glob(f"*.{split}.jsonl")):
        assistant, folder = indexed_album(job, file.name.partition(".")[0])
        library = assistant.library
        recollection = Recollection(library, assistant.subject_odds)
        for case in (case for case in album.read_cases(file, folder) if case.photos or case.kind == "none"):
            with suppress(UnclearError):
                meaning = assistant.understanding.read(case.question)
                sought = meaning.plan.every(Shows) if isinstance(meaning, Ask) and not case.before else []
                for shows in (each for each in sought[:1] if each.told):
                    favour = recollection.favour(shows, library.select())
                    (best,) = library.photos([max(favour, key=favour.__getitem__)])
                    yield recollection.signs(shows, best.id), any(folder / name in best.paths for name in case.photos)
