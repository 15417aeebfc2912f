import pytest
from PIL import Image, ImageDraw

from pretrained.blip import Blip
from pretrained.lazy_image import LazyImage
from pretrained.smolvlm import SmolVLM

pytestmark = pytest.mark.models

QUESTION = "What color is the circle?"


@pytest.fixture
def loads():
    return []


@pytest.fixture
def circle(loads):
    image = Image.new("RGB", (400, 300), "white")
    ImageDraw.Draw(image).ellipse((100, 50, 300, 250), fill="red")
    return LazyImage("circle", lambda: loads.append(1) or image)


def test_blip_answers_rates_and_confirms_from_one_encoding(circle, loads):
    blip = Blip()

    answer, score = blip.answers(circle, QUESTION, beams=3)[0]
    red, blue = blip.likelihoods(circle, QUESTION, ["red", "a very dark blue"])

    assert answer == "red"
    assert (len(red), len(blue)) == (2, 5)
    assert sum(red) == pytest.approx(score, abs=0.1)  # padding beside a longer answer changes nothing
    assert sum(red) > sum(blue)
    assert blip.yes(circle, "Is the circle red?") > 0.5 > blip.yes(circle, "Is the circle blue?")
    assert len(loads) == 1


def test_smolvlm_answers_rates_and_confirms_from_one_encoding(circle, loads):
    smolvlm, prompt = SmolVLM(), f"{QUESTION}\nGive a very brief answer."

    blue, red = smolvlm.likelihoods(circle, prompt, ["A very dark blue.", "Red."])

    assert "red" in smolvlm.answer(circle, prompt)[0].lower()
    assert sum(red) > sum(blue)
    assert red == pytest.approx(smolvlm.likelihoods(circle, prompt, ["Red."])[0], abs=0.15)  # replies don't meet
    assert smolvlm.yes(circle, "Is the circle red?") > 0.5 > smolvlm.yes(circle, "Is the circle blue?")
    assert len(loads) == 1
