"""Trains the question tagger."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean

import torch
from torch import Tensor
from torch.nn.functional import cross_entropy

from assistant.language.tagger import GRAINS, KINDS, ORDERS, ROLES, TaggerNetwork, hint_features, word_features
from assistant.language.tagger import WEIGHTS as WEIGHTS
from assistant.training.loop import fit, save_weights, seeded
from assistant.training.tagger_data import Example, Examples
from pretrained.minilm import MiniLM

MESSAGES = 40_000
HELD_OUT_MESSAGES = 1_500
EPOCHS = 3
BATCH = 48
LEARNING_RATE = 3e-3


@dataclass(frozen=True)
class Batch:
    features: Tensor  # (messages, words, features)
    hints: Tensor  # (messages, words, hints)
    roles: Tensor  # (messages, words)
    labels: Tensor  # (messages, 4): kind, order, grain, refers


def train(folder: Path, output: Path, on_progress: Callable[[str], None]) -> dict[str, float]:
    """Train on the phrasings, filled from the caption files under `folder`. The figures are for unseen phrasings."""
    rng = seeded()
    examples, minilm = Examples(folder), MiniLM()
    on_progress(f"Encoding {MESSAGES:,} messages")
    batches = _batches(minilm, examples.sample("train", MESSAGES, seed=0))
    val = _batches(minilm, examples.sample("val", HELD_OUT_MESSAGES, seed=1))
    test = _batches(minilm, examples.sample("test", HELD_OUT_MESSAGES, seed=2))

    network = TaggerNetwork()
    fit(
        network,
        [rng.sample(batches, len(batches)) for _ in range(EPOCHS)],
        lambda batch: _loss(network, batch),
        lambda: fmean(_accuracy(network, val).values()),
        LEARNING_RATE,
        on_progress,
    )
    save_weights(network, output)
    return _accuracy(network, test)


def _loss(network: TaggerNetwork, batch: Batch) -> Tensor:
    roles, message = network(batch.features.float(), batch.hints)
    loss = 2 * cross_entropy(roles.transpose(1, 2), batch.roles, label_smoothing=0.05)
    for logits, labels in zip(message, batch.labels.T, strict=True):
        loss = loss + cross_entropy(logits, labels, label_smoothing=0.05)
    return loss * len(batch.roles) / BATCH  # a rare length makes a small batch, which should not count as a full one


@torch.no_grad()
def _accuracy(network: TaggerNetwork, batches: list[Batch]) -> dict[str, float]:
    network.eval()
    right: dict[str, list[Tensor]] = defaultdict(list)
    for batch in batches:
        roles, message = network(batch.features.float(), batch.hints)
        right["word roles"].append((roles.argmax(-1) == batch.roles).flatten())
        for name, logits, labels in zip(("kind", "order", "grain", "refers"), message, batch.labels.T, strict=True):
            right[name].append(logits.argmax(-1) == labels)
    return {name: round(100 * torch.cat(marks).float().mean().item(), 1) for name, marks in right.items()}


def _batches(minilm: MiniLM, examples: list[Example]) -> list[Batch]:
    by_length = defaultdict(list)
    for example in examples:
        by_length[len(example.tagged.words)].append(example)
    return [
        _batch(minilm, alike[start : start + BATCH])
        for alike in by_length.values()
        for start in range(0, len(alike), BATCH)
    ]


def _batch(minilm: MiniLM, examples: list[Example]) -> Batch:
    messages = [example.tagged for example in examples]
    return Batch(
        torch.stack(word_features(minilm, [message.words for message in messages])).half(),
        torch.stack([hint_features(each.tagged.words, each.is_place, each.is_person) for each in examples]),
        torch.tensor([[ROLES.index(role) for role in message.roles] for message in messages]),
        torch.tensor([[KINDS.index(m.kind), ORDERS.index(m.order), GRAINS.index(m.grain), m.refers] for m in messages]),
    )
