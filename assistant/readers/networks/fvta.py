"""FVTA: focal visual-text attention (Liang, Jiang, Cao, Li and Hauptmann, CVPR 2018).

A step of each sequence is one photo: its SigLIP vector, or MiniLM's vector of its text in that channel.
Untrained, it rates an option by the best cosine between a text and the question with that option. All that is
learned is added to this, and starts at zero.
"""

import torch
from torch import Tensor, nn

from assistant.readers.networks.network import (
    PHOTO_SIZE,
    WIDTH,
    WORD_SIZE,
    Batch,
    Meanings,
    Network,
    Recurrent,
    Sight,
    Verdict,
    WholeProjection,
    Words,
    masked_softmax,
)

REACH = 1  # the time window is a step and one on each side
WORD_LENGTH = 6  # of MiniLM's vector for a word; those of its sentences have length one
LOGITS_PER_COSINE = 10  # training rescales it, for the options and for the attention
DIAL_SPEED = 10
DAMPING = 0.1  # of what the BiLSTMs add: at full pace they memorise a few hundred albums within an epoch


def similarity(a: Tensor, b: Tensor, w: Tensor) -> Tensor:
    """w·[a∘b; (a−b)²] for every pair, multiplied out so that no vector is built for each: (…, I, J)."""
    product, difference = w.chunk(2)
    squares = (a.square() @ difference)[..., :, None] + (b.square() @ difference)[..., None, :]
    return (a * (product - 2 * difference)) @ b.mT + squares


def focal_attention(kernel: Tensor, present: Tensor) -> tuple[Tensor, Tensor]:
    """From logits (…, K, T) to the attention A within each sequence, (…, K, T), and B across them, (…, K, 1)."""
    across = masked_softmax(_best(kernel, present, -1), present.any(-1))
    return masked_softmax(kernel, present), across[..., None]


class Dial(nn.Module):
    """One learned number. Adam moves all weights at one pace, and a number that acts alone has further to go."""

    def __init__(self, start: float = 0.0) -> None:
        super().__init__()
        self.start = start
        self.turn = nn.Parameter(torch.zeros(()))

    def forward(self) -> Tensor:
        return self.start + DIAL_SPEED * self.turn


