"""The pictures and videos that the page shows. All are encoded afresh, so they hold none of a file's metadata."""

from collections.abc import AsyncIterator
from dataclasses import replace
from typing import Annotated

from fastapi import APIRouter, HTTPException, Query, Response
from fastapi.concurrency import iterate_in_threadpool
from fastapi.responses import FileResponse, StreamingResponse
from PIL import Image

from albums.files.disk import is_at_hand
from albums.library import Library
from albums.photo import Photo
from albums.store.derived import THUMBNAIL_SIDE, as_jpeg
from albums.video import clips
from pretrained.errors import LookbackError
from pretrained.lazy_image import crop
from ui.web.maps import OUTLINES

FACE_SIDE = 160
Second = Annotated[float | None, Query(ge=0, lt=10**6)]
_UNSTORED = {"Cache-Control": "no-store"}  # or a forgotten photo would stay in the browser's cache


def photo_with(library: Library, id: int, second: float | None = None) -> Photo:
    for photo in library.photos([id]):
        return photo if second is None or photo.kind != "video" else replace(photo, second=second)
    raise HTTPException(404)


def media(library: Library) -> APIRouter:
    router = APIRouter()

    @router.get("/thumbnails/{id}")
    def thumbnail(id: int, second: Second = None) -> Response:
        if (photo := photo_with(library, id, second)) != photo_with(library, id):
            return _jpeg(library.picture(photo, THUMBNAIL_SIDE).load())
        return FileResponse(library.thumbnail(photo), headers=_UNSTORED)

    @router.get("/large/{id}")
    def large(id: int, second: Second = None) -> Response:
        return _jpeg(library.picture(photo_with(library, id, second)).load())

    @router.get("/faces/{id}")
    def face(id: int) -> Response:
        for found in library.faces.with_ids([id]):
            side = min(2048, round(FACE_SIDE / max(found.box[2] - found.box[0], 0.01)))
            image = crop(library.picture(photo_with(library, found.photo, found.second), side).load(), found.box, 0.25)
            image.thumbnail((FACE_SIDE, FACE_SIDE))
            return _jpeg(image)
        raise HTTPException(404)

    @router.get("/play/{id}")
    def play(id: int, second: Second = None) -> Response:
        photo = photo_with(library, id, second)
        path = next(filter(is_at_hand, photo.paths), None) if photo.is_playable else None
        if not path or not (kind := next(pieces := clips.playable(path, photo.second))):
            raise LookbackError("That video cannot be played. If its drive is unplugged, plug it in.")

        async def stream() -> AsyncIterator[bytes]:
            try:
                async for piece in iterate_in_threadpool(pieces):
                    yield piece
            finally:
                pieces.close()

        return StreamingResponse(stream(), media_type=kind.decode(), headers=_UNSTORED)

    @router.get("/outlines.svg")
    def outlines() -> Response:
        return FileResponse(OUTLINES)

    return router


def _jpeg(image: Image.Image) -> Response:
    return Response(as_jpeg(image), media_type="image/jpeg", headers=_UNSTORED)
