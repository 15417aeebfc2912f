"""What the four trainable networks share: their input, their output, and the layers that read words and pixels.

Shapes: B questions, O options, M words, T photos, K channels, N parts of a photo, and the width W.
"""

import math
from enum import StrEnum, auto
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence

WIDTH = 128
DROPOUT = 0.3
WORD_SIZE, PHOTO_SIZE, REGION_SIZE = 384, 768, 516
GRID = 14


class Sight(StrEnum):
    """What a network needs of the photos."""

    ALBUM = auto()  # every photo as one vector, with its texts
    GRID = auto()  # one photo's patches
    REGIONS = auto()  # one photo's detected boxes


class Words(NamedTuple):
    vectors: Tensor  # (texts, M, 384)
    real: Tensor  # (texts, M), false at padding


class Meanings(NamedTuple):
    """MiniLM's unit vectors of whole texts."""

    question: Tensor  # (B, 1, 384)
    options: Tensor  # (B, O, 384)
    statements: Tensor  # (B, O, 384): the question followed by each option


class Batch(NamedTuple):
    question: Words
    options: Words  # B × O texts
    photos: Tensor  # (B, T, 768); T is 1 unless the network sees albums
    parts: Tensor  # (B, N, size): patches, or regions whose last four numbers are their box
    texts: Tensor  # (B, K - 1, T, 384), unit vectors
    present: Tensor  # (B, K, T), false where a channel has nothing; the last channel is the pixels
    meanings: Meanings  # zeros, unless there are texts to compare them with


class Verdict(NamedTuple):
    options: Tensor  # (B, O) logits
    answers: Tensor  # (B, vocabulary) logits
    attention: Tensor  # (B, T) over photos, or (B, N) over parts; each row sums to one


class Network(nn.Module):
    sight = Sight.GRID
    ablations: tuple[str, ...] = ()
    # How it trains, where its paper says.
    optimiser: type[torch.optim.AdamW | torch.optim.Adamax] = torch.optim.AdamW
    clip = 1.0
    sigmoid = False  # each answer is judged alone, and not against the others

    def __init__(self, answers: int, ablation: str = "") -> None:
        super().__init__()
        self.ablation = ablation
        self.dropout = nn.Dropout(DROPOUT)


class Recurrent(nn.Module):
    """An LSTM or GRU that padding never reaches."""

    def __init__(self, size: int, cell: type[nn.LSTM | nn.GRU] = nn.LSTM, both_ways: bool = True) -> None:
        super().__init__()
        self.dropout = nn.Dropout(DROPOUT)
        self.cell = cell(size, WIDTH // 2 if both_ways else WIDTH, bidirectional=both_ways, batch_first=True)

    def forward(self, words: Words) -> tuple[Tensor, Tensor]:
        """Each step's state, (texts, M, W), and the final state, (texts, W)."""
        packed = pack_padded_sequence(words.vectors, words.real.sum(1).cpu(), batch_first=True, enforce_sorted=False)
        states, final = self.cell(packed._replace(data=self.dropout(packed.data)))
        final = final[0] if isinstance(final, tuple) else final  # (directions, texts, W / directions)
        states, _ = pad_packed_sequence(states, batch_first=True, total_length=words.real.shape[1])
        return states, final.transpose(0, 1).flatten(1)


class Projection(nn.Linear):
    """From frozen image features to the network's width. Their channels differ in scale, so each is standardised."""

    mean: Tensor
    spread: Tensor

    def __init__(self, size: int) -> None:
        super().__init__(size, WIDTH)
        self.register_buffer("mean", torch.zeros(size))
        self.register_buffer("spread", torch.ones(size))

    def calibrate(self, features: Tensor) -> None:
        rows = features.flatten(0, -2)
        if len(rows := rows[rows.any(dim=1)]) > 1:  # missing photos are zeros
            self.mean, self.spread = rows.mean(0), rows.std(0) + 0.1 * rows.std()

    def forward(self, features: Tensor) -> Tensor:
        weight = self.weight / self.spread  # far less work than scaling the features
        return nn.functional.linear(features, weight, self.bias - weight @ self.mean)


class WholeProjection(Projection):
    """The same for whole photos, which are calibrated apart from their parts."""


class AnswerHeads(nn.Module):
    """From a joint vector h to logits: a classifier over the vocabulary, and w·[e; h∘e] for an option e."""

    def __init__(self, answers: int) -> None:
        super().__init__()
        self.read_option = Recurrent(WORD_SIZE)
        self.option = nn.Linear(2 * WIDTH, 1)
        self.classifier = nn.Linear(WIDTH, answers)
        nn.init.constant_(self.option.weight[:, WIDTH:], 0.5)  # start from a dot product
        nn.init.constant_(self.classifier.bias, -math.log(answers))  # and with every answer unlikely

    def forward(self, joint: Tensor, options: Words, attention: Tensor) -> Verdict:
        e = self.read_option(options)[1].view(len(joint), -1, WIDTH)  # (B, O, W)
        rated = self.option(torch.cat([e, joint[:, None] * e], dim=-1))[..., 0]
        return Verdict(rated, self.classifier(joint), attention)


def masked_softmax(logits: Tensor, real: Tensor) -> Tensor:
    """Over the last dimension. A row with nothing real is all zeros."""
    return logits.masked_fill(~real, -1e4).softmax(-1) * real