class Fvta(Network):
    sight = Sight.ALBUM
    ablations = ("no-time",)

    def __init__(self, answers: int, ablation: str = "") -> None:
        super().__init__(answers, ablation)
        self.text = nn.Linear(WORD_SIZE, WIDTH, bias=False)  # shared, so that equal words start out alike
        self.pixels = WholeProjection(PHOTO_SIZE)
        self.read_words, self.read_texts, self.read_photos = Recurrent(WIDTH), Recurrent(WIDTH), Recurrent(WIDTH)
        self.w_h = nn.Linear(2 * WIDTH, WIDTH, bias=False)
        self.w_c = nn.Linear(WIDTH, 1)
        self.w_s, self.w_q = nn.Parameter(torch.zeros(2 * WIDTH)), nn.Parameter(torch.zeros(2 * WIDTH))
        self.option = nn.Linear(5 * WIDTH, 1)
        self.classifier = nn.Linear(3 * WIDTH, answers)
        self.by_statement, self.by_option, self.by_photo = Dial(1), Dial(), Dial()  # the terms of an option's kernel
        self.log_sharpness, self.breadth = Dial(), Dial()
        nn.init.orthogonal_(self.text.weight)
        for addition in (*self.w_c.parameters(), *self.option.parameters()):
            nn.init.zeros_(addition)

    def forward(self, batch: Batch) -> Verdict:
        words, q = self._words(batch.question)  # Q (B, M, W), q (B, W)
        e = self._words(batch.options)[1].view(len(q), -1, WIDTH)  # (B, O, W)
        states = self._context(batch)  # H (B, K, T, W)
        cosines = _cosines(batch.texts, batch.meanings)  # (B, K, T, 1 + 2 O)
        if self.ablation != "no-time":
            # F = H + C H. A product with F is the same sum of the products with H.
            correlation = self.correlation(states, q)[:, None]
            states, cosines = states + correlation @ states, cosines + correlation @ cosines
        to_question, to_options, to_statements = cosines.movedim(-1, 1).split([1, e.shape[1], e.shape[1]], dim=1)

        present = batch.present[:, None]  # (B, 1, K, T)
        kernel = to_question + self._word_kernel(states, words, batch.question.real)[:, None]  # S (B, 1, K, T)
        # A caption may match the question while the same photo's date holds the answer.
        by_photo = self.by_photo() * (_best(kernel, present, -2) * present.any(-2))[..., None, :]  # (B, 1, 1, T)
        within, across = self._attend(kernel + by_photo, present)
        h = torch.einsum("bokt,bktw->bow", within * across, states)  # (B, 1, W)
        heeded = masked_softmax(similarity(h, words, self.w_q).tanh(), batch.question.real[:, None])
        g, h = self.dropout(heeded @ words), self.dropout(h)  # (B, 1, W)

        support = self._support(self.by_statement() * to_statements + self.by_option() * to_options + by_photo, present)
        learned = self.option(torch.cat([g.expand_as(e), h.expand_as(e), e, h * e, g * e], dim=-1))[..., 0]
        answers = self.classifier(torch.cat([g, h, g * h], dim=-1))[:, 0]
        return Verdict(
            LOGITS_PER_COSINE * support + DAMPING * learned, answers, _on_photos(within[:, 0], batch.present)
        )

    def correlation(self, context: Tensor, q: Tensor) -> Tensor:
        """C_ij = tanh Σ_k w_c·(W_h s(H_ki, H_kj) + q) within the window, (B, T, T)."""
        real = context.ne(0).any(-1)  # (B, K, T)
        terms = similarity(context, context, self.w_c.weight[0] @ self.w_h.weight) + self.w_c(q)[..., None, None]
        steps = torch.arange(context.shape[2], device=q.device)
        in_window = (steps[:, None] - steps).abs() <= REACH
        return (DAMPING * terms * (real[..., None] & real[..., None, :])).sum(1).tanh() * in_window

    def _word_kernel(self, focal: Tensor, words: Tensor, real: Tensor) -> Tensor:
        """max_m tanh(w_s·s(F_kt, Q_m)), (B, K, T)."""
        return _best(similarity(focal, words[:, None], DAMPING * self.w_s).tanh(), real[:, None, None], -1)

    def _attend(self, kernel: Tensor, present: Tensor) -> tuple[Tensor, Tensor]:
        return focal_attention(LOGITS_PER_COSINE * self.log_sharpness().exp() * kernel, present)

    def _support(self, kernel: Tensor, present: Tensor) -> Tensor:
        """From each option's kernel (B, O, K, T) to (B, O): its peak, which `breadth` moves to its attended mean."""
        within, across = self._attend(kernel, present)
        peak = _best(kernel, present, (-2, -1)) * present.any((-2, -1))
        return peak.lerp((within * across * kernel).sum((-2, -1)), self.breadth())

    def _words(self, words: Words) -> tuple[Tensor, Tensor]:
        """Each BiLSTM adds to its input, so that a small training set need not teach it what the words mean."""
        vectors = self.text(words.vectors) * words.real[..., None]
        states, final = self.read_words(Words(vectors, words.real))
        return vectors + states, vectors.sum(1) / words.real.sum(1, keepdim=True) + final

    def _context(self, batch: Batch) -> Tensor:
        _, channels, length = batch.present.shape
        steps = torch.arange(length, device=batch.present.device)
        in_album = steps <= (steps * batch.present.any(1)).amax(1, keepdim=True)  # (B, T)
        texts, photos = WORD_LENGTH * self.text(batch.texts), self.pixels(batch.photos) * batch.present[:, -1, :, None]
        sequences = Words(texts.flatten(0, 1), in_album.repeat_interleave(channels - 1, dim=0))
        texts = texts + self.read_texts(sequences)[0].view_as(texts)
        photos = self.dropout(photos) + self.read_photos(Words(photos, in_album))[0]
        return torch.cat([texts, photos[:, None]], dim=1) * batch.present[..., None]


def _cosines(texts: Tensor, meanings: Meanings) -> Tensor:
    """Of each step with the question, the options and the statements. Those of the pixels' channel are zero."""
    return nn.functional.pad(texts @ torch.cat(meanings, dim=1)[:, None].mT, (0, 0, 0, 0, 0, 1))


def _best(values: Tensor, real: Tensor, dim: int | tuple[int, ...]) -> Tensor:
    return values.masked_fill(~real, -1e4).amax(dim)


def _on_photos(within: Tensor, present: Tensor) -> Tensor:
    """The evidence, (B, T). Without pixels, the photos are ranked by the attention on their texts."""
    attention = torch.where(present[:, -1].any(-1, keepdim=True), within[:, -1], within.sum(1))
    return attention / attention.sum(-1, keepdim=True).clamp(min=1e-9)
