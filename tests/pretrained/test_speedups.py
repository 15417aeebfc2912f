import numpy as np
import pytest
import torch
from PIL import Image
from sklearn.datasets import load_sample_image

from pretrained import names
from pretrained.blip import Blip
from pretrained.lazy_image import LazyImage
from pretrained.runtime import hub
from pretrained.runtime.batches import in_batches
from pretrained.runtime.hardware import is_x86
from pretrained.runtime.int8 import Int8Linear, largest_weight
from pretrained.runtime.merging import Patches
from pretrained.siglip import Siglip

PHOTOS = [Image.fromarray(load_sample_image(name)) for name in ("flower.jpg", "china.jpg")]


@pytest.mark.skipif(not is_x86(), reason="int8 runs on x86 alone")
def test_eight_bits_survive_a_large_channel_and_a_large_token():
    torch.manual_seed(0)
    layer, inputs = torch.nn.Linear(256, 64), torch.randn(2, 5, 256)
    inputs[..., 7] *= 30
    inputs[0, 0] *= 1000

    errors = (Int8Linear(layer, largest_weight())(inputs) - layer(inputs)).norm(dim=-1) / layer(inputs).norm(dim=-1)

    assert errors.max() < 0.03


def test_the_closest_patches_merge_into_their_mean():
    states = torch.tensor([[[2.0, 0], [0, 1], [-1, -1], [4, 0]]])

    merged = Patches.apart(states).merged(1, keys=states)

    assert merged.sizes.tolist() == [[1, 1, 2]]
    assert merged.spread().tolist() == [[[3, 0], [0, 1], [-1, -1], [3, 0]]]


def test_batches_keep_their_order_and_leave_the_thread_count_alone():
    threads = torch.get_num_threads()

    assert in_batches(np.array, list(range(23))).tolist() == list(range(23))
    assert torch.get_num_threads() == threads


@pytest.mark.models
def test_siglip_stays_close_to_the_published_model():
    from transformers import AutoModel, AutoProcessor

    folder, texts = hub.fetch(names.SIGLIP), ["a flower", "a pagoda by a lake"]
    inputs = AutoProcessor.from_pretrained(folder)(
        images=PHOTOS, text=texts, padding="max_length", max_length=64, return_tensors="pt"
    )
    with torch.no_grad():
        published = AutoModel.from_pretrained(folder)(**inputs)
    siglip = Siglip()

    assert (Siglip(exact=True).embed_images(PHOTOS) * published.image_embeds.numpy()).sum(1).min() > 0.999
    assert (siglip.embed_images(PHOTOS) * published.image_embeds.numpy()).sum(1).min() > 0.97
    assert (siglip.embed_texts(texts) * published.text_embeds.numpy()).sum(1).min() > 0.99
    assert siglip.embed_grid(LazyImage("flower", lambda: PHOTOS[0])).shape == (196, 768)


@pytest.mark.models
def test_blip_answers_as_the_published_model_does():
    from transformers import AutoProcessor, BlipForQuestionAnswering

    folder, question = hub.fetch(names.BLIP), "What is in the distance?"
    processor, network = AutoProcessor.from_pretrained(folder), BlipForQuestionAnswering.from_pretrained(folder)
    published = network.generate(**processor(PHOTOS[1], question, return_tensors="pt"), num_beams=3, length_penalty=0.0)

    answer, _ = Blip().answers(LazyImage("pagoda", lambda: PHOTOS[1]), question, 3)[0]

    assert answer == processor.decode(published[0], skip_special_tokens=True)
