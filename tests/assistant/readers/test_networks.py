"""The published networks' equations, on tensors small enough to work out on paper."""

import math

import pytest
import torch

from assistant.reader import Details, Exhibit
from assistant.readers.networks import abc_cnn, fvta, memory, msgn
from assistant.readers.networks.features import Example, Features
from assistant.readers.networks.network import WIDTH
from assistant.readers.networks.trained import NETWORKS
from tests.colour_models import BagOfWords, colour_toolbox, picture

VARIANTS = [(name, ablation) for name, network in NETWORKS.items() for ablation in ("", *network.ablations)]
ALBUM = [
    Exhibit(picture(colour), (date, caption, tags), details=Details(date=date, caption=caption))
    for colour, date, caption, tags in (
        ("red", "May 2007", "the lion roared", "zoo"),
        ("blue", "June 2008", "the band played", "band play loud jazz"),
    )
]


@pytest.fixture(autouse=True)
def on_the_cpu(monkeypatch):
    monkeypatch.setattr("assistant.readers.networks.features.device", lambda: torch.device("cpu"))


def judge(network, folder, question, options):
    return network.eval()(Features(colour_toolbox(folder)).batch([Example(question, ALBUM, options)], network.sight))


def randomised(network):
    """So that the weights which start at zero count too."""
    torch.manual_seed(0)
    for weight in network.parameters():
        if not weight.any():
            weight.normal_(std=0.05)
    return network


def widened(rows):
    """Puts small vectors into the first channels."""
    rows = torch.tensor(rows, dtype=torch.float)
    return torch.nn.functional.pad(rows, (0, WIDTH - rows.shape[-1]))


def test_fvta_similarity_weighs_products_and_squared_differences():
    a, b, w = torch.tensor([[1.0, 2]]), torch.tensor([[3.0, -1]]), torch.tensor([1.0, 2, 3, 4])

    assert fvta.similarity(a, b, w).item() == 1 * 3 + 2 * -2 + 3 * 4 + 4 * 9


@torch.no_grad()
def test_fvta_correlates_steps_within_the_window_over_all_channels():
    network = fvta.Fvta(1)
    network.w_h.weight.copy_(torch.eye(WIDTH, 2 * WIDTH))  # keeps a∘b
    network.w_c.weight.fill_(1)
    network.w_c.bias.zero_()
    context = widened([[[[0.1], [0.2], [0.3]], [[0.5], [0.4], [0.1]]]])

    correlation = network.correlation(context, widened([[0.05]]))[0]

    assert correlation[0, 1].item() == pytest.approx(math.tanh(fvta.DAMPING * (0.02 + 0.05 + 0.2 + 0.05)))
    assert correlation[0, 2] == 0


def test_fvta_attends_within_and_then_across_sequences():
    kernel = torch.tensor([[3.0, 1], [2, 9], [9, 9]]).log()
    present = torch.tensor([[True, True], [True, False], [False, False]])

    within, across = fvta.focal_attention(kernel, present)

    assert within.flatten().tolist() == pytest.approx([0.75, 0.25, 1, 0, 0, 0])
    assert across.flatten().tolist() == pytest.approx([0.6, 0.4, 0])


@pytest.mark.parametrize("ablation", ["", "no-time"])
@torch.no_grad()
def test_untrained_fvta_rates_options_by_their_best_cosine(tmp_path, ablation):
    question, options = "what did the band play", ["polka", "loud jazz", "chess", "zoo"]
    texts = [text for exhibit in ALBUM for text in exhibit.texts]
    cosines = BagOfWords().embed_texts([f"{question} {each}" for each in options]) @ BagOfWords().embed_texts(texts).T

    verdict = judge(fvta.Fvta(1, ablation), tmp_path, question, options)

    assert verdict.options[0].tolist() == pytest.approx(fvta.LOGITS_PER_COSINE * cosines.max(axis=1), abs=1e-4)
    assert verdict.options.argmax() == 1


