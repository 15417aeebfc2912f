"""One spelling for words that people type in many ways."""

import itertools
import re
import unicodedata

# Letters that Unicode does not take apart into a base and an accent, and apostrophes, which join their word.
_PLAIN = str.maketrans(
    {"ø": "o", "æ": "ae", "œ": "oe", "đ": "d", "ð": "d", "þ": "th", "ł": "l", "ı": "i", "ħ": "h"}
    | dict.fromkeys("'’‘ʻʼ`")
)
_UNSPACED = re.compile(r"[\u0e00-\u0eff\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\U00020000-\U0003134f]")
NUMBERS = {
    word: number
    for words, step in (
        ("zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen", 1),
        ("zero ten twenty thirty forty fifty sixty seventy eighty ninety hundred", 10),
    )
    for number, word in zip(itertools.count(0, step), words.split())
}
_WORD = re.compile(r"[^\W_]+")


def fold(text: str) -> str:
    """Lower case, without accents or punctuation, single-spaced: "Tromsø, St. John's" is "tromso st johns"."""
    if not text.isascii():
        text = "".join(
            char for char in unicodedata.normalize("NFKD", text) if not unicodedata.category(char).startswith("M")
        )
    return " ".join(_WORD.findall(text.casefold().translate(_PLAIN)))


def spaced(text: str) -> str:
    """Folded, and with each character apart in the scripts that put no space between words."""
    return " ".join(_UNSPACED.sub(r" \g<0> ", fold(text)).split())


def with_digits(text: str) -> str:
    """Numbers that are written out become digits."""
    return re.sub(r"[a-z]+", lambda word: str(NUMBERS.get(word[0], word[0])), text)
