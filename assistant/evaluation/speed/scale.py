"""Questions on synthetic libraries. They have no pixels for BLIP to check, and a check costs the same at any size."""

import functools
import os
import subprocess
import sys
from pathlib import Path
from statistics import fmean
from typing import Any

import numpy as np

from albums import synthetic
from albums.library import Library
from assistant.evaluation.speed.measuring import abstract_picture, peak_gigabytes, seconds
from pretrained import names
from pretrained.runtime.hub import with_revision

TOWNS = ("Lisbon", "Oslo", "Kyoto", "Lima")
RARE = ("lighthouse", "owl", "tractor", "violin", "giraffe", "igloo")  # each is in ten photos, whatever the size
COMMON = "sunset"  # in one photo in a hundred
WARMING = "When did we see the igloo in Lima?"
QUESTIONS = (
    "When did we last see a lighthouse?",
    "Where did we see the owl?",
    "Show me the tractor",
    "When did I first photograph a violin?",
    "Where did we see a giraffe in 2000?",
    "Show me a sunset",
    "When was I last in Lisbon?",
    "Where were we in January 2000?",
    "Show me photos from Oslo",
)
OF_EVERY_PHOTO = (
    "How many photos do I have?",
    "Which countries have I been to?",
    "In which year did I take the most photos?",
    "Photos per month",
    "When was my longest trip?",
    "Show me all my photos",
    "Thanks",
)
COLD = "When was I in Oslo?"
SPREAD, PLANTED = 0.005, 0.25


def build(home: Path, size: int, planted: float = PLANTED) -> dict[str, float]:
    """The vectors scatter around an abstract picture's. Some are moved towards one subject, and no other."""
    from pretrained.siglip import Siglip

    siglip, chance = Siglip(), np.random.default_rng(0)
    centre, phrases = siglip.embed_images([abstract_picture()])[0], siglip.embed_texts([*RARE, COMMON])
    directions = np.linalg.pinv(phrases).T

    def pixels_of(ids: range) -> np.ndarray:
        vectors, numbers = centre + SPREAD * chance.standard_normal((len(ids), 768), np.float32), np.array(ids)
        for at, direction in enumerate(directions):
            vectors[numbers % (size // 10 if at < len(RARE) else 100) == at + 1] += planted * direction
        return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)

    library = Library(home)
    synthetic.fill(library, size, TOWNS, (with_revision(names.SIGLIP), with_revision(names.MINILM)), pixels_of)
    return {"disk": library.store.file.stat().st_size / 1e9}


def build_with_pixels(home: Path, size: int) -> None:
    """With no subjects. Every row has the abstract picture as its thumbnail, so a look-alike can be checked."""
    from assistant import Assistant

    build(home, size, 0.0)
    assistant = Assistant.open(home)
    library, picture = assistant.library, home / "abstract.jpg"
    synthetic.count_as_indexed(library, assistant.passes)
    abstract_picture().save(picture)
    for thumbnail in map(library.derived.thumbnail, library.facet("digest", library.select()).values()):
        thumbnail.parent.mkdir(exist_ok=True)
        thumbnail.symlink_to(picture)


def ask(home: Path) -> dict[str, float]:
    """Start-up runs from before torch is imported to the first answer. No question is asked twice."""
    opened: list[Any] = []

    def start() -> None:
        from assistant import Assistant

        opened.append(Assistant.open(home))
        opened[0].subject_odds.check = lambda phrase, photo, glance: glance
        opened[0].subject_odds.look_closer = lambda phrase, photo: None
        opened[0].conversation().say(WARMING)

    def answer(question: str) -> None:
        if not opened[0].conversation().say(question).photos:
            raise RuntimeError(f"“{question}” found nothing, so its time would mean nothing")

    start_up = seconds(start)
    times = [seconds(functools.partial(answer, question)) for question in QUESTIONS]
    conversation = opened[0].conversation()
    whole = {question: seconds(functools.partial(conversation.say, question)) for question in OF_EVERY_PHOTO}
    return {**whole, "start-up": start_up, "question": fmean(times), "slowest": max(times), "memory": peak_gigabytes()}


def cold_start(home: Path) -> dict[str, float]:
    """The best of three processes each."""

    def best(*arguments: str) -> float:
        command, variables = [sys.executable, *arguments], os.environ | {"LOOKBACK_HOME": str(home)}
        return min(
            seconds(lambda: subprocess.run(command, env=variables, check=True, capture_output=True)) for _ in range(3)
        )

    return {"ask": best("-m", "ui.cli.main", "ask", COLD), "torch": best("-c", "import torch")}
