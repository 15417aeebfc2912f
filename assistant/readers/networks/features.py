"""The frozen features that the trainable networks read, cached and put into batches."""

import json
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from assistant.reader import Details, Exhibit
from assistant.readers.networks.network import GRID, PHOTO_SIZE, REGION_SIZE, WORD_SIZE, Batch, Meanings, Sight, Words
from assistant.toolbox import Toolbox
from pretrained.lazy_image import LazyImage
from pretrained.runtime.device import device
from pretrained.runtime.recent import Recent
from scene_graph.vocabulary import KINDS

REGIONS = 36
MOST_WORDS = 32
TEXTS_KEPT = 100_000  # about 600 MB; MiniLM is quick enough to redo the rest
TEXT_CHANNELS = len(Details._fields) + 1  # the last is for any other text, such as tags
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
        examples = [each._replace(options=[*each.options, *[""] * (most - len(each.options))]) for each in examples]
        steps = max(len(example.exhibits) for example in examples)
        photos = np.zeros((len(examples), steps, PHOTO_SIZE), np.float32)
        parts = np.zeros((len(examples), *_PARTS[sight]), np.float16)
        texts = np.full((len(examples), TEXT_CHANNELS, steps), "", object)
        asked = np.full((len(examples), 1 + 2 * most), "", object)
        for row, example in enumerate(examples):
            for step, exhibit in enumerate(example.exhibits):
                if exhibit.picture and sight is not Sight.ALBUM:
                    parts[row] = self.parts(exhibit.picture, sight)
                if exhibit.picture and sight is not Sight.REGIONS:
                    photos[row, step] = self.whole(exhibit.picture)
            if sight is Sight.ALBUM:
                texts[row, :, : len(example.exhibits)] = np.array([*map(_channels, example.exhibits)], object).T
            if any(texts[row].flat):
                question, _, options = example
                asked[row] = [question, *options, *(f"{question} {option}" for option in options)]
        arrays = (photos, parts, self._sentence_vectors(texts), self._sentence_vectors(asked))
        whole, pieces, written, meant = (torch.from_numpy(each).to(device()).float() for each in arrays)
        return Batch(
            question=self.words([each.question for each in examples]),
            options=self.words([option for each in examples for option in each.options]),
            photos=whole,
            parts=pieces,
            texts=written,
            present=torch.cat([torch.from_numpy(texts != "").to(device()), whole.any(-1)[:, None]], dim=1),
            meanings=Meanings(*meant.split([1, most, most], dim=1)),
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

    def _sentence_vectors(self, texts: np.ndarray) -> np.ndarray:
        """(…, 384), zero for an empty text."""
        vectors = np.zeros((*texts.shape, WORD_SIZE), np.float32)
        if written := texts[texts != ""].tolist():
            vectors[texts != ""] = self._sentences.remember_all(written, self._toolbox.minilm.embed_texts)
        return vectors


def _channels(exhibit: Exhibit) -> list[str]:
    return [*exhibit.details, " ".join(text for text in exhibit.texts if text not in exhibit.details)]
