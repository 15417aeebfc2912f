"""What the models look at."""

from collections.abc import Callable
from dataclasses import dataclass, field

from PIL import Image

Box = tuple[float, float, float, float]  # left, top, right, bottom, as shares of the width and height


@dataclass(frozen=True)
class LazyImage:
    """An image that is decoded only when a model has no cached features for it."""

    digest: str  # hash of the file's content: the key of every cache
    load: Callable[[], Image.Image] = field(compare=False)  # upright, RGB


def crop(image: Image.Image, box: Box, margin: float = 0.0) -> Image.Image:
    """Cut out `box`, widened on each side by `margin` times its size. At least one pixel is left."""
    left, top, right, bottom = box
    across, down = margin * (right - left), margin * (bottom - top)
    x = min(int(max(0.0, left - across) * image.width), image.width - 1)
    y = min(int(max(0.0, top - down) * image.height), image.height - 1)
    x_end = round(min(1.0, right + across) * image.width)
    y_end = round(min(1.0, bottom + down) * image.height)
    return image.crop((x, y, max(x_end, x + 1), max(y_end, y + 1)))
