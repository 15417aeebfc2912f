"""OWL-ViT: finds things by any name."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from scipy.special import expit

from pretrained import names as model_names
from pretrained.lazy_image import Box, LazyImage
from pretrained.runtime.model import Pretrained, on_device
from pretrained.runtime.recent import Recent
from pretrained.text.english import singular

SIDE, QUICK_SIDE = 768, 384  # pixels; the second is a quarter of the work
LEAST_SCORE = 0.12
SHARE_OF_BEST = 0.45  # scores differ between names and photos, so each name's best box sets the bar for its others
SAME_BOX = 0.55  # intersection over union
INSIDE, APART = 0.85, 0.5  # the share of the smaller box that lies in the other
RIVAL = 0.75  # a nested box with less than this share of the other's score is a part or a duplicate
MOST_BOXES = 150
MOST_COUNTED = 30
FAINTEST = 0.01
COUNT_WEIGHTS = Path(__file__).parent / "counting.json"  # from `lookback train counting`
# The network scores a general word far below the words that it covers.
COVERS = {
    "person": ("man", "woman", "boy", "girl"),
    "child": ("boy", "girl"),
    "kid": ("child", "boy", "girl"),
    "animal": ("dog", "cat", "horse", "cow", "sheep", "bird", "bear", "deer", "elephant", "giraffe", "zebra"),
    "vehicle": ("car", "truck", "bus", "van", "motorcycle"),
}


@dataclass(frozen=True)
class Detection:
    name: str
    score: float
    box: Box


class Count(NamedTuple):
    number: int
    probability: float


@dataclass(frozen=True)
class Regions:
    """What the network makes of a picture before it hears any name."""

    boxes: np.ndarray  # (576, 4)
    features: np.ndarray  # (576, 512), unit vectors
    shift: np.ndarray  # (576, 1)
    scale: np.ndarray  # (576, 1)


class Detector(Pretrained):
    architecture = "OwlViTForObjectDetection"
    activity = "Finding the things in the photo"
    heavy_parts = ("owlvit",)

    def __init__(self, name: str = model_names.OWLVIT, exact: bool = False) -> None:
        super().__init__(name, exact)
        self._regions: Recent[Regions] = Recent(64)
        self._queries: Recent[np.ndarray] = Recent(16384)

    def find(self, picture: LazyImage, names: Sequence[str], side: int = SIDE) -> list[Detection]:
        """The things in the picture, best first. A box goes to the name that fits it best."""
        if not names:
            return []
        boxes, scores = self.look(picture, names, side)
        winners, best = scores.argmax(axis=1), scores.max(axis=1)
        found = []
        for winner in np.unique(winners[best >= LEAST_SCORE]):
            own = np.where(winners == winner, best, 0)
            for index in distinct(boxes, own, max(LEAST_SCORE, SHARE_OF_BEST * own.max())):
                left, top, right, bottom = boxes[index].tolist()
                found.append(Detection(names[winner], float(own[index]), (left, top, right, bottom)))
        return sorted(found, key=lambda detection: -detection.score)

    def count(self, picture: LazyImage, name: str) -> list[Count]:
        """How many of a thing the picture holds: each possible number, likeliest first."""
        return likely_counts(self.box_scores(picture, name))

    def box_scores(self, picture: LazyImage, name: str) -> np.ndarray:
        """Those of the distinct boxes that may hold a thing, best first."""
        name = singular(name.lower())
        boxes, scores = self.look(picture, [name, *COVERS.get(name, ())])
        best = scores.max(axis=1)
        return best[distinct(boxes, best, FAINTEST)]

    def look(self, picture: LazyImage, names: Sequence[str], side: int = SIDE) -> tuple[np.ndarray, np.ndarray]:
        """Every candidate box, (boxes, 4), and each one's score for each name, (boxes, names)."""
        regions = self._regions.remember((picture.digest, side), lambda: self._encode_picture(picture, side))
        return regions.boxes, self._scores(regions, names)

    def best_regions(self, picture: LazyImage, names: Sequence[str], count: int) -> np.ndarray:
        """The boxes likeliest to hold any of the things, from a quick look: (count, 512 features and the box)."""
        regions = self._encode_picture(picture, QUICK_SIDE)
        best = np.argsort(-self._scores(regions, names).max(axis=1))[:count]
        return np.concatenate([regions.features[best], regions.boxes[best]], axis=1)

    def _scores(self, regions: Regions, names: Sequence[str]) -> np.ndarray:
        queries = np.stack(self._queries.remember_all([name.lower() for name in names], self._encode_names))
        return expit((regions.features @ queries.T + regions.shift) * regions.scale)

    def _encode_picture(self, picture: LazyImage, side: int = SIDE) -> Regions:
        image = picture.load()
        with self.running() as (network, processor):
            pixels = processor.image_processor(image, size={"height": side, "width": side}, return_tensors="pt")
            grid, _ = network.image_embedder(**on_device(pixels), interpolate_pos_encoding=side != SIDE)
            cells, head = grid.flatten(1, 2), network.class_head  # (1, 576, 768)
            # The box bias is added in full precision: half precision would move the boxes by pixels.
            bias = network.compute_box_bias(*grid.shape[1:3])
            centre, size = (network.box_head(cells)[0].float().cpu() + bias).sigmoid().split(2, dim=1)
            return Regions(
                boxes=torch.cat([centre - size / 2, centre + size / 2], dim=1).clamp(0, 1).numpy(),
                features=torch.nn.functional.normalize(head.dense0(cells)[0].float(), dim=-1).cpu().numpy(),
                shift=head.logit_shift(cells)[0].float().cpu().numpy(),
                scale=(head.elu(head.logit_scale(cells)[0].float()) + 1).cpu().numpy(),
            )

    def _encode_names(self, names: list[str]) -> np.ndarray:
        with self.running() as (network, processor):
            prompts = [f"a photo of a {name}" for name in names]
            inputs = processor.tokenizer(prompts, padding=True, truncation=True, max_length=16, return_tensors="pt")
            pooled = network.owlvit.text_model(**on_device(inputs)).pooler_output
            return torch.nn.functional.normalize(network.owlvit.text_projection(pooled).float(), dim=-1).cpu().numpy()


