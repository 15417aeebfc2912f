"""The command line."""

import io
import logging
import sys
from collections.abc import Callable

import typer

from pretrained.errors import LookbackError
from pretrained.runtime.hardware import wanted_device
from ui.cli import chat_commands, library_commands
from ui.cli.bench_command import bench
from ui.cli.eval_command import evaluate
from ui.cli.terminal import remark
from ui.cli.train_command import train

cli = typer.Typer(
    name="lookback",
    help="Ask questions about your photos. Nothing leaves this machine unless you name a server.",
    epilog="LOOKBACK_HOME names the library's folder. The default is your user data folder.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)


def _add(command: Callable[..., None], name: str | None = None) -> None:
    """With its whole first line as the summary, which the generated reference would cut short."""
    cli.command(name, short_help=(command.__doc__ or "").partition("\n")[0])(command)


for command in (
    chat_commands.serve,
    library_commands.index,
    chat_commands.ask,
    chat_commands.mcp,
    library_commands.photos,
    library_commands.status,
    library_commands.corrections,
    library_commands.forget,
    library_commands.exclude,
    library_commands.include,
    library_commands.export,
    library_commands.repair,
    train,
    bench,
):
    _add(command)
_add(library_commands.import_, "import")
_add(evaluate, "eval")


def main() -> None:
    for stream, encoding in ((sys.stdin, "utf-8-sig"), (sys.stdout, "utf-8")):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=encoding, errors="replace")
    logging.basicConfig(format="lookback: %(message)s")
    try:
        wanted_device()
        cli()
    except (LookbackError, OSError) as error:
        remark(f"lookback: {error}")
        sys.exit(1)


if __name__ == "__main__":
    main()
