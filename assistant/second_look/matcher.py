"""How well a sentence bears on a question: one BiLSTM reads both, and their states are compared as in BiMPM."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import NamedTuple, Protocol

import numpy as np
import torch
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn.functional import normalize
from torch.nn.utils.rnn import pack_sequence, pad_packed_sequence, pad_sequence

from pretrained.minilm import MiniLM
from pretrained.runtime.recent import Recent

WEIGHTS = Path(__file__).parents[1] / "weights" / "matcher.safetensors"
WORD_SIZE = 384
MEMORY_SIZE = 96
PERSPECTIVES = 8
MOST_WORDS = 64  # word pieces read of one text
BATCH = 128
COSINE_TO_LOGIT = 15.0
EVEN_COSINE = 0.25  # about where a related sentence is as likely as an unrelated one


class SentenceScorer(Protocol):
    def score(self, query: str, sentences: Sequence[str]) -> np.ndarray:
        """A logit for each sentence."""


def with_option(question: str, option: str) -> str:
    """The query that asks whether a sentence supports this answer."""
    return f"{question} {option}"


class Reading(NamedTuple):
    states: Tensor  # (texts, words, 384)
    real: Tensor  # (texts, words), false at padding
    weights: Tensor  # (texts, words), how much each word matters; they sum to one
    summary: Tensor  # (texts, 384)


class MatcherNetwork(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.dropout = nn.Dropout(0.2)
        self.lstm = nn.LSTM(WORD_SIZE, MEMORY_SIZE, bidirectional=True)
        self.revise = nn.Linear(2 * MEMORY_SIZE, WORD_SIZE)
        self.importance = nn.Linear(2 * MEMORY_SIZE, 1)
        self.perspectives = nn.Parameter(1 + 0.3 * torch.randn(PERSPECTIVES, WORD_SIZE))  # the paper's W
        self.pool = nn.Sequential(nn.Linear(5 * PERSPECTIVES + 2, 64), nn.GELU(), nn.Linear(64, 1))
        # The BiLSTM learns a correction to each word vector, so training starts from what MiniLM knows.
        nn.init.zeros_(self.revise.weight)
        nn.init.zeros_(self.revise.bias)

    def read(self, texts: Sequence[Tensor]) -> Reading:
        """Each text is its word vectors, (words, 384)."""
        texts = [words[:MOST_WORDS].float() for words in texts]
        packed = pack_sequence(texts, enforce_sorted=False)
        memory, _ = self.lstm(packed._replace(data=self.dropout(packed.data)))
        memory, lengths = pad_packed_sequence(memory, batch_first=True)  # (texts, words, 192)
        states = pad_sequence(texts, batch_first=True) + self.revise(self.dropout(memory))
        real = torch.arange(states.shape[1]) < lengths[:, None]
        weights = self.importance(memory).squeeze(2).masked_fill(~real, -torch.inf).softmax(1)
        return Reading(states, real, weights, (weights[..., None] * states).sum(1))

    def forward(self, queries: Reading, sentences: Reading) -> Tensor:
        """A logit for every query with every sentence, (queries, sentences)."""
        whole = self._cosines(queries.summary[:, None], sentences.summary)[:, 0]  # (queries, sentences, l)
        closest = torch.einsum("qid,sjd->qsij", normalize(queries.states, dim=2), normalize(sentences.states, dim=2))
        matching = [
            whole,
            self._words_against(queries, sentences, closest),
            self._words_against(sentences, queries, closest.permute(1, 0, 3, 2)).transpose(0, 1),
        ]
        return COSINE_TO_LOGIT * (whole.mean(2) - EVEN_COSINE) + self.pool(4 * torch.cat(matching, dim=2)).squeeze(2)

    def _words_against(self, these: Reading, those: Reading, word_cosines: Tensor) -> Tensor:
        """Each word against the other text as a whole, and against its closest word: (these, those, 2l + 1)."""
        full = self._cosines(these.states, those.summary)  # (these, words, those, l)
        mean = torch.einsum("aw,awbl->abl", these.weights, full)
        peak = full.masked_fill(~these.real[:, :, None, None], -1).max(1).values
        closest = word_cosines.masked_fill(~those.real[None, :, None, :], -1).max(3).values  # (these, those, words)
        return torch.cat([mean, peak, (closest * these.weights[:, None]).sum(2, keepdim=True)], dim=2)

    def _cosines(self, states: Tensor, others: Tensor) -> Tensor:
        """m_k = cosine(W_k ∘ u1, W_k ∘ u2): (texts, words, d) and (others, d) -> (texts, words, others, l)."""
        squares = self.perspectives.square()  # W_k meets both vectors, so neither needs l copies of its words
        weighted = squares * others[:, None] / (others.square() @ squares.T).sqrt()[..., None]  # (others, l, d)
        lengths = (states.square() @ squares.T + 1e-8).sqrt()  # (texts, words, l)
        return torch.einsum("awd,bld->awbl", states, weighted) / lengths[:, :, None]


def load_network(weights: Path) -> MatcherNetwork:
    network = MatcherNetwork()
    network.load_state_dict(load_file(weights))
    return network.eval()


class Matcher:
    """The trained matcher. A logit above zero says that the sentence more likely belongs to the query than not."""

    def __init__(self, minilm: MiniLM, weights: Path = WEIGHTS) -> None:
        self._minilm = minilm
        self._weights = weights
        self._words: Recent[Tensor] = Recent(4096)

    @torch.no_grad()
    def score(self, query: str, sentences: Sequence[str]) -> np.ndarray:
        asked = self._read([query])
        batches = [sentences[start : start + BATCH] for start in range(0, len(sentences), BATCH)]
        return torch.cat([torch.empty(0), *(self._network(asked, self._read(batch))[0] for batch in batches)]).numpy()

    def _read(self, texts: Sequence[str]) -> Reading:
        return self._network.read(self._words.remember_all(list(texts), self._minilm.embed_words))

    @cached_property
    def _network(self) -> MatcherNetwork:
        return load_network(self._weights)


class CosineMatcher:
    """Plain MiniLM cosine on the same scale: what the trained matcher is measured against."""

    def __init__(self, minilm: MiniLM) -> None:
        self._minilm = minilm
        self._vectors: Recent[np.ndarray] = Recent(4096)

    def score(self, query: str, sentences: Sequence[str]) -> np.ndarray:
        vectors = np.stack(self._vectors.remember_all([query, *sentences], self._minilm.embed_texts))
        return COSINE_TO_LOGIT * (vectors[1:] @ vectors[0] - EVEN_COSINE)
