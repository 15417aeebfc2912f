"""The optimisation loop that the small networks share."""

import copy
import io
import math
import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

import torch
from safetensors.torch import save
from torch import Tensor, nn

from pretrained.runtime.cache import write_whole

Batch = TypeVar("Batch")
SEED = 0


def seeded() -> random.Random:
    """Seed torch, and give the generator for everything else."""
    torch.manual_seed(SEED)
    return random.Random(SEED)


@dataclass(frozen=True)
class Checkpoint:
    """Where a run is saved after each epoch. Only a run with the same `lesson` goes on from it."""

    file: Path
    lesson: str

    def save(self, state: dict[str, Any]) -> None:
        content = io.BytesIO()
        torch.save({**state, "lesson": self.lesson}, content)
        write_whole(self.file, content.getvalue())

    def load(self) -> dict[str, Any] | None:
        state = torch.load(self.file, map_location="cpu", weights_only=True) if self.file.exists() else None
        return state if state and state["lesson"] == self.lesson else None


def fit(
    network: nn.Module,
    epochs: Sequence[Sequence[Batch]],
    loss_of: Callable[[Batch], Tensor],
    validate: Callable[[], float],
    learning_rate: float,
    on_progress: Callable[[str], None],
    optimiser_class: type[torch.optim.AdamW | torch.optim.Adamax] = torch.optim.AdamW,
    clip: float = 1.0,
    patience: float = math.inf,
    checkpoint: Checkpoint | None = None,
) -> None:
    """Trains on each epoch's batches until `patience` epochs in a row gain nothing, and keeps the best epoch."""
    decay = 0.05 if optimiser_class is torch.optim.AdamW else 0.0
    optimiser = optimiser_class(network.parameters(), lr=learning_rate, weight_decay=decay)
    steps = sum(map(len, epochs))
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: min((step + 1) / (0.05 * steps + 1), 1 - step / steps)
    )
    parts: dict[str, Any] = {"network": network, "optimiser": optimiser, "schedule": schedule}
    scores: list[float] = []
    best = network.state_dict()
    if checkpoint and (saved := checkpoint.load()):
        for name, part in parts.items():
            part.load_state_dict(saved[name])
        scores, best = saved["scores"], saved["best"]
        torch.set_rng_state(saved["chance"])
        on_progress(f"Going on after epoch {len(scores)}")
    for batches in epochs[len(scores) :]:
        if scores and len(scores) - scores.index(max(scores)) > patience:
            break
        network.train()
        total = 0.0
        for batch in batches:
            loss = loss_of(batch)
            optimiser.zero_grad()
            loss.backward()
            nn.utils.clip_grad_norm_(network.parameters(), clip)
            optimiser.step()
            schedule.step()
            total += loss.item()
        network.eval()
        with torch.no_grad():
            score = float(validate())
        if score > max(scores, default=-math.inf):
            best = copy.deepcopy(network.state_dict())
        scores.append(score)
        if checkpoint:
            states = {name: part.state_dict() for name, part in parts.items()}
            checkpoint.save({**states, "scores": scores, "best": best, "chance": torch.get_rng_state()})
        on_progress(f"Epoch {len(scores)} of {len(epochs)}: loss {total / len(batches):.3f}, validation {score:.1f}%")
    network.eval().load_state_dict(best)
    if checkpoint:
        checkpoint.file.unlink()


def save_weights(network: nn.Module, output: Path, metadata: dict[str, str] | None = None) -> None:
    """Half precision halves the file."""
    halved = {name: value.half().cpu().contiguous() for name, value in network.state_dict().items()}
    write_whole(output, save(halved, metadata))
