"""What the page may change in the library."""

import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Literal

from fastapi import APIRouter, Request
from fastapi.concurrency import run_in_threadpool
from pydantic import BaseModel, Field

from albums import face_editing
from albums.file_transfer import copy_in
from albums.files.disk import true_path
from albums.indexing.indexer import add_folder
from albums.library import Library
from assistant.teaching import describe
from assistant.wording import plural, some_of
from pretrained.errors import LookbackError
from ui.web.folders import completions, typed_folder


class Change(BaseModel):
    id: int = Field(0, ge=0, lt=2**62)
    text: str = ""
    act: Literal["name", "name_face", "merge", "hide", "show", "confirm", "refuse"] = "name"
    confirmed: bool = False
    ids: list[Annotated[int, Field(ge=0, lt=2**62)]] = []


class Notice(BaseModel):
    text: str
    redo: int = 0
    confirm: str = ""  # the button's words, where nothing has been done yet
    change: str = ""  # what that button asks for, if not the same change again


def changes(library: Library, is_local: bool) -> APIRouter:
    """Only at the machine itself may the page name folders: a password must not open the rest of the disk."""
    router = APIRouter(prefix="/change")

    @router.post("/missing")
    def missing(change: Change) -> list[int]:
        return sorted(set(change.ids) - library.still_holding(change.ids))

    @router.post("/undo")
    def undo(change: Change) -> Notice:
        return Notice(text=f"Undone: {describe(library.corrections.undo(change.id))}.", redo=change.id)

    @router.post("/redo")
    def redo(change: Change) -> Notice:
        return Notice(text=f"Stored again: {describe(library.corrections.redo(change.id))}.")

    @router.post("/rename")
    def rename(change: Change) -> None:
        ids = [id for event in change.ids for id in library.event_photos(event)]
        library.corrections.add("trip_name" if change.ids[1:] else "event_name", ids, change.text)

    @router.post("/people")
    def people(change: Change) -> Notice | None:
        acts: dict[str, Callable[[], None]] = {
            "name": lambda: face_editing.name_person(library, change.id, change.text, change.confirmed),
            "name_face": lambda: face_editing.name_faces(library, change.ids, change.text, change.confirmed),
            "merge": lambda: face_editing.merge(library, change.ids),
            "hide": lambda: face_editing.hide(library, change.ids),
            "show": lambda: face_editing.show_again(library, change.id),
            "confirm": lambda: face_editing.name_faces(library, change.ids, change.text, may_merge=True),
            "refuse": lambda: face_editing.refuse(library, change.ids, change.text),
        }
        try:
            acts[change.act]()
        except face_editing.MergeError as error:
            return Notice(text=str(error), confirm="Merge")
        return None

    @router.post("/drop")
    async def drop(request: Request, name: str) -> None:
        library.derived.uploads.mkdir(0o700, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=library.derived.uploads) as folder:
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

        @router.post("/remove")
        def remove(change: Change) -> Notice:
            return _erase(library, change, library.forget, "Remove")

        @router.post("/exclude")
        def exclude(change: Change) -> Notice:
            return _erase(library, change, library.exclude, "Exclude")

        @router.post("/copies")
        def copies(change: Change) -> Notice:
            folder = _folder(library, change.text)
            if change.confirmed:
                return Notice(text=_erased(library.privacy.exclude_copies(folder)))
            return _offer_copies(library, folder) or Notice(text="No other folder has any of its photos.")

        @router.post("/include")
        def include(change: Change) -> Notice:
            folder = _folder(library, change.text)
            if not change.confirmed:
                return Notice(
                    text=f"The photos in {change.text} will be indexed again. Nothing is erased.", confirm="Include"
                )
            library.include(folder)
            return Notice(text=f"Included {change.text} again.")

    return router


def _erase(library: Library, change: Change, erase: Callable[[Path], int], verb: str) -> Notice:
    folder = _folder(library, change.text)
    if change.confirmed:
        done = _erased(erase(folder))
        return _offer_copies(library, folder, f"{done} ") or Notice(text=done)
    ids = {*library.photos_under(folder), *library.photos_under(true_path(folder))}
    if not ids and not folder.is_dir() and folder not in library.folders():
        raise LookbackError(f"There is no folder {change.text}.")
    corrections = sum(not ids.isdisjoint(each.photo_ids) for each in library.corrections.all())
    text = (
        f"{verb} {change.text}? Lookback will erase what it knows of {plural(len(ids), 'photo')}: thumbnails, faces, "
        f"text and {plural(corrections, 'correction')}. That cannot be undone. Your files are not touched."
    )
    if folder == library.dropped:
        text += f" The copies that were made of them are moved to {library.removed}."
    return Notice(text=text, confirm=verb)


def _erased(count: int) -> str:
    return f"Erased all that Lookback knew of {plural(count, 'photo')}."


def _offer_copies(library: Library, folder: Path, preface: str = "") -> Notice | None:
    if not (ids := library.privacy.copies(folder)):
        return None
    folders = sorted({_shown(photo.paths[0].parent) for photo in library.photos(ids[:1000])})
    text = (
        f"{preface}Other folders have {plural(len(ids), 'photo')} of this one too, which Lookback still shows: "
        f"{some_of(folders, '; ', 3)}. Erase what it knows of those as well? Your files are not touched."
    )
    return Notice(text=text, confirm="Take out the copies", change="copies")


def _folder(library: Library, text: str) -> Path:
    """One of the library's as the page shows it, or else as it was typed."""
    known = (*library.folders(), *library.excluded(), *library.seals.withheld())
    return next((each for each in known if _shown(each) == text), None) or typed_folder(text)


def _shown(folder: Path) -> str:
    return str(folder).encode(errors="replace").decode()
