"""The models' word on whether a photo shows a thing, as log-odds.

Each stage is a logistic regression on a few signs. `lookback train membership` fits them.
"""

import functools
import json
import math
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from albums.library import Library
from albums.photo import Photo, at_moments
from albums.store.queries import Field
from assistant.documents.pages import DOCUMENT_LINES
from assistant.documents.topics import names_a_document
from assistant.exhibits import exhibit_of
from assistant.readers.yes import chance_of_yes
from assistant.second_look.top_five import TopFive
from assistant.toolbox import Toolbox
from pretrained.blip import Blip
from pretrained.lazy_image import crop
from pretrained.smolvlm import SmolVLM
from pretrained.text.english import content_words, head_noun, holds_a_name, is_ordinary, singular
from pretrained.text.words import fold

# Some photos score high for any phrase. Their mean score for these is taken off, in part.
EVERYDAY = (
    "a person", "a dog", "a bird", "a meal", "a drink", "a building", "a street", "a room",
    "a sign", "a car", "a landscape", "a tree", "the sea", "night", "a party", "a toy",
)  # fmt: skip
EVERYDAY_PROMPTS = [f"a photo of {thing}." for thing in EVERYDAY]
EVERYDAY_WEIGHT = 0.6
WEIGHTS = Path(__file__).parents[1] / "weights" / "membership.json"
QUARTERS = [(x, y, x + 0.6, y + 0.6) for x in (0, 0.4) for y in (0, 0.4)]  # they overlap

NAMED = 4.0  # the least odds of a photo whose owner wrote the phrase on it
RELATED_TEXT = 0.6  # cosine from which a caption or title counts as a paraphrase
HINT = 1.5  # for a paraphrase, or for the words within a longer tag
WRITTEN_IN_PHOTO = -1.0  # a sign that says "oysters" shows no oysters, but is worth a check
NAME_DOUBT = 2.0  # BLIP calls any red car a Ferrari, so a name rests on the glance, which must then be clear
ONLY_MENTIONED = -2.0  # the models read a recipe's “bananas”, and take that for seeing some; likewise a namesake
# Things that are not what their last word says. The models hear the word, and agree.
NAMESAKES = (
    "hot dog", "corn dog", "prairie dog", "teddy bear", "gummy bear", "sea lion", "sea horse", "rocking horse",
    "guinea pig", "rubber duck", "cable car", "gingerbread house",
)  # fmt: skip
NAMESAKE_LEAD = 1.0
_ARTICLE = re.compile(r"^(an?|the) ")
_LABELS: tuple[Field, ...] = ("caption", "keywords", "people", "album", "event_name")
FIRST_BATCH = 1536  # nearest photos; a second search for more costs far more than a longer list


def odds_by(weights: dict[str, float], signs: dict[str, Any]) -> Any:
    """A fitted regression's log-odds. The signs may be numbers or arrays."""
    return sum(weights[name] * value for name, value in signs.items()) + weights["bias"]


