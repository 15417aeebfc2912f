"""The page's HTML. Templates escape every value, and nothing is ever read as Markdown."""

from collections.abc import Sequence
from pathlib import Path

import jinja2
import platformdirs

from albums.photo import Period, Photo
from assistant.answer import PHOTOS_A_PAGE, Answer
from assistant.wording import plural, say_days
from pretrained.lazy_image import Box
from ui.web.chat import Exchange


def render(template: str, **values: object) -> str:
    html = _TEMPLATES.get_template(template).render(values)
    return html.encode(errors="replace").decode()  # a file name that is not UTF-8 cannot be sent


def transcript_html(exchanges: Sequence[Exchange], is_local: bool) -> str:
    with_photos = [exchange for exchange in exchanges if exchange.answer and exchange.answer.about]
    return render(
        "transcript.html",
        exchanges=exchanges,
        rejected=_rejected(exchanges),
        current=with_photos[-1] if with_photos else None,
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
_TEMPLATES.globals.update(boxes=_boxes, days=_days, described=_described, plural=plural)
