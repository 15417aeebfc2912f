"""Expands phrasings into labelled messages.

$name            one of the alternatives in the rule `$name = a | b`, which indented lines continue
(a|b|)           one of these, or nothing
[role words]     the words play this role; the innermost brackets win
#label           a label of the whole message: its order or grain, or `#refers`
word+s           a plural (`+'s`: a possessive)
@ kind           the lines that follow are phrasings of this kind
"""

import random
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass

from assistant.language.tagger import Tagged, split_words
from assistant.question import Grain, Kind, Order, Role

_RULE = re.compile(r"\$([a-z_]+)")
_INNERMOST_CHOICE = re.compile(r"\(([^()]*)\)")


@dataclass(frozen=True)
class Phrasing:
    kind: Kind
    pattern: str


class Grammar:
    def __init__(self, source: str, fillers: Mapping[str, Callable[[random.Random], str]]) -> None:
        self.phrasings: list[Phrasing] = []
        self._fillers = fillers
        self._rules: dict[str, str] = {}
        for line in source.replace("\n  |", " |").splitlines():
            if rule := re.fullmatch(r"\$(\w+) =(.*)", line):
                self._rules[rule[1]] = f"({rule[2]})"
            elif line.startswith("@"):
                kind = Kind(line[1:].strip())
            elif line and not line.startswith("//"):
                self.phrasings.append(Phrasing(kind, line))

    def sample(self, phrasing: Phrasing, rng: random.Random) -> Tagged:
        return labelled(phrasing.kind, self._expand(phrasing.pattern, rng))

    def _expand(self, pattern: str, rng: random.Random) -> str:
        def fill(name: re.Match[str]) -> str:
            return self._fillers[name[1]](rng) if name[1] in self._fillers else self._expand(self._rules[name[1]], rng)

        while "(" in pattern:
            pattern = _INNERMOST_CHOICE.sub(lambda choice: rng.choice(choice[1].split("|")).strip(), pattern)
        return _RULE.sub(fill, pattern)


def labelled(kind: Kind, text: str) -> Tagged:
    text = re.sub(r"(s|x|ch|sh)\+s\b", r"\1es", text).replace("+", "").replace(" 's", "'s")
    text = re.sub(r"\ba (?=[aeio])", "an ", text)
    labels = set(re.findall(r"#(\w+)", text))
    words: list[str] = []
    roles: list[Role] = []
    open_roles = [Role.OTHER]
    for piece in re.split(r"(\[\w+|\])", re.sub(r"#\w+", "", text)):
        if piece.startswith("["):
            open_roles.append(Role(piece[1:]))
        elif piece == "]":
            open_roles.pop()
        else:
            words += split_words(piece)
            roles += [open_roles[-1]] * (len(words) - len(roles))
    order = next((order for order in Order if order in labels), Order.ANY)
    grain = next((grain for grain in Grain if grain in labels), Grain.ANY)
    return Tagged(tuple(words), tuple(roles), kind, order, grain, "refers" in labels)