def overlaps(first: np.ndarray, second: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each first box with each second one: intersection over union, and the share of the first in the second."""
    corners = np.maximum(first[:, None, :2], second[:, :2]), np.minimum(first[:, None, 2:], second[:, 2:])
    shared = (corners[1] - corners[0]).clip(0).prod(axis=2)
    area, other_area = ((boxes[:, 2:] - boxes[:, :2]).prod(axis=1).clip(1e-9) for boxes in (first, second))
    return shared / (area[:, None] + other_area - shared), shared / area[:, None]


def distinct(boxes: np.ndarray, scores: np.ndarray, least: float) -> list[int]:
    """One box for each thing, best first: no second box on it, none on a part of it, none around a group."""
    order = np.argsort(-scores)[: min(MOST_BOXES, np.count_nonzero(scores >= least))]
    scores = scores[order]
    same, inside = overlaps(boxes[order], boxes[order])
    nested = np.maximum(inside, inside.T)
    repeats = (same > SAME_BOX) | ((nested > INSIDE) & (scores[:, None] < RIVAL * scores))
    members = (inside.T > INSIDE) & (same <= SAME_BOX) & (scores > RIVAL * scores[:, None])  # (box, boxes in it)
    kept: list[int] = []
    for rank, held in enumerate(members):
        is_group = (nested[np.ix_(held, held)] < APART).any()
        if not is_group and not repeats[rank, kept].any():
            kept.append(rank)
    return order[kept].tolist()


def count_features(scores: np.ndarray) -> np.ndarray:
    """For k = 1, 2, ...: what tells whether the k-th best box is real, (MOST_COUNTED, 5)."""
    scores = np.concatenate([scores, np.zeros(MOST_COUNTED)])[:MOST_COUNTED].clip(FAINTEST / 2, 0.999)
    logits, rank = np.log(scores / (1 - scores)), np.arange(1, MOST_COUNTED + 1)
    return np.stack([logits, logits[0] * (rank > 1), rank == 1, np.log(rank), np.ones(MOST_COUNTED)], axis=1)


def likely_counts(scores: np.ndarray, weights: Sequence[float] = ()) -> list[Count]:
    """From the distinct boxes' scores, best first. Nothing is counted that has no box."""
    real = expit(count_features(scores) @ (weights or json.loads(COUNT_WEIGHTS.read_bytes())))
    at_least = np.minimum.accumulate(real)[: len(scores)]
    exactly = -np.diff([1, *at_least, 0])
    return [Count(int(number), float(exactly[number])) for number in np.argsort(-exactly) if exactly[number] > 0]
