"""A yes-or-no question to one of the two pretrained readers."""

from pretrained.blip import Blip
from pretrained.lazy_image import LazyImage
from pretrained.runtime.cache import FeatureCache
from pretrained.smolvlm import SmolVLM


def chance_of_yes(model: Blip | SmolVLM, picture: LazyImage, question: str, cache: FeatureCache) -> float:
    return cache.remember(picture.digest, f"{model.name} {question}", lambda: model.yes(picture, question))
