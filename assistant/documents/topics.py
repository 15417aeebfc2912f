"""Whether a page speaks of something. The only receipt is not therefore the pharmacy's."""

from collections.abc import Sequence
from statistics import fmean

from rapidfuzz import fuzz

from albums.indexing.embedding import TextEncoder
from albums.places.locations import is_known_place, place_behind
from pretrained.text.english import is_noun, is_ordinary, singular, words_of
from pretrained.text.words import fold
from pretrained.writing import WRITTEN_THINGS

SAME_WORD = 85  # fuzzy match, out of 100
ABOUT = 0.45  # mean support: on the training documents it keeps nine in ten of the right ones, and one in ten of others
_DOCUMENTS = {name.rpartition(" ")[2] for name in WRITTEN_THINGS} | {"bill", "recipe", "chat", "email", "qr"}
_LOOK_ALIKE = {"receipt", "bill", "invoice", "ticket", "pass", "letter", "form", "email"}  # only their words differ


def names_a_document(phrase: str) -> bool:
    return not _DOCUMENTS.isdisjoint(map(singular, fold(phrase).split()))


def kind_of_document(phrase: str) -> str:
    """ "Pharmacy" in "the pharmacy receipt on the table"."""
    words = phrase.split()
    return " ".join(words[: next((at for at, word in enumerate(words) if singular(fold(word)) in _LOOK_ALIKE), 0)])


def nouns_of(text: str) -> list[str]:
    return [word for word in words_of(text) if len(word) > 2 and is_noun(word) and not names_a_document(word)]


def support(words: Sequence[str], page: str, minilm: TextEncoder) -> list[float]:
    """For each word, 1 if it is written, and else its best cosine with a word or a line."""
    lines = [" ".join(filter(str.isalpha, fold(line).split())) for line in page.splitlines()]
    parts = sorted({*filter(None, lines), *(word for line in lines for word in line.split() if len(word) > 3)})
    if not words or not parts:
        return [0.0] * len(words)
    cosines = (minilm.embed_texts(words) @ minilm.embed_texts(parts).T).max(axis=1)
    return [1.0 if _is_written(word, page) else float(cosine) for word, cosine in zip(words, cosines, strict=True)]


def is_about(phrase: str, page: str, minilm: TextEncoder) -> bool:
    """Rome is close to Athens in meaning, so a name must be written. "Italian" need not."""
    names = [word for word in phrase.split() if word.istitle() and (is_known_place(word) or not is_ordinary(word))]
    if not all(_is_written(name.removesuffix("'s"), page) for name in names if place_behind(name) == name):
        return False
    nouns = nouns_of(phrase)
    return all(_is_written(noun, page) for noun in nouns) or fmean(support(nouns, page, minilm)) >= ABOUT


def _is_written(word: str, page: str) -> bool:
    return fuzz.partial_ratio(singular(fold(word)), fold(page).replace(" ", "")) >= SAME_WORD
