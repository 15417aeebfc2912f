"""What is seen across many photos. Each one's stored vector proposes a name, and a check confirms it."""

import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from albums.library import Library
from albums.photo import Photo
from assistant.search.membership import PLAUSIBLE, Membership
from assistant.search.subject_odds import SubjectOdds
from pretrained.text.english import content_words, singular

_TABLES = tomllib.loads((Path(__file__).parent / "data" / "sights.toml").read_text(encoding="utf-8"))
_NAMES = {sort: [name.strip() for name in table["names"].split(",")] for sort, table in _TABLES.items()}
_SORTS = {word.strip(): sort for sort, table in _TABLES.items() for word in [sort, *table["also"].split(",")]}
EVERY_NAME = list(dict.fromkeys(name for names in _NAMES.values() for name in names))
PLAIN = 2.0  # log-odds
ALIKE = 0.7  # cosine
MOST_PHOTOS = 2000  # of more, an even sample is taken


def names_of_sort(sort: str) -> list[str]:
    """Empty for a sort that has no list."""
    word = singular(sort.lower().rpartition(" ")[2])
    return EVERY_NAME if word in ("thing", "stuff") else _NAMES.get(_SORTS.get(word, ""), [])


def captioned(photo: Photo, names: Sequence[str], subject_odds: SubjectOdds) -> str | None:
    """The one of these that its owner wrote on the photo, if the pixels allow it: "Wolf Creek" need show no wolf."""
    written = content_words(" ".join([photo.caption or "", *photo.keywords]))
    if len(named := [name for name in names if content_words(name) <= written] if written else []) != 1:
        return None
    return named[0] if (subject_odds.glance_at_all(named, [photo.id])[1] > PLAUSIBLE).any() else None


@dataclass(frozen=True)
class Sights:
    library: Library
    membership: Membership

    def among(self, ids: Sequence[int], names: Sequence[str], checks: int) -> dict[str, int]:
        """The names that are confirmed, each with its best photo. The commonest come first."""
        screenshots = self.library.of_kind("screenshot")
        sample = [id for id in ids[:: 1 + len(ids) // MOST_PHOTOS] if id not in screenshots]
        ids, odds = self.membership.subject_odds.glance_at_all(names, sample)  # (photos, names)
        if not len(ids):
            return {}
        own = np.where(odds == odds.max(axis=1, keepdims=True), odds, -np.inf)  # a leopard is no cheetah as well
        weights = np.logaddexp.reduce(np.minimum(own, 1.0), axis=0)
        likely = [at for at in np.argsort(-weights, kind="stable")[:checks] if own[:, at].max() > PLAUSIBLE]
        proposed = ((names[at], ids[own[:, at].argmax()]) for at in likely)
        best = {self._as_captioned(name, id): id for name, id in proposed}
        return {name: id for name, id in best.items() if self.membership.check(name, id) > 0}

    def _as_captioned(self, name: str, id: int) -> str:
        alike = next((names for names in _NAMES.values() if name in names), [])
        return captioned(self.library.photos([id])[0], alike, self.membership.subject_odds) or name

    def plain_to_see(self, ids: Sequence[int]) -> dict[int, str]:
        """The photos that a glance is sure of, each with its name."""
        ids, odds = self.membership.subject_odds.glance_at_all(EVERY_NAME, ids[:: 1 + len(ids) // MOST_PHOTOS])
        return {id: EVERY_NAME[row.argmax()] for id, row in zip(ids, odds, strict=True) if row.max() > PLAIN}

    def like(self, id: int, others: Sequence[int]) -> list[int]:
        """Those that look much like it, the likest first."""
        vectors = self.membership.subject_odds.vectors([id, *others])
        cosines = {other: vectors[id] @ vectors[other] for other in others if {id, other} <= vectors.keys()}
        return sorted((other for other in cosines if cosines[other] >= ALIKE), key=lambda other: -cosines[other])

    def varied(self, ids: Sequence[int], count: int, first: Sequence[int] = ()) -> list[int]:
        """Each next photo is the one least like those before it."""
        vectors = self.membership.subject_odds.vectors(list(dict.fromkeys([*first, *ids[:: 1 + len(ids) // 200]])))
        chosen = list(dict.fromkeys(first))[:count] or [ids[len(ids) // 2]]
        while len(chosen) < count and (rest := [id for id in vectors if id not in chosen]):
            known = [vectors[id] for id in chosen if id in vectors]
            chosen.append(min(rest, key=lambda id: max((vectors[id] @ other for other in known), default=0)))
        return chosen
