"""Stand-ins for the models that know three colours and nothing else."""

import re
import zlib

import networkx as nx
import numpy as np
import torch
from PIL import Image

from assistant.readers.words import keywords
from assistant.second_look.matcher import CosineMatcher
from assistant.toolbox import Toolbox
from pretrained.lazy_image import LazyImage
from pretrained.runtime.cache import FeatureCache

COLOURS = ["red", "green", "blue"]


def picture(colour):
    return LazyImage(f"picture-{colour}", lambda: Image.new("RGB", (8, 8), colour))


def colour_of(picture):
    channels = np.asarray(picture.load()).mean(axis=(0, 1))
    return COLOURS[channels.argmax()] if np.ptp(channels) > 30 else "grey"


class ColourSiglip:
    name = weights = "colour siglip"

    def embed_picture(self, picture):
        return self.embed_texts([colour_of(picture)])[0]

    def embed_grid(self, picture):
        return np.tile(self.embed_picture(picture), (196, 1))

    def embed_texts(self, texts):
        return np.array([[float(colour in text.lower()) for colour in COLOURS] + [0] * 765 for text in texts])

    def recall(self, digest, vector):
        pass

    def logits(self, cosines):
        return 10 * cosines


class ColourVlm:
    """Plays BLIP or SmolVLM, and notes each photo that it is shown."""

    def __init__(self, name):
        self.name = name
        self.seen = []

    def answers(self, picture, question, beams):
        return [(self._look(picture), -0.1), ("a square", -3.0), ("squares", -3.5), ("paint", -4.0)]

    def answer(self, picture, prompt):
        return f"{self._look(picture).title()} wall.", -0.5

    def likelihoods(self, picture, question, answers):
        colour = self._look(picture) if picture else ""
        choices = {f"Answer: {letter}": text for letter, text in re.findall(r"^([A-Z])\. (.*)", question, re.MULTILINE)}
        return [[-0.1 if colour in choices.get(answer, answer).lower() else -5.0] for answer in answers]

    def yes(self, picture, question):
        return float(self._look(picture) in question)

    def _look(self, picture):
        self.seen.append(picture.digest)
        return colour_of(picture)


class BagOfWords:
    def embed_texts(self, texts):
        vectors = np.full((len(texts), 384), 1e-6)
        for vector, text in zip(vectors, texts, strict=True):
            vector[[zlib.crc32(word.encode()) % len(vector) for word in keywords(text)]] = 1
        return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)

    def embed_words(self, texts):
        return [torch.tensor(4 * self.embed_texts([*text.split(), "end"])).float() for text in texts]


class ColourDetector:
    name = "colour detector"

    def best_regions(self, picture, names, count):
        return np.tile([*ColourSiglip().embed_picture(picture)[:512], 0.1, 0.2, 0.5, 0.6], (count, 1))


class ColourGraphs:
    def undescribed(self):
        return self

    def of(self, picture, words=()):
        return nx.DiGraph(facts={}, scenery=[f"{colour_of(picture)} wall"])


def colour_toolbox(folder):
    return Toolbox(
        cache=FeatureCache(folder),
        siglip=ColourSiglip(),
        minilm=BagOfWords(),
        blip=ColourVlm("colour blip"),
        smolvlm=ColourVlm("colour smolvlm"),
        detector=ColourDetector(),
        graphs=ColourGraphs(),
        matcher=CosineMatcher(BagOfWords()),
        ocr=None,
        extractor=None,
    )
