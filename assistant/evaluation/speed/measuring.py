"""Clocks, memory, and the photos that are measured on."""

import os
import re
import resource
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from datetime import datetime, timedelta
from pathlib import Path

import numpy as np
from PIL import Image
from PIL.ExifTags import IFD, Base

TWELVE_MEGAPIXELS = (4000, 3000)
_EXIF_TIME = re.compile(rb"\d{4}:\d\d:\d\d \d\d:\d\d:\d\d")
GRAIN = 6  # a camera's noise is much of what makes its files slow to decode


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def peak_gigabytes() -> float:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e9


def gigabytes_now() -> float:
    return int(subprocess.check_output(["ps", "-o", "rss=", "-p", str(os.getpid())])) * 1024 / 1e9


def abstract_picture() -> Image.Image:
    return Image.linear_gradient("L").convert("RGB")


def sample_photos(folder: Path) -> list[Path]:
    """scikit-learn's flower and pagoda, enlarged to a phone's size."""
    from sklearn.datasets import load_sample_image

    folder.mkdir()
    exif = Image.Exif()
    exif[IFD.Exif] = {Base.DateTimeOriginal: "2020:01:01 12:00:00"}
    for name in ("flower.jpg", "china.jpg"):
        pixels = np.asarray(Image.fromarray(load_sample_image(name)).resize(TWELVE_MEGAPIXELS), np.int16)
        grain = np.random.default_rng(0).integers(-GRAIN, GRAIN, pixels.shape[:2], np.int16)[..., None]
        Image.fromarray((pixels + grain).clip(0, 255).astype(np.uint8)).save(folder / name, quality=92, exif=exif)
    return [folder / "flower.jpg", folder / "china.jpg"]


def distinct_copies(originals: Sequence[Path], folder: Path, count: int) -> list[Path]:
    """Each gets a time of its own, or it would be taken for a copy. Bytes after a JPEG's end change its hash."""
    copies = [folder / str(number // 500) / f"{number}.jpg" for number in range(count)]
    for number, copy in enumerate(copies):
        copy.parent.mkdir(parents=True, exist_ok=True)
        taken = f"{datetime(2020, 1, 1) + timedelta(minutes=number):%Y:%m:%d %H:%M:%S}".encode()
        copy.write_bytes(_EXIF_TIME.sub(taken, originals[number % len(originals)].read_bytes()) + os.urandom(8))
    return copies