class SubjectOdds:
    def __init__(self, library: Library, toolbox: Toolbox, top_five: TopFive) -> None:
        self._library = library
        self._toolbox = toolbox
        self._top_five = top_five
        self.weights: dict[str, dict[str, float]] = json.loads(WEIGHTS.read_bytes())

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
        texts = siglip.embed_texts(phrases)
        cosines = np.stack(list(vectors.values())) @ (texts - EVERYDAY_WEIGHT * self._everyday).T
        return list(vectors), self._weighed("glance", {"logit": self._as_logits(cosines)})

    def vectors(self, ids: Sequence[int]) -> dict[int, np.ndarray]:
        return self._library.vectors("pixels", self._toolbox.siglip.weights, ids)

    def check(self, phrase: str, photo: Photo, glance: float) -> float:
        if _names(photo, phrase) and self._with_words(phrase, _LABELS, np.array([photo.id])):
            return glance  # the owner's word
        if _only_mentions(photo, phrase) or self._shows_a_namesake(phrase, photo):
            return ONLY_MENTIONED
        if photo.kind == "video" and not photo.available:
            return glance  # only its first frame has a thumbnail
        if holds_a_name(phrase):
            return glance - NAME_DOUBT
        (photo,) = self._in_focus(phrase, [photo])
        return self._weighed("check", self.check_signs(phrase, photo, glance))

    def look_closer(self, phrase: str, photo: Photo) -> float | None:
        """For a small thing, which the whole photo's vector hardly holds. None if BLIP does not see it either."""
        if _only_mentions(photo, phrase) or holds_a_name(phrase) or self._shows_a_namesake(phrase, photo):
            return None
        signs = self.closer_signs(phrase, self._in_focus(phrase, [photo])[0])
        return self._weighed("closer", signs) if signs else None

    def is_seen(self, phrase: str, photo: Photo) -> bool:
        """BLIP's word alone."""
        return self._ask(self._toolbox.blip, phrase, self._in_focus(phrase, [photo])[0]) > 0

    def look_again(self, phrase: str, photos: Sequence[Photo]) -> list[float]:
        """How far a second reader and the scene graphs move each photo's odds."""
        return [self._weighed("second", self.second_signs(phrase, photo)) for photo in self._in_focus(phrase, photos)]

    def glance_signs(self, phrase: str, among: np.ndarray, wanted: int) -> tuple[list[int], dict[str, Any]]:
        """Far behind the best photo, a match is likelier a cousin of the thing. A long phrase may hold only in part."""
        found = self._logits(phrase, among, wanted)
        logits, length = np.array(list(found.values())), math.log(max(1, len(phrase.split())))
        return list(found), {"logit": logits, "behind": logits.max(initial=-np.inf) - logits, "length": length}

    def check_signs(self, phrase: str, photo: Photo, glance: float) -> dict[str, float]:
        return {"glance": glance, "yes": self._ask(self._toolbox.blip, phrase, photo)}

    def closer_signs(self, phrase: str, photo: Photo) -> dict[str, float]:
        if (yes := self._ask(self._toolbox.blip, phrase, photo)) < 0:
            return {}
        siglip, detector, cache = self._toolbox.siglip, self._toolbox.detector, self._library.cache
        picture = self._library.picture(photo)

        def parts() -> np.ndarray:
            image = picture.load()
            return siglip.embed_unmerged([image, *(crop(image, box) for box in QUARTERS)])

        vectors = cache.remember_array(picture.digest, f"{siglip.name} unmerged {QUARTERS}", parts)
        names = [_ARTICLE.sub("", phrase), head_noun(phrase)]
        best = cache.remember(
            picture.digest, f"{detector.name} {names}", lambda: float(detector.look(picture, names)[1].max())
        )
        close = float(self._as_logits(vectors @ self._query(phrase)).max())
        is_bare = len(content_words(phrase)) == 1  # a box around a car says little about "a yellow car"
        return {"yes": yes, "close": close, "detector": _logit(best), "boxed": best * is_bare}

    def second_signs(self, phrase: str, photo: Photo) -> dict[str, float]:
        (relevance,) = self._top_five.relevance(phrase, [exhibit_of(self._library, photo)])
        return {"smolvlm": self._ask(self._toolbox.smolvlm, phrase, photo), "graph": relevance}

    def moments(self, phrase: str, videos: Sequence[int]) -> dict[int, float]:
        """The second at which each shows it best."""
        return self._library.moments(self._toolbox.siglip.weights, self._query(phrase), videos)

    def likeliest(self, phrase: str, among: Sequence[int], count: int) -> dict[int, float]:
        """The best first, each with its fit."""
        return self._logits(phrase, np.array(among), count)

    def fits(self, phrase: str, ids: Sequence[int]) -> list[float]:
        """How well each photo suits a phrase; only the differences mean anything."""
        logits = self._logits(phrase, np.array(ids), len(ids))
        return [logits.get(id, min(logits.values(), default=0.0)) for id in ids]

    def _shows_a_namesake(self, phrase: str, photo: Photo) -> bool:
        thing = singular(_ARTICLE.sub("", phrase.lower()))
        if not (namesakes := [name for name in NAMESAKES if name.endswith(f" {thing}")]):
            return False
        _, odds = self.glance_at_all([thing, *namesakes], [photo.id])
        return bool((odds[:, 1:] > np.maximum(odds[:, :1] + NAMESAKE_LEAD, 0)).any())

    def _in_focus(self, phrase: str, photos: Sequence[Photo]) -> Sequence[Photo]:
        videos = [photo.id for photo in photos if photo.kind == "video"]
        return at_moments(photos, self.moments(phrase, videos) if videos else {})

    def _weighed(self, stage: str, signs: dict[str, Any]) -> Any:
        return odds_by(self.weights[stage], signs)

    def _by_pixels(self, phrase: str, among: np.ndarray, floor: float) -> dict[int, float]:
        wanted = FIRST_BATCH
        while True:
            ids, signs = self.glance_signs(phrase, among, wanted)
            odds = dict(zip(ids, self._weighed("glance", signs).tolist(), strict=True))
            if len(odds) < wanted or min(odds.values()) < floor:
                return odds
            wanted *= 8

    def _logits(self, phrase: str, among: np.ndarray, wanted: int) -> dict[int, float]:
        """SigLIP's logit for the phrase less a share of that for everyday things. Both are linear: it is one search."""
        siglip = self._toolbox.siglip
        found = dict(self._library.similar("pixels", siglip.weights, self._query(phrase), among, wanted))
        return dict(zip(found, self._as_logits(np.array(list(found.values()))).tolist(), strict=True))

    def _as_logits(self, cosines: np.ndarray) -> np.ndarray:
        return self._toolbox.siglip.logits(cosines) - EVERYDAY_WEIGHT * self._toolbox.siglip.logits(np.zeros(1))

    def _query(self, phrase: str) -> np.ndarray:
        return self._toolbox.siglip.embed_texts([phrase])[0] - EVERYDAY_WEIGHT * self._everyday

    @functools.cached_property
    def _everyday(self) -> np.ndarray:
        return self._toolbox.siglip.embed_texts(EVERYDAY_PROMPTS).mean(axis=0)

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
        question = f"Can you see {phrase} in the picture?"
        return _logit(chance_of_yes(model, self._library.picture(photo), question, self._library.cache))


def _logit(chance: float) -> float:
    return math.log((chance + 1e-3) / (1 - chance + 1e-3))


def _only_mentions(photo: Photo, phrase: str) -> bool:
    text, words = photo.read_text or "", content_words(phrase)
    is_plain = phrase.islower() and all(map(is_ordinary, words)) and not names_a_document(phrase)
    return is_plain and text.count("\n") >= DOCUMENT_LINES and words <= content_words(text) and len(words) == 1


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
