"""A small network on MiniLM's token features: it gives a message's kind, and each word's role."""

import functools
import itertools
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import torch
from safetensors.torch import load_file
from torch import Tensor, nn

from assistant.question import Grain, Kind, Order, Role
from pretrained.minilm import MiniLM

WEIGHTS = Path(__file__).parents[1] / "weights" / "tagger.safetensors"
LAYERS = (0, 2, 4, 6)  # early layers know the word, late ones the sentence
HINTS = 3  # capitalised; names one of the library's places; names one of its people
ROLES, KINDS, ORDERS, GRAINS = list(Role), list(Kind), list(Order), list(Grain)

_WORD = re.compile(r"\w+(?:[-/:']\w+|(?<=\d)\.\d+)*|'\d\d\b|[^\w\s]")


def split_words(text: str) -> list[str]:
    """Words and punctuation marks. A date such as 30.4.2022 is one word."""
    return _WORD.findall(text.replace("’", "'").replace("‘", "'"))


@dataclass(frozen=True)
class Tagged:
    words: tuple[str, ...]
    roles: tuple[Role, ...]
    kind: Kind
    order: Order = Order.ANY
    grain: Grain = Grain.ANY
    refers: bool = False

    def spans(self, *roles: Role) -> list[str]:
        """The unbroken runs of words that have one of these roles."""
        runs = itertools.groupby(zip(self.words, self.roles, strict=True), key=lambda pair: pair[1] in roles)
        spans = [" ".join(word for word, _ in run).strip(' ,.?!:;"“”') for wanted, run in runs if wanted]
        return [span.replace(" ,", ",") for span in spans if span]


class TaggerNetwork(nn.Module):
    def __init__(self, features: int = 384 * len(LAYERS), width: int = 160) -> None:
        super().__init__()
        self.project = nn.Sequential(nn.Dropout(0.2), nn.Linear(features, width), nn.GELU())
        self.hint = nn.Linear(HINTS, width)
        self.forwards = nn.ModuleList(nn.LSTM(size, width, batch_first=True) for size in (width, 2 * width))
        self.backwards = nn.ModuleList(nn.LSTM(size, width, batch_first=True) for size in (width, 2 * width))
        self.dropout = nn.Dropout(0.2)
        self.role = nn.Linear(2 * width, len(ROLES))
        self.message = nn.ModuleList(nn.Linear(2 * width, size) for size in (len(KINDS), len(ORDERS), len(GRAINS), 2))

    def forward(self, features: Tensor, hints: Tensor) -> tuple[Tensor, list[Tensor]]:
        """Role logits (batch, words, roles), and the logits of kind, order, grain and `refers`.

        The messages of a batch are equally long, so there is no padding.
        """
        states = self.project(features) + self.hint(hints)  # (batch, words, width)
        for ahead, back in zip(self.forwards, self.backwards, strict=True):
            states = self.dropout(torch.cat([ahead(states)[0], back(states.flip(1))[0].flip(1)], dim=-1))
        whole = states.amax(dim=1)  # (batch, 2 * width)
        return self.role(states), [head(whole) for head in self.message]


class Tagger:
    def __init__(self, minilm: MiniLM) -> None:
        self._minilm = minilm

    @functools.cached_property
    def _network(self) -> TaggerNetwork:
        network = TaggerNetwork()
        network.load_state_dict(load_file(WEIGHTS))
        return network.eval()

    def tag(self, words: Sequence[str], is_place: Sequence[bool], is_person: Sequence[bool]) -> Tagged:
        features = word_features(self._minilm, [words])[0]
        with torch.no_grad():
            roles, message = self._network(features[None], hint_features(words, is_place, is_person)[None])
        kind, order, grain, refers = (int(logits.argmax()) for logits in message)
        word_roles = tuple(ROLES[index] for index in roles[0].argmax(-1))
        return Tagged(tuple(words), word_roles, KINDS[kind], ORDERS[order], GRAINS[grain], bool(refers))


def hint_features(words: Sequence[str], is_place: Sequence[bool], is_person: Sequence[bool]) -> Tensor:
    capitalised = [index > 0 and word.istitle() for index, word in enumerate(words)]
    return torch.tensor([capitalised, is_place, is_person], dtype=torch.float32).T


def word_features(minilm: MiniLM, messages: Sequence[Sequence[str]]) -> list[Tensor]:
    """For each message (words, features): the mean over each word's pieces, from several of MiniLM's layers."""
    with minilm.running() as (encoder, tokenizer):
        batch = tokenizer(
            [list(words) for words in messages], is_split_into_words=True, padding=True, truncation=True,
            return_tensors="pt",
        )  # fmt: skip
        layers = encoder[0].auto_model(**batch.to(encoder.device), output_hidden_states=True).hidden_states
        pieces = torch.cat([nn.functional.layer_norm(layers[n], (384,)) for n in LAYERS], dim=-1).float().cpu()
    features = []
    for row, words in enumerate(messages):
        owner = torch.tensor([-1 if word is None else word for word in batch.word_ids(row)])
        belongs = (torch.arange(len(words))[:, None] == owner).float()  # (words, pieces)
        features.append(belongs @ pieces[row] / belongs.sum(1, keepdim=True).clamp(min=1))
    return features
