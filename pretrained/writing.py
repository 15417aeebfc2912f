"""Tells from a photo's SigLIP vector whether it is likely to hold writing, which is far quicker than looking for it."""

import json
from typing import TYPE_CHECKING

import numpy as np
from scipy.special import logsumexp

from pretrained.lazy_encoders import LazyEncoder
from pretrained.runtime.cache import SHARED, FeatureCache

if TYPE_CHECKING:
    from pretrained.siglip import Siglip

_WRITTEN = """screenshot, receipt, ticket, boarding pass, document, letter, form, invoice, label, sticker, packaging,
price tag, business card, slide, whiteboard, poster, handwritten note, list, menu, page, book cover, newspaper, map,
screen, message, notice, sign, street sign, shop sign, banner, plaque, logo, number plate, scoreboard, timetable"""
_UNWRITTEN = """person, group of people, animal, bird, pet, meal, drink, building, street, room, landscape, mountain,
forest, flower, beach, sky, night, vehicle, concert, toy, statue"""
WRITTEN_THINGS, _OTHERS = ([name.strip() for name in names.split(",")] for names in (_WRITTEN, _UNWRITTEN))
LIKELY = -1.0


def odds_of_writing(vectors: np.ndarray, siglip: "Siglip | LazyEncoder", cache: FeatureCache) -> np.ndarray:
    """Log-odds, (photos,)."""
    prompts = [f"a photo of a {name} with text on it." for name in WRITTEN_THINGS]
    prompts += [f"a photo of a {name}." for name in _OTHERS]

    def scaled() -> np.ndarray:  # kept with the scale, so that a later scan need not load the text tower
        return siglip.embed_texts(prompts) * np.diff(siglip.logits(np.arange(2)))

    phrases = cache.remember_array(SHARED, json.dumps([siglip.weights, prompts]), scaled).astype(np.float32)
    written, others = np.split(vectors @ phrases.T, [len(WRITTEN_THINGS)], axis=1)
    return logsumexp(written, axis=1) - logsumexp(others, axis=1)
