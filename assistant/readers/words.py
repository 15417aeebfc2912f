"""How answers compare with each other, and with the text beside a photo."""

import functools
from collections.abc import Iterable

from pretrained.text.english import FUNCTION_WORDS, gist

_IGNORED = " ".join(FUNCTION_WORDS - {"may", "inside", "outside", "no", "one"})  # those can be whole answers
_UNFINISHED = ("a", "an", "the", "and", "or", "of", "with", "to", "at", "for", "is", "are")


def bare(answer: str) -> str:
    """An answer as the models were trained to give it: lower case, no final stop."""
    return " ".join(answer.lower().split()).rstrip(".") or answer


@functools.lru_cache(maxsize=4096)
def keywords(text: str) -> frozenset[str]:
    return gist(text) - gist(_IGNORED)


def mentioned(answer: str, texts: Iterable[str]) -> float:
    """The largest share of the answer's keywords that one text holds."""
    wanted = keywords(answer)
    return max((len(wanted & keywords(text)) for text in texts), default=0) / max(len(wanted), 1)


def is_fragment(answer: str) -> bool:
    """A beam can stop short, or stutter: "black and", "red red"."""
    words = bare(answer).split()
    return not words or (len(words) > 1 and (words[-1] in _UNFINISHED or words[-1] == words[-2]))


def restates(answer: str, rejected: str, question: str) -> bool:
    """Whether it says no more than the rejected one, in any order or with the question's words added."""
    asked = keywords(question)
    is_respelt = bare(answer).replace(" ", "") == bare(rejected).replace(" ", "")
    return (
        is_respelt
        or gist(answer) == gist(rejected)
        or frozenset() != keywords(answer) - asked == keywords(rejected) - asked
    )
