"""SigLIP 2: photos and phrases in one vector space."""

import functools
from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from PIL import Image

from pretrained import names
from pretrained.lazy_image import LazyImage
from pretrained.phrases import Phrases
from pretrained.runtime.attention import attend
from pretrained.runtime.batches import in_batches
from pretrained.runtime.device import device
from pretrained.runtime.merging import Patches
from pretrained.runtime.model import Pretrained, on_device
from pretrained.runtime.recent import Recent

TEXT_TOKENS = 64  # it was trained on lower-case text padded to this length, and reads the last position
MERGED = 9  # of the 196 patches, in each layer


class _ImageTower(Pretrained):
    architecture = "SiglipVisionModel"
    processor = "AutoImageProcessor"
    activity = "Looking closely"
    heavy_parts = ("encoder",)

    def vectors(self, images: Sequence[Image.Image], merged: int = MERGED) -> np.ndarray:
        with self.running() as parts:
            return in_batches(lambda batch: self._encode(batch, merged, *parts)[0], images)

    def vector_and_grid(self, image: Image.Image) -> tuple[np.ndarray, np.ndarray]:
        with self.running() as parts:
            vectors, patches = self._encode([image], MERGED, *parts)
            return vectors[0], patches.spread()[0].float().cpu().numpy()

    def _encode(
        self, images: Sequence[Image.Image], merged: int, network: Any, processor: Any
    ) -> tuple[np.ndarray, Patches]:
        """The network's own steps, with patches merged after each layer's attention."""
        pixels = on_device(processor(list(images), return_tensors="pt"))["pixel_values"]
        patches = Patches.apart(network.embeddings(pixels))
        for layer in network.encoder.layers:
            normal, attention = layer.layer_norm1(patches.states), layer.self_attn
            keys = attention.k_proj(normal)
            heard = attend(attention.q_proj(normal), keys, attention.v_proj(normal), patches.attention_bias)
            patches = patches.plus(attention.out_proj(heard)).merged(0 if self.exact else merged, keys)
            patches = patches.plus(layer.mlp(layer.layer_norm2(patches.states)))
        states, head = network.post_layernorm(patches.states), network.head
        probe = head.probe.expand(len(images), -1, -1)
        pooled, _ = head.attention(probe, states, states, key_padding_mask=patches.attention_bias)
        return _unit((pooled + head.mlp(head.layernorm(pooled)))[:, 0]), patches._replace(states=states)


class _TextTower(Pretrained):
    architecture = "SiglipModel"  # which also holds the scale of the logits
    processor = "AutoTokenizer"
    heavy_parts = ("text_model.encoder",)

    def vectors(self, texts: Sequence[str]) -> np.ndarray:
        with self.running() as (network, tokenizer):
            ids = tokenizer(list(texts), padding="max_length", max_length=TEXT_TOKENS, truncation=True).input_ids
            return in_batches(lambda batch: _unit(network.text_model(torch.tensor(batch, device=device()))[1]), ids)


class Siglip:
    """The towers load apart, since indexing needs only one and most questions only the other."""

    def __init__(self, name: str = names.SIGLIP, exact: bool = False, uses_shipped: bool = True) -> None:
        self._uses_shipped = uses_shipped and not exact
        self._image_tower, self._text_tower = _ImageTower(name, exact), _TextTower(name, exact)
        self._texts: Recent[np.ndarray] = Recent(8192)
        self._pictures: Recent[np.ndarray] = Recent(2048)

    @property
    def name(self) -> str:
        return self._image_tower.name

    @property
    def weights(self) -> str:
        return self._image_tower.weights

    @property
    def precision(self) -> str:
        return self._image_tower.precision

    def unload(self) -> None:
        self._image_tower.unload()
        self._text_tower.unload()

    def embed_images(self, images: Sequence[Image.Image]) -> np.ndarray:
        """Unit vectors, (images, 768)."""
        return self._image_tower.vectors(images)

    def embed_unmerged(self, images: Sequence[Image.Image]) -> np.ndarray:
        """Slower than `embed_images`, and keeps more of small things."""
        return self._image_tower.vectors(images, merged=0)

    def embed_picture(self, picture: LazyImage) -> np.ndarray:
        return self._pictures.remember(picture.digest, lambda: self.embed_images([picture.load()])[0])

    def recall(self, digest: str, vector: np.ndarray) -> None:
        """Takes a picture's vector from the library, so that it is not worked out again."""
        self._pictures.remember(digest, lambda: vector)

    def embed_grid(self, picture: LazyImage) -> np.ndarray:
        """The features of the 14 × 14 patches, row by row: (196, 768). Merged patches share theirs."""
        vector, grid = self._image_tower.vector_and_grid(picture.load())
        self.recall(picture.digest, vector)
        return grid

    def embed_texts(self, texts: Sequence[str]) -> np.ndarray:
        """Unit vectors, (texts, 768)."""
        texts, known = [text.lower() for text in texts], self._shipped.vectors
        new = [text for text in texts if text not in known]
        encoded = dict(zip(new, self._texts.remember_all(new, self._text_tower.vectors), strict=True))
        return np.stack([known[text] if text in known else encoded[text] for text in texts])

    def logits(self, cosines: np.ndarray) -> np.ndarray:
        """The model's own log-odds that a phrase is a photo's caption."""
        scale, bias = self._shipped.scale_and_bias or self.scale_and_bias()
        return cosines * scale + bias

    def scale_and_bias(self) -> tuple[float, float]:
        with self._text_tower.running() as (network, _):
            return network.logit_scale.float().exp().item(), network.logit_bias.item()

    @functools.cached_property
    def _shipped(self) -> Phrases:
        return Phrases.of(self.weights) if self._uses_shipped else Phrases()


def _unit(vectors: torch.Tensor) -> np.ndarray:
    return torch.nn.functional.normalize(vectors.float(), dim=-1).cpu().numpy()
