"""Linear layers in eight-bit integers, which an x86 processor multiplies twice as fast, in a quarter of the memory."""

import functools
import logging

import torch
from torch import Tensor, nn

from pretrained.runtime.hardware import is_x86

BLOCK = 16  # channels that are mixed at a time
# Without VNNI, each two products are added in 16 bits: 2 x 255 x 64 is the most that fits.
WEIGHT_RANGES = (127, 64)
LARGEST_INPUT = 127
ZERO = 128  # inputs are unsigned


class Int8Linear(nn.Module):
    """A few of a transformer's channels are far larger than the rest, and plain rounding wipes the rest out.

    So inputs and weights are first turned by one rotation, which spreads those channels and leaves the product as it
    is (as in QuaRot, Ashkboos et al., 2024). Each token then gets a scale of its own. No calibration data is needed.
    """

    def __init__(self, linear: nn.Linear, largest: int) -> None:
        super().__init__()
        weights, steps = _in_steps(linear.weight.detach().float(), largest)
        self._weights = torch.ops.onednn.qlinear_prepack(weights.round_().to(torch.int8), None)
        self._steps = steps[:, 0]
        self._zeros = torch.zeros(len(weights), dtype=torch.long)
        self._bias = torch.zeros(1) if linear.bias is None else linear.bias.detach().float().clone()

    def forward(self, inputs: Tensor) -> Tensor:
        tokens, steps = _in_steps(inputs.reshape(-1, inputs.shape[-1]), LARGEST_INPUT)
        rounded = tokens.add_(ZERO + 0.5).to(torch.uint8)
        product = torch.ops.onednn.qlinear_pointwise(
            rounded, 1.0, ZERO, self._weights, self._steps, self._zeros, None, 1.0, 0, torch.float32, "none", [], ""
        )
        return torch.addcmul(self._bias, product, steps, out=product).view(*inputs.shape[:-1], -1)


@functools.cache
def largest_weight() -> int | None:
    """The widest range in which this machine gets the worst case right. None where eight bits cannot be used."""
    if not is_x86():
        return None
    try:
        if largest := next(filter(_survives_worst_case, WEIGHT_RANGES), None):
            return largest
    except (AttributeError, RuntimeError, TypeError):  # the operators are private, and any release may change them
        pass
    logging.getLogger(__name__).warning("Eight bits do not work in this build of torch, so the models run slower.")
    return None


@torch.no_grad()
def _survives_worst_case(largest: int) -> bool:
    """After the rotation, every input and every weight is at the end of its range."""
    extreme = (torch.ones(48, BLOCK) @ _rotation().T).view(1, -1)
    layer = nn.Linear(extreme.shape[1], 64, bias=False)
    layer.weight.copy_(torch.cat([extreme, -extreme]).repeat(32, 1))
    quick = Int8Linear(layer, largest)
    return all(torch.allclose(quick(rows), layer(rows), rtol=0.01) for rows in (extreme, extreme.repeat(64, 1)))


def shrink(network: nn.Module, donor: nn.Module, part: str) -> None:
    """Replaces the linear layers of one part of `network` with eight-bit copies of the same layers of `donor`."""
    for name, layer in donor.get_submodule(part).named_modules(prefix=part):
        if type(layer) is nn.Linear:
            network.set_submodule(name, Int8Linear(layer, largest_weight() or min(WEIGHT_RANGES)))
        elif type(layer).__name__ == "GELUTanh":  # on a CPU, the approximation is four times slower than the real one
            network.set_submodule(name, nn.GELU())


def _in_steps(rows: Tensor, largest: int) -> tuple[Tensor, Tensor]:
    """The rotated rows, each in units of its own step, and those steps, (rows, 1)."""
    turned = (rows.reshape(-1, BLOCK) @ _rotation()).view(rows.shape)
    steps = torch.maximum(turned.amax(1, keepdim=True), -turned.amin(1, keepdim=True)).clamp_(min=1e-12) / largest
    return turned.div_(steps), steps


@functools.cache
def _rotation() -> Tensor:
    """A Hadamard matrix."""
    return functools.reduce(torch.kron, [torch.tensor([[1.0, 1], [1, -1]])] * (BLOCK.bit_length() - 1)) / BLOCK**0.5
