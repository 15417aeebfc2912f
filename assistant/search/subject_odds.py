"""The models' word on whether a photo shows a thing, as log-odds.

The weights are rounded from a logistic regression on model-labelled subjects; docs/evaluation.md has the method.
"""

import math
from collections.abc import Sequence

import numpy as np

from albums.library import Library
from albums.photo import Photo, at_moments
from albums.store.queries import Field
from assistant.exhibits import exhibit_of
from assistant.language.spelling import is_ordinary
from assistant.readers.yes import chance_of_yes
from assistant.second_look.top_five import TopFive
from assistant.toolbox import Toolbox
from pretrained.blip import Blip
from pretrained.cache import SHARED
from pretrained.english import content_words
from pretrained.smolvlm import SmolVLM
from pretrained.words import fold

# Some photos score high for any phrase. Their mean score for these is taken off, in part.
EVERYDAY = (
    "a person", "a dog", "a bird", "a meal", "a drink", "a building", "a street", "a room",
    "a sign", "a car", "a landscape", "a tree", "the sea", "night", "a party", "a toy",
)  # fmt: skip
EVERYDAY_WEIGHT = 0.6
BEHIND_BEST_WEIGHT = 0.25  # far behind the best photo, a match is likelier a cousin of the thing
LENGTH_WEIGHT = 0.7  # a long phrase scores high where only part of it holds
GLANCE_BIAS = -1.1
CHECK_WEIGHTS = (0.4, 0.8, -0.8)  # the glance, BLIP's yes, and a bias
SECOND_LOOK_WEIGHTS = (0.15, 0.1, -0.3)  # SmolVLM's yes, the matcher on the scene graph, and a bias

NAMED = 4.0  # the least odds of a photo whose owner wrote the phrase on it
RELATED_TEXT = 0.6  # cosine from which a caption or title counts as a paraphrase
HINT = 1.5  # for a paraphrase, or for the words within a longer tag
WRITTEN_IN_PHOTO = -1.0  # a sign that says "oysters" shows no oysters, but is worth a check
_LABELS: tuple[Field, ...] = ("caption", "keywords", "people", "album", "event_name")
FIRST_BATCH = 1536  # nearest photos; a second search for more costs far more than a longer list


