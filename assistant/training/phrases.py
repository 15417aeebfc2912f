"""Encodes the fixed phrases of the scene graph, of recaps and of the passes."""

from assistant.search.sights import EVERY_NAME
from assistant.search.subject_odds import EVERYDAY_PROMPTS
from assistant.training.job import Job
from pretrained import writing
from pretrained.phrases import FILE, Phrases
from pretrained.siglip import Siglip
from scene_graph import attributes, objects, scene

WEIGHTS = FILE


def fixed_phrases() -> list[str]:
    by_aspect = [aspect.prompts for aspect in scene.ASPECTS.values()]
    by_aspect += [aspect.prompts for aspect in attributes.ASPECTS.values()]
    lists = [EVERY_NAME, EVERYDAY_PROMPTS, writing.PROMPTS, objects.PROMPTS, objects.COLOUR_PROMPTS, *by_aspect]
    return sorted({phrase.lower() for phrases in lists for phrase in phrases})


def train(job: Job) -> dict[str, float]:
    """It needs no data."""
    siglip, phrases = Siglip(uses_shipped=False), fixed_phrases()
    vectors = dict(zip(phrases, siglip.embed_texts(phrases), strict=True))
    Phrases(vectors, siglip.scale_and_bias()).save(job.output, siglip.weights)
    return {"phrases": len(phrases)}
