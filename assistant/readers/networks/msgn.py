"""MSGN: a multi-view semantic graph network (Qiao, Zhang and Lu, 2023).

The paper's equations were not at hand; docs/readers.md lists what was chosen in their place.
"""

import torch
from torch import Tensor, nn

from assistant.readers.networks.network import (
    PHOTO_SIZE,
    WIDTH,
    WORD_SIZE,
    AnswerHeads,
    Batch,
    Network,
    Projection,
    Recurrent,
    Verdict,
    WholeProjection,
)

HEADS = 4
GCN_LAYERS = 2


def graphs(queries: Tensor, keys: Tensor, real: Tensor) -> Tensor:
    """Each head's attention among all regions and words, as edges: (B, heads, nodes, nodes). Rows sum to one."""
    padding = torch.where(real, 0.0, -torch.inf)[:, None, None]
    return (queries / queries.shape[-1] ** 0.5 @ keys.mT + padding).softmax(-1)


def convolve(edges: Tensor, nodes: Tensor, weight: Tensor) -> Tensor:
    """A residual GCN layer, X + ReLU(A X W), with a W for each head."""
    return nodes + (edges @ (nodes @ weight)).relu()


class Msgn(Network):
    ablations = ("one-head", "no-graph")

    def __init__(self, answers: int, ablation: str = "") -> None:
        super().__init__(answers, ablation)
        self.views = 1 if ablation == "one-head" else HEADS
        size = WIDTH // self.views
        self.regions, self.whole = Projection(PHOTO_SIZE), WholeProjection(PHOTO_SIZE)
        self.read_question = Recurrent(WORD_SIZE)
        self.to_views = nn.Linear(WIDTH, 3 * WIDTH)
        self.gcn = nn.Parameter(torch.randn(GCN_LAYERS, self.views, size, size) / size**0.5)
        self.local = nn.Linear(2 * WIDTH, WIDTH)
        self.fuse = nn.Linear(3 * WIDTH, WIDTH)
        self.left, self.right = nn.Linear(WIDTH, WIDTH), nn.Linear(WIDTH, WIDTH)
        self.heads = AnswerHeads(answers)
        for side in (self.left, self.right):  # so that each branch counts before the other has learnt anything
            nn.init.ones_(side.bias)

    def forward(self, batch: Batch) -> Verdict:
        words, q = self.read_question(batch.question)  # (B, M, W), (B, W)
        local, attention = self._local(self.dropout(self.regions(batch.parts)), words, batch.question.real)
        whole = self.dropout(self.whole(batch.photos[:, 0])).tanh()
        overall = self.fuse(torch.cat([whole, q, whole * q], dim=-1)).tanh()
        joint = self.dropout(self.left(local) * self.right(overall) - 1)  # low-rank bilinear pooling
        return self.heads(joint, batch.options, attention)

    def _local(self, regions: Tensor, words: Tensor, real_words: Tensor) -> tuple[Tensor, Tensor]:
        """The local vector (B, W), and the words' attention on the regions, (B, N)."""
        count = regions.shape[1]
        real = torch.cat([real_words.new_ones(len(regions), count), real_words], dim=1)  # (B, N + M)
        viewed = self.to_views(torch.cat([regions, words], dim=1)).unflatten(-1, (3, self.views, -1))
        queries, keys, nodes = viewed.permute(2, 0, 3, 1, 4).contiguous()  # each (B, heads, N + M, W / heads)
        edges = graphs(queries, keys, real)
        nodes = nodes + edges @ nodes  # cross-modal attention
        for weight in () if self.ablation == "no-graph" else self.gcn:
            nodes = convolve(edges, nodes, weight)
        nodes = nodes.transpose(1, 2).flatten(2)  # (B, N + M, W)
        share = (real_words / real_words.sum(1, keepdim=True))[..., None]  # (B, M, 1)
        pooled = torch.cat([nodes[:, :count].mean(1), (share * nodes[:, count:]).sum(1)], dim=-1)
        attention = (share * edges.detach()[:, :, count:, :count].mean(1)).sum(1)
        return self.local(self.dropout(pooled)).tanh(), attention / attention.sum(1, keepdim=True)
