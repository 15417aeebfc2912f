"""Words of questions, answers and captions, reduced so that they can be compared."""

import functools
import re

from rapidfuzz.utils import default_process

_ARTICLES = {"a", "an", "the"}
_FUNCTION_WORDS = _ARTICLES | set(
    "about and are as at be been by did do does for from had has have he her his how i in into is it its many me my "
    "of on or our s she that their them they this to us was we were what when where which who why with you".split()  # noqa: SIM905
)


def bare(answer: str) -> str:
    """An answer as the models were trained to give it: lower case, no final stop."""
    return " ".join(answer.lower().split()).rstrip(".") or answer


def gist(answer: str) -> tuple[str, ...]:
    """Equal for two spellings of one answer, such as "A dog." and "dogs"."""
    return tuple(_stem(word) for word in default_process(answer).split() if word not in _ARTICLES) or (answer,)


@functools.lru_cache(maxsize=4096)
def keywords(text: str) -> frozenset[str]:
    return frozenset(_stem(word) for word in default_process(text).split() if word not in _FUNCTION_WORDS)


def _stem(word: str) -> str:
    if word.isdigit():
        return word.lstrip("0") or "0"
    return re.sub(r"(?<=\w{3})(ies|y|ings?|ed|es|e|(?<!s)s)$", "", word)
