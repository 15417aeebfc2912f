"""SigLIP 2: photos and phrases in one vector space."""

from collections.abc import Sequence

import numpy as np
import torch
from PIL import Image

from models import names
from models.cache import Recent
from models.picture import Picture
from models.pretrained import Pretrained, on_device

BATCH = 16
TEXT_TOKENS = 64  # it was trained on lower-case text padded to this length, and reads the last position


class Siglip(Pretrained):
    architecture = "AutoModel"

    def __init__(self, name: str = names.SIGLIP) -> None:
        super().__init__(name)
        self._texts: Recent[np.ndarray] = Recent(8192)
        self._pictures: Recent[np.ndarray] = Recent(2048)

    def embed_images(self, images: Sequence[Image.Image]) -> np.ndarray:
        """Unit vectors, (images, 768)."""
        vectors = []
        for start in range(0, len(images), BATCH):
            with self.running() as (network, processor):
                inputs = processor(images=list(images[start : start + BATCH]), return_tensors="pt")
                vectors.append(_unit(network.vision_model(**on_device(inputs)).pooler_output))
        return np.concatenate(vectors)

    def embed_picture(self, picture: Picture) -> np.ndarray:
        return self._pictures.remember(picture.digest, lambda: self.embed_images([picture.load()])[0])

    def embed_texts(self, texts: Sequence[str]) -> np.ndarray:
        """Unit vectors, (texts, 768)."""
        return np.stack(self._texts.remember_all([text.lower() for text in texts], self._encode_texts))

    def logits(self, cosines: np.ndarray) -> np.ndarray:
        """The model's own log-odds that a phrase is a photo's caption."""
        with self.running() as (network, _):
            return cosines * network.logit_scale.float().exp().item() + network.logit_bias.item()

    def _encode_texts(self, texts: list[str]) -> np.ndarray:
        vectors = []
        for start in range(0, len(texts), BATCH):
            with self.running() as (network, processor):
                inputs = processor(
                    text=texts[start : start + BATCH],
                    padding="max_length",
                    max_length=TEXT_TOKENS,
                    truncation=True,
                    return_tensors="pt",
                )
                vectors.append(_unit(network.text_model(**on_device(inputs)).pooler_output))
        return np.concatenate(vectors)


def _unit(vectors: torch.Tensor) -> np.ndarray:
    return torch.nn.functional.normalize(vectors.float(), dim=-1).cpu().numpy()
