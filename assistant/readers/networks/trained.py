"""A trained network as a reader."""

import json
import math
from collections.abc import Sequence
from pathlib import Path

import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import load_file

from assistant.reader import Clue, Exhibit, Guess
from assistant.readers.networks.abc_cnn import AbcCnn
from assistant.readers.networks.features import Example, Features
from assistant.readers.networks.fvta import Fvta
from assistant.readers.networks.memory import MemoryNetwork
from assistant.readers.networks.msgn import Msgn
from assistant.readers.networks.network import Batch, Network, Sight, Verdict
from assistant.readers.pooling import distinct, pictures
from pretrained.errors import LookbackError
from pretrained.lazy_image import Box
from pretrained.runtime.device import device

NETWORKS: dict[str, type[Network]] = {"fvta": Fvta, "memory": MemoryNetwork, "msgn": Msgn, "abc-cnn": AbcCnn}
PROPOSALS = 6
BOXES_SHOWN = 3


class TrainedReader:
    def __init__(self, weights: Path, features: Features) -> None:
        try:
            with safe_open(weights, "pt") as file:
                notes = file.metadata()
            self.name, self._answers = notes["network"], json.loads(notes["answers"])
            self._network = NETWORKS[self.name](len(self._answers), notes["ablation"])
            state = load_file(weights)
        except (SafetensorError, KeyError, TypeError, RuntimeError) as error:
            raise LookbackError(f"{weights} is not a reader that “lookback train” wrote.") from error
        try:
            self._network.load_state_dict(state)
        except RuntimeError as error:
            raise LookbackError(
                f"{weights} was trained by another version of Lookback, whose {self.name} differs. "
                f"Train it again with “lookback train {self.name} DIR”."
            ) from error
        self._network.to(device()).eval()
        self._features = features
        self.sees_albums = self._network.sight is Sight.ALBUM

    def propose(self, question: str, exhibits: Sequence[Exhibit]) -> list[Guess]:
        verdict, looks = self._run(question, exhibits, ())
        answers = verdict.answers
        scores, rows = (
            torch.nn.functional.logsigmoid(answers) if self._network.sigmoid else answers.log_softmax(1)
        ).max(0)
        best = scores.topk(min(PROPOSALS, len(scores))).indices.tolist()
        return distinct(_guess(self._answers[at], scores[at].item(), looks[rows[at]]) for at in best)

    def score(self, question: str, exhibits: Sequence[Exhibit], options: Sequence[str]) -> list[Guess]:
        verdict, looks = self._run(question, exhibits, options)
        scores, rows = verdict.options.log_softmax(1).max(0)
        return [_guess(option, scores[at].item(), looks[rows[at]]) for at, option in enumerate(options)]

    def evidence(self, question: str, exhibits: Sequence[Exhibit]) -> list[int]:
        """The exhibits' positions, by the attention of a network that sees albums."""
        return self._run(question, exhibits, ())[0].attention[0].argsort(descending=True, stable=True).tolist()

    @torch.no_grad()
    def _run(self, question: str, exhibits: Sequence[Exhibit], options: Sequence[str]) -> tuple[Verdict, list[Clue]]:
        """A row for the album, or one for each photo, and where the network looked in each."""
        positions = [0] if self.sees_albums else list(pictures(exhibits)) or [0]
        examples = [Example(question, exhibits if self.sees_albums else [exhibits[at]], options) for at in positions]
        batch = self._features.batch(examples, self._network.sight)
        verdict: Verdict = self._network(batch)
        if self.sees_albums:
            share, at = verdict.attention[0].max(0)
            return verdict, [Clue(int(at), f"{self.name} gave this photo {share:.0%} of its attention.")]
        sentence = f"The boxes are where {self.name} looked most."
        return verdict, [Clue(at, sentence, self._boxes(batch, verdict, row)) for row, at in enumerate(positions)]

    def _boxes(self, batch: Batch, verdict: Verdict, row: int) -> tuple[tuple[str, Box], ...]:
        attention, boxes = verdict.attention[row], []
        side = math.isqrt(len(attention))
        for at in attention.topk(BOXES_SHOWN).indices.tolist():
            if self._network.sight is Sight.REGIONS:
                left, top, right, bottom = batch.parts[row, at, -4:].tolist()
            else:
                left, top = at % side / side, at // side / side
                right, bottom = left + 1 / side, top + 1 / side
            boxes.append((f"{attention[at]:.0%}", (left, top, right, bottom)))
        return tuple(boxes)


def _guess(answer: str, score: float, look: Clue) -> Guess:
    return Guess(answer, score, look.exhibit, (look,))
