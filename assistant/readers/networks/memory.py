"""Bottom-up attention with a memory network: a gated GRU passes three times over the detector's regions."""

import torch
from torch import Tensor, nn

from assistant.readers.networks.network import (
    PHOTO_SIZE,
    REGION_SIZE,
    WIDTH,
    WORD_SIZE,
    AnswerHeads,
    Batch,
    Network,
    Projection,
    Recurrent,
    Sight,
    Verdict,
    Words,
)

PASSES = 3
MOST_WORDS = 14


class AttentionGru(nn.Module):
    """A GRU whose update gate is the attention: h_i = g_i h̃_i + (1 − g_i) h_{i−1}."""

    def __init__(self) -> None:
        super().__init__()
        self.from_input = nn.Linear(WIDTH, 2 * WIDTH)
        self.from_state = nn.Linear(WIDTH, 2 * WIDTH, bias=False)

    def forward(self, regions: Tensor, gates: Tensor) -> Tensor:
        """The last state (B, W), from regions (B, N, W) and gates (B, N)."""
        state = regions.new_zeros(len(regions), WIDTH)
        for given, gate in zip(self.from_input(regions).unbind(1), gates[..., None].unbind(1), strict=True):
            (reset, candidate), (reset_by_state, recalled) = given.chunk(2, -1), self.from_state(state).chunk(2, -1)
            state = state.lerp((candidate + (reset + reset_by_state).sigmoid() * recalled).tanh(), gate)
        return state


class MemoryNetwork(Network):
    ablations = ("no-memory", "grid")
    optimiser = torch.optim.Adamax
    clip = 0.25
    sigmoid = True

    def __init__(self, answers: int, ablation: str = "") -> None:
        super().__init__(answers, ablation)
        self.sight = Sight.GRID if ablation == "grid" else Sight.REGIONS
        self.regions = Projection(PHOTO_SIZE if ablation == "grid" else REGION_SIZE)
        self.read_question = Recurrent(WORD_SIZE, nn.GRU)
        self.gate = nn.Sequential(nn.Linear(4 * WIDTH, WIDTH), nn.Tanh(), nn.Linear(WIDTH, 1))
        self.episode = AttentionGru()
        self.updates = nn.ModuleList(nn.Linear(3 * WIDTH, WIDTH) for _ in range(PASSES))
        self.f_q, self.f_m = (nn.Sequential(nn.Linear(WIDTH, WIDTH), nn.ReLU()) for _ in range(2))
        self.join = nn.Sequential(nn.Linear(2 * WIDTH, WIDTH), nn.LayerNorm(WIDTH), nn.Tanh())
        self.heads = AnswerHeads(answers)

    def forward(self, batch: Batch) -> Verdict:
        v = self.dropout(self.regions(batch.parts))  # (B, N, W)
        _, q = self.read_question(Words(*(each[:, :MOST_WORDS] for each in batch.question)))  # (B, W)
        if self.ablation == "no-memory":
            gates = self.gates(v, q, q)
            memory = (gates[..., None] * v).sum(1)
        else:
            memory = q
            for update in self.updates:
                gates = self.gates(v, q, memory)
                memory = update(torch.cat([memory, self.episode(v, gates), q], dim=-1)).relu()
        joint = self.dropout(self.join(torch.cat([self.f_q(q), self.f_m(memory)], dim=-1)))
        return self.heads(joint, batch.options, gates)

    def gates(self, v: Tensor, q: Tensor, memory: Tensor) -> Tensor:
        """g = softmax_i(W₂ tanh(W₁ z_i + b₁) + b₂), (B, N)."""
        q, m = q[:, None], memory[:, None]
        z = torch.cat([v * q, v * m, (v - q).abs(), (v - m).abs()], dim=-1)  # (B, N, 4W)
        return self.gate(z)[..., 0].softmax(-1)
