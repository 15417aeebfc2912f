"""The page's HTML. Templates escape every value, and nothing is ever read as Markdown."""

from collections.abc import Sequence
from pathlib import Path

import jinja2
import platformdirs

from albums.library import Library
from albums.photo import Period, Photo, ids_of
from assistant.answer import PHOTOS_A_PAGE, Answer
from assistant.wording import plural, reading_of, say_days, say_items, say_second
from pretrained.lazy_image import Box
from ui.web.chat import Exchange
from ui.web.maps import Map, map_of


def render(template: str, **values: object) -> str:
    html = _TEMPLATES.get_template(template).render(values)
    return html.encode(errors="replace").decode()  # a file name that is not UTF-8 cannot be sent


def transcript_html(exchanges: Sequence[Exchange], library: Library, is_local: bool) -> str:
    with_photos = [exchange for exchange in exchanges if exchange.answer and exchange.answer.about]
    return render(
        "transcript.html",
        exchanges=exchanges,
        rejected=_rejected(exchanges),
        current=with_photos[-1] if with_photos else None,
        map_for=lambda exchange: _map(library, exchange),
        is_located=lambda answer: bool(library.facet("latitude", ids := ids_of(answer.photos)[:200]).keys() & set(ids)),
        per_page=PHOTOS_A_PAGE,
        export=platformdirs.user_downloads_path() / "Lookback" if is_local else None,
    )


def _rejected(exchanges: Sequence[Exchange]) -> set[int]:
    """The positions of the answers that a later look replaced."""
    rejected, standing = set(), None
    for position, exchange in enumerate(exchanges):
        if exchange.answer and exchange.answer.look > 1 and standing is not None:
            rejected.add(standing)
        if exchange.answer and (exchange.answer.rejects or exchange.answer.look > 1):
            standing = position if exchange.answer.rejects else None
    return rejected


def _map(library: Library, exchange: Exchange) -> Map | None:
    """A recap shows its route unasked."""
    answer = exchange.answer
    if not answer or bool(answer.stops) == exchange.has_map:
        return None
    found = map_of(library, library.ordered(ids_of(answer.photos)), is_route=bool(answer.stops))
    return None if found and answer.stops and len(found.dots) < 2 else found


def _boxes(answer: Answer, photo: Photo) -> list[tuple[str, Box]]:
    return list(dict.fromkeys(box for reason in answer.reasons if reason.photo.id == photo.id for box in reason.boxes))


def _days(period: Period | None) -> str:
    return say_days(period).partition(" ")[2] if period else "No date"


def _described(photo: Photo) -> str:
    """Alt text. A camera's file name says nothing, so it is the last resort."""
    about = photo.caption or ", ".join([*photo.people, *photo.keywords][:5]) or photo.event_name or photo.album
    known = [about, photo.place and str(photo.place), photo.period and _days(photo.period)]
    return "; ".join(str(part) for part in known if part) or photo.paths[0].name


_TEMPLATES = jinja2.Environment(
    loader=jinja2.FileSystemLoader(Path(__file__).parent / "templates"), autoescape=True, trim_blocks=True
)
_TEMPLATES.globals.update(
    boxes=_boxes,
    days=_days,
    described=_described,
    plural=plural,
    reading_of=reading_of,
    items=say_items,
    clock=say_second,
)
