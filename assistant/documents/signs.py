"""What a sign says. OCR spells well; a reader knows which sign is meant, but may make words up."""

import math
from collections.abc import Callable, Sequence

from rapidfuzz import fuzz
from rapidfuzz.process import extractOne

from assistant.reader import Exhibit, Reader
from assistant.wording import MAX_VALUE_WORDS
from pretrained.lazy_image import LazyImage, around, part_of
from pretrained.ocr import Line
from pretrained.text.english import is_common
from pretrained.text.words import fold

# All scores are log-probabilities, before they are made to add up.
SURE = -0.3  # below it, the reader looks again from closer up
CONFIRMED = 1.0  # added where OCR saw much the same words
POINTED_AT = -0.4  # OCR's own spelling of the sign that the reader read
UNPROMPTED = -2.0  # the largest of the other signs
SAME_WORDS, LIKE_A_WORD = 80, 65  # fuzzy match, out of 100
LEAST_CLOSE_UP = 0.2  # of the photo's side


def readings(
    asked: str, picture: LazyImage, lines: Sequence[Line], reader: Reader, ocr: Callable[[LazyImage], list[Line]]
) -> dict[str, float]:
    if not lines:
        return {}
    guesses = reader.propose(asked, [Exhibit(picture)])[:1]
    if all(guess.score < SURE for guess in guesses):
        guesses += reader.propose(asked, [Exhibit(_close_up(picture, lines))])[:1]
    said = [(guess.answer.strip(' ."'), guess.score) for guess in guesses if fold(guess.answer)]
    is_confirmed = all(_as_seen(text, lines) for text, _ in said)
    written = [*lines, *([] if is_confirmed else ocr(_close_up(picture, lines)))]
    seen = [(spelt, score) for text, score in said if (spelt := _as_seen(text, written))]
    scored = [(text, score + CONFIRMED) for text, score in seen]
    tallest = max((line.height for line in lines), default=1.0)
    for block in (block for block in _blocks(lines) if len(fold(_joined(block))) > 2 or not said):
        by_size = UNPROMPTED + math.log(max(line.height for line in block) / tallest)
        scored.append((_joined(block), POINTED_AT if any(_agrees(text, block) for text, _ in said) else by_size))
    spaced = {_unspaced(text): text for text, _ in sorted(scored, key=lambda pair: (pair[0].count(" "), pair[1]))}
    return {spaced[_unspaced(text)]: score for text, score in sorted(scored, key=lambda pair: pair[1])}


def _as_seen(text: str, lines: Sequence[Line]) -> str:
    """Empty if it holds a name or number that OCR did not see, or if OCR saw little of it: a reader makes things up."""
    written = [word for line in lines for word in line.text.split()]
    together, words, seen = _unspaced("".join(written)), [], 0
    for word in filter(fold, text.split()):
        is_plain = fold(word).isalpha() and is_common(word)
        near = extractOne(
            word, written, scorer=fuzz.ratio, processor=fold, score_cutoff=LIKE_A_WORD if is_plain else SAME_WORDS
        )
        is_there = not word.isdigit() and _unspaced(word) in together
        if not (is_plain or is_there or near):
            return ""
        words.append(near[0] if near and not (is_plain or is_there) else word)
        seen += bool(is_there or near)
    return " ".join(words) if 2 * seen >= len(words) else ""


def _unspaced(text: str) -> str:
    return fold(text).replace(" ", "")


def _agrees(text: str, lines: Sequence[Line]) -> bool:
    return fuzz.partial_ratio(fold(text), fold(_joined(lines))) >= SAME_WORDS


def _close_up(picture: LazyImage, lines: Sequence[Line]) -> LazyImage:
    left, top, right, bottom = around(line.box for line in lines)
    x, y, reach = (left + right) / 2, (top + bottom) / 2, max(right - left, bottom - top, LEAST_CLOSE_UP) / 2
    return part_of(picture, (x - reach, y - reach, x + reach, y + reach), margin=0.25)


def _blocks(lines: Sequence[Line]) -> list[list[Line]]:
    """Lines that stand close together, as on one sign, as long as they fit in a value."""
    blocks: list[list[Line]] = []
    for line in lines:
        fitting = (block for block in blocks if len(_joined([*block, line]).split()) <= MAX_VALUE_WORDS)
        if block := next((block for block in fitting if _adjoins(block[-1], line)), None):
            block.append(line)
        else:
            blocks.append([line])
    return blocks


def _adjoins(one: Line, other: Line) -> bool:
    reach = min(one.height, other.height)
    across = max(one.box[0], other.box[0]) - min(one.box[2], other.box[2])
    down = max(one.box[1], other.box[1]) - min(one.box[3], other.box[3])
    return max(across, down) < reach


def _joined(lines: Sequence[Line]) -> str:
    return " ".join(line.text for line in lines)
