"""An extractive reader: where in a text the answer to a question starts and ends."""

from typing import NamedTuple

import numpy as np

from pretrained import names
from pretrained.runtime.model import Pretrained, on_device

MOST_TOKENS = 512


class Marks(NamedTuple):
    """Log-probabilities for each character. Those past the model's reach are low."""

    starts: np.ndarray
    ends: np.ndarray
    none: float  # that the text holds no answer


class Extractor(Pretrained):
    architecture = "AutoModelForQuestionAnswering"
    processor = "AutoTokenizer"
    activity = "Reading the text in the photo"
    heavy_parts = ("roberta",)

    def __init__(self, name: str = names.EXTRACTOR, exact: bool = False) -> None:
        super().__init__(name, exact)

    def marks(self, question: str, text: str) -> Marks:
        with self.running() as (network, tokenizer):
            inputs = tokenizer(
                question,
                text,
                truncation=True,
                max_length=MOST_TOKENS,
                return_offsets_mapping=True,
                return_tensors="pt",
            )
            offsets, outputs = inputs.pop("offset_mapping")[0].tolist(), network(**on_device(inputs))
            first, last = (
                each[0].float().log_softmax(0).tolist() for each in (outputs.start_logits, outputs.end_logits)
            )
        starts, ends = np.full((2, len(text)), min(*first, *last))
        for token, (start, end) in enumerate(offsets):
            if inputs.sequence_ids()[token] == 1:
                starts[start:end], ends[start:end] = first[token], last[token]
        return Marks(starts, ends, first[0] + last[0])
