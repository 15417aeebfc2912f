"""Visual7W (Zhu, Groth, Bernstein and Fei-Fei, CVPR 2016): telling and pointing questions with four options."""

import random
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any

from pydantic import Field
from pydantic.dataclasses import dataclass

from assistant.evaluation.benchmarks.benchmark import SEED, Benchmark, Case, Pixels, Source
from assistant.evaluation.records import Download, malformed, read_json, require_unique
from pretrained.errors import LookbackError

OFFICIAL_NAMES = "dataset_v7w_*ing.json"  # the toolkit renames the one in use to dataset.json
OFFICIAL_TELLING_TEST = 42_031
PUBLISHED = {"Xiao et al., telling (number of tries not stated)": 74.4}


@dataclass(slots=True, config={"coerce_numbers_to_str": True})  # in pointing, answers are box ids
class _Pair:
    qa_id: int
    type: str
    question: Annotated[str, Field(min_length=1)]
    answer: Annotated[str, Field(min_length=1)]
    multiple_choices: Annotated[list[str], Field(min_length=1)]


@dataclass(slots=True)
class _Image:
    filename: str
    split: str
    qa_pairs: list[_Pair]


@dataclass(slots=True, config={"allow_inf_nan": False})
class _Box:
    box_id: int
    x: float
    y: float
    width: float
    height: float


@dataclass
class _File:
    images: list[_Image]
    boxes: Sequence[_Box] = ()


def load(path: Path, split: str = "test") -> Benchmark:
    """`path` is the download's folder, or one JSON file in it to run telling or pointing alone."""
    download = Download(path.parent if path.is_file() else path)
    files = (
        [path]
        if path.is_file()
        else download.find_all(OFFICIAL_NAMES) or download.require(OFFICIAL_NAMES, "dataset.json")
    )
    cases: list[Case] = []
    lessons: list[Case] = []
    for file in files:
        found = list(_read(file, download.images, {split, "train"}))
        require_unique(file, "qa_id", (case.id for _, case in found))
        cases += [case for its_split, case in found if its_split == split]
        lessons += [case for its_split, case in found if its_split == "train" and not case.pointing]
    for file in download.find_all("dataset_train*.json"):  # more questions for the prior, without images
        lessons += [case for _, case in _read(file, {}, {"train"}) if not case.pointing]
    missing = {case.group for case in cases if case.sources[0].path is None}
    if cases and len(missing) == len({case.group for case in cases}):
        raise LookbackError(f"No image, such as {cases[0].group}, is under {download.folder}. Unpack the images there.")
    official = split == "test" and sum(not case.pointing for case in cases) == OFFICIAL_TELLING_TEST
    notes = ["BLIP and SmolVLM were probably trained on Visual Genome questions, which overlap Visual7W."]
    if not official:
        notes.append("This is not the official telling test set, so the scores do not compare with published ones.")
    return Benchmark("visual7w", split, cases, len(missing), lessons, PUBLISHED if official else {}, notes, _export)


def _read(file: Path, images: Mapping[str, Path], splits: set[str]) -> Iterator[tuple[str, Case]]:
    content = read_json(file, _File)
    boxes: dict[str, Pixels] = {
        str(box.box_id): (round(box.x), round(box.y), round(box.x + box.width), round(box.y + box.height))
        for box in content.boxes
    }
    for image in (image for image in content.images if image.split in splits):
        photo = images.get(Path(image.filename).stem)
        whole: tuple[Source, ...] = (Source(photo),)
        for pair in image.qa_pairs:
            options = [pair.answer, *pair.multiple_choices]
            random.Random(f"{SEED} {pair.qa_id}").shuffle(options)
            pointing, sources = pair.type == "which", whole
            if pointing:
                if unknown := [option for option in options if option not in boxes]:
                    field = "answer" if pair.answer in unknown else "multiple_choices"
                    raise malformed(file, f"{field} of qa_id {pair.qa_id}", f"box {unknown[0]} is not in boxes")
                sources = tuple(Source(photo, region=boxes[option]) for option in options)
            asked = (str(pair.qa_id), pair.type, pair.question, pair.answer, tuple(options))
            yield image.split, Case(*asked, sources, image.filename, pointing=pointing)


def _export(answered: Sequence[tuple[Case, str]]) -> dict[str, Any]:
    files: dict[str, list[Any]] = {}
    for case, answer in answered:
        files.setdefault(f"result_visual7w-{'pointing' if case.pointing else 'telling'}_mc.json", []).append(
            {
                "qa_id": int(case.id),
                "question": case.question,
                "candidates": [{"answer": int(answer) if case.pointing else answer}],
            }
        )
    return files
