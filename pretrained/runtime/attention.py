"""Attention for the image encoders that Lookback steps through itself."""

from torch import Tensor
from torch.nn.functional import scaled_dot_product_attention

HEAD_WIDTH = 64


def attend(queries: Tensor, keys: Tensor, values: Tensor, bias: Tensor | None = None) -> Tensor:
    """All are (batch, tokens, width), and `bias` has a logit for each key, (batch, tokens)."""
    by_head = [each.unflatten(-1, (-1, HEAD_WIDTH)).transpose(1, 2) for each in (queries, keys, values)]
    mask = None if bias is None else bias[:, None, None]
    return scaled_dot_product_attention(by_head[0], by_head[1], by_head[2], mask).transpose(1, 2).flatten(2)
