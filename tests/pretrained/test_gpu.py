"""Each model on a GPU against itself on the CPU. These need a GPU."""

import threading

import numpy as np
import pytest
import torch
from PIL import Image
from sklearn.datasets import load_sample_image

from pretrained.blip import Blip
from pretrained.detector import QUICK_SIDE, Detector
from pretrained.errors import on_any_device
from pretrained.extractor import Extractor
from pretrained.lazy_image import LazyImage
from pretrained.minilm import MiniLM
from pretrained.runtime import device as devices
from pretrained.siglip import Siglip
from pretrained.smolvlm import SmolVLM

pytestmark = [pytest.mark.models, pytest.mark.skipif(devices.device() == devices.CPU, reason="there is no GPU")]

PHOTO = Image.fromarray(load_sample_image("flower.jpg"))
PICTURE = LazyImage("flower", lambda: PHOTO)
QUESTION, TEXTS = "What is this?", ["a flower", "a pagoda by a lake"]


def siglip():
    model = Siglip(exact=True)
    return [model.embed_images([PHOTO]), model.embed_texts(TEXTS)]


def minilm():
    return [MiniLM().embed_texts(TEXTS), *MiniLM().embed_words(TEXTS)]


def detector():
    model = Detector(exact=True)
    return [*model.look(PICTURE, ["flower"]), *model.look(PICTURE, ["flower"], QUICK_SIDE)]


def blip():
    model = Blip(exact=True)
    return [*model.likelihoods(PICTURE, QUESTION, TEXTS), model.answers(PICTURE, QUESTION, beams=3)[0][1]]


def smolvlm():
    model = SmolVLM(exact=True)
    return [*model.likelihoods(PICTURE, QUESTION, TEXTS), model.answer(PICTURE, QUESTION, most_tokens=1)[1]]


def extractor():
    return Extractor(exact=True).marks("What is the total?", "Tea 2.50 Cake 4.00 Total 6.50")


@pytest.fixture(autouse=True)
def back_on_the_gpu(monkeypatch):
    monkeypatch.setattr(devices, "_gpu_left", threading.Event())


@pytest.mark.parametrize("outputs", [siglip, minilm, detector, blip, smolvlm, extractor])
def test_half_precision_stays_close_to_the_cpu(outputs):
    halves = outputs()
    devices.leave_gpu("the test compares the two")

    for half, full in zip(halves, outputs(), strict=True):
        assert np.linalg.norm(np.asarray(half) - np.asarray(full)) < 0.02 * max(1, np.linalg.norm(full))


@pytest.mark.skipif(not torch.cuda.is_available(), reason="it limits CUDA's memory")
def test_a_card_that_fills_up_hands_its_work_to_the_cpu(request, caplog):
    model = Siglip()
    on_gpu = model.embed_images([PHOTO])
    request.addfinalizer(lambda: torch.cuda.set_per_process_memory_fraction(1.0))
    torch.cuda.empty_cache()
    torch.cuda.set_per_process_memory_fraction(0.0)

    on_cpu = on_any_device(lambda: model.embed_images([PHOTO] * 16))

    assert "ran out of memory" in caplog.text
    assert (on_cpu @ on_gpu[0]).min() > 0.97
