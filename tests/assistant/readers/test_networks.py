"""The published networks' equations, on tensors small enough to work out on paper."""

import math

import pytest
import torch

from assistant.reader import Details, Exhibit
from assistant.readers.networks import abc_cnn, fvta, memory, msgn
from assistant.readers.networks.features import Example, Features
from assistant.readers.networks.network import WIDTH
from assistant.readers.networks.trained import NETWORKS
from tests.colour_models import colour_toolbox, picture

VARIANTS = [(name, ablation) for name, network in NETWORKS.items() for ablation in ("", *network.ablations)]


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

    assert correlation[0, 1].item() == pytest.approx(math.tanh(0.02 + 0.05 + 0.2 + 0.05))
    assert correlation[0, 2] == 0


@torch.no_grad()
def test_fvta_attends_within_and_then_across_sequences():
    network = fvta.Fvta(1)
    network.w_s.copy_(torch.cat([torch.ones(WIDTH), torch.zeros(WIDTH)]))
    focal, present = widened([[[[1], [0]], [[2], [9]]]]), torch.tensor([[[True, True], [True, False]]])

    h, within = network.attend(focal, present, widened([[[1], [0.5]]]), torch.tensor([[True, True]]))

    one, two = math.exp(math.tanh(1)), math.exp(math.tanh(2))
    share = 1 / (1 + one**-fvta.SHARPNESS)
    assert within[0].flatten().tolist() == pytest.approx([share, 1 - share, 1, 0], abs=1e-6)
    assert h[0, 0].item() == pytest.approx((one * share + two * 2) / (one + two))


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
    network, features = NETWORKS[name](5, ablation).eval(), Features(colour_toolbox(tmp_path))
    exhibits = [Exhibit(picture(colour), details=Details(caption=colour)) for colour in ("red", "green", "blue", "red")]
    few, many = (2, 4) if name == "fvta" else (1, 1)
    short = Example("what colour", exhibits[:few], ["red", "blue"])
    long = Example("what is the colour of that big wall", exhibits[-many:], ["a very dark red", "green", "pale blue"])

    alone, padded = (network(features.batch(batch, network.sight)) for batch in ([short], [short, long]))

    for own, beside in zip(alone, padded, strict=True):
        assert torch.allclose(own[0], beside[0, : own.shape[1]], atol=1e-4)
