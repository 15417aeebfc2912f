"""Visual questions and "That's wrong" as the page runs them, and their baselines."""

import functools
import importlib
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from statistics import fmean

from PIL import Image

from assistant.evaluation.speed.measuring import gigabytes_now, peak_gigabytes, seconds
from pretrained import names
from pretrained.runtime import hub
from pretrained.steps import Stopped, followed_by

# For each sample photo: a question, and follow-ups.
QUESTIONS = (
    ("What colour is the flower?", "What is behind it?", "What shape is it?"),
    ("What colour is the pagoda?", "What is next to it?", "What is it made of?"),
)
PAUSE_SECONDS = 10


def stock_blip(photos: Sequence[Path]) -> dict[str, float]:
    from transformers import AutoProcessor, BlipForQuestionAnswering

    folder = hub.fetch(names.BLIP)
    network, processor = BlipForQuestionAnswering.from_pretrained(folder), AutoProcessor.from_pretrained(folder)

    def answer(photo: Path, question: str) -> None:
        inputs = processor(Image.open(photo).convert("RGB"), question, return_tensors="pt")
        network.generate(**inputs, max_new_tokens=10)

    answer(photos[0], "What is this?")
    asked = [(photo, question) for photo, questions in zip(photos, QUESTIONS, strict=True) for question in questions]
    return {"question": fmean(seconds(functools.partial(answer, *each)) for each in asked)}


def serve(home: Path, photos: Sequence[Path], prepared: bool) -> dict[str, float]:
    """The photos join the library for this run alone, so nothing about them is cached."""
    from assistant import Assistant

    importlib.import_module("gradio")  # it counts towards the memory
    assistant = Assistant.open(home)
    assistant.index(photos[0].parent)
    assistant.warm_up()
    assistant.toolbox.ocr.read(Image.open(photos[1]).convert("RGB"))
    times: dict[str, list[float]] = {"first": [], "wrong": [], "follow-up": []}
    for question, *follow_ups in QUESTIONS:
        conversation = assistant.conversation()
        times["first"].append(seconds(functools.partial(conversation.say, question)))
        if not conversation.answer.photos:
            raise RuntimeError(f"“{question}” found nothing, so its time would mean nothing")
        if prepared:
            _prepare_for(PAUSE_SECONDS, functools.partial(assistant.prepare, conversation))
        times["wrong"].append(seconds(conversation.reject))
        conversation = assistant.conversation()
        conversation.say(question)
        times["follow-up"] += [seconds(functools.partial(conversation.say, each)) for each in follow_ups]
    assistant.toolbox.extractor.marks("What is it?", "It is in memory too.")
    assistant.rest()
    idle = gigabytes_now()
    assistant.library.forget(photos[0].parent)
    return {**{name: fmean(each) for name, each in times.items()}, "memory": peak_gigabytes(), "idle": idle}


def _prepare_for(pause: float, prepare: Callable[[], None]) -> None:
    """As on the page, the press stops whatever has not been done by then."""
    deadline = time.monotonic() + pause

    def give_way(step: str) -> None:
        if time.monotonic() > deadline:
            raise Stopped

    with suppress(Stopped), followed_by(give_way):
        prepare()
