"""The command that measures speed and memory."""

from dataclasses import asdict
from enum import StrEnum, auto
from pathlib import Path
from typing import Annotated

import typer

from pretrained.errors import LookbackError
from ui.cli.home import open_library
from ui.cli.terminal import say, say_json

SIZES = (1000, 100_000)


class Part(StrEnum):
    INDEX = auto()
    SCALE = auto()
    FACES = auto()
    ANSWERS = auto()
    PARITY = auto()


def bench(
    photos: Annotated[Path | None, typer.Argument(help="A folder of large JPEGs. By default, two samples.")] = None,
    only: Annotated[list[Part] | None, typer.Option(help="Measure this part. Repeat it for more.")] = None,
    size: Annotated[
        list[int] | None, typer.Option(min=1000, help="A synthetic library's size. By default 1000 and 100000.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="One JSON object a figure.")] = False,
) -> None:
    """Measure speed and memory.

    Each figure stands beside its baseline. Your library is not touched.
    """
    from assistant.evaluation.speed.run import measure

    originals = sorted(path for path in photos.rglob("*") if path.suffix.lower() in (".jpg", ".jpeg")) if photos else []
    if photos and not originals:
        raise LookbackError(f"There are no JPEGs in {photos}.")
    for figure in measure(originals, only or list(Part), size or SIZES, open_library().home):
        if as_json:
            say_json(asdict(figure))
        elif figure.baseline:
            beside = f"{figure.value / figure.baseline:.2f} × {figure.against} ({figure.baseline:.3f} {figure.unit})"
            say(f"{figure.work:60}{figure.value:8.3f} {figure.unit:3} {beside}")
        else:
            say(f"{figure.work:60}{figure.value:8.3f} {figure.unit}")
