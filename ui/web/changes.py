"""What the page may change in the library."""

import tempfile
from pathlib import Path
from typing import Annotated

from fastapi import APIRouter, Request
from fastapi.concurrency import run_in_threadpool
from pydantic import BaseModel, Field

from albums.file_transfer import copy_in
from albums.indexing.indexer import add_folder
from albums.library import Library
from pretrained.errors import LookbackError
from ui.web.folders import completions, typed_folder


class Change(BaseModel):
    id: int = Field(0, ge=0, lt=2**62)
    text: str = ""
    ids: list[Annotated[int, Field(ge=0, lt=2**62)]] = []


def changes(library: Library, is_local: bool) -> APIRouter:
    """Only at the machine itself may the page name folders: a password must not open the rest of the disk."""
    router = APIRouter(prefix="/change")

    @router.post("/missing")
    def missing(change: Change) -> list[int]:
        return sorted(set(change.ids) - library.still_holding(change.ids))

    @router.post("/undo")
    def undo(change: Change) -> None:
        library.corrections.undo(change.id)

    @router.post("/rename")
    def rename(change: Change) -> None:
        library.corrections.add("event_name", library.event_photos(change.id), change.text)

    @router.post("/drop")
    async def drop(request: Request, name: str) -> None:
        with tempfile.TemporaryDirectory(dir=library.home) as folder:
            received = Path(folder, "received")
            with received.open("wb") as file:
                async for chunk in request.stream():
                    file.write(chunk)
            await run_in_threadpool(copy_in, library, received, name)

    if is_local:

        @router.post("/suggest")
        def suggest(change: Change) -> list[str]:
            return [path.encode(errors="replace").decode() for path in completions(change.text)]

        @router.post("/add")
        def add(change: Change) -> None:
            if not (folder := typed_folder(change.text)).is_dir():
                raise LookbackError(f"There is no folder {folder}.")
            add_folder(library, folder)

    return router
