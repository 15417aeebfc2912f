"""Indexing and rescanning, and their baselines."""

import os
import time
from collections.abc import Sequence, Sized
from pathlib import Path

import numpy as np
from PIL import Image

from albums.indexing.indexer import index_folder
from albums.indexing.lineup import every_pass, search_passes
from albums.indexing.progress import CAPTIONS, LOOKING, Progress
from albums.library import Library
from assistant.evaluation.speed.measuring import distinct_copies, peak_gigabytes, seconds
from pretrained import names
from pretrained.errors import LookbackError
from pretrained.lazy_encoders import encoders
from pretrained.runtime import hub

INDEXED, STOCK, STOCK_BATCH = 128, 24, 8
RESCANNED = 5000
REPEATS = 5


def stock_loop(originals: Sequence[Path], scratch: Path) -> dict[str, float]:
    import torch
    from transformers import AutoImageProcessor, AutoModel

    folder = hub.fetch(names.SIGLIP)
    network, processor = AutoModel.from_pretrained(folder), AutoImageProcessor.from_pretrained(folder)

    @torch.no_grad()
    def embed(paths: Sequence[Path]) -> None:
        for start in range(0, len(paths), STOCK_BATCH):
            images = [Image.open(path).convert("RGB") for path in paths[start : start + STOCK_BATCH]]
            network.get_image_features(**processor(images, return_tensors="pt"))

    embed(originals[:1])
    copies = distinct_copies(originals, scratch / "stock", STOCK)
    return {"photo": seconds(lambda: embed(copies)) / STOCK}


def index(originals: Sequence[Path], scratch: Path) -> dict[str, float]:
    """As for the stock loop, the model is loaded before the clock starts."""
    library, passes, reached = Library(scratch / "indexed"), search_passes(*encoders()), []

    def note(progress: Progress) -> None:
        if progress.stage in (CAPTIONS, LOOKING):
            reached.append(time.perf_counter())

    distinct_copies(originals, scratch / "first", 8)
    index_folder(library, scratch / "first", passes, lambda progress: None)
    distinct_copies(originals, scratch / "photos", INDEXED)
    start = time.perf_counter()
    whole = seconds(lambda: index_folder(library, scratch / "photos", passes, note))
    return {"photo": whole / INDEXED, "whole": whole, "metadata": reached[0] - start, "memory": peak_gigabytes()}


def every_step(originals: Sequence[Path], scratch: Path) -> dict[str, float]:
    """With faces and text too. It fails where there are no face models, rather than leave them out."""
    library = Library(scratch / "every")
    passes = every_pass()
    distinct_copies(originals, scratch / "every first", 8)
    index_folder(library, scratch / "every first", passes, lambda progress: None)
    if problem := library.faces.problem():
        raise LookbackError(f"{problem} Or set LOOKBACK_FACE_MODEL.")
    distinct_copies(originals, scratch / "every photo", INDEXED)
    return {"photo": seconds(lambda: index_folder(library, scratch / "every photo", passes, lambda at: None)) / INDEXED}


def rescan(scratch: Path) -> dict[str, float]:
    library, folder = Library(scratch / "rescanned"), scratch / "many"
    Image.new("RGB", (8, 8)).save(scratch / "tiny.jpg")
    distinct_copies([scratch / "tiny.jpg"], folder, RESCANNED)
    index_folder(library, folder, search_passes(_Filler(), _Filler()), lambda progress: None)

    def walk() -> None:
        for parent, _, files in os.walk(folder):
            for name in files:
                os.stat(f"{parent}/{name}")  # noqa: PTH116 (a Path would slow the baseline down)

    def again() -> None:
        index_folder(library, folder, search_passes(*encoders()), lambda progress: None)

    return {name: min(seconds(work) for _ in range(REPEATS)) for name, work in (("walk", walk), ("rescan", again))}


class _Filler:
    """Gives the rescan's library its vectors, which a rescan never reads."""

    weights, precision = hub.with_revision(names.SIGLIP), "float32"

    def embed_images(self, images: Sized) -> np.ndarray:
        return np.zeros((len(images), 768))

    embed_texts = embed_images
