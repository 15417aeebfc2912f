"""A yes-or-no question to one of the two pretrained readers."""

from models.blip import Blip
from models.cache import FeatureCache
from models.picture import Picture
from models.smolvlm import SmolVLM


def chance_of_yes(model: Blip | SmolVLM, picture: Picture, question: str, cache: FeatureCache) -> float:
    return cache.remember(picture.digest, f"{model.name} {question}", lambda: model.yes(picture, question))
