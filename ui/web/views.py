"""What the page fetches: images, and the HTML of everything but the chat."""

import itertools

import platformdirs
from fastapi import APIRouter, HTTPException, Response
from fastapi.responses import FileResponse, HTMLResponse

from albums import overview
from albums.indexing.watcher import IDLE
from albums.photo import Photo
from albums.store.derived import as_jpeg
from assistant.assistant import Assistant
from assistant.suggestions import example_questions
from assistant.teaching import describe
from ui.web.background import BackgroundWork
from ui.web.drawing import layout
from ui.web.guard import is_loopback
from ui.web.markup import render

EVENTS_A_PAGE = 96
NEIGHBOURS = 3  # on each side
SKIPPED_LISTED = 200
_UNSTORED = {"Cache-Control": "no-store"}  # or a forgotten photo would stay in the browser's cache


def views(assistant: Assistant, background: BackgroundWork, is_local: bool) -> APIRouter:
    router, library = APIRouter(default_response_class=HTMLResponse), assistant.library
    adding = {"is_local": is_local, "pictures": platformdirs.user_pictures_path()}

    def photo_with(id: int) -> Photo:
        for photo in library.photos([id]):
            return photo
        raise HTTPException(404)

    @router.get("/thumbnails/{id}")
    def thumbnail(id: int) -> FileResponse:
        return FileResponse(library.thumbnail(photo_with(id)), headers=_UNSTORED)

    @router.get("/large/{id}")
    def large(id: int) -> Response:
        """Encoded afresh from the pixels, so it holds none of the file's metadata."""
        return Response(as_jpeg(library.picture(photo_with(id)).load()), media_type="image/jpeg", headers=_UNSTORED)

    @router.get("/view/status")
    def status() -> str:
        host = assistant.lead.host if assistant.lead else ""
        progress = None if background.progress == IDLE else background.progress
        remote = "" if is_loopback(host) else host
        return render(
            "status.html",
            revision=library.store.revision(),
            counts=library.counts(),
            progress=progress,
            background=background,
            remote=remote,
        )

    @router.get("/view/welcome")
    def welcome() -> str:
        is_busy = background.progress != IDLE and bool(library.folders())
        examples = example_questions(library)
        return render("welcome.html", has_photos=library.counts().photos, is_busy=is_busy, examples=examples, **adding)

    @router.get("/view/timeline")
    def timeline(start: int = 0) -> str:
        events, start = overview.events(library), max(0, start)
        starts = {event.days.first.year: at for at, event in reversed(list(enumerate(events)))}
        shown = events[start : start + EVENTS_A_PAGE]
        middles = [ids[len(ids) // 2] for event in shown if (ids := library.event_photos(event.id))]
        return render(
            "timeline.html",
            years=[(year, list(group)) for year, group in itertools.groupby(shown, lambda each: each.days.first.year)],
            covers={photo.event: photo for photo in library.photos(middles)},
            starts=starts,
            start=start,
            earlier=start + EVENTS_A_PAGE if start + EVENTS_A_PAGE < len(events) else None,
            undated=len(overview.without_event(library)),
        )

    @router.get("/view/library")
    def holdings() -> str:
        corrections = [(each, describe(each)) for each in reversed(library.corrections.all())]
        skipped = library.skipped()[:SKIPPED_LISTED]
        return render("library.html", library=library, skipped=skipped, corrections=corrections, **adding)

    @router.get("/view/photo/{id}")
    def viewer(id: int) -> str:
        photo, in_time = photo_with(id), library.select()
        at = in_time.index(id) if id in in_time else None
        nearby = [photo] if at is None else library.photos(in_time[max(0, at - NEIGHBOURS) : at + NEIGHBOURS + 1])
        return render("viewer.html", photo=photo, nearby=nearby)

    @router.get("/view/graph/{id}")
    def scene_graph(id: int) -> str:
        with background.making_way():
            graph = assistant.scene_graph(photo_with(id))
        nodes, arrows = layout(graph)
        named = [(thing["name"], thing["box"]) for thing in graph.nodes.values()]
        facts = [*graph.graph["facts"].values(), *graph.graph["scenery"]]
        return render("graph.html", named=named, nodes=nodes, arrows=arrows, facts=facts)

    return router
