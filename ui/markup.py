"""The page's HTML. Templates escape every value, and nothing is ever read as Markdown."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import jinja2

from albums.library import Library
from albums.photo import Photo
from albums.watcher import IDLE
from assistant.answer import Answer
from assistant.wording import plural, say_days
from models.picture import Box
from ui.housekeeper import Housekeeper

PHOTOS_SHOWN = 60
EXCHANGES_SHOWN = 40


@dataclass
class Exchange:
    message: str
    answer: Answer | None = None  # None while it is being worked out


def transcript_html(exchanges: Sequence[Exchange]) -> str:
    shown = exchanges[-EXCHANGES_SHOWN:]
    return _render("transcript.html", exchanges=shown, rejected=_rejected(shown), most=PHOTOS_SHOWN)


def status_html(library: Library, housekeeper: Housekeeper) -> str:
    progress = None if housekeeper.progress == IDLE else housekeeper.progress
    return _render("status.html", counts=library.counts(), progress=progress, housekeeper=housekeeper)


def _rejected(exchanges: Sequence[Exchange]) -> set[int]:
    """The positions of the answers that a later look replaced."""
    rejected, standing = set(), None
    for position, exchange in enumerate(exchanges):
        if exchange.answer and exchange.answer.look > 1 and standing is not None:
            rejected.add(standing)
        if exchange.answer and (exchange.answer.rejects or exchange.answer.look > 1):
            standing = position if exchange.answer.rejects else None
    return rejected


def _boxes(answer: Answer, photo: Photo) -> list[tuple[str, Box]]:
    return list(dict.fromkeys(box for reason in answer.reasons if reason.photo.id == photo.id for box in reason.boxes))


def _date(photo: Photo) -> str:
    return say_days(photo.period).partition(" ")[2] if photo.period else "No date"


_TEMPLATES = jinja2.Environment(
    loader=jinja2.FileSystemLoader(Path(__file__).parent / "templates"), autoescape=True, trim_blocks=True
)
_TEMPLATES.globals.update(boxes=_boxes, date=_date, plural=plural)


def _render(template: str, **values: object) -> str:
    html = _TEMPLATES.get_template(template).render(values)
    return html.encode(errors="replace").decode()  # a file name that is not UTF-8 cannot go into JSON
