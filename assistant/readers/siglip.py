"""SigLIP as a reader: how well does an option describe the pixels?"""

import json
from collections.abc import Sequence

import numpy as np

from assistant.reader import Exhibit, Guess
from assistant.readers.pooling import pictures, pooled
from assistant.readers.rater import Rater
from assistant.readers.words import bare
from pretrained.lazy_image import LazyImage
from pretrained.runtime.cache import FeatureCache
from pretrained.siglip import Siglip


class SiglipReader(Rater):
    name = "siglip"

    def __init__(self, siglip: Siglip, cache: FeatureCache) -> None:
        self._siglip = siglip
        self._cache = cache

    def score(self, question: str, exhibits: Sequence[Exhibit], options: Sequence[str]) -> list[Guess]:
        phrases = [bare(option) for option in options]
        return pooled(options, {at: self.logits(picture, phrases) for at, picture in pictures(exhibits).items()})

    def logits(self, picture: LazyImage, phrases: Sequence[str]) -> list[float]:
        """The log-odds that each phrase is the picture's caption."""

        def compare() -> list[float]:
            return self._siglip.logits(self._siglip.embed_texts(phrases) @ self._vector(picture)).tolist()

        return self._cache.remember(picture.digest, json.dumps([self._siglip.name, phrases]), compare)

    def _vector(self, picture: LazyImage) -> np.ndarray:
        recipe = json.dumps([self._siglip.name])
        return np.array(
            self._cache.remember(picture.digest, recipe, lambda: self._siglip.embed_picture(picture).tolist())
        )
