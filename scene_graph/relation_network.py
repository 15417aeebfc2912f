"""Relations between boxes, inferred jointly by iterative message passing (Xu, Zhu, Choy and Fei-Fei, 2017)."""

import torch
from torch import Tensor, nn

ROUNDS = 2
LABEL_SIZE = 384  # MiniLM's vectors, which let it read names that it was not trained on
BOX_FEATURES = 9
PAIR_FEATURES = 19


class RelationNetwork(nn.Module):
    """Gives each ordered pair of boxes a logit for every predicate, and a last one for "no relation"."""

    def __init__(self, predicates: int, width: int = 128) -> None:
        super().__init__()
        self.read_label = nn.Sequential(nn.Dropout(0.15), nn.Linear(LABEL_SIZE, width))
        self.read_box = nn.Linear(BOX_FEATURES, width)
        self.read_pair = nn.Sequential(nn.Linear(PAIR_FEATURES, width), nn.GELU(), nn.Linear(width, width))
        self.start_edge = nn.Sequential(nn.Linear(4 * width, width), nn.Tanh())
        self.node_gru = nn.GRUCell(width, width)
        self.edge_gru = nn.GRUCell(width, width)
        self.subject_gates = nn.Linear(2 * width, 2)  # from the edge to its subject, and back
        self.object_gates = nn.Linear(2 * width, 2)
        self.classify = nn.Sequential(
            nn.Dropout(0.2), nn.Linear(2 * width, 2 * width), nn.GELU(), nn.Linear(2 * width, predicates + 1)
        )

    def forward(self, labels: Tensor, boxes: Tensor, pairs: Tensor) -> Tensor:
        """labels (nodes, 384), boxes (nodes, 4), pairs (edges, 2) of node numbers -> (edges, predicates + 1)."""
        subjects, objects = pairs.T
        meaning = self.read_label(labels * LABEL_SIZE**0.5)  # unit vectors, scaled to unit variance
        layout = self.read_pair(_pair_geometry(boxes[subjects], boxes[objects]))
        nodes = torch.tanh(meaning + self.read_box(_box_geometry(boxes)))  # (nodes, width)
        ends = [nodes[subjects], nodes[objects], nodes[subjects] * nodes[objects]]
        edges = self.start_edge(torch.cat([*ends, layout], dim=1))  # (edges, width)
        degree = torch.bincount(pairs.flatten(), minlength=len(nodes)).clamp(min=1)[:, None]

        for _ in range(ROUNDS):
            to_subject, from_subject = self.subject_gates(torch.cat([nodes[subjects], edges], 1)).sigmoid().split(1, 1)
            to_object, from_object = self.object_gates(torch.cat([nodes[objects], edges], 1)).sigmoid().split(1, 1)
            to_nodes = torch.zeros_like(nodes).index_add(0, subjects, to_subject * edges)
            to_nodes = to_nodes.index_add(0, objects, to_object * edges)
            nodes = self.node_gru(to_nodes / degree.sqrt(), nodes)  # a crowd must not drown a node's own state
            edges = self.edge_gru(from_subject * nodes[subjects] + from_object * nodes[objects], edges)
        return self.classify(torch.cat([edges, layout], dim=1))


def all_pairs(nodes: int) -> Tensor:
    """Every ordered pair of different nodes, (edges, 2)."""
    return (~torch.eye(nodes, dtype=torch.bool)).nonzero()


def _sizes(boxes: Tensor) -> Tensor:
    return (boxes[:, 2:] - boxes[:, :2]).clamp(min=0.005)


def _centres(boxes: Tensor) -> Tensor:
    return (boxes[:, 2:] + boxes[:, :2]) / 2


def _box_geometry(boxes: Tensor) -> Tensor:
    sizes = _sizes(boxes)
    return torch.cat([4 * boxes - 2, 2 * sizes, sizes.log() / 2, (sizes[:, :1] / sizes[:, 1:]).log()], dim=1)


def _pair_geometry(first: Tensor, second: Tensor) -> Tensor:
    """Where the two lie, measured in each other's size, and how much of each the other covers."""
    size, other_size = _sizes(first), _sizes(second)
    offset = _centres(first) - _centres(second)
    overlap = torch.minimum(first[:, 2:], second[:, 2:]) - torch.maximum(first[:, :2], second[:, :2])  # < 0: a gap
    shared = overlap.clamp(min=0).prod(1, keepdim=True)
    area, other_area = size.prod(1, keepdim=True), other_size.prod(1, keepdim=True)
    relative = [offset / size, offset / other_size, overlap / size, overlap / other_size]
    covered = [shared / area, shared / other_area, shared / (area + other_area - shared)]
    sides = (first - second) / torch.maximum(size, other_size).repeat(1, 2)
    return torch.cat(
        [
            torch.cat([*relative, 3 * sides], 1).asinh(),
            (size / other_size).log(),
            4 * offset,
            3 * torch.cat(covered, 1),
        ],
        dim=1,
    )
