"""BLIP, tuned for visual questions: short answers, and how likely it finds a given one."""

from collections.abc import Sequence
from typing import Any

import torch

from models import names
from models.cache import Recent
from models.device import device
from models.picture import Picture
from models.pretrained import Pretrained, on_device

QUESTION_TOKENS = 64
ANSWER_TOKENS = 32
PROPOSAL_TOKENS = 10


class Blip(Pretrained):
    architecture = "BlipForQuestionAnswering"

    def __init__(self, name: str = names.BLIP) -> None:
        super().__init__(name)
        self._images: Recent[torch.Tensor] = Recent(96)  # 1 to 2 MB each
        self._questions: Recent[torch.Tensor] = Recent(256)

    def answers(self, picture: Picture, question: str, beams: int) -> list[tuple[str, float]]:
        """The likeliest answers by beam search, best first, each with its log-probability."""
        with self.running() as (network, processor):
            found = network.text_decoder.generate(
                input_ids=_start(network),
                encoder_hidden_states=self._read(picture, question),
                eos_token_id=network.config.text_config.sep_token_id,
                pad_token_id=network.config.text_config.pad_token_id,
                max_new_tokens=PROPOSAL_TOKENS,
                num_beams=beams,
                num_return_sequences=beams,
                length_penalty=0.0,
                output_scores=True,
                return_dict_in_generate=True,
            )
            texts = processor.batch_decode(found.sequences[:, 1:], skip_special_tokens=True)
        return list(zip(texts, found.sequences_scores.tolist(), strict=True))

    def likelihoods(self, picture: Picture, question: str, answers: Sequence[str]) -> list[list[float]]:
        """For each answer, the log-probability of each of its tokens and then of stopping there."""
        with self.running() as (network, processor):
            tokens = processor.tokenizer(
                list(answers), padding=True, truncation=True, max_length=ANSWER_TOKENS, return_tensors="pt"
            )
            ids = tokens.input_ids.to(device())  # (answers, tokens)
            ids[:, 0] = network.decoder_start_token_id
            logits = _decode(network, ids[:, :-1], self._read(picture, question))
            chosen = logits.log_softmax(-1).gather(-1, ids[:, 1:, None])[..., 0]
        return [row[: length - 1] for row, length in zip(chosen.tolist(), tokens.attention_mask.sum(1), strict=True)]

    def yes(self, picture: Picture, question: str) -> float:
        """The probability of "yes" against "no"."""
        with self.running() as (network, processor):
            logits = _decode(network, _start(network), self._read(picture, question))[0, 0]
            return logits[processor.tokenizer.convert_tokens_to_ids(["yes", "no"])].softmax(0)[0].item()

    def _read(self, picture: Picture, question: str) -> torch.Tensor:
        """The question's tokens after they attended to the image, (1, tokens, 768).

        The decoder sees only these, so the image costs nothing more for each answer.
        """

        def read() -> torch.Tensor:
            image = self._images.remember(picture.digest, lambda: self._encode(picture))
            with self.running() as (network, processor):
                tokens = processor.tokenizer(question, truncation=True, max_length=QUESTION_TOKENS, return_tensors="pt")
                ids = tokens.input_ids.to(device())
                return network.text_encoder(input_ids=ids, encoder_hidden_states=image).last_hidden_state

        return self._questions.remember((picture.digest, question), read)

    def _encode(self, picture: Picture) -> torch.Tensor:
        with self.running() as (network, processor):
            pixels = on_device(processor.image_processor(picture.load(), return_tensors="pt"))["pixel_values"]
            return network.vision_model(pixels).last_hidden_state  # (1, 577, 768)


def _start(network: Any) -> torch.Tensor:
    return torch.tensor([[network.decoder_start_token_id]], device=device())


def _decode(network: Any, ids: torch.Tensor, question: torch.Tensor) -> torch.Tensor:
    """Next-token logits, (answers, tokens, vocabulary). Padding comes last, so no real token attends to it."""
    states = question.expand(len(ids), -1, -1)
    return network.text_decoder(input_ids=ids, encoder_hidden_states=states, use_cache=False).logits.float()
