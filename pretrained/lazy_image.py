"""What the models look at."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

from PIL import Image

Box = tuple[float, float, float, float]  # left, top, right, bottom, as shares of the width and height
WHOLE = (0.0, 0.0, 1.0, 1.0)


@dataclass(frozen=True)
class LazyImage:
    """An image that is decoded only when a model has no cached features for it."""

    digest: str  # hash of the file's content: the key of every cache
    load: Callable[[], Image.Image] = field(compare=False)  # upright, RGB


def crop(image: Image.Image, box: Box, margin: float = 0.0) -> Image.Image:
    """At least one pixel is left."""
    left, top, right, bottom = widened(box, margin)
    x, y = min(int(left * image.width), image.width - 1), min(int(top * image.height), image.height - 1)
    return image.crop((x, y, max(round(right * image.width), x + 1), max(round(bottom * image.height), y + 1)))


def part_of(picture: LazyImage, box: Box, margin: float = 0.0) -> LazyImage:
    """Under this digest its results are cached inside the photo's folder, and are forgotten with it."""
    return LazyImage(f"{picture.digest}/{widened(box, margin)}", lambda: crop(picture.load(), box, margin))


def widened(box: Box, margin: float) -> Box:
    """On each side by `margin` times its size, as far as the picture goes."""
    left, top, right, bottom = box
    across, down = margin * (right - left), margin * (bottom - top)
    return max(0.0, left - across), max(0.0, top - down), min(1.0, right + across), min(1.0, bottom + down)


def placed_in(outer: Box, box: Box) -> Box:
    """From shares of a crop to shares of the whole."""
    x, y, width, height = outer[0], outer[1], outer[2] - outer[0], outer[3] - outer[1]
    return x + box[0] * width, y + box[1] * height, x + box[2] * width, y + box[3] * height


def around(boxes: Iterable[Box]) -> Box:
    lefts, tops, rights, bottoms = zip(*boxes, strict=True)
    return min(lefts), min(tops), max(rights), max(bottoms)
