"""Words of questions, answers and captions, reduced so that they can be compared."""

import functools
import re
from collections.abc import Iterable

from rapidfuzz.utils import default_process

_ARTICLES = {"a", "an", "the"}
# Fewer than pretrained.english leaves out: "May", "outside" and "no" can be whole answers.
_FUNCTION_WORDS = """
    about and are as at be been by did do does for from had has have he her his how i in into is it its many me my
    of on or our s she that their them they this to us was we were what when where which who why with you
"""
_NUMBERS = ["zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve"]
_DIGITS = {word: str(number) for number, word in enumerate(_NUMBERS)} | {"once": "1", "twice": "2"}
_IGNORED = set(_FUNCTION_WORDS.split())


def bare(answer: str) -> str:
    """An answer as the models were trained to give it: lower case, no final stop."""
    return " ".join(answer.lower().split()).rstrip(".") or answer


def spelling(text: str) -> list[str]:
    """Lower-case words, without articles, and with numbers as plain digits."""
    words = (_DIGITS.get(word, word) for word in default_process(text).split() if word not in _ARTICLES)
    return [word.lstrip("0") or "0" for word in words]


def gist(answer: str) -> tuple[str, ...]:
    """Equal for two forms of one answer, such as "A dog." and "dogs"."""
    return tuple(map(_stem, spelling(answer))) or (answer,)


@functools.lru_cache(maxsize=4096)
def keywords(text: str) -> frozenset[str]:
    return frozenset(_stem(word) for word in spelling(text) if word not in _IGNORED)


def mentioned(answer: str, texts: Iterable[str]) -> float:
    """The largest share of the answer's keywords that one text holds."""
    wanted = keywords(answer)
    return max((len(wanted & keywords(text)) for text in texts), default=0) / max(len(wanted), 1)


def number(answer: str) -> int | None:
    """The count that an answer such as "3", "Twice" or "two times" gives."""
    first = gist(answer)[0]
    return int(first) if first.isdecimal() and len(first) < 4 else None


def _stem(word: str) -> str:
    return re.sub(r"(?<=\w{3})(ies|y|ings?|ed|es|e|(?<!s)s)$", "", word)
