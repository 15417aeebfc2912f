"""The command that remakes the small networks' weights."""

import importlib
from enum import StrEnum, auto
from pathlib import Path
from typing import Annotated

import typer

from models.errors import LookbackError
from ui.terminal import remark, say


class Network(StrEnum):
    TAGGER = auto()
    RELATIONS = auto()
    MATCHER = auto()
    FUSION = auto()


def train(
    name: Network,
    path: Annotated[Path, typer.Argument(help="The folder of its training data.")],
    output: Annotated[Path | None, typer.Option(help="Write the weights here, and leave those in use alone.")] = None,
) -> None:
    """Train one of the small networks, and print its held-out figures."""
    if not path.is_dir():
        raise LookbackError(f"There is no folder {path}.")
    training = importlib.import_module(f"training.{name}")
    output = output or training.WEIGHTS
    for label, figure in training.train(path, output, remark).items():
        say(f"{label}: {figure}")
    say(f"Wrote {output}")
