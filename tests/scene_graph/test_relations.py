import numpy as np
import pytest
import torch
from PIL import Image

from pretrained.lazy_image import LazyImage
from pretrained.minilm import MiniLM
from scene_graph.objects import Thing
from scene_graph.predicates import possible_phrases
from scene_graph.relation_network import RelationNetwork, all_pairs
from scene_graph.relations import RelationFinder

IMAGE = LazyImage("blank", lambda: Image.new("RGB", (64, 64)))
MAN = Thing("man", (0.4, 0.1, 0.6, 0.7), 0.7)
HAT = Thing("hat", (0.45, 0.08, 0.55, 0.18), 0.6)
HORSE = Thing("horse", (0.2, 0.35, 0.8, 0.95), 0.7)


class SiglipThatSees:
    def __init__(self, phrase):
        self.phrase = phrase

    def embed_picture(self, picture):
        return np.ones(1)

    def embed_texts(self, texts):
        return np.array([[float(f"man {self.phrase} a" in text)] for text in texts])

    def logits(self, cosines):
        return 10 * cosines


def test_a_third_thing_changes_a_pairs_relation_through_the_messages():
    torch.manual_seed(0)
    network, labels = RelationNetwork(5).eval(), torch.randn(3, 384) / 20
    boxes = torch.tensor([MAN.box, HAT.box, HORSE.box])
    alone, together = network(labels[:2], boxes[:2], all_pairs(2)), network(labels, boxes, all_pairs(3))
    assert together.shape == (6, 6)
    assert not torch.allclose(alone[0], together[0], atol=1e-4)


def test_common_sense_limits_the_phrases():
    far_cup = Thing("cup", (0.9, 0.9, 1.0, 1.0), 0.5)
    assert possible_phrases(MAN, HAT) == ["wearing"]
    assert possible_phrases(HAT, MAN) == []
    assert "riding" in possible_phrases(MAN, HORSE)
    assert "holding" not in possible_phrases(MAN, far_cup)
    assert "looking at" not in possible_phrases(far_cup, MAN)


@pytest.mark.models
def test_the_shipped_network_reads_a_clear_layout_alone():
    found = RelationFinder(SiglipThatSees("nothing"), MiniLM()).relations(IMAGE, [MAN, HAT, HORSE])
    assert {(each.subject, each.phrase, each.target) for each in found} == {(0, "wearing", 1), (0, "riding", 2)}


@pytest.mark.models
def test_the_pixels_choose_among_the_likeliest_predicates():
    minilm, bench = MiniLM(), Thing("bench", (0.2, 0.4, 0.8, 0.75), 0.7)
    for seen in ("sitting on", "on"):
        found = RelationFinder(SiglipThatSees(seen), minilm).relations(IMAGE, [MAN, bench])
        assert [each.phrase for each in found] == [seen]
