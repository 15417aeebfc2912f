"""Writes a scene graph out as short sentences."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import networkx as nx

from pretrained.lazy_image import Box
from pretrained.text.english import is_plural, plural, with_article
from scene_graph.attributes import ASPECTS
from scene_graph.scene import Fact
from scene_graph.vocabulary import UNCOUNTED, is_person

NUMBERS = {2: "two", 3: "three", 4: "four"}  # the detector's larger counts are seldom exact
Node = dict[str, Any]


@dataclass(frozen=True)
class Sentence:
    text: str
    boxes: tuple[tuple[str, Box], ...] = ()  # the things that it speaks of
    terms: tuple[str, ...] = ()  # what it states, in words that could be an answer


def sentences(graph: nx.DiGraph) -> list[Sentence]:
    written = [*_relations(graph), *_things(graph), *_attributes(graph), *_whole(graph), *_texts(graph)]
    return list({sentence.text: sentence for sentence in written}.values())


def _relations(graph: nx.DiGraph) -> Iterator[Sentence]:
    for first, second, phrase in graph.edges(data="phrase"):
        subject, target = graph.nodes[first], graph.nodes[second]
        text = f"{_one(subject)} {_is(subject['name'])} {phrase} {_one(target)}."
        yield Sentence(text[0].upper() + text[1:], _boxes([subject, target]), _terms([subject, target]))


def _things(graph: nx.DiGraph) -> Iterator[Sentence]:
    named: defaultdict[str, list[Node]] = defaultdict(list)
    for node in graph.nodes.values():
        named[node["name"]].append(node)
    people = [node for node in graph.nodes.values() if is_person(node["name"])]
    if "person" in named or len(people) > 1:
        named["person"] = people
    for name, nodes in named.items():
        if len(nodes) == 1 or name in UNCOUNTED or is_plural(name):
            yield Sentence(f"There {_is(name)} {_one(nodes[0])}.", _boxes(nodes[:1]), _terms(nodes[:1]))
            continue
        colour = nodes[0]["colour"] if len({node["colour"] for node in nodes}) == 1 else None
        text = " ".join(filter(None, [NUMBERS.get(len(nodes), "several"), colour, plural(name)]))
        yield Sentence(f"There are {text}.", _boxes(nodes), tuple(filter(None, [plural(name), colour])))
    if not people:
        yield Sentence("No one is seen: there are no people.", terms=("no one",))


def _attributes(graph: nx.DiGraph) -> Iterator[Sentence]:
    for node in graph.nodes.values():
        for aspect, word in node.get("attributes", ()):
            text = ASPECTS[aspect].sentence.format_map({"name": node["name"], "is": _is(node["name"]), "word": word})
            yield Sentence(text, _boxes([node]), (word,))


def _texts(graph: nx.DiGraph) -> Iterator[Sentence]:
    for text, box in graph.graph.get("written", ()):
        yield Sentence(f"The writing says “{text}”.", ((text, tuple(box)),))
    for text, box in graph.graph.get("described", ()):
        yield Sentence(text, (("described", tuple(box)),))


def _whole(graph: nx.DiGraph) -> Iterator[Sentence]:
    for aspect, phrase in graph.graph["facts"].items():
        yield Sentence(Fact(aspect, phrase).sentence, terms=(phrase.partition(",")[0],))
    boxed = {name for _, name in graph.nodes(data="name")}
    for name in graph.graph["scenery"]:
        if name not in boxed:
            yield Sentence(f"The view takes in the {name}.", terms=(name,))


def _one(node: Node) -> str:
    phrase = f"{node['colour']} {node['name']}" if node["colour"] else node["name"]
    return phrase if node["name"] in UNCOUNTED or is_plural(node["name"]) else with_article(phrase)


def _is(name: str) -> str:
    return "are" if is_plural(name) and name not in UNCOUNTED else "is"


def _boxes(nodes: list[Node]) -> tuple[tuple[str, Box], ...]:
    return tuple((node["name"], tuple(node["box"])) for node in nodes)


def _terms(nodes: list[Node]) -> tuple[str, ...]:
    return tuple(term for node in nodes for term in (node["name"], node["colour"]) if term)
