"""A self-contained page of the questions that the first answer missed, with their photos."""

import base64
import io
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from html import escape
from itertools import islice
from pathlib import Path

from assistant.evaluation.outcome import Outcome
from pretrained.lazy_image import LazyImage

SHOWN = 300
THUMBNAIL = (240, 240)

_HEAD = """<!doctype html>
<html lang="en"><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<style>
body { font: 16px system-ui, sans-serif; max-width: 66rem; margin: 2rem auto; padding: 0 1rem }
article { border-top: 1px solid #ccc; padding: .5rem 0 } h2 { font-size: 1.1rem }
figure { display: inline-block; margin: 0 1rem 0 0; vertical-align: top }
</style>
"""


@dataclass(frozen=True)
class Miss:
    question: str
    answer: str
    outcome: Outcome
    photos: Sequence[tuple[str, LazyImage]]  # each with its caption


def write_page(path: Path, title: str, misses: Iterable[Miss], total: int) -> None:
    with path.open("w", encoding="utf-8") as page:
        page.write(f"{_HEAD}<title>{escape(title)}</title><h1>{escape(title)}</h1>\n")
        page.write(f"<p>{min(total, SHOWN)} of {total} first-try misses.</p>\n")
        page.writelines(_article(miss) for miss in islice(misses, SHOWN))


def _article(miss: Miss) -> str:
    tries = ", then ".join(f"“{escape(answer)}”" for answer in miss.outcome.tries) or "nothing"
    figures = "".join(
        f'<figure><img alt="" src="{_thumbnail(picture)}"><figcaption>{escape(caption)}</figcaption></figure>'
        for caption, picture in miss.photos
    )
    return (
        f"<article><h2>{escape(miss.question)}</h2><p>Right answer: “{escape(miss.answer)}”. Lookback said {tries}: "
        f"<b>{'corrected' if miss.outcome.second else 'still wrong'}</b>.</p>{figures}</article>\n"
    )


def _thumbnail(picture: LazyImage) -> str:
    image, jpeg = picture.load().copy(), io.BytesIO()
    image.thumbnail(THUMBNAIL)
    image.save(jpeg, "JPEG")
    return f"data:image/jpeg;base64,{base64.b64encode(jpeg.getvalue()).decode()}"