class SubjectOdds:
    def __init__(self, library: Library, toolbox: Toolbox, top_five: TopFive) -> None:
        self._library = library
        self._toolbox = toolbox
        self._top_five = top_five

    def glance(self, phrase: str, among: Sequence[int], floor: float, screenshots: bool = False) -> dict[int, float]:
        """From what the library already holds, for the photos above `floor`."""
        if hidden := set() if screenshots else self._library.of_kind("screenshot"):
            among = [id for id in among if id not in hidden]
        if not among:
            return {}
        ids = np.array(among)  # once, since a library's worth takes as long as the search
        odds, (named, hinted) = self._by_pixels(phrase, ids, floor), self._by_text(phrase, ids)
        for id in hinted:
            odds[id] = odds.get(id, max(floor, -20)) + HINT
        for id in self._with_words(phrase, ("read_text",), ids):
            odds[id] = max(odds.get(id, floor), WRITTEN_IN_PHOTO)
        for id in named:
            seen = odds.get(id, -5.0)
            odds[id] = max(seen, NAMED + max(0, seen + 5) / 10)  # the pixels still order them
        return {id: value for id, value in odds.items() if value > floor}

    def glance_at_all(self, phrases: Sequence[str], among: Sequence[int]) -> tuple[list[int], np.ndarray]:
        """By their pixels alone: the photos that have a vector, and their odds, (photos, phrases)."""
        siglip, vectors = self._toolbox.siglip, self.vectors(among)
        if not vectors:
            return [], np.empty((0, len(phrases)))
        recipe = f"{siglip.name} {phrases}"
        texts = self._library.cache.remember_array(SHARED, recipe, lambda: siglip.embed_texts(phrases))
        cosines = np.stack(list(vectors.values())) @ (texts - EVERYDAY_WEIGHT * self._everyday()).T
        return list(vectors), siglip.logits(cosines) - EVERYDAY_WEIGHT * siglip.logits(np.zeros(1)) + GLANCE_BIAS

    def vectors(self, ids: Sequence[int]) -> dict[int, np.ndarray]:
        return self._library.vectors("pixels", self._toolbox.siglip.weights, ids)

    def check(self, phrase: str, photo: Photo, glance: float) -> float:
        words = set(fold(phrase).split())
        if words <= set(fold(photo.read_text or "").split()) and not all(map(is_ordinary, words)):
            return NAMED  # a name on a sign, which no reader would know
        if _names(photo, phrase) and self._with_words(phrase, _LABELS, np.array([photo.id])):
            return glance  # the owner's word
        (photo,) = self._in_focus(phrase, [photo])
        yes = self._ask(self._toolbox.blip, phrase, photo)
        return float(np.dot(CHECK_WEIGHTS, (glance, yes, 1)))

    def look_again(self, phrase: str, photos: Sequence[Photo]) -> list[float]:
        """How far a second reader and the scene graphs move each photo's odds."""
        photos = self._in_focus(phrase, photos)
        relevances = self._top_five.relevance(phrase, [exhibit_of(self._library, photo) for photo in photos])
        return [
            float(np.dot(SECOND_LOOK_WEIGHTS, (self._ask(self._toolbox.smolvlm, phrase, photo), relevance, 1)))
            for photo, relevance in zip(photos, relevances, strict=True)
        ]

    def moments(self, phrase: str, videos: Sequence[int]) -> dict[int, float]:
        """The second at which each shows it best."""
        return self._library.moments(self._toolbox.siglip.weights, self._query(phrase), videos)

    def fits(self, phrase: str, ids: Sequence[int]) -> list[float]:
        """How well each photo suits a phrase; only the differences mean anything."""
        logits = self._logits(phrase, np.array(ids), len(ids))
        return [logits.get(id, min(logits.values(), default=0.0)) for id in ids]

    def _in_focus(self, phrase: str, photos: Sequence[Photo]) -> Sequence[Photo]:
        videos = [photo.id for photo in photos if photo.kind == "video"]
        return at_moments(photos, self.moments(phrase, videos) if videos else {})

    def _by_pixels(self, phrase: str, among: np.ndarray, floor: float) -> dict[int, float]:
        bias, wanted = GLANCE_BIAS - LENGTH_WEIGHT * math.log(max(1, len(phrase.split()))), FIRST_BATCH
        while True:
            logits = self._logits(phrase, among, wanted)
            best = max(logits.values(), default=0.0)
            odds = {id: logit - BEHIND_BEST_WEIGHT * (best - logit) + bias for id, logit in logits.items()}
            if len(odds) < wanted or min(odds.values()) < floor:
                return odds
            wanted *= 8

    def _logits(self, phrase: str, among: np.ndarray, wanted: int) -> dict[int, float]:
        """SigLIP's logit for the phrase less a share of that for everyday things. Both are linear: it is one search."""
        siglip = self._toolbox.siglip
        found = dict(self._library.similar("pixels", siglip.weights, self._query(phrase), among, wanted))
        logits = siglip.logits(np.array(list(found.values()))) - EVERYDAY_WEIGHT * siglip.logits(np.zeros(1))
        return dict(zip(found, logits.tolist(), strict=True))

    def _query(self, phrase: str) -> np.ndarray:
        return self._toolbox.siglip.embed_texts([phrase])[0] - EVERYDAY_WEIGHT * self._everyday()

    def _everyday(self) -> np.ndarray:
        return self._toolbox.siglip.embed_texts([f"a photo of {thing}." for thing in EVERYDAY]).mean(axis=0)

    def _by_text(self, phrase: str, among: np.ndarray) -> tuple[set[int], set[int]]:
        """The photos whose text names the phrase, and those whose text hints at it."""
        minilm = self._toolbox.minilm
        similar = self._library.similar("text", minilm.weights, minilm.embed_texts([phrase])[0], among, FIRST_BATCH)
        hinted = {id for id, cosine in similar if cosine >= RELATED_TEXT}
        containing = self._with_words(phrase, _LABELS, among)
        named = {photo.id for photo in self._library.photos(containing) if _names(photo, phrase)}
        return named, hinted.union(containing)

    def _with_words(self, phrase: str, fields: Sequence[Field], among: np.ndarray) -> list[int]:
        return among[np.isin(among, list(self._library.with_words(phrase, fields)))].tolist()

    def _ask(self, model: Blip | SmolVLM, phrase: str, photo: Photo) -> float:
        yes = chance_of_yes(model, self._library.picture(photo), f"Is this a photo of {phrase}?", self._library.cache)
        return math.log((yes + 1e-3) / (1 - yes + 1e-3))


def _names(photo: Photo, phrase: str) -> bool:
    """The tag "Road trip" names no road, and the album "Dog show" is not all dogs. A rare word is a name anywhere."""
    words = _singular_words(phrase)
    if not all(map(is_ordinary, words)):
        return True
    labels = (*photo.keywords, *photo.people, photo.event_name or "", photo.album)
    is_long = len(words) > 1
    if any(words == (own := _singular_words(label)) or (is_long and words <= own) for label in labels):
        return True
    return words <= _singular_words(photo.caption or "")


def _singular_words(text: str) -> set[str]:
    return content_words(fold(text))
