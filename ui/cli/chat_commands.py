"""The commands that answer questions: in the browser, and in the terminal."""

import functools
import sys
from pathlib import Path
from typing import Annotated

import typer

from assistant.answer import Answer
from assistant.wording import say_photo, say_second
from pretrained.errors import LookbackError
from ui.cli.home import ReaderOption, open_assistant
from ui.cli.terminal import progress_bars, remark, say, say_json
from ui.replies import as_json, surely

PHOTOS_LISTED = 10


def serve(
    folder: Annotated[Path | None, typer.Argument(help="A folder of photos to index meanwhile.")] = None,
    port: Annotated[int | None, typer.Option(min=0, max=65535, help="By default 7860, or any free one.")] = None,
    host: Annotated[str, typer.Option(help="Any address beyond loopback needs a password.")] = "127.0.0.1",
    password: Annotated[str, typer.Option(envvar="LOOKBACK_PASSWORD", help="Asked for by the browser.")] = "",
    browser: Annotated[bool, typer.Option(help="Open the page, when started from a terminal.")] = True,
    reader: ReaderOption = None,
) -> None:
    """Open the chat page, and keep the library's folders indexed."""
    from ui.web.server import listen, run

    if folder and not folder.expanduser().is_dir():
        raise LookbackError(f"There is no folder {folder}.")
    listener, door = listen(host, port, password)
    assistant = open_assistant(reader)

    def announce() -> None:
        say(f"Lookback is at {door.address}")
        if browser and sys.stdout.isatty():
            typer.launch(door.address)

    with progress_bars() as on_progress:
        run(assistant, folder, listener, door, announce, on_progress, remark)


def ask(
    question: Annotated[str | None, typer.Argument(help="Without it, messages are read from standard input.")] = None,
    in_json: Annotated[bool, typer.Option("--json", help="One JSON object a reply.")] = False,
    reader: ReaderOption = None,
) -> None:
    """Answer a question, or converse: a message a line, and an empty line to start afresh."""
    assistant = open_assistant(reader)
    show = _show_json if in_json else _show
    conversation = assistant.conversation()
    if question is not None:
        show(conversation.say(question))
        return
    if sys.stdin.isatty():
        remark("Ask about your photos. An empty line starts afresh, and Ctrl-C ends.")
    for line in sys.stdin:
        if not line.strip():
            conversation = assistant.conversation()
            continue
        show(surely(functools.partial(conversation.say, line.strip())))


def mcp() -> None:
    """Serve the library to another assistant, over standard input and output.

    It speaks the Model Context Protocol, and only reads.
    """
    from ui.mcp import server_for

    server_for(open_assistant()).run()


def _show_json(answer: Answer) -> None:
    say_json(as_json(answer))


def _show(answer: Answer) -> None:
    say(answer.text)
    photos = answer.on_screen
    for photo in photos[:PHOTOS_LISTED]:
        say(f"  {photo.paths[0]}  {say_photo(photo)}" + f", at {say_second(photo.second)}" * (photo.kind == "video"))
    if len(photos) > PHOTOS_LISTED:
        say(f"  and {len(photos) - PHOTOS_LISTED:,} more (--json lists them all)")
    for reason in answer.reasons:
        say(f"  because: {reason.sentence}")
    if answer.reading:
        say(f"  read as: {answer.reading}")
