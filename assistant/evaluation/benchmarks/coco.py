"""COCO's photos, which VQA and A-OKVQA both ask about."""

from collections.abc import Collection

from assistant.evaluation.benchmarks.benchmark import Source
from assistant.evaluation.records import Download
from pretrained.errors import LookbackError


def sources(download: Download, image_ids: Collection[int]) -> dict[int, Source]:
    """By image id, which ends a file's name in every release: COCO_val2014_000000000042.jpg, 000000000042.jpg."""
    endings = ((name.rpartition("_")[2], path) for name, path in download.images.items())
    paths = {int(ending): path for ending, path in endings if ending.isdecimal()}
    if image_ids and paths.keys().isdisjoint(image_ids):
        raise LookbackError(f"None of the questions' COCO images is under {download.folder}. Unpack them there.")
    return {image_id: Source(paths.get(image_id)) for image_id in image_ids}
