"""The names that the detector looks for: everyday things, and the nouns of a question."""

import tomllib
from collections.abc import Sequence
from pathlib import Path

from pretrained.text.english import is_noun, singular, words_of

_TABLE = tomllib.loads((Path(__file__).parent / "data" / "things.toml").read_text(encoding="utf-8"))
_ENTRIES = [(entry.strip(), kind) for kind, entries in _TABLE.items() for entry in entries.split(",")]

KINDS = {entry.rstrip("*"): kind for entry, kind in _ENTRIES}
UNCOUNTED = frozenset(entry.rstrip("*") for entry, _ in _ENTRIES if entry.endswith("*"))
COLOURS = ("black", "white", "gray", "red", "orange", "yellow", "green", "blue", "purple", "pink", "brown")
MOST_NOUNS = 24

# Nouns that speak of the photo, or of time, place and number, and name nothing that a box could hold.
_NOT_THINGS = """
photo photograph picture pic image shot scene album camera photographer color colour kind type sort name thing object
item number time day daytime night nighttime morning noon midday afternoon evening week month year date spring summer
autumn fall winter weather place location area side top bottom middle center centre background foreground distance
nobody someone somebody anyone everyone nothing something two three four five six seven eight nine ten show see look
take go
"""
NOT_THINGS = frozenset(_NOT_THINGS.split())


def new_nouns(texts: Sequence[str]) -> list[str]:
    """The things that the texts name and the vocabulary lacks, in alphabetical order."""
    words = [word for text in texts for word in words_of(text) if len(word) > 2 and word not in KINDS]
    nouns = dict.fromkeys(singular(word) for word in words if is_noun(word))
    return sorted([noun for noun in nouns if noun not in KINDS and noun not in NOT_THINGS][:MOST_NOUNS])


def is_person(name: str) -> bool:
    return KINDS.get(singular(name)) == "person"
