"""COCO-QA (Ren, Kiros and Zemel, 2015): one-word answers, scored exactly and by WUPS."""

import os
from pathlib import Path

from assistant.evaluation.benchmarks import coco
from assistant.evaluation.benchmarks.benchmark import Benchmark, Case
from assistant.evaluation.benchmarks.wups import WordNet
from assistant.evaluation.records import Download, malformed, read_text
from pretrained.errors import LookbackError

TYPES = {"0": "object", "1": "number", "2": "colour", "3": "location"}
THRESHOLDS = (0.0, 0.9)
OFFICIAL_TEST = 38_948
PUBLISHED = {"MSGN": 69.98}


def load(path: Path, split: str = "test") -> Benchmark:
    """The download has a train and a test folder, each with four parallel files."""
    download = Download(path)
    folder = download.require(f"{split}/questions.txt")[0].parent
    columns = {name: _lines(folder / f"{name}.txt") for name in ("questions", "answers", "img_ids", "types")}
    for name, lines in columns.items():
        if len(lines) != len(columns["questions"]):
            problem = f"there are {len(lines)} for {len(columns['questions'])} questions"
            raise malformed(folder / f"{name}.txt", "lines", problem)
    for name, is_valid in (("img_ids", str.isdecimal), ("types", TYPES.__contains__)):
        if wrong := next((line for line in columns[name] if not is_valid(line)), None):
            raise malformed(
                folder / f"{name}.txt", f"entry {columns[name].index(wrong) + 1}", f"“{wrong}” is not valid"
            )
    photos = coco.sources(download, set(map(int, columns["img_ids"])))
    cases = [
        Case(f"{split}-{number}", TYPES[kind], question, answer, None, (photos[int(image)],), image)
        for number, (question, answer, image, kind) in enumerate(zip(*columns.values(), strict=True), 1)
    ]
    notes = ["The pretrained readers were probably trained on COCO's photos."]
    try:
        wordnet = WordNet(Path(os.environ.get("WNSEARCHDIR", "/usr/share/wordnet")))
    except LookbackError:
        wordnet = None
        notes.append("WUPS needs WordNet: install wordnet-base, or set WNSEARCHDIR to the folder of its data.noun.")

    def measure(case: Case, answer: str) -> dict[str, float]:
        return {f"WUPS {least}": wordnet.wups(answer, case.answer, least) for least in THRESHOLDS} if wordnet else {}

    missing = sum(source.path is None for source in photos.values())
    published = PUBLISHED if split == "test" and len(cases) == OFFICIAL_TEST else {}
    return Benchmark("cocoqa", split, cases, missing, published=published, notes=notes, measure=measure)


def _lines(file: Path) -> list[str]:
    return [line.strip() for line in read_text(file).split("\n") if line.strip()]
