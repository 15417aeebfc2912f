"""The frozen features that the trainable networks read, cached and put into batches."""

import json
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from assistant.reader import Details, Exhibit
from assistant.readers.networks.network import GRID, PHOTO_SIZE, REGION_SIZE, WORD_SIZE, Batch, Sight, Words
from assistant.toolbox import Toolbox
from pretrained.device import device
from pretrained.lazy_image import LazyImage
from pretrained.recent import Recent
from scene_graph.vocabulary import KINDS

REGIONS = 36
MOST_WORDS = 32
TEXTS_KEPT = 100_000  # about 600 MB; MiniLM is quick enough to redo the rest
_PARTS = {Sight.ALBUM: (0, 0), Sight.GRID: (GRID**2, PHOTO_SIZE), Sight.REGIONS: (REGIONS, REGION_SIZE)}


class Example(NamedTuple):
    question: str
    exhibits: Sequence[Exhibit]  # one, unless the network sees albums
    options: Sequence[str]


class Features:
    def __init__(self, toolbox: Toolbox) -> None:
        self._toolbox = toolbox
        self._words: Recent[Tensor] = Recent(TEXTS_KEPT)
        self._sentences: Recent[np.ndarray] = Recent(TEXTS_KEPT)

    def batch(self, examples: Sequence[Example], sight: Sight) -> Batch:
        """An example with fewer options than another is filled up with blank ones."""
        most = max(1, *(len(example.options) for example in examples))
        options = [text for each in examples for text in [*each.options, *[""] * (most - len(each.options))]]
        steps, channels = max(len(example.exhibits) for example in examples), len(Details._fields)
        photos = np.zeros((len(examples), steps, PHOTO_SIZE), np.float32)
        parts = np.zeros((len(examples), *_PARTS[sight]), np.float16)
        texts = np.zeros((len(examples), channels, steps, WORD_SIZE), np.float32)
        for row, example in enumerate(examples):
            for step, exhibit in enumerate(example.exhibits):
                if exhibit.picture and sight is not Sight.ALBUM:
                    parts[row] = self.parts(exhibit.picture, sight)
                if exhibit.picture and sight is not Sight.REGIONS:
                    photos[row, step] = self.whole(exhibit.picture)
            if sight is Sight.ALBUM:
                texts[row, :, : len(example.exhibits)] = self._details(example.exhibits)
        whole, pieces, written = (torch.from_numpy(each).to(device()).float() for each in (photos, parts, texts))
        present = torch.cat([written.any(-1), whole.any(-1)[:, None]], dim=1)
        return Batch(
            self.words([each.question for each in examples]), self.words(options), whole, pieces, written, present
        )

    def words(self, texts: Sequence[str]) -> Words:
        def embed(missing: list[str]) -> list[Tensor]:
            return [vectors[:MOST_WORDS].half() for vectors in self._toolbox.minilm.embed_words(missing)]

        vectors = self._words.remember_all(list(texts), embed)
        lengths = torch.tensor([len(each) for each in vectors])
        real = torch.arange(int(lengths.max())) < lengths[:, None]
        return Words(pad_sequence(vectors, batch_first=True).to(device()).float(), real.to(device()))

    def whole(self, picture: LazyImage) -> np.ndarray:
        siglip = self._toolbox.siglip
        return self._toolbox.cache.remember_array(picture.digest, siglip.name, lambda: siglip.embed_picture(picture))

    def parts(self, picture: LazyImage, sight: Sight) -> np.ndarray:
        siglip, detector, cache = self._toolbox.siglip, self._toolbox.detector, self._toolbox.cache
        if sight is Sight.GRID:
            return cache.remember_array(picture.digest, f"{siglip.name} grid", lambda: siglip.embed_grid(picture))
        recipe = json.dumps([detector.name, REGIONS, len(KINDS)])
        return cache.remember_array(picture.digest, recipe, lambda: detector.best_regions(picture, [*KINDS], REGIONS))

    def _details(self, exhibits: Sequence[Exhibit]) -> np.ndarray:
        """(channels, exhibits, 384), zero where a channel is empty."""
        texts = np.array([exhibit.details for exhibit in exhibits], object).T
        vectors = np.zeros((*texts.shape, WORD_SIZE), np.float32)
        if written := texts[texts != ""].tolist():
            # Unit vectors are made as long as a word's.
            vectors[texts != ""] = 6 * np.stack(self._sentences.remember_all(written, self._toolbox.minilm.embed_texts))
        return vectors
