"""The models that the assistant works with, built once and passed to whatever needs them."""

from dataclasses import dataclass

from assistant.matcher import Matcher, SentenceScorer
from models.blip import Blip
from models.cache import FeatureCache
from models.detector import Detector
from models.minilm import MiniLM
from models.ocr import Ocr
from models.siglip import Siglip
from models.smolvlm import SmolVLM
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

    @classmethod
    def load(cls, cache: FeatureCache) -> "Toolbox":
        """Quick, since each model reads its weights on first use."""
        siglip, minilm, detector = Siglip(), MiniLM(), Detector()
        return cls(
            cache=cache,
            siglip=siglip,
            minilm=minilm,
            blip=Blip(),
            smolvlm=SmolVLM(),
            detector=detector,
            graphs=SceneGraphs(detector, siglip, minilm, cache),
            matcher=Matcher(minilm),
            ocr=Ocr(),
        )
