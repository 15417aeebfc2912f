"""The optimisation loop that the small networks share."""

import copy
import random
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TypeVar

import torch
from safetensors.torch import save
from torch import Tensor, nn

Batch = TypeVar("Batch")
SEED = 0


def seeded() -> random.Random:
    """Seed torch, and give the generator for everything else."""
    torch.manual_seed(SEED)
    return random.Random(SEED)


def fit(
    network: nn.Module,
    epochs: Sequence[Sequence[Batch]],
    loss_of: Callable[[Batch], Tensor],
    validate: Callable[[], float],
    learning_rate: float,
    on_progress: Callable[[str], None],
) -> None:
    """Train on each epoch's batches, and leave the network as it was after the epoch that validated best."""
    optimiser = torch.optim.AdamW(network.parameters(), lr=learning_rate, weight_decay=0.05)
    steps = sum(map(len, epochs))
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: min((step + 1) / (0.05 * steps + 1), 1 - step / steps)
    )
    best_score, best_state = -torch.inf, network.state_dict()
    for number, batches in enumerate(epochs, start=1):
        network.train()
        total = 0.0
        for batch in batches:
            loss = loss_of(batch)
            optimiser.zero_grad()
            loss.backward()
            nn.utils.clip_grad_norm_(network.parameters(), 1.0)
            optimiser.step()
            schedule.step()
            total += loss.item()
        network.eval()
        with torch.no_grad():
            score = validate()
        if score > best_score:
            best_score, best_state = score, copy.deepcopy(network.state_dict())
        on_progress(f"Epoch {number} of {len(epochs)}: loss {total / len(batches):.3f}, validation {score:.1f}%")
    network.load_state_dict(best_state)


def save_weights(network: nn.Module, output: Path, metadata: dict[str, str] | None = None) -> None:
    """Half precision halves the file. It takes the old file's place only once it is whole."""
    output.parent.mkdir(parents=True, exist_ok=True)
    draft = output.with_suffix(".part")
    draft.write_bytes(save({name: value.half() for name, value in network.state_dict().items()}, metadata))
    draft.replace(output)
