"""The HTML of everything but the chat."""

import itertools
from datetime import date
from typing import Annotated

import platformdirs
from fastapi import APIRouter, Query
from fastapi.responses import HTMLResponse

from albums import overview
from albums.corrections import Correction
from albums.file_transfer import MAX_DROPPED_BYTES
from albums.files.disk import is_absent
from albums.indexing.watcher import IDLE
from albums.photo import Photo
from assistant.assistant import Assistant
from assistant.suggestions import suggestions
from assistant.teaching import describe
from ui.notices import say_faces
from ui.web import timeline
from ui.web.background import BackgroundWork
from ui.web.drawing import layout
from ui.web.guard import is_loopback
from ui.web.maps import map_of
from ui.web.markup import render
from ui.web.media import Second, photo_with

NEIGHBOURS = 3  # on each side
LISTED = 200  # skipped files, or corrections
FACES_AT_A_TIME = 120
Number = Annotated[int, Query(ge=0, lt=2**62)]


def views(assistant: Assistant, background: BackgroundWork, is_local: bool) -> APIRouter:
    router, library = APIRouter(prefix="/view", default_response_class=HTMLResponse), assistant.library
    adding = {"is_local": is_local, "pictures": platformdirs.user_pictures_path()}

    @router.get("/status")
    def status() -> str:
        library.told.catch_up()
        host = assistant.lead.host if assistant.lead else ""
        return render(
            "status.html",
            revision=library.store.revision(),
            erasures=library.erasure.count(),
            counts=library.counts(),
            progress=None if background.progress == IDLE else background.progress,
            background=background,
            remote="" if is_loopback(host) else host,
            largest_drop=MAX_DROPPED_BYTES,
        )

    @router.get("/welcome")
    def welcome() -> str:
        is_busy = background.progress != IDLE and bool(library.folders())
        examples = suggestions(library, date.today())
        return render("welcome.html", has_photos=library.counts().photos, is_busy=is_busy, examples=examples, **adding)

    @router.get("/timeline")
    def in_time(year: Number = 9999) -> str:
        everything = timeline.entries(library)
        earliest = min(year, timeline.earliest_year_shown(everything))
        shown = [each for each in everything if each.days.first.year >= earliest]
        events = {event.id for each in shown for event in each.events}
        ids = [id for id, event in library.facet("event").items() if event in events]
        sights = assistant.answerer.recaps.sights.plain_to_see(ids) if ids else {}
        by_year = itertools.groupby(timeline.cards(library, shown, sights), lambda card: card.days.first.year)
        years = list(dict.fromkeys(each.days.first.year for each in everything))
        return render(
            "timeline.html",
            sections=[(number, list(cards)) for number, cards in by_year],
            years=years,
            earlier=next((number for number in years if number < earliest), None),
            undated=len(overview.without_event(library)),
        )

    @router.get("/map")
    def on_the_map(area: Annotated[str, Query(pattern=r"^((-?\d{1,6}(\.\d+)?,){3}-?\d{1,6}(\.\d+)?)?$")] = "") -> str:
        left, top, right, bottom = map(float, area.split(",")) if area else (0, 0, 0, 0)
        found = map_of(library, library.select(), view=(left, top, right, bottom) if area else None)
        return render("map.html", map=found, unplaced=len(library.select()) - len(library.facet("latitude")))

    @router.get("/people")
    def people(person: Number = 0, more: Number = 0) -> str:
        everyone, most = library.faces.people(), FACES_AT_A_TIME * (1 + more)
        shared = {"names": library.people(), "most": most, "more": more}
        now = {face.person for face in library.faces.with_ids([person])}  # a person's id is a face's, and may change
        for chosen in (each for each in everyone if each.id in now):
            likely = library.faces.likely(chosen.name) if chosen.name else []
            faces = library.faces.of_people([chosen.id])[::-1]  # a wrong one is likeliest among the least clear
            return render("person.html", person=chosen, faces=faces, likely=likely, **shared)
        return render("people.html", people=everyone, state=say_faces(library), **shared)

    @router.get("/library")
    def holdings() -> str:
        return render(
            "library.html",
            library=library,
            folders=[(folder, is_absent(folder)) for folder in library.folders()],
            excluded={folder: len(library.privacy.copies(folder)) for folder in library.excluded()},
            withheld=library.seals.withheld(),
            skipped=library.skipped()[:LISTED],
            corrections=listed(library.corrections.all()),
            undone=listed(library.corrections.undone()),
            **adding,
        )

    def listed(corrections: list[Correction]) -> list[tuple[Correction, str, Photo | None]]:
        """The latest first, each with its words and one of its photos."""
        latest = corrections[::-1][:LISTED]
        shown = {photo.id: photo for photo in library.photos([id for each in latest for id in each.photo_ids[:3]])}
        return [(each, describe(each), next(filter(None, map(shown.get, each.photo_ids[:3])), None)) for each in latest]

    @router.get("/photo/{id}")
    def viewer(id: int, second: Second = None) -> str:
        photo, ids = photo_with(library, id, second), library.select()
        at = ids.index(id) if id in ids else None
        nearby = [photo] if at is None else library.photos(ids[max(0, at - NEIGHBOURS) : at + NEIGHBOURS + 1])
        faces = [face for face in library.faces.in_photos([id]) if face.second == photo.second and not face.is_hidden]
        return render("viewer.html", photo=photo, nearby=nearby, faces=faces, names=library.people())

    @router.get("/graph/{id}")
    def scene_graph(id: int, second: Second = None) -> str:
        with background.making_way():
            graph = assistant.scene_graph(photo_with(library, id, second))
        nodes, arrows = layout(graph)
        named = [(thing["name"], thing["box"]) for thing in graph.nodes.values()]
        facts = [*graph.graph["facts"].values(), *graph.graph["scenery"]]
        return render("graph.html", named=named, nodes=nodes, arrows=arrows, facts=facts)

    return router
