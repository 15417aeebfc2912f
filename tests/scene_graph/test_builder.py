from types import SimpleNamespace

import numpy as np
import pytest
from PIL import Image, ImageDraw

from pretrained.detector import Detector
from pretrained.lazy_image import LazyImage
from pretrained.minilm import MiniLM
from pretrained.runtime.cache import FeatureCache
from pretrained.siglip import Siglip
from scene_graph.builder import SceneGraphs
from scene_graph.sentences import sentences

MIDDLE = (0.2, 0.2, 0.8, 0.8)
RED = LazyImage("red", lambda: Image.new("RGB", (40, 30), "red"))


class OneBoxDetector(Detector):
    def __init__(self, **scores):
        super().__init__()
        self.scores = scores

    def look(self, picture, names, side=None):
        return np.array([MIDDLE]), np.array([[self.scores.get(name, 0.001) for name in names]])


class ScriptedSiglip:
    """Every image matches the phrases that end in the given words, and no others."""

    def __init__(self, *seen):
        self.seen, self.name = tuple(f" {words}." for words in seen), str(seen)

    def embed_texts(self, texts):
        return np.array([[float(text.endswith(self.seen))] for text in texts])

    def embed_picture(self, picture):
        return np.ones(1)

    def logits(self, cosines):
        return 12 * cosines - 14


@pytest.fixture
def graphs(tmp_path):
    return lambda siglip, **scores: SceneGraphs(OneBoxDetector(**scores), siglip, MiniLM(), FeatureCache(tmp_path))


def names(graph):
    return [name for _, name in graph.nodes(data="name")]


def test_a_node_has_its_box_and_colour(graphs):
    node = graphs(ScriptedSiglip("car"), car=0.5).of(RED).nodes[0]
    assert (node["name"], node["colour"], tuple(node["box"])) == ("car", "red", MIDDLE)


def test_a_faint_detection_needs_support_from_the_whole_photo(graphs):
    assert names(graphs(ScriptedSiglip("car"), car=0.2).of(RED)) == ["car"]
    assert names(graphs(ScriptedSiglip(), car=0.2).of(RED)) == []


def test_the_crop_corrects_a_name_but_does_not_turn_a_man_into_his_jacket(graphs):
    assert names(graphs(ScriptedSiglip("statue"), man=0.5, statue=0.2).of(RED)) == ["statue"]
    assert names(graphs(ScriptedSiglip("jacket"), man=0.5, jacket=0.2).of(RED)) == ["man"]


def test_the_questions_nouns_are_looked_for(graphs):
    builder = graphs(ScriptedSiglip("harp"), harp=0.6)
    assert names(builder.of(RED)) == []
    assert names(builder.of(RED, ["Who played the harps?"])) == ["harp"]


def test_a_stored_graph_needs_no_pixels(graphs):
    built = graphs(ScriptedSiglip("car"), car=0.5).of(RED, ["Whose car?"])
    unreadable = LazyImage(RED.digest, lambda: pytest.fail("decoded again"))
    assert sentences(graphs(ScriptedSiglip("car"), car=0.5).of(unreadable, ["Whose car?"])) == sentences(built)


def test_a_thing_gets_its_attributes_and_the_options_own_words_are_tried(graphs):
    graph = graphs(ScriptedSiglip("man", "juggling"), man=0.5).of(RED, ["What is the man doing?", "juggling", "sewing"])
    assert "The man is juggling." in [each.text for each in sentences(graph)]


def test_the_describer_hears_the_question_but_not_the_options(tmp_path):
    describer = SimpleNamespace(name="echo", answer=lambda picture, prompt, tokens: (prompt.splitlines()[0], 0))
    graphs = SceneGraphs(
        OneBoxDetector(car=0.5), ScriptedSiglip("car"), MiniLM(), FeatureCache(tmp_path), None, describer
    )
    described = sentences(graphs.of(RED, ["Whose car?", "mine"]))[-1]
    assert (described.text, described.boxes) == ("Whose car? Whose car?", (("described", MIDDLE),))
    assert not graphs.undescribed().of(RED, ["Whose car?"]).graph["described"]


@pytest.mark.parametrize(
    ("seen", "aspects"),
    [
        (["at a beach", "in daylight", "sunny weather", "a surfer"], {"outdoors", "time", "weather"}),
        (["at a beach", "in the dark", "sunny weather"], {"outdoors", "time"}),
        (["in a kitchen", "in daylight", "sunny weather"], {"indoors"}),
    ],
)
def test_only_what_can_be_seen_is_said_of_the_whole(graphs, seen, aspects):
    assert set(graphs(ScriptedSiglip(*seen)).of(RED).graph["facts"]) == aspects


@pytest.mark.models
def test_the_real_models_describe_a_moon_at_night(tmp_path):
    image = Image.new("RGB", (600, 400), (5, 8, 30))
    ImageDraw.Draw(image).ellipse((220, 100, 380, 260), fill=(235, 235, 225))
    ImageDraw.Draw(image).ellipse((265, 85, 415, 235), fill=(5, 8, 30))
    graph = SceneGraphs(Detector(), Siglip(), MiniLM(), FeatureCache(tmp_path)).of(LazyImage("moon", lambda: image))
    assert {"There is a moon.", "It was taken at night, in the dark."} <= {each.text for each in sentences(graph)}
