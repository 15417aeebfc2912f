"""MiniLM: sentence vectors, and the word features that Lookback's own networks start from."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch

from pretrained import names
from pretrained.runtime.device import device
from pretrained.runtime.model import Pretrained


class MiniLM(Pretrained):
    def __init__(self, name: str = names.MINILM) -> None:
        super().__init__(name)

    def embed_texts(self, texts: Sequence[str]) -> np.ndarray:
        """Unit vectors, (texts, 384)."""
        with self.running() as (encoder, _):
            return encoder.encode(list(texts), normalize_embeddings=True, show_progress_bar=False)

    def embed_words(self, texts: Sequence[str]) -> list[torch.Tensor]:
        """For each text, a vector for each word piece in its context: (pieces, 384), on the CPU."""
        with self.running() as (encoder, _):
            vectors = encoder.encode(list(texts), output_value="token_embeddings", show_progress_bar=False)
            return [each.float().cpu() for each in vectors]

    def _load(self, folder: Path) -> tuple[Any, Any]:
        from sentence_transformers import SentenceTransformer

        encoder = SentenceTransformer(str(folder), device=str(device()), local_files_only=True)
        return encoder.eval(), encoder.tokenizer
