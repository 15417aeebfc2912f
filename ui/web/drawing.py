"""Lays a scene graph out for the page: its things on an ellipse, with related ones side by side."""

import math
from dataclasses import dataclass

import networkx as nx

WIDTH, HEIGHT = 360, 280
MOST_THINGS = 9
_CLEARANCE = 20  # between an arrow's tip and the middle of its thing


@dataclass(frozen=True)
class Node:
    label: str
    x: float
    y: float


@dataclass(frozen=True)
class Arrow:
    start: Node
    tip: Node  # its label is the relation


def layout(graph: nx.DiGraph) -> tuple[list[Node], list[Arrow]]:
    things = sorted(graph, key=lambda thing: not graph.degree(thing))[:MOST_THINGS]
    order = list(nx.dfs_preorder_nodes(graph.subgraph(things).to_undirected()))
    nodes = {}
    for position, thing in enumerate(order):
        angle = 2 * math.pi * position / len(order)
        label = " ".join(filter(None, [graph.nodes[thing]["colour"], graph.nodes[thing]["name"]]))
        nodes[thing] = Node(
            label, WIDTH / 2 + 0.35 * WIDTH * math.sin(angle), HEIGHT / 2 - 0.43 * HEIGHT * math.cos(angle)
        )
    arrows = []
    for subject, target, phrase in graph.subgraph(things).edges(data="phrase"):
        start, end = nodes[subject], nodes[target]
        reach = 1 - _CLEARANCE / math.hypot((end.x - start.x) / 2.4, end.y - start.y)  # labels are wide
        arrows.append(
            Arrow(start, Node(phrase, start.x + reach * (end.x - start.x), start.y + reach * (end.y - start.y)))
        )
    return list(nodes.values()), arrows
