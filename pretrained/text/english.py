"""The little grammar that reading questions and writing sentences takes."""

import functools
import re
from itertools import pairwise

from lemminflect import getAllLemmas, getInflection
from spellchecker import SpellChecker

from pretrained.text.words import fold, with_digits

_FUNCTION_WORDS = """
a about above across after against all along an and any are around as at be been before behind below beneath beside
between both but by can could did do does down during each for from had has have he her here him his how i if in
inside into is it its many may me much my near next no not of off on one onto or our out outside over she some than
that the their them there these they this those through to toward under underneath up us was we were what when where
which while who whose why will with without would you your
"""
FUNCTION_WORDS = frozenset(_FUNCTION_WORDS.split())
_EMPTY = frozenset(["a", "an", "the", "and", "is", "are", "it", "its", "his", "her", "their", "my", "our", "some"])
PLURALS = {"person": "people", "fish": "fish", "foot": "feet"}  # where the lexicon's first form is not the usual one
PAIRS = ("jeans", "pants", "shorts", "scissors", "glasses", "goggles", "headphones", "chopsticks")
_SINGULARS = {plural: singular for singular, plural in PLURALS.items()}


@functools.cache
def dictionary() -> SpellChecker:
    return SpellChecker(distance=1)


def is_ordinary(word: str) -> bool:
    return fold(word) in dictionary()


def is_common(word: str) -> bool:
    """Stricter than the spelling dictionary, which also holds names."""
    return fold(word) in FUNCTION_WORDS or bool(getAllLemmas(fold(word)))


def holds_a_name(phrase: str) -> bool:
    """A short phrase such as "yellow Ferrari" or "Eiffel Tower"."""
    words = phrase.split()
    return len(words) <= 3 and any(word[0].isupper() and word.isalpha() and not is_common(word) for word in words)


def words_of(text: str) -> list[str]:
    """In lower case, and without endings such as 's."""
    return re.findall(r"(?<!['’\w])[^\W_]+", text.lower())


def content_words(text: str) -> set[str]:
    """The words that carry meaning, in the singular."""
    return set(gist(" ".join(word for word in words_of(text) if word not in FUNCTION_WORDS)))


def gist(text: str) -> frozenset[str]:
    """What is left of a phrase without its spelling, order and inflection. Two with one gist say the same."""
    words = [word for word in with_digits(fold(text)).replace("grey", "gray").split() if word not in _EMPTY]
    return frozenset(map(_lemma, words))


@functools.lru_cache(maxsize=16384)
def _lemma(word: str) -> str:
    lemmas = getAllLemmas(word)
    if word.endswith("ings"):
        return _lemma(word[:-1])
    if word.endswith(("ing", "ed")) and "VERB" in lemmas:
        return lemmas["VERB"][0]
    return singular(word) if lemmas or len(word) < 4 else word.removesuffix("s")


@functools.lru_cache(maxsize=16384)
def singular(name: str) -> str:
    front, space, last = name.rpartition(" ")
    return front + space + (_SINGULARS.get(last) or getAllLemmas(last).get("NOUN", (last,))[0])


def plural(name: str) -> str:
    front, space, last = name.rpartition(" ")
    if is_plural(last):
        return name
    return front + space + (PLURALS.get(last) or getInflection(last, "NNS")[0])


def is_plural(name: str) -> bool:
    return singular(name) != name or name.endswith(PAIRS)


def may_be_noun(word: str) -> bool:
    """Also "animal" and "light", which can describe as well."""
    return is_noun(word) or "NOUN" in getAllLemmas(word)


def is_noun(word: str) -> bool:
    """Whether it can name a thing. Words that the lexicon lacks mostly do."""
    uses = getAllLemmas(word)
    inflected_verb = word.endswith(("ing", "ed")) and word not in uses.get("VERB", (word,))
    possible = not uses or ("NOUN" in uses and "ADJ" not in uses and not inflected_verb)
    return possible and word.isalpha() and word not in FUNCTION_WORDS


def head_noun(phrase: str) -> str:
    """What a description is of: "train" in "a large green train standing at a platform"."""
    words = words_of(phrase)
    words = words[words[:1] in (["a"], ["an"], ["the"]) :]
    for before, word in pairwise(words):
        if word in FUNCTION_WORDS or (word.endswith("ing") and is_noun(before) and not is_noun(word)):
            return before
    return words[-1] if words else phrase


def words_used_as(part: str, text: str) -> list[str]:
    """For "ADJ" the adjectives, and for "VERB" the -ing forms."""
    words = [word for word in words_of(text) if word not in FUNCTION_WORDS and part in getAllLemmas(word)]
    return [word for word in words if part != "VERB" or (word.endswith("ing") and word != "doing")]


def with_ing(predicate: str) -> str:
    """The verb's -ing form, as in "sitting on". A preposition stays as it is."""
    verb, space, rest = predicate.partition(" ")
    if verb in FUNCTION_WORDS or verb not in getAllLemmas(verb).get("VERB", ()):
        return predicate
    return getInflection(verb, "VBG")[0] + space + rest


def with_article(phrase: str) -> str:
    return f"{'an' if re.match(r'[aeio]|u(?!ni|te|k)', phrase) else 'a'} {phrase}"
