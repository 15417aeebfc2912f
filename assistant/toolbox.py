"""The models that the assistant works with, built once and passed to whatever needs them."""

from dataclasses import dataclass

from assistant.second_look.matcher import Matcher, SentenceScorer
from pretrained.blip import Blip
from pretrained.detector import Detector
from pretrained.extractor import Extractor
from pretrained.minilm import MiniLM
from pretrained.ocr import Ocr
from pretrained.runtime.cache import FeatureCache
from pretrained.siglip import Siglip
from pretrained.smolvlm import SmolVLM
from scene_graph.builder import SceneGraphs


@dataclass(frozen=True)
class Toolbox:
    cache: FeatureCache
    siglip: Siglip
    minilm: MiniLM
    blip: Blip
    smolvlm: SmolVLM
    detector: Detector
    graphs: SceneGraphs
    matcher: SentenceScorer
    ocr: Ocr
    extractor: Extractor

    @classmethod
    def load(cls, cache: FeatureCache) -> "Toolbox":
        """Quick, since each model reads its weights on first use."""
        siglip, minilm, detector, smolvlm, ocr = Siglip(), MiniLM(), Detector(), SmolVLM(), Ocr()
        return cls(
            cache=cache,
            siglip=siglip,
            minilm=minilm,
            blip=Blip(),
            smolvlm=smolvlm,
            detector=detector,
            graphs=SceneGraphs(detector, siglip, minilm, cache, ocr, smolvlm),
            matcher=Matcher(minilm),
            ocr=ocr,
            extractor=Extractor(),
        )
