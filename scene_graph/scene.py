"""What holds for a photo as a whole: its setting, time of day, weather, season, occasion and people."""

import tomllib
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
from scipy.special import softmax

from pretrained.lazy_image import LazyImage
from pretrained.siglip import Siglip


@dataclass(frozen=True)
class Aspect:
    prompt: str
    sentence: str
    least_logit: float
    least_share: float
    phrases: list[str]

    @property
    def prompts(self) -> list[str]:
        return list(map(self.prompt.format, self.phrases))


@dataclass(frozen=True)
class Fact:
    aspect: str
    phrase: str

    @property
    def sentence(self) -> str:
        return ASPECTS[self.aspect].sentence.format(self.phrase)


_TABLE = tomllib.loads((Path(__file__).parent / "data" / "scenes.toml").read_text(encoding="utf-8"))
ASPECTS = {name: Aspect(**fields) for name, fields in _TABLE.items()}


class SceneDescriber:
    def __init__(self, siglip: Siglip) -> None:
        self._siglip = siglip

    def facts(self, picture: LazyImage) -> list[Fact]:
        vector = self._siglip.embed_picture(picture)
        logits = {name: self._siglip.logits(phrases @ vector) for name, phrases in self._phrase_vectors.items()}
        unsaid = _cannot_be_seen(logits)
        facts = []
        for name, aspect in ASPECTS.items():
            best = int(logits[name].argmax())
            clear = logits[name][best] >= aspect.least_logit and softmax(logits[name])[best] >= aspect.least_share
            if clear and name not in unsaid:
                facts.append(Fact(name, aspect.phrases[best]))
        return facts

    @cached_property
    def _phrase_vectors(self) -> dict[str, np.ndarray]:
        return {name: self._siglip.embed_texts(aspect.prompts) for name, aspect in ASPECTS.items()}


def _cannot_be_seen(logits: dict[str, np.ndarray]) -> list[str]:
    if logits["indoors"].max() > logits["outdoors"].max():
        return ["outdoors", "time", "weather", "season"]
    night = "night" in ASPECTS["time"].phrases[logits["time"].argmax()]
    return ["indoors", "weather", "season"] if night else ["indoors"]
