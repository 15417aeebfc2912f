"""ABC-CNN: the question configures a kernel, which searches the image (Chen, Wang, Chen, Gao, Xu and Nevatia, 2015)."""

import torch
from torch import Tensor, nn

from assistant.readers.networks.network import (
    GRID,
    PHOTO_SIZE,
    WIDTH,
    WORD_SIZE,
    AnswerHeads,
    Batch,
    Network,
    Projection,
    Recurrent,
    Verdict,
)

CELLS = 4  # a side of the feature map; W_i has weights for each cell, so a finer map overfits
KERNEL = 3
REDUCED = 32


def attention_map(image: Tensor, kernels: Tensor) -> Tensor:
    """m = softmax(k * I), each image (B, D, n, n) under its own kernel (B, D, 3, 3): (B, 1, n, n)."""
    matches = nn.functional.conv2d(image.flatten(0, 1)[None], kernels, padding="same", groups=len(image))[0]
    return matches.flatten(1).softmax(-1).view_as(matches)[:, None]


def scaled_tanh(x: Tensor) -> Tensor:
    return 1.7159 * torch.tanh(2 * x / 3)


class AbcCnn(Network):
    ablations = ("no-attention",)

    def __init__(self, answers: int, ablation: str = "") -> None:
        super().__init__(answers, ablation)
        self.features = Projection(PHOTO_SIZE)
        self.read_question = Recurrent(WORD_SIZE, both_ways=False)
        self.kernel = nn.Linear(WIDTH, WIDTH * KERNEL**2)
        self.reduce = nn.Conv2d(WIDTH, REDUCED, 1)
        self.w_i = nn.Linear(WIDTH * CELLS**2, WIDTH, bias=False)
        self.w_r = nn.Linear(REDUCED * CELLS**2, WIDTH, bias=False)
        self.w_s = nn.Linear(WIDTH, WIDTH)
        self.heads = AnswerHeads(answers)
        nn.init.constant_(self.kernel.bias, -3)  # small kernels, so that the softmax does not start saturated

    def forward(self, batch: Batch) -> Verdict:
        _, s = self.read_question(batch.question)  # (B, W)
        patches = batch.parts.unflatten(1, (GRID, GRID)).permute(0, 3, 1, 2)
        cells = nn.functional.adaptive_avg_pool2d(patches, CELLS).permute(0, 2, 3, 1)
        image = self.dropout(self.features(cells)).permute(0, 3, 1, 2)  # I (B, D, n, n)
        joint = self.w_i(image.flatten(1)) / CELLS + self.w_s(s)
        attention = torch.full_like(image[:, :1], 1 / CELLS**2)
        if self.ablation != "no-attention":
            attention = attention_map(image, self.kernel(s).sigmoid().view(-1, WIDTH, KERNEL, KERNEL))
            joint = joint + self.w_r(self.reduce(image * attention).flatten(1))
        return self.heads(self.dropout(scaled_tanh(joint)), batch.options, attention.flatten(1))
