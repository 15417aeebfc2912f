"""One spelling for names that people type in many ways."""

import re
import unicodedata

# Letters that Unicode does not take apart into a base and an accent, and apostrophes, which join their word.
_PLAIN = str.maketrans(
    {"ø": "o", "æ": "ae", "œ": "oe", "đ": "d", "ð": "d", "þ": "th", "ł": "l", "ı": "i", "ħ": "h"}
    | dict.fromkeys("'’‘ʻʼ`")
)
_WORD = re.compile(r"[^\W_]+")


def fold(text: str) -> str:
    """Lower case, without accents or punctuation, single-spaced: "Tromsø, St. John's" is "tromso st johns"."""
    if not text.isascii():
        text = "".join(
            char for char in unicodedata.normalize("NFKD", text) if not unicodedata.category(char).startswith("M")
        )
    return " ".join(_WORD.findall(text.casefold().translate(_PLAIN)))
