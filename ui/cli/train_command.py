"""The command that trains the small networks."""

import importlib
from enum import StrEnum, auto
from pathlib import Path
from typing import Annotated

import typer

from pretrained.errors import LookbackError
from ui.cli.home import benchmark_cache, home
from ui.cli.terminal import remark, say


class Network(StrEnum):
    TAGGER = auto()
    RELATIONS = auto()
    MATCHER = auto()
    FUSION = auto()
    MEMBERSHIP = auto()
    RECOLLECTION = auto()
    COUNTING = auto()
    READING = auto()
    PHRASES = auto()
    FVTA = auto()
    MEMORY = auto()
    MSGN = auto()
    ABC_CNN = "abc-cnn"


SHIPPED = sorted(set(Network) - {Network.FVTA, Network.MEMORY, Network.MSGN, Network.ABC_CNN})


def train(
    name: Network,
    path: Annotated[Path, typer.Argument(help="The folder of its training data.")],
    output: Annotated[Path | None, typer.Option(help="Write the weights here, and leave those in use alone.")] = None,
    ablation: Annotated[
        str, typer.Option(help="For a reader: a part to leave out, or a control. Needs --output.")
    ] = "",
) -> None:
    """Train a reader, or shipped weights again.

    Prints the held-out figures.
    """
    if not path.is_dir():
        raise LookbackError(f"There is no folder {path}.")
    if ablation and (name in SHIPPED or not output):
        raise LookbackError("--ablation is for the four readers, and needs --output so that it replaces none in use.")
    if name in SHIPPED:
        from assistant.training.job import Job

        training = importlib.import_module(f"assistant.training.{name}")
        output = output or training.WEIGHTS
        figures = training.train(Job(path, output, benchmark_cache(), remark))
    else:
        from assistant.readers.choice import trained_weights
        from assistant.readers.networks.features import Features
        from assistant.toolbox import Toolbox
        from assistant.training import reader_data, readers

        output = output or trained_weights(home(), name)
        features = Features(Toolbox.load(benchmark_cache()))
        figures = readers.train(name.value, reader_data.read_splits(path), features, output, remark, ablation)
    for label, figure in figures.items():
        say(f"{label}: {figure}")
    say(f"Wrote {output}")