@torch.no_grad()
def test_fvta_can_answer_from_the_date_of_the_photo_whose_caption_matches(tmp_path):
    network = fvta.Fvta(1)
    network.by_option.turn.fill_(0.2)
    network.by_photo.turn.fill_(0.2)

    for question, meant in (("when did the lion roar", 0), ("when did the band play", 1)):
        verdict = judge(network, tmp_path, question, ["May 2007", "June 2008"])
        assert verdict.options.argmax() == verdict.attention.argmax() == meant


@torch.no_grad()
def test_fvta_proposes_and_finds_evidence_without_seeing_the_options(tmp_path):
    network = randomised(fvta.Fvta(3))

    one, other = (judge(network, tmp_path, "what did we see", options) for options in (["lion"], ["band", "chess"]))

    assert torch.allclose(one.answers, other.answers, atol=1e-5)
    assert torch.allclose(one.attention, other.attention, atol=1e-5)


@torch.no_grad()
def test_the_attention_gru_uses_the_gates_as_its_update_gate():
    gru = memory.AttentionGru()
    gru.from_input.weight.copy_(torch.cat([torch.zeros(WIDTH, WIDTH), torch.eye(WIDTH)]))
    gru.from_state.weight.copy_(gru.from_input.weight)
    gru.from_input.bias.zero_()

    state = gru(widened([[[1], [2]]]), torch.tensor([[0.25, 0.75]]))

    first = 0.25 * math.tanh(1)
    assert state[0, 0].item() == pytest.approx(0.75 * math.tanh(2 + 0.5 * first) + 0.25 * first)


@torch.no_grad()
def test_the_memory_gates_compare_each_region_with_the_question_and_the_memory():
    network = memory.MemoryNetwork(1)
    network.gate.forward = lambda z: z[..., ::WIDTH] @ torch.tensor([[1.0], [2], [3], [4]])

    gates = network.gates(widened([[[1], [0]]]), widened([[0.5]]), widened([[-1]]))

    assert gates[0].tolist() == pytest.approx(torch.tensor([0.5 - 2 + 1.5 + 8, 1.5 + 4]).softmax(0).tolist())


def test_msgn_builds_edges_without_padding_and_convolves_over_them():
    nodes = torch.tensor([[[[0.0], [math.log(3)], [50]]]])

    edges = msgn.graphs(torch.ones_like(nodes), nodes, torch.tensor([[True, True, False]]))

    assert edges[0, 0, 0].tolist() == pytest.approx([0.25, 0.75, 0])
    assert msgn.convolve(edges, nodes, torch.tensor([[[2.0]]]))[0, 0, 0].item() == pytest.approx(1.5 * math.log(3))


def test_abc_cnn_convolves_each_image_with_its_own_kernel():
    image, kernels = torch.zeros(2, 1, 2, 2), torch.zeros(2, 1, 3, 3)
    image[:, 0, 0, 1] = math.log(5)
    kernels[0, 0, 1, 1] = kernels[1, 0, 1, 2] = 1  # the cell itself; its right neighbour

    maps = abc_cnn.attention_map(image, kernels)

    assert (8 * maps).flatten().tolist() == pytest.approx([1, 5, 1, 1, 5, 1, 1, 1])
    assert abc_cnn.scaled_tanh(torch.ones(1)).item() == pytest.approx(1, abs=1e-4)


@pytest.mark.parametrize(("name", "ablation"), VARIANTS)
@torch.no_grad()
def test_padding_changes_nothing(tmp_path, name, ablation):
    network, features = randomised(NETWORKS[name](5, ablation)).eval(), Features(colour_toolbox(tmp_path))
    exhibits = [Exhibit(picture(colour), details=Details(caption=colour)) for colour in ("red", "green", "blue", "red")]
    few, many = (2, 4) if name == "fvta" else (1, 1)
    short = Example("what colour", exhibits[:few], ["red", "blue"])
    long = Example("what is the colour of that big wall", exhibits[-many:], ["a very dark red", "green", "pale blue"])

    alone, padded = (network(features.batch(batch, network.sight)) for batch in ([short], [short, long]))

    for own, beside in zip(alone, padded, strict=True):
        assert torch.allclose(own[0], beside[0, : own.shape[1]], atol=1e-4)
