import numpy as np
import pytest
from PIL import Image, ImageDraw

from pretrained.detector import Detector, distinct, likely_counts
from pretrained.lazy_image import LazyImage

LEFT, RIGHT = (0.1, 0.1, 0.4, 0.9), (0.6, 0.1, 0.9, 0.9)
ANY = LazyImage("any", lambda: Image.new("RGB", (8, 8)))


class ScriptedDetector(Detector):
    def __init__(self, scores):
        super().__init__()
        self.scores = scores  # box -> name -> score

    def look(self, picture, names, side=None):
        rows = [[named.get(name, 0.001) for name in names] for named in self.scores.values()]
        return np.array(list(self.scores)), np.array(rows)


@pytest.mark.parametrize(
    ("extra", "score"),
    [((0.11, 0.1, 0.41, 0.88), 0.55), ((0.2, 0.1, 0.3, 0.3), 0.3), ((0.08, 0.08, 0.92, 0.92), 0.7)],
    ids=["duplicate", "part", "group"],
)
def test_each_thing_keeps_one_box(extra, score):
    assert distinct(np.array([LEFT, RIGHT, extra]), np.array([0.6, 0.58, score]), 0.1) == [0, 1]


def test_a_sure_thing_in_front_of_another_stays():
    assert distinct(np.array([LEFT, (0.2, 0.5, 0.35, 0.9)]), np.array([0.6, 0.55]), 0.1) == [0, 1]


def test_a_box_goes_to_its_best_name_and_each_name_sets_its_own_bar():
    corner = (0.45, 0.0, 0.55, 0.1)
    detector = ScriptedDetector({LEFT: {"cat": 0.8, "dog": 0.4}, RIGHT: {"cat": 0.2}, corner: {"moth": 0.2}})
    assert [(each.name, each.box) for each in detector.find(ANY, ["dog", "cat", "moth"])] == [
        ("cat", LEFT),
        ("moth", corner),
    ]
    assert detector.find(ANY, []) == []


def test_people_are_counted_by_any_word_for_them():
    detector = ScriptedDetector({LEFT: {"man": 0.6}, RIGHT: {"woman": 0.6}})
    assert detector.count(ANY, "People")[0].number == 2
    assert detector.count(ANY, "giraffes")[0].number == 0


@pytest.mark.parametrize(("scores", "number"), [([], 0), ([0.011], 0), ([0.7, 0.05], 1), ([0.7, 0.7, 0.6, 0.04], 3)])
def test_counts_are_a_distribution_with_the_likeliest_first(scores, number):
    counts = likely_counts(np.array(scores))
    assert counts[0].number == number
    assert sum(count.probability for count in counts) == pytest.approx(1)


@pytest.mark.models
def test_the_real_detector_finds_and_counts_and_decodes_once():
    image = Image.new("RGB", (600, 400), "white")
    for left in (40, 230, 420):
        ImageDraw.Draw(image).ellipse((left, 130, left + 140, 270), fill="red")
    loads = []
    picture, detector = LazyImage("circles", lambda: loads.append(1) or image), Detector()

    found = detector.find(picture, ["red circle", "giraffe"])

    assert [each.name for each in found] == ["red circle"] * 3
    assert min(each.box for each in found) == pytest.approx((40 / 600, 130 / 400, 180 / 600, 270 / 400), abs=0.03)
    assert detector.count(picture, "red circles")[0].number == 3
    assert len(loads) == 1
