"""Tells from a photo's SigLIP vector whether it is likely to hold writing, which is far quicker than looking for it."""

from typing import TYPE_CHECKING

import numpy as np

from pretrained.lazy_encoders import LazyEncoder

if TYPE_CHECKING:
    from pretrained.siglip import Siglip

_WRITTEN = """screenshot, receipt, ticket, boarding pass, document, letter, form, invoice, label, sticker, packaging,
price tag, business card, slide, whiteboard, poster, handwritten note, list, menu, page, book cover, newspaper, map,
screen, message, notice, sign, street sign, shop sign, banner, plaque, logo, number plate, scoreboard, timetable"""
_UNWRITTEN = """person, group of people, animal, bird, pet, meal, drink, building, street, room, landscape, mountain,
forest, flower, beach, sky, night, vehicle, concert, toy, statue"""
WRITTEN_THINGS, _OTHERS = ([name.strip() for name in names.split(",")] for names in (_WRITTEN, _UNWRITTEN))
LIKELY = -1.0
PROMPTS = [f"a photo of a {name} with text on it." for name in WRITTEN_THINGS]
PROMPTS += [f"a photo of a {name}." for name in _OTHERS]


def odds_of_writing(vectors: np.ndarray, siglip: "Siglip | LazyEncoder") -> np.ndarray:
    """Log-odds, (photos,)."""
    logits = siglip.logits(vectors @ siglip.embed_texts(PROMPTS).T)
    written, others = np.split(logits, [len(WRITTEN_THINGS)], axis=1)
    return np.logaddexp.reduce(written, axis=1) - np.logaddexp.reduce(others, axis=1)
