"""Mends typing slips, and leaves alone the words that are only rare."""

import re
from collections.abc import Callable, Container

from rapidfuzz.distance import OSA
from rapidfuzz.process import extractOne

from pretrained.text.english import dictionary, is_common, is_ordinary
from pretrained.text.words import fold

MIN_LETTERS = 4  # shorter words are one slip away from too many others
MIN_USES = 300  # in the dictionary's corpus: a slip is mended only into a word that people do use
_OPENERS = ("when", "where", "what", "which", "who", "how")
_VERBS = ("did", "do", "does", "is", "was")


def mend(word: str, names: set[str], is_in_use: Callable[[str], bool], common: Container[str] = ()) -> str:
    """`names` are the library's own, folded. `is_in_use` vouches for a word that no dictionary has.

    Any slip is mended into one of the `common` words, of which questions are framed.
    """
    plain = fold(word)
    if len(plain) < MIN_LETTERS or not word.isalpha() or not word.isascii():
        return word
    if plain in names or plain in common or is_ordinary(plain) or _is_british(plain) or is_in_use(plain):
        return word
    uses = dictionary().word_frequency
    near = (other for other in dictionary().candidates(plain) or () if uses[other] >= MIN_USES)
    meant = [other for other in near if _is_slip(plain, other) or (other in common and other[-1] == plain[-1])]
    if meant and word.islower():
        return max(meant, key=lambda other: (uses[other], other))
    name = extractOne(plain, sorted(names), scorer=OSA.distance, score_cutoff=1)
    return name[0].title() if name else word


def mend_opener(word: str, following: str) -> str:
    """A question's first word is too short to mend alone: "wen did", "were was", "hw many", but not "Wat Pho"."""
    typed, following = word.lower(), following.lower()
    if typed in _OPENERS or not (following in _VERBS or (is_common(following) and not is_common(typed))):
        return word
    shortened = {each: {each[:at] + each[at + 1 :] for at in range(1, len(each))} for each in _OPENERS}
    meant = [
        each for each in _OPENERS if typed in shortened[each] or (typed[0], sorted(typed)) == (each[0], sorted(each))
    ]
    return meant[0] if len(meant) == 1 else word


def _is_slip(typed: str, meant: str) -> bool:
    """Letters swapped or doubled, or in a longer word one dropped or a wrong vowel inside.

    Any other change is as likely to be a word that the dictionary lacks: "mochi", "arepa", "latke".
    """
    if sorted(typed) == sorted(meant) or _undoubled(typed) == _undoubled(meant):
        return len(typed) > MIN_LETTERS
    is_inside = (typed[0], typed[-1]) == (meant[0], meant[-1]) and len(meant) > MIN_LETTERS + 1
    return is_inside and (len(typed) < len(meant) or _consonants(typed) == _consonants(meant))


def _undoubled(word: str) -> str:
    return re.sub(r"(.)\1", r"\1", word)


def _consonants(word: str) -> str:
    return re.sub("[aeiouy]", "", word)


def _is_british(word: str) -> bool:
    spellings = (
        ("our", "or"),
        ("tre", "ter"),
        ("ise", "ize"),
        ("ll", "l"),
        ("yre", "ire"),
        ("ey", "ay"),
        ("que", "ck"),
    )
    return any(british in word and is_ordinary(word.replace(british, american)) for british, american in spellings)
