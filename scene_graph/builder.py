"""One photo's scene graph: things as nodes, relations as edges, and what holds for the whole as its attributes."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import asdict
from functools import cached_property
from pathlib import Path
from typing import Any

import networkx as nx

from pretrained.cache import FeatureCache
from pretrained.detector import Detector
from pretrained.lazy_image import LazyImage
from pretrained.minilm import MiniLM
from pretrained.siglip import Siglip
from scene_graph.objects import ObjectFinder
from scene_graph.relations import WEIGHTS, RelationFinder
from scene_graph.scene import SceneDescriber
from scene_graph.vocabulary import is_person, new_nouns

VERSION = 1  # raise it when a change to the code changes the graphs


class SceneGraphs:
    def __init__(self, detector: Detector, siglip: Siglip, minilm: MiniLM, cache: FeatureCache) -> None:
        self._models = (detector, siglip, minilm)
        self._cache = cache
        self._objects = ObjectFinder(detector, siglip, cache)
        self._relations = RelationFinder(siglip, minilm)
        self._scene = SceneDescriber(siglip, cache)

    def of(self, picture: LazyImage, words: Sequence[str] = ()) -> nx.DiGraph:
        """The graph, in which the nouns of `words` (a question and its options) are looked for too.

        A node has `name`, `box`, `score` and `colour`, and an edge has `phrase`. The graph has `facts`, which maps
        aspects such as the weather to phrases, and `scenery`, the names of wide things that have no box.
        """
        nouns = new_nouns(words)
        stored = self._cache.remember(picture.digest, f"{self._recipe} {nouns}", lambda: self._build(picture, nouns))
        return nx.node_link_graph(stored, edges="edges")

    def _build(self, picture: LazyImage, nouns: Sequence[str]) -> dict[str, Any]:
        image = picture.load()
        picture = LazyImage(picture.digest, lambda: image)  # decoded once for all the models
        things = self._objects.things(picture, image, nouns)
        facts = {fact.aspect: fact.phrase for fact in self._scene.facts(picture)}
        if not any(is_person(thing.name) for thing in things):  # SigLIP sees a hiker in every empty landscape
            facts.pop("people", None)
        graph = nx.DiGraph(facts=facts, scenery=[] if "indoors" in facts else self._objects.scenery(picture))
        graph.add_nodes_from((number, asdict(thing)) for number, thing in enumerate(things))
        for relation in self._relations.relations(image, things):
            graph.add_edge(relation.subject, relation.target, phrase=relation.phrase)
        return nx.node_link_data(graph, edges="edges")

    @cached_property
    def _recipe(self) -> str:
        """Everything but the photo and the nouns that a graph depends on."""
        files = [WEIGHTS, *sorted((Path(__file__).parent / "data").glob("*.toml"))]
        contents = hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()
        return json.dumps(["scene graph", VERSION, contents, *(model.name for model in self._models)])
