"""Trains the scene graph's relation network on the VRD annotations."""

import json
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import torch
from torch import Tensor

from assistant.training.job import Job
from assistant.training.loop import fit, save_weights, seeded
from assistant.training.relations_data import Scene, read_names, read_scenes
from pretrained.minilm import MiniLM
from scene_graph.relation_network import RelationNetwork, all_pairs
from scene_graph.relations import WEIGHTS as WEIGHTS  # where the command writes unless told otherwise

EPOCHS = 14
SCENES_A_BATCH = 24
VALIDATION_SHARE = 0.08
UNRELATED_WEIGHT = 0.2  # most pairs have no label, and many of those were merely not annotated
JITTER = 0.04  # of a box's size: a detector draws less exactly than the annotators did


@dataclass(frozen=True)
class _Graph:
    """Several scenes as one graph with no edges between them."""

    labels: Tensor  # (nodes,)
    boxes: Tensor  # (nodes, 4)
    pairs: Tensor  # (edges, 2)
    targets: Tensor  # (relations, 2): edge, predicate


def train(job: Job) -> dict[str, float]:
    """The figures are in per cent."""
    chance = seeded()
    objects, predicates = read_names(job.folder)
    scenes, test = read_scenes(job.folder, "train"), read_scenes(job.folder, "test")
    chance.shuffle(scenes)
    cut = max(1, round(VALIDATION_SHARE * len(scenes)))
    validation, training = _join(scenes[:cut]), scenes[cut:]
    meanings = torch.from_numpy(MiniLM().embed_texts(objects))
    network = RelationNetwork(len(predicates))

    def loss_of(batch: Sequence[Scene]) -> Tensor:
        graph = _join(batch)
        sizes = (graph.boxes[:, 2:] - graph.boxes[:, :2]).repeat(1, 2)
        boxes = graph.boxes + JITTER * sizes * torch.randn_like(sizes)
        surprise = -network(meanings[graph.labels], boxes, graph.pairs).log_softmax(1)  # (edges, predicates + 1)
        edges, wanted = graph.targets.T
        unrelated = ~torch.isin(torch.arange(len(surprise)), edges)
        return (surprise[edges, wanted].sum() + UNRELATED_WEIGHT * surprise[unrelated, -1].sum()) / len(edges)

    @torch.no_grad()
    def accuracy(graph: _Graph) -> float:
        edges, wanted = graph.targets.T
        chosen = network(meanings[graph.labels], graph.boxes, graph.pairs)[edges, :-1].argmax(1)
        return 100 * (chosen == wanted).float().mean().item()

    orders = [chance.sample(training, len(training)) for _ in range(EPOCHS)]
    epochs = [[order[at : at + SCENES_A_BATCH] for at in range(0, len(order), SCENES_A_BATCH)] for order in orders]
    fit(network, epochs, loss_of, lambda: accuracy(validation), 3e-3, job.on_progress)
    save_weights(network, job.output, {"predicates": json.dumps(predicates)})
    return {
        "validation": accuracy(validation),
        "test": accuracy(_join(test)),
        "test, commonest predicate for the labels": frequency_baseline(scenes, test),
    }


def frequency_baseline(training: Sequence[Scene], test: Sequence[Scene]) -> float:
    """How often the commonest predicate for a pair of labels is right, in percent."""
    seen: defaultdict[tuple[int, int], Counter[int]] = defaultdict(Counter)
    for scene in training:
        for subject, target, predicate in scene.relations:
            seen[scene.labels[subject], scene.labels[target]][predicate] += 1
    overall = Counter(predicate for scene in training for *_, predicate in scene.relations)
    right = [
        seen.get((scene.labels[subject], scene.labels[target]), overall).most_common(1)[0][0] == predicate
        for scene in test
        for subject, target, predicate in scene.relations
    ]
    return 100 * sum(right) / len(right)


def _join(scenes: Sequence[Scene]) -> _Graph:
    pairs, targets = [], []
    nodes = edges = 0
    for scene in scenes:
        size = len(scene.labels)
        pairs.append(all_pairs(size) + nodes)
        for subject, target, predicate in scene.relations:  # all_pairs goes row by row and skips the diagonal
            targets.append((edges + subject * (size - 1) + target - (target > subject), predicate))
        nodes, edges = nodes + size, edges + size * (size - 1)
    labels = torch.tensor([label for scene in scenes for label in scene.labels])
    boxes = torch.tensor([box for scene in scenes for box in scene.boxes])
    return _Graph(labels, boxes, torch.cat(pairs), torch.tensor(targets))
