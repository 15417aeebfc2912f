"""Draws made-up receipts, tickets, labels, slides, notes, signs and screenshots as a phone would have taken them."""

import functools
import random
from datetime import datetime
from pathlib import Path
from typing import Literal

import numpy as np
from PIL import Image, ImageDraw, ImageFilter, ImageFont
from PIL.ExifTags import IFD, Base
from pydantic import BaseModel

from assistant.evaluation.album import Case
from assistant.evaluation.records import parse_json, read_text
from pretrained.errors import LookbackError

SETS = Path(__file__).parent / "documents"
SIZE, MARGIN, GAP = 30, 40, 70  # pixels of small print, around it, and between columns
_FONTS = {"receipt": "DejaVuSansMono", "note": "DejaVuSerif-Italic", "ticket": "DejaVuSansCondensed"}
_PAPERS = {
    "note": ["#fff4a3", "#f7f4ea", "#23302a"],
    "sign": ["#14532d", "#1e3a8a", "#f5f5f0", "#facc15"],
    "slide": ["#ffffff", "#101c36"],
    "screenshot": ["#ffffff", "#f2f2f7", "#111111"],
}


class Asked(BaseModel):
    question: str
    accept: list[str]


class Document(BaseModel):
    kind: Literal["receipt", "ticket", "label", "slide", "note", "sign", "screenshot"]
    taken: datetime
    lines: list[str]  # "# " is large, "## " is bold, and " | " parts columns
    questions: list[Asked]


def render_all(file: Path, folder: Path) -> list[Case]:
    """Each question, with its document's picture in `folder`. One whose answer is not written there wants none."""
    folder.mkdir(parents=True, exist_ok=True)
    cases = []
    for number, line in enumerate(filter(str.strip, read_text(file).split("\n"))):
        document, chance = parse_json(line, Document, file), random.Random(line)
        page, exif = _page(document, chance), Image.Exif()
        exif[IFD.Exif] = {Base.DateTimeOriginal: f"{document.taken:%Y:%m:%d %H:%M:%S}"}
        is_screen = document.kind == "screenshot"
        name = f"IMG_{number:04}.{'png' if is_screen else 'jpg'}"
        (_on_a_screen if is_screen else _photographed)(page, chance).save(folder / name, exif=exif, quality=80)
        cases += [
            Case(kind="text" if each.accept else "none", photos=[name], style=document.kind, **each.model_dump())
            for each in document.questions
        ]
    return cases


def _page(document: Document, chance: random.Random) -> Image.Image:
    family, paper = _FONTS.get(document.kind, "DejaVuSans"), chance.choice(_PAPERS.get(document.kind, ["#f6f5f0"]))
    rows = []
    for line in document.lines:
        mark, _, text = line.partition(" ") if line.startswith(("# ", "## ")) else ("", "", line)
        rows.append(
            (
                _font("DejaVuSans-Bold" if mark else family, round(SIZE * (1.6 if mark == "#" else 1))),
                text.split(" | "),
                mark,
            )
        )
    width = round(
        max(
            len(cells) * (max(map(font.getlength, cells)) + GAP) if cells[2:] else sum(map(font.getlength, cells)) + GAP
            for font, cells, _ in rows
        )
    )
    step = chance.uniform(1.35, 1.9)
    page = Image.new(
        "RGB", (width + 2 * MARGIN, round(sum(font.size * step for font, _, _ in rows)) + 2 * MARGIN), paper
    )
    draw, y = ImageDraw.Draw(page), float(MARGIN)
    ink = "#f4f4f4" if np.mean(page.getpixel((0, 0))) < 110 else chance.choice(["#111111", "#333333", "#1c2a5c"])  # type: ignore[arg-type]
    for font, cells, mark in rows:
        for at, cell in enumerate(cells):
            spare = width - font.getlength(cell)
            x = (
                spare / 2
                if mark == "#" and len(cells) == 1
                else spare * at
                if len(cells) == 2
                else width * at / len(cells)
            )
            draw.text((MARGIN + x, y), cell, ink, font)
        y += font.size * step
    return page


def _on_a_screen(page: Image.Image, chance: random.Random) -> Image.Image:
    screen = Image.new("RGB", (1170, 2532), page.getpixel((0, 0)))
    screen.paste(page.resize((1170, min(2200, page.height * 1170 // page.width))), (0, chance.randint(170, 320)))
    status = f"{chance.randint(7, 22)}:{chance.randint(0, 59):02}{' ' * 54}{chance.randint(11, 99)}%"
    ImageDraw.Draw(screen).text((80, 50), status, "gray", _font("DejaVuSans-Bold", 44))
    return screen


def _photographed(page: Image.Image, chance: random.Random) -> Image.Image:
    """Turned, seen at a slant, unevenly lit, a little blurred and grainy, on a table."""
    noise = np.random.default_rng(chance.getrandbits(32))
    size = (1500, 2000) if page.height > page.width else (2000, 1500)
    table = Image.fromarray((noise.uniform(60, 170, 3) + noise.normal(0, 12, (40, 4, 1))).clip(0, 255).astype(np.uint8))
    photo, scale = table.resize(size), chance.uniform(0.5, 0.88) * min(size[0] / page.width, size[1] / page.height)
    (width, height), slant = page.size, chance.uniform(0.01, 0.05)
    corners = np.array([-1, -1, -1, 1, 1, 1, 1, -1]) * (1.08 + noise.uniform(-slant, slant, 8))
    quad = ((corners + 1) / 2 * ([width, height] * 4)).tolist()
    sheet = page.convert("RGBA").transform(
        (round(width * scale), round(height * scale)), Image.Transform.QUAD, quad, Image.Resampling.BICUBIC
    )
    sheet = sheet.rotate(chance.uniform(-8, 8), Image.Resampling.BICUBIC, expand=True)
    photo.paste(sheet, ((size[0] - sheet.width) // 2, (size[1] - sheet.height) // 2), sheet)
    light = np.asarray(Image.fromarray(noise.uniform(0.6, 1.05, (3, 3)).astype(np.float32)).resize(size))[..., None]
    pixels = np.asarray(photo.filter(ImageFilter.GaussianBlur(chance.uniform(0.5, 1.6)))) * light
    return Image.fromarray((pixels + noise.normal(0, 6, light.shape)).clip(0, 255).astype(np.uint8))


@functools.cache
def _font(name: str, size: int) -> ImageFont.FreeTypeFont:
    try:
        return ImageFont.truetype(f"{name}.ttf", size)
    except OSError as error:
        raise LookbackError(f"The documents are drawn with the DejaVu fonts, and {name} is not installed.") from error
