"""A cross-encoder that reads a question and a passage together."""

from collections.abc import Sequence

from models import names
from models.pretrained import Pretrained, on_device

BATCH = 16
PAIR_TOKENS = 192


class Reranker(Pretrained):
    architecture = "AutoModelForSequenceClassification"

    def __init__(self, name: str = names.RERANKER) -> None:
        super().__init__(name)

    def relevance(self, pairs: Sequence[tuple[str, str]]) -> list[float]:
        """For each (question, passage), the log-odds that the passage answers the question."""
        logits: list[float] = []
        for start in range(0, len(pairs), BATCH):
            questions, passages = map(list, zip(*pairs[start : start + BATCH], strict=True))
            with self.running() as (network, tokenizer):
                inputs = tokenizer(
                    questions, passages, padding=True, truncation=True, max_length=PAIR_TOKENS, return_tensors="pt"
                )
                logits += network(**on_device(inputs)).logits[:, 0].float().tolist()
        return logits
