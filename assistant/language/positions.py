"""Which of a photo's faces "the one on the left" or "second from the right" is."""

import re
from collections.abc import Sequence

from albums.people.faces import Face
from assistant.language.ranks import ORDINALS
from pretrained.text.words import fold, with_digits


def face_at(words: str, faces: Sequence[Face], is_reply: bool = False) -> Face | None:
    """`faces` run from the left. In a reply to "which one?", a bare number will do."""
    text = with_digits(re.sub(r"\b(?<!number )one\b|that ?s (not )?right", "", fold(words)))
    for number, ordinal in enumerate(ORDINALS, 1):
        text = re.sub(rf"\b{ordinal}\b", str(number), text)
    nth = re.search(r"\b(\d\d?)(?:st|nd|rd|th)? (?:\w+ )?from (?:the )?(left|right)", text)
    if nth or (
        is_reply
        and (nth := re.fullmatch(r"(?:the |number |face )*(\d\d?)(?:st|nd|rd|th)?()( face| person)?", text.strip()))
    ):
        at = int(nth[1]) - 1
        return faces[-1 - at if nth[2] == "right" else at] if 0 <= at < len(faces) else None
    middle = min(faces, key=lambda face: abs(face.middle[0] - 0.5), default=None)
    by_size = sorted(faces, key=lambda face: face.box[2] - face.box[0])
    places = {
        r"left(most)?": faces[:1],
        r"right(most)?": faces[-1:],
        r"middle|cent(re|er)": faces[len(faces) // 2 :][:1] if len(faces) % 2 else [middle],
        r"front|foreground": by_size[-1:],
        r"back|background": by_size[:1],
    }
    return next(
        (face for pattern, found in places.items() if re.search(rf"\b({pattern})\b", text) for face in found), None
    )
