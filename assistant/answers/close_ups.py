"""The part of a photo that a question is about: a named person, or a thing with what is around it."""

import re

from albums.people.faces import Face
from pretrained.detector import Detector
from pretrained.lazy_image import Box, LazyImage, widened

FULL_SIDE = 4096  # a close-up is cut from the original
WORTH_IT = 0.45  # of the photo's area: a larger part shows no more than the whole
_OF_SURROUNDINGS = re.compile(
    r"\b(hold\w*|carry\w*|eating|riding|wearing|(stand|sitt|ly|perch|rest|lean|hang)(ing|ed)|behind|beside|"
    r"next to|under(neath)?|on top of|in front of|in (its|his|her|their))\b",
    re.IGNORECASE,
)


def of_person(face: Face) -> Box:
    """A body is about three faces wide and nine tall."""
    (x, y), width, height = face.middle, face.box[2] - face.box[0], face.box[3] - face.box[1]
    return widened((x - 1.5 * width, y - 1.2 * height, x + 1.5 * width, y + 8 * height), 0)


def of_thing(question: str, thing: str, picture: LazyImage, detector: Detector) -> Box | None:
    """None unless its surroundings are asked for, and it is small."""
    if not thing or not _OF_SURROUNDINGS.search(question) or not (found := detector.find(picture, [thing])):
        return None
    left, top, right, bottom = box = widened(found[0].box, 0.5)
    return box if (right - left) * (bottom - top) < WORTH_IT else None
