"""The command that scores Lookback on a benchmark."""

import importlib
import re
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from albums.progress import Progress
from evaluation.settings import SecondLook, Settings, Weights
from models.cache import FeatureCache
from models.errors import LookbackError
from ui.home import home
from ui.report_table import print_report
from ui.terminal import progress_bars, say_json


class Name(StrEnum):
    VISUAL7W = "visual7w"
    MEMEXQA = "memexqa"
    AOKVQA = "aokvqa"
    VQA = "vqa"


class Split(StrEnum):
    TRAIN = "train"
    VAL = "val"
    TEST = "test"


def evaluate(
    name: Name,
    path: Annotated[Path, typer.Argument(help="The folder of the unpacked download.")],
    split: Annotated[Split | None, typer.Option(help="By default test, or val for aokvqa and vqa.")] = None,
    limit: Annotated[int | None, typer.Option(min=1, help="Ask a seeded sample of this many questions.")] = None,
    reader: Annotated[str | None, typer.Option(help="Use this reader alone, such as blip or siglip.")] = None,
    weights: Annotated[Weights, typer.Option(help="Fitted adds Visual7W's answer prior.")] = Weights.FITTED,
    second_look: Annotated[SecondLook, typer.Option(help="How a miss is tried again.")] = SecondLook.FULL,
    shard: Annotated[
        str, typer.Option(metavar="I/N", help="Ask part I of N. A later run without it merges the parts.")
    ] = "1/1",
    out: Annotated[Path | None, typer.Option(help="The folder for results. By default in LOOKBACK_HOME.")] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the report as one line of JSON.")] = False,
) -> None:
    """Score the assistant on a benchmark. The right answer rejects each miss once. A broken-off run resumes."""
    part = _part(shard)
    loader = importlib.import_module(f"evaluation.{name}")
    benchmark = loader.load(path, split.value) if split else loader.load(path)

    from assistant.toolbox import Toolbox
    from evaluation.run import run

    toolbox = Toolbox.load(FeatureCache(home() / "evaluations" / "cache"))
    folder = out or home() / "evaluations" / f"{name}-{benchmark.split}"
    with progress_bars() as on_progress:
        report = run(
            benchmark,
            toolbox,
            Settings(weights, second_look, reader),
            folder,
            lambda done, total: on_progress(Progress("Asking", done, total)),
            limit,
            part,
        )
    if as_json:
        say_json(report)
    else:
        print_report(report)


def _part(shard: str) -> tuple[int, int]:
    match = re.fullmatch(r"(\d{1,6})/(\d{1,6})", shard)
    if not match or not 1 <= int(match[1]) <= int(match[2]):
        raise LookbackError(f"--shard takes I/N with I from 1 to N, such as 2/4, not {shard}.")
    return int(match[1]), int(match[2])
