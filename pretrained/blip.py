"""BLIP, tuned for visual questions: short answers, and how likely it finds a given one."""

from collections.abc import Sequence
from typing import Any

import torch

from pretrained import names
from pretrained.lazy_image import LazyImage
from pretrained.runtime.attention import attend
from pretrained.runtime.device import device
from pretrained.runtime.model import Pretrained, on_device
from pretrained.runtime.recent import Recent

QUESTION_TOKENS = 64
ANSWER_TOKENS = 32
PROPOSAL_TOKENS = 10
FAR_BEHIND = 2.0  # in log-probability


class Blip(Pretrained):
    architecture = "BlipForQuestionAnswering"
    activity = "Looking at the photo"
    heavy_parts = ("vision_model", "text_encoder", "text_decoder")

    def __init__(self, name: str = names.BLIP, exact: bool = False) -> None:
        super().__init__(name, exact)
        self._images: Recent[torch.Tensor] = Recent(32)  # 2 MB each
        self._memories: Recent[list[tuple[torch.Tensor, torch.Tensor]]] = Recent(3)  # 42 MB each
        self._questions: Recent[torch.Tensor] = Recent(256)

    def answers(self, picture: LazyImage, question: str, beams: int) -> list[tuple[str, float]]:
        """The likeliest answers, best first, each with its log-probability.

        A beam search that drops a beam once it is far behind a finished answer: most then take two or three steps.
        """
        with self.running() as (network, processor):
            read, stop = self._read(picture, question), network.config.text_config.sep_token_id
            ids, scores = _start(network), torch.zeros(1, device=device())
            finished: list[tuple[str, float]] = []
            while len(ids) and ids.shape[1] <= PROPOSAL_TOKENS:
                onward = scores[:, None] + _decode(network, ids, read)[:, -1].log_softmax(-1)  # (beams, vocabulary)
                if ids.shape[1] > 1:
                    finished += zip(processor.batch_decode(ids[:, 1:]), onward[:, stop].tolist(), strict=True)
                onward[:, stop] = -torch.inf
                scores, at = onward.flatten().topk(beams)
                ids = torch.cat([ids[at // onward.shape[1]], at[:, None] % onward.shape[1]], dim=1)
                alive = scores > max((score for _, score in finished), default=-torch.inf) - FAR_BEHIND
                ids, scores = ids[alive], scores[alive]
        return sorted(finished, key=lambda answer: -answer[1])[:beams]

    def likelihoods(self, picture: LazyImage, question: str, answers: Sequence[str]) -> list[list[float]]:
        """For each answer, the log-probability of each of its tokens and then of stopping there."""
        with self.running() as (network, processor):
            tokens = processor.tokenizer(
                list(answers), padding=True, truncation=True, max_length=ANSWER_TOKENS, return_tensors="pt"
            )
            ids = tokens.input_ids.to(device())  # (answers, tokens)
            ids[:, 0] = network.decoder_start_token_id
            logits = _decode(network, ids[:, :-1], self._read(picture, question))
            chosen = logits.log_softmax(-1).gather(-1, ids[:, 1:, None])[..., 0]
            lengths = tokens.attention_mask.sum(1)
            return [row[: length - 1] for row, length in zip(chosen.tolist(), lengths, strict=True)]

    def yes(self, picture: LazyImage, question: str) -> float:
        """The probability of "yes" against "no"."""
        with self.running() as (network, processor):
            logits = _decode(network, _start(network), self._read(picture, question))[0, 0]
            return logits[processor.tokenizer.convert_tokens_to_ids(["yes", "no"])].softmax(0)[0].item()

    def prepare(self, picture: LazyImage) -> None:
        """Does the part of the work that is the same for every question about a picture."""
        self._memory(picture)

    def _read(self, picture: LazyImage, question: str) -> torch.Tensor:
        """The question's tokens after they attended to the image, (1, tokens, 768).

        The decoder sees only these, so the image costs nothing more for each answer.
        """

        def read() -> torch.Tensor:
            ids = processor.tokenizer(question, truncation=True, max_length=QUESTION_TOKENS).input_ids
            states = network.text_encoder.embeddings(torch.tensor([ids], device=device()))
            for layer, (keys, values) in zip(network.text_encoder.encoder.layer, self._memory(picture), strict=True):
                states, crossing = layer.attention(states)[0], layer.crossattention
                states = crossing.output(attend(crossing.self.query(states), keys, values), states)
                states = layer.output(layer.intermediate(states), states)
            return states

        with self.running() as (network, processor):
            return self._questions.remember((picture.digest, question), read)

    def _memory(self, picture: LazyImage) -> list[tuple[torch.Tensor, torch.Tensor]]:
        """The image's keys and values in each layer of the question's encoder, which would redo them each time."""

        def project() -> list[tuple[torch.Tensor, torch.Tensor]]:
            image = self._images.remember(picture.digest, lambda: self._encode(picture))
            crossings = [layer.crossattention.self for layer in network.text_encoder.encoder.layer]
            return [(crossing.key(image), crossing.value(image)) for crossing in crossings]

        with self.running() as (network, _):
            return self._memories.remember(picture.digest, project)

    def _encode(self, picture: LazyImage) -> torch.Tensor:
        """The vision model's own steps, but with torch's fused attention: (1, 577, 768)."""
        with self.running() as (network, processor):
            pixels = on_device(processor.image_processor(picture.load(), return_tensors="pt"))["pixel_values"]
            states = network.vision_model.embeddings(pixels)
            for layer in network.vision_model.encoder.layers:
                attention = layer.self_attn
                states = states + attention.projection(attend(*attention.qkv(layer.layer_norm1(states)).chunk(3, -1)))
                states = states + layer.mlp(layer.layer_norm2(states))
            return network.vision_model.post_layernorm(states)


def _start(network: Any) -> torch.Tensor:
    return torch.tensor([[network.decoder_start_token_id]], device=device())


def _decode(network: Any, ids: torch.Tensor, question: torch.Tensor) -> torch.Tensor:
    """Next-token logits, (answers, tokens, vocabulary). Padding comes last, so no real token attends to it."""
    states = question.expand(len(ids), -1, -1)
    return network.text_decoder(input_ids=ids, encoder_hidden_states=states, use_cache=False).logits.float()
