"""FVTA: focal visual-text attention (Liang, Jiang, Cao, Li and Hauptmann, CVPR 2018).

A step of each sequence is one photo: its SigLIP vector, or MiniLM's vector of its text in that channel.
"""

import torch
from torch import Tensor, nn

from assistant.readers.networks.network import (
    PHOTO_SIZE,
    WIDTH,
    WORD_SIZE,
    Batch,
    Network,
    Recurrent,
    Sight,
    Verdict,
    WholeProjection,
    Words,
    masked_softmax,
)

REACH = 1  # the time window is a step and one on each side
SHARPNESS = 10  # tanh alone lets no step weigh over e² times another, too little among dozens of photos


def similarity(a: Tensor, b: Tensor, w: Tensor) -> Tensor:
    """w·[a∘b; (a−b)²] for every pair, multiplied out so that no vector is built for each: (…, I, J)."""
    product, difference = w.chunk(2)
    squares = (a.square() @ difference)[..., :, None] + (b.square() @ difference)[..., None, :]
    return (a * (product - 2 * difference)) @ b.mT + squares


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
        alike = torch.cat([torch.ones(WIDTH), torch.zeros(WIDTH)]) / WIDTH**0.5
        self.w_s, self.w_q = nn.Parameter(alike.clone()), nn.Parameter(alike.clone())
        self.option = nn.Linear(5 * WIDTH, 1)
        self.classifier = nn.Linear(3 * WIDTH, answers)
        nn.init.orthogonal_(self.text.weight)
        nn.init.zeros_(self.w_c.weight)
        nn.init.constant_(self.w_c.bias, 0.4)  # each step starts as about the mean of its window
        nn.init.constant_(self.option.weight[:, 3 * WIDTH : 4 * WIDTH], 0.3)

    def forward(self, batch: Batch) -> Verdict:
        words, q = self._words(batch.question)  # Q (B, M, W), q (B, W)
        e = self._words(batch.options)[1].view(len(q), -1, WIDTH)  # (B, O, W)
        context = self._context(batch)  # H (B, K, T, W)
        focal = context if self.ablation == "no-time" else self.correlation(context, q)[:, None] @ context  # F
        h, within = self.attend(focal, batch.present, words, batch.question.real)
        heeded = masked_softmax(similarity(h[:, None], words, self.w_q).tanh(), batch.question.real[:, None])
        g, h = self.dropout(heeded @ words), self.dropout(h[:, None])  # (B, 1, W)
        options = self.option(torch.cat([g.expand_as(e), h.expand_as(e), e, h * e, g * e], dim=-1))[..., 0]
        # Without pixels, the photos are ranked by the attention on their texts.
        on_photos = torch.where(batch.present[:, -1].any(-1, keepdim=True), within[:, -1], within.sum(1))
        attention = on_photos / on_photos.sum(-1, keepdim=True).clamp(min=1e-9)
        return Verdict(options, self.classifier(torch.cat([g, h, g * h], dim=-1))[:, 0], attention)

    def correlation(self, context: Tensor, q: Tensor) -> Tensor:
        """C_ij = tanh Σ_k w_c·(W_h s(H_ki, H_kj) + q) within the window, (B, T, T)."""
        real = context.ne(0).any(-1)  # (B, K, T)
        terms = similarity(context, context, self.w_c.weight[0] @ self.w_h.weight) + self.w_c(q)[..., None, None]
        steps = torch.arange(context.shape[2], device=q.device)
        return (terms * (real[..., None] & real[..., None, :])).sum(1).tanh() * (
            (steps[:, None] - steps).abs() <= REACH
        )

    def attend(self, focal: Tensor, present: Tensor, words: Tensor, real: Tensor) -> tuple[Tensor, Tensor]:
        """The context h (B, W), and the attention A within each sequence, (B, K, T)."""
        kernel = similarity(focal, words[:, None], self.w_s).tanh()  # S (B, K, T, M)
        strongest = kernel.masked_fill(~real[:, None, None], -1).amax(-1)  # (B, K, T)
        within = masked_softmax(SHARPNESS * strongest, present)
        across = masked_softmax(strongest.masked_fill(~present, -1).amax(-1), present.any(-1))  # (B, K)
        return torch.einsum("bk,bkt,bktw->bw", across, within, focal), within

    def _words(self, words: Words) -> tuple[Tensor, Tensor]:
        """Each BiLSTM adds to its input, so that a small training set need not teach it what the words mean."""
        vectors = self.text(words.vectors) * words.real[..., None]
        states, final = self.read_words(Words(vectors, words.real))
        return vectors + states, vectors.sum(1) / words.real.sum(1, keepdim=True) + final

    def _context(self, batch: Batch) -> Tensor:
        _, channels, length = batch.present.shape
        steps = torch.arange(length, device=batch.present.device)
        in_album = steps <= (steps * batch.present.any(1)).amax(1, keepdim=True)  # (B, T)
        texts, photos = self.text(batch.texts), self.pixels(batch.photos) * batch.present[:, -1, :, None]
        sequences = Words(texts.flatten(0, 1), in_album.repeat_interleave(channels - 1, dim=0))
        texts = texts + self.read_texts(sequences)[0].view_as(texts)
        photos = self.dropout(photos) + self.read_photos(Words(photos, in_album))[0]
        return torch.cat([texts, photos[:, None]], dim=1) * batch.present[..., None]
