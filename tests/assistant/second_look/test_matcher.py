import pytest
import torch
from torch.nn.functional import cosine_similarity

from assistant.second_look.matcher import CosineMatcher, Matcher, MatcherNetwork, with_option
from pretrained.minilm import MiniLM

SENTENCES = [
    "A man is holding a red umbrella.",
    "There is a bicycle.",
    "It was taken at night, in the dark.",
    "The photo was taken outdoors, at a train station.",
    "A bride is holding flowers.",
]


@pytest.fixture(scope="module")
def minilm():
    return MiniLM()


def test_perspectives_follow_the_papers_equation():
    torch.manual_seed(0)
    network, first, second = MatcherNetwork(), torch.randn(384), torch.randn(384)
    expected = cosine_similarity(network.perspectives * first, network.perspectives * second)
    assert torch.allclose(network._cosines(first[None, None], second[None]).flatten(), expected, atol=1e-5)


def test_a_score_does_not_depend_on_the_other_sentences_in_the_batch():
    torch.manual_seed(0)
    network, short = MatcherNetwork().eval(), torch.randn(3, 384)
    query = network.read([torch.randn(5, 384)])
    alone, padded = network(query, network.read([short])), network(query, network.read([short, torch.randn(99, 384)]))
    assert alone[0, 0].item() == pytest.approx(padded[0, 0].item(), abs=1e-4)


@pytest.mark.models
@pytest.mark.parametrize(
    ("query", "best"),
    [("What is the man holding?", 0), ("When was this taken?", 2), ("Where was this taken?", 3), ("wedding", 4)],
)
def test_the_shipped_matcher_finds_the_sentence(minilm, query, best):
    assert Matcher(minilm).score(query, SENTENCES).argmax() == best


@pytest.mark.models
@pytest.mark.parametrize("kind", [Matcher, CosineMatcher])
def test_the_supported_option_scores_higher(minilm, kind):
    matcher = kind(minilm)
    red, blue = (matcher.score(with_option("What color is the umbrella?", each), SENTENCES) for each in ("red", "blue"))
    assert red[0] > blue[0]
    assert len(matcher.score("anything", [])) == 0
