"""MiniLM's own steps, from its files. They start in a fraction of transformers' time, and can carry adapters."""

import json
from collections.abc import Callable
from pathlib import Path

import torch
from safetensors.torch import load_file
from tokenizers import Tokenizer
from torch import Tensor
from torch.nn import functional

Adapter = Callable[[int, str, Tensor], Tensor]  # from a layer's number, a projection's name and its input

PROJECTIONS = {
    "query": "attention.self.query",
    "key": "attention.self.key",
    "value": "attention.self.value",
    "heard": "attention.output.dense",
    "up": "intermediate.dense",
    "down": "output.dense",
}


class Bert:
    """On the CPU: a sentence is too small to gain from a GPU."""

    def __init__(self, folder: Path) -> None:
        config = json.loads((folder / "config.json").read_bytes())
        self.layers, self._heads = config["num_hidden_layers"], config["num_attention_heads"]
        self._weights = load_file(folder / "model.safetensors")
        self.tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self.tokenizer.no_padding()
        self.tokenizer.enable_truncation(config["max_position_embeddings"])

    def states(self, ids: Tensor, added: Tensor, adapter: Adapter) -> Tensor:
        """From (texts, tokens), padded with 0, to (texts, tokens, width). `added` joins the embeddings."""
        words, positions, types = (self._weights[f"embeddings.{name}_embeddings.weight"] for name in _EMBEDDED)
        states = self._normalised("embeddings", words[ids] + positions[: ids.shape[1]] + types[0]) + added
        for layer in range(self.layers):
            states = self._layer(layer, states, (ids != 0)[:, None, None], adapter)
        return states

    def _layer(self, number: int, states: Tensor, real: Tensor, adapter: Adapter) -> Tensor:
        def project(name: str, inputs: Tensor) -> Tensor:
            weight, bias = self._pair(f"encoder.layer.{number}.{PROJECTIONS[name]}")
            return functional.linear(inputs, weight, bias) + adapter(number, name, inputs)

        query, key, value = (
            project(name, states).unflatten(-1, (self._heads, -1)).transpose(1, 2) for name in ("query", "key", "value")
        )
        heard = functional.scaled_dot_product_attention(query, key, value, real).transpose(1, 2).flatten(2)
        states = self._normalised(f"encoder.layer.{number}.attention.output", states + project("heard", heard))
        thought = project("down", functional.gelu(project("up", states)))
        return self._normalised(f"encoder.layer.{number}.output", states + thought)

    def _normalised(self, name: str, states: Tensor) -> Tensor:
        return torch.layer_norm(states, states.shape[-1:], *self._pair(f"{name}.LayerNorm"), eps=1e-12)

    def _pair(self, name: str) -> tuple[Tensor, Tensor]:
        return self._weights[f"{name}.weight"], self._weights[f"{name}.bias"]


_EMBEDDED = ("word", "position", "token_type")
