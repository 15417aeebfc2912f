"""Serves the page, behind the guard, with every one of Gradio's outward features off."""

import os
import socket
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from pathlib import Path

import uvicorn
from fastapi import FastAPI
from fastapi.responses import PlainTextResponse
from starlette.types import ASGIApp

from albums.indexing.progress import OnProgress
from albums.store.database import ReplacedError
from assistant.assistant import Assistant
from pretrained.errors import LookbackError
from ui.web.background import BackgroundWork
from ui.web.changes import changes
from ui.web.guard import MAX_REQUEST_BYTES, Door, Guard, is_loopback
from ui.web.media import media
from ui.web.views import views

USUAL_PORT = 7860
MIN_PASSWORD = 8


def listen(host: str, port: int | None, password: str) -> tuple[socket.socket, Door]:
    if not is_loopback(host) and len(password) < MIN_PASSWORD:
        raise LookbackError(
            f"Others can reach {host}, so it needs a password of {MIN_PASSWORD} characters or more: "
            "set LOOKBACK_PASSWORD."
        )
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    listener = None
    if port is None:
        with suppress(OSError):
            listener = socket.create_server((host, USUAL_PORT), family=family)
    try:
        listener = listener or socket.create_server((host, port or 0), family=family)
    except OSError as error:
        raise LookbackError(f"Could not listen on {host}, port {port}: {error.strerror}.") from error
    return listener, Door(host, listener.getsockname()[1], password)


def run(
    assistant: Assistant,
    folder: Path | None,
    listener: socket.socket,
    door: Door,
    on_ready: Callable[[], None],
    on_progress: OnProgress,
    on_problem: Callable[[str], None],
) -> None:
    """Blocks until the process is interrupted."""
    app = web_app(assistant, BackgroundWork(assistant, folder, on_progress, on_problem), door, on_ready)
    config = uvicorn.Config(app, log_level="error", proxy_headers=False, ws="none", timeout_graceful_shutdown=2)
    with suppress(KeyboardInterrupt):
        uvicorn.Server(config).run([listener])


def web_app(assistant: Assistant, background: BackgroundWork, door: Door, on_ready: Callable[[], None]) -> ASGIApp:
    _reset_gradio_environment(assistant.library.home)
    import gradio

    from ui.web.page import THEME, build_page, head

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        background.start()
        on_ready()
        yield
        background.stop()

    app = FastAPI(lifespan=lifespan, openapi_url=None)

    is_local = is_loopback(door.host)
    app.include_router(views(assistant, background, is_local), prefix=door.path)
    app.include_router(media(assistant.library), prefix=door.path)
    app.include_router(changes(assistant.library, is_local), prefix=door.path)
    for explained in (LookbackError, OSError):
        app.add_exception_handler(
            explained, lambda _, error: PlainTextResponse(str(error).encode(errors="replace"), 400)
        )
    app.add_exception_handler(ReplacedError, lambda _, error: PlainTextResponse(str(error), 410))
    app.add_exception_handler(404, lambda request, error: PlainTextResponse("That is no longer there.", 404))
    gradio.mount_gradio_app(
        app,
        build_page(assistant, background, is_local),
        door.path or "/",
        theme=THEME,
        head=head(),
        footer_links=[],
        run_history=False,
        enable_monitoring=False,
        ssr_mode=False,
        mcp_server=False,
        pwa=False,
        show_error=False,
        max_file_size=MAX_REQUEST_BYTES,
    )
    return Guard(app, door)


def _reset_gradio_environment(home: Path) -> None:
    """Settings that were meant for another app could share this one, or serve its files."""
    for name in [name for name in os.environ if name.startswith("GRADIO_")]:
        del os.environ[name]
    os.environ.update(GRADIO_ANALYTICS_ENABLED="False", GRADIO_TEMP_DIR=str(home / "page"))
