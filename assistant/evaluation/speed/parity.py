"""What each model makes of the same photos, as it was published and as Lookback runs it."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

import numpy as np

from albums.files.decode import decode
from assistant.evaluation.speed.measuring import peak_gigabytes
from pretrained.lazy_image import LazyImage

THINGS = ("flower", "building", "person", "tree", "train")
PHOTOS = 4


def outputs(photos: Sequence[Path], exact: bool) -> dict[str, np.ndarray]:
    from pretrained.blip import Blip
    from pretrained.detector import Detector
    from pretrained.siglip import Siglip
    from pretrained.smolvlm import SmolVLM

    pictures = [LazyImage(str(path), partial(decode, path, 1024)) for path in photos[:PHOTOS]]
    siglip, detector, blip, smolvlm = (
        Siglip(exact=exact),
        Detector(exact=exact),
        Blip(exact=exact),
        SmolVLM(exact=exact),
    )
    asked = [(picture, f"Is there a {thing}?") for picture in pictures for thing in THINGS]
    return {
        "images": siglip.embed_images([picture.load() for picture in pictures]),
        "texts": siglip.embed_texts(THINGS),
        "OWL-ViT": np.array([detector.look(picture, THINGS)[1].max(axis=0) for picture in pictures]),
        "BLIP": np.array([blip.yes(*each) for each in asked]),
        "SmolVLM": np.array([smolvlm.yes(*each) for each in asked]),
        "memory": np.array(peak_gigabytes()),
    }


def compare(exact: dict[str, np.ndarray], quick: dict[str, np.ndarray]) -> dict[str, float]:
    return {
        **{f"SigLIP {name}, least cosine": (exact[name] * quick[name]).sum(1).min() for name in ("images", "texts")},
        **{
            f"{name}, largest change in a probability": np.abs(exact[name] - quick[name]).max()
            for name in ("OWL-ViT", "BLIP", "SmolVLM")
        },
    }
