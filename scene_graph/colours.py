"""Names the colours in a box, by their hue, saturation and brightness."""

import numpy as np
from PIL import Image

from scene_graph.vocabulary import COLOURS

SIDE = 24
HUES = {"red": 14, "orange": 40, "yellow": 68, "green": 170, "blue": 255, "purple": 310, "pink": 342}  # upper ends
_FROM_CENTRE = np.hypot(*np.meshgrid(np.linspace(-1, 1, SIDE), np.linspace(-1, 1, SIDE)))
_WEIGHTS = np.exp(-2 * _FROM_CENTRE**2)  # a box's corners mostly hold the background


def colour_shares(image: Image.Image) -> np.ndarray:
    """How much of the image each of COLOURS takes up."""
    pixels = np.asarray(image.resize((SIDE, SIDE), Image.Resampling.NEAREST).convert("HSV")) / 255
    hue, saturation, value = 360 * pixels[..., 0], pixels[..., 1], pixels[..., 2]
    by_hue = np.array([*HUES, "red"])[np.searchsorted(list(HUES.values()), hue)]
    pale = saturation * value < 0.13
    exceptions = {
        "black": pale & (value < 0.27),
        "white": (saturation < 0.2) & (value > 0.66),
        "gray": pale,
        "brown": (hue > 10) & (hue < 48) & ((value < 0.6) | (saturation < 0.5)),
        "pink": (by_hue == "red") & (saturation < 0.45) & (value > 0.65),
    }
    names = np.select(list(exceptions.values()), list(exceptions), by_hue)
    return np.array([_WEIGHTS[names == colour].sum() for colour in COLOURS]) / _WEIGHTS.sum()
