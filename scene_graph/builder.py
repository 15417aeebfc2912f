"""One photo's scene graph: things as nodes, relations as edges, and what holds for the whole as its attributes."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import asdict
from functools import cached_property
from pathlib import Path
from typing import Any

import networkx as nx

from pretrained.detector import Detector
from pretrained.lazy_image import WHOLE, Box, LazyImage
from pretrained.minilm import MiniLM
from pretrained.ocr import Ocr
from pretrained.runtime.cache import FeatureCache
from pretrained.siglip import Siglip
from pretrained.smolvlm import SmolVLM
from pretrained.writing import LIKELY, odds_of_writing
from scene_graph.focus import Focus
from scene_graph.objects import ObjectFinder
from scene_graph.relations import WEIGHTS, RelationFinder
from scene_graph.scene import SceneDescriber
from scene_graph.vocabulary import is_person

VERSION = 2  # raise it when a change to the code changes the graphs

DESCRIBE = "{}\nDescribe what the photo shows about that, in one sentence."
DESCRIPTION_TOKENS = 28
MOST_LINES = 6


class SceneGraphs:
    def __init__(
        self,
        detector: Detector,
        siglip: Siglip,
        minilm: MiniLM,
        cache: FeatureCache,
        ocr: Ocr | None = None,
        describer: SmolVLM | None = None,
    ) -> None:
        self._models = (detector, siglip, minilm)
        self._cache, self._siglip, self._ocr, self._describer = cache, siglip, ocr, describer
        self._objects = ObjectFinder(detector, siglip)
        self._relations = RelationFinder(siglip, minilm)
        self._scene = SceneDescriber(siglip)

    def undescribed(self) -> "SceneGraphs":
        return SceneGraphs(*self._models, self._cache, self._ocr)

    def of(self, picture: LazyImage, words: Sequence[str] = ()) -> nx.DiGraph:
        """The graph, with a closer look at what `words` (a question and its options) speak of.

        A node has `name`, `box`, `score`, `colour` and `attributes`, and an edge has `phrase`. The graph has `facts`,
        which maps aspects such as the weather to phrases; `scenery`, the names of wide things that have no box; and
        `written` and `described`, which are texts with their boxes.
        """
        focus = Focus.on(words)
        stored = self._cache.remember(picture.digest, f"{self._recipe} {focus}", lambda: self._build(picture, focus))
        graph = nx.node_link_graph(stored, edges="edges")
        box = next((node["box"] for node in graph.nodes.values() if focus.names(node["name"])), WHOLE)
        graph.graph["written"] = self._written(picture)
        graph.graph["described"] = [(text, box) for text in self._descriptions(picture, words[:1])]
        return graph

    def _written(self, picture: LazyImage) -> list[tuple[str, Box]]:
        """The largest lines."""
        if not (ocr := self._ocr):
            return []

        def read() -> list[tuple[str, Box]]:
            is_likely = odds_of_writing(self._siglip.embed_picture(picture)[None], self._siglip) > LIKELY
            lines = sorted(ocr.read(picture.load()) if is_likely else [], key=lambda line: -line.height)
            return [(line.text, line.box) for line in lines[:MOST_LINES]]

        return self._cache.remember(picture.digest, f"{ocr.name} {MOST_LINES} largest lines", read)

    def _descriptions(self, picture: LazyImage, questions: Sequence[str]) -> list[str]:
        """The describer never hears the options, or it would be one more reader."""
        if not (describer := self._describer) or not questions or not questions[0].rstrip().endswith("?"):
            return []
        prompt = DESCRIBE.format(questions[0])
        recipe = json.dumps([describer.name, prompt])
        text, _ = self._cache.remember(
            picture.digest, recipe, lambda: describer.answer(picture, prompt, DESCRIPTION_TOKENS)
        )
        is_bare = len(text.split()) < 4  # it often just answers
        return [f"{questions[0]} {text}" if is_bare else text] if text else []

    def _build(self, picture: LazyImage, focus: Focus) -> dict[str, Any]:
        image = picture.load()
        picture = LazyImage(picture.digest, lambda: image)  # decoded once for all the models
        things = self._objects.things(picture, focus)
        facts = {fact.aspect: fact.phrase for fact in self._scene.facts(picture)}
        if not any(is_person(thing.name) for thing in things):  # SigLIP sees a hiker in every empty landscape
            facts.pop("people", None)
        graph = nx.DiGraph(facts=facts, scenery=[] if "indoors" in facts else self._objects.scenery(picture))
        graph.add_nodes_from((number, asdict(thing)) for number, thing in enumerate(things))
        for relation in self._relations.relations(picture, things):
            graph.add_edge(relation.subject, relation.target, phrase=relation.phrase)
        return nx.node_link_data(graph, edges="edges")

    @cached_property
    def _recipe(self) -> str:
        """Everything but the photo and the focus that a graph depends on."""
        files = [WEIGHTS, *sorted((Path(__file__).parent / "data").glob("*.toml"))]
        contents = hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()
        return json.dumps(["scene graph", VERSION, contents, *(model.name for model in self._models)])
