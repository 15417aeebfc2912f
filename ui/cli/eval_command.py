"""The command that scores Lookback on a benchmark."""

import importlib
import re
import tempfile
from collections.abc import Callable
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

import typer

from albums.indexing.progress import OnProgress, Progress
from assistant.evaluation.settings import SecondLook, Settings, Weights
from pretrained.errors import LookbackError
from ui.cli.home import ReaderOption, benchmark_cache, home, open_library
from ui.cli.report_table import print_report
from ui.cli.terminal import progress_bars, say, say_json


class Name(StrEnum):
    VISUAL7W = "visual7w"
    MEMEXQA = "memexqa"
    AOKVQA = "aokvqa"
    VQA = "vqa"
    COCOQA = "cocoqa"
    ALBUM = "album"
    DOCUMENTS = "documents"
    FACES = "faces"


class Split(StrEnum):
    TRAIN = "train"
    VAL = "val"
    TEST = "test"


def evaluate(
    name: Name,
    path: Annotated[
        Path, typer.Argument(help="The folder of the unpacked download, or a file of questions or documents.")
    ],
    photos: Annotated[Path | None, typer.Option(help="The album, or other photos to put the documents among.")] = None,
    split: Annotated[Split | None, typer.Option(help="By default test, or val for aokvqa and vqa.")] = None,
    limit: Annotated[int | None, typer.Option(min=1, help="Ask a seeded sample of this many questions.")] = None,
    reader: ReaderOption = None,
    weights: Annotated[Weights, typer.Option(help="Fitted adds a benchmark's own readers.")] = Weights.FITTED,
    second_look: Annotated[SecondLook, typer.Option(help="How a miss is tried again.")] = SecondLook.FULL,
    shard: Annotated[
        str, typer.Option(metavar="I/N", help="Ask part I of N. A later run without it merges the parts.")
    ] = "1/1",
    out: Annotated[Path | None, typer.Option(help="The folder for results. By default in LOOKBACK_HOME.")] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the report as one line of JSON.")] = False,
) -> None:
    """Score the assistant on a benchmark.

    Each miss is rejected once. A broken-off run resumes.
    """
    with progress_bars() as on_progress:
        if name is Name.FACES:
            report = _faces(path, on_progress)
        elif name in (Name.ALBUM, Name.DOCUMENTS):
            if (split, second_look, shard) != (None, SecondLook.FULL, "1/1"):
                raise LookbackError("--split, --second-look and --shard are for benchmarks, not for an album.")
            report = _album(name, path, photos, reader, limit, out, on_progress)
        else:
            settings = Settings(weights, second_look)
            report = _benchmark(name, path, split, settings, reader, limit, _part(shard), out, on_progress)
    if as_json:
        say_json(report)
    elif name is Name.FACES:
        say("\n".join(f"{label}: {figure}" for label, figure in report.items()))
    else:
        print_report(report)


def _benchmark(
    name: Name,
    path: Path,
    split: Split | None,
    settings: Settings,
    reader: str | None,
    limit: int | None,
    part: tuple[int, int],
    out: Path | None,
    on_progress: OnProgress,
) -> dict[str, Any]:
    loader = importlib.import_module(f"assistant.evaluation.benchmarks.{name}")
    benchmark = loader.load(path, split.value) if split else loader.load(path)

    from assistant.evaluation.run import run
    from assistant.readers.choice import choose
    from assistant.toolbox import Toolbox

    toolbox = Toolbox.load(benchmark_cache())
    folder = out or home() / "evaluations" / f"{name}-{benchmark.split}"
    lead = choose(reader, toolbox, home()) if reader else None
    return run(benchmark, toolbox, settings, folder, _asking(on_progress), limit, part, lead)


def _faces(folder: Path, on_progress: OnProgress) -> dict[str, Any]:
    from albums.indexing.faces import FacesPass
    from albums.indexing.indexer import index_folder
    from albums.library import Library
    from assistant.evaluation import faces
    from pretrained.faces import chosen_model

    labels = faces.read_labels(folder)
    if not (model := chosen_model()):
        raise LookbackError("Faces are off: unset LOOKBACK_FACE_MODEL, or name a folder of models.")
    with tempfile.TemporaryDirectory() as scratch:
        index_folder(library := Library(Path(scratch)), folder, [FacesPass(model)], on_progress)
        return {"models": model.name, **faces.score(library, labels)}


def _album(
    name: Name,
    questions: Path,
    photos: Path | None,
    reader: str | None,
    limit: int | None,
    out: Path | None,
    on_progress: OnProgress,
) -> dict[str, Any]:
    """The folder gets a library of its own, so that other photos and corrections cannot change the score."""
    if name is Name.ALBUM and not (photos and photos.is_dir()):
        raise LookbackError("Name the folder that the questions are about with --photos.")

    from albums.library import Library
    from assistant.assistant import Assistant
    from assistant.evaluation import album, documents
    from assistant.readers.choice import choose
    from assistant.toolbox import Toolbox

    with tempfile.TemporaryDirectory() as scratch:
        if name is Name.DOCUMENTS or not photos:
            others, photos = photos, Path(scratch, "documents")
            cases = album.sampled(documents.render_all(questions, photos), limit)
        else:
            others, cases = None, album.read_cases(questions, photos, limit)
        library = Library(Path(scratch, "library"))
        toolbox = Toolbox.load(library.cache)
        assistant = Assistant(library, toolbox, choose(reader, toolbox, home()) if reader else None)
        for each in filter(None, [photos, others]):
            assistant.index(each, on_progress)
        folder = out or open_library().home / "evaluations" / name
        return album.run(assistant, cases, photos, folder, _asking(on_progress))


def _asking(on_progress: OnProgress) -> Callable[[int, int], None]:
    return lambda done, total: on_progress(Progress("Asking", done, total))


def _part(shard: str) -> tuple[int, int]:
    match = re.fullmatch(r"(\d{1,6})/(\d{1,6})", shard)
    if not match or not 1 <= int(match[1]) <= int(match[2]):
        raise LookbackError(f"--shard takes I/N with I from 1 to N, such as 2/4, not {shard}.")
    return int(match[1]), int(match[2])
