"""Runs the parts, and sets each figure beside its baseline."""

import multiprocessing
import os
import shutil
import tempfile
from collections.abc import Callable, Collection, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from assistant.evaluation.speed import answering, faces, indexing, parity, scale
from assistant.evaluation.speed.measuring import sample_photos
from pretrained import names
from pretrained.runtime import hub

T = TypeVar("T")

SERVED = 100_000
FACES = (20_000, 100_000)


@dataclass(frozen=True)
class Figure:
    work: str
    value: float
    unit: str = ""
    baseline: float | None = None
    against: str = ""  # what the baseline is


def measure(originals: Sequence[Path], parts: Collection[str], sizes: Sequence[int], room: Path) -> Iterator[Figure]:
    """Without `originals`, enlarged sample photos are indexed. Its files are made in `room`, and removed."""
    for name in names.USES:
        hub.fetch(name)
    os.environ.update(TRANSFORMERS_VERBOSITY="error", HF_HUB_DISABLE_PROGRESS_BARS="1")  # for the baselines' processes
    with tempfile.TemporaryDirectory(dir=room) as folder:
        scratch = Path(folder)
        samples = _apart(sample_photos, scratch / "samples")
        if "index" in parts:
            yield from _indexing(originals or samples, scratch)
        if "scale" in parts:
            yield from _scale(sizes, scratch)
        if "faces" in parts:
            yield from _faces(scratch)
        if "answers" in parts:
            yield from _answers(samples, scratch)
        if "parity" in parts:
            exact, quick = (_apart(parity.outputs, originals or samples, exact) for exact in (True, False))
            yield Figure("Memory, four models", float(quick["memory"]), "GB", float(exact["memory"]), "as published")
            yield from (Figure(name, float(value)) for name, value in parity.compare(exact, quick).items())


def _indexing(originals: Sequence[Path], scratch: Path) -> Iterator[Figure]:
    stock, own = (_apart(work, originals, scratch) for work in (indexing.stock_loop, indexing.index))
    yield Figure("Index a photo", own["photo"], "s", stock["photo"], "stock SigLIP loop")
    yield Figure("Dates and places usable", own["metadata"], "s", own["whole"], "full indexing")
    yield Figure("Memory, indexing", own["memory"], "GB")
    every = _apart(indexing.every_step, originals, scratch)
    yield Figure("Every pass on a photo", every["photo"], "s", stock["photo"], "stock SigLIP loop")
    again = _apart(indexing.rescan, scratch)
    yield Figure(f"Rescan {indexing.RESCANNED:,} files", again["rescan"], "s", again["walk"], "walk with stat")


def _scale(sizes: Sequence[int], scratch: Path) -> Iterator[Figure]:
    smallest: dict[str, float] = {}
    for size in sorted(sizes):
        found = _apart(scale.build, scratch / "scale", size) | _apart(scale.ask, scratch / "scale")
        cold = scale.cold_start(scratch / "scale")
        shutil.rmtree(scratch / "scale")
        yield Figure(f"{size:,} photos: a cold “lookback ask”", cold["ask"], "s", cold["torch"], "import torch")
        for name in found:
            unit = "GB" if name in ("memory", "disk") else "s"
            against = f"{min(sizes):,} photos" if smallest else ""
            yield Figure(f"{size:,} photos: {name}", found[name], unit, smallest.get(name), against)
        smallest = smallest or found


def _faces(scratch: Path) -> Iterator[Figure]:
    few, many = (_apart(faces.group, scratch / f"faces {size}", size) for size in FACES)
    for name, work in (("all", "Group"), ("added", f"Add {faces.ADDED} to"), ("memory", "Memory for")):
        unit = "GB" if name == "memory" else "s"
        yield Figure(f"{work} {FACES[1]:,} faces", many[name], unit, few[name], f"{FACES[0]:,} faces")


def _answers(samples: Sequence[Path], scratch: Path) -> Iterator[Figure]:
    _apart(scale.build_with_pixels, scratch / "served", SERVED)
    stock = _apart(answering.stock_blip, samples)["question"]
    cold, ready = (_apart(answering.serve, scratch / "served", samples, prepared) for prepared in (False, True))
    yield Figure("A visual question", (cold["first"] + ready["first"]) / 2, "s", stock, "stock BLIP")
    yield Figure("A follow-up", (cold["follow-up"] + ready["follow-up"]) / 2, "s", stock, "stock BLIP")
    yield Figure("That's wrong, with nothing prepared", cold["wrong"], "s", stock, "stock BLIP")
    yield Figure("That's wrong, after ten seconds", ready["wrong"], "s", cold["wrong"], "nothing prepared")
    yield Figure(f"Memory, serving {SERVED:,} photos", max(cold["memory"], ready["memory"]), "GB")
    yield Figure("Memory, once idle", max(cold["idle"], ready["idle"]), "GB")


def _apart(work: Callable[..., T], *arguments: Any) -> T:
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
        return process.submit(work, *arguments).result()
