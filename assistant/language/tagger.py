"""The parser's network: low-rank adapters in MiniLM, then a BiLSTM over the words."""

import functools
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from safetensors import safe_open
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence, pad_sequence

from assistant.language.tags import INTENTS, Part, Role, Span, Tagged
from pretrained import names
from pretrained.bert import PROJECTIONS, Bert
from pretrained.runtime import hub

WEIGHTS = Path(__file__).parents[1] / "weights" / "tagger.safetensors"
ROLES, PARTS = list(Role), list(Part)
WIDTH, RANK, MEMORY = 384, 24, 160
MOST_PIECES = 6  # of one word
PART_SWITCH = 1.5  # in log-probability: a part is a long run


class Message(NamedTuple):
    words: Sequence[str]
    is_place: Sequence[bool]  # the gazetteer or the library knows the word as one
    is_person: Sequence[bool]


class Logits(NamedTuple):
    intents: Tensor  # (messages, intents)
    roles: Tensor  # (messages, words, 2 x roles): a role's first word, then its others
    parts: Tensor  # (messages, words, parts)


class TaggerNetwork(nn.Module):
    def __init__(self, bert: Bert) -> None:
        super().__init__()
        self.bert = bert  # frozen, and no part of the weights
        self.adapters = nn.ModuleList(nn.ModuleDict(dict(map(_adapter, PROJECTIONS))) for _ in range(bert.layers))
        self.hint = nn.Linear(3, WIDTH, bias=False)
        self.dropout = nn.Dropout(0.15)
        self.lstm = nn.LSTM(WIDTH, MEMORY, batch_first=True, bidirectional=True)
        self.intent = nn.Linear(WIDTH + 2 * MEMORY, len(INTENTS))
        self.role = nn.Linear(WIDTH + 2 * MEMORY, 2 * len(ROLES))
        self.part = nn.Linear(WIDTH + 2 * MEMORY, len(PARTS))
        nn.init.normal_(self.hint.weight, std=0.02)

    def forward(self, messages: Sequence[Message]) -> Logits:
        columns = zip(*map(self._pieces, messages), strict=True)
        ids, hints, starts = (pad_sequence(list(column), batch_first=True) for column in columns)
        states = self.bert.states(ids, self.hint(hints), self._adapt)
        words = self.dropout(states.take_along_dim(starts[..., None], dim=1))  # each word's first piece
        lengths = [len(message.words) for message in messages]
        packed = pack_padded_sequence(words, torch.tensor(lengths), batch_first=True, enforce_sorted=False)
        memory, _ = pad_packed_sequence(self.lstm(packed)[0], batch_first=True, padding_value=-1)
        whole = self.dropout(torch.cat([states[:, 0], memory.amax(dim=1)], dim=-1))
        both = torch.cat([words, self.dropout(memory)], dim=-1)
        return Logits(self.intent(whole), self.role(both), self.part(both))

    def _adapt(self, layer: int, name: str, inputs: Tensor) -> Tensor:
        return self.adapters[layer].get_submodule(name)(inputs)

    def _pieces(self, message: Message) -> tuple[Tensor, Tensor, Tensor]:
        """The word pieces' ids, their words' hints, and where each word starts."""
        tokenizer = self.bert.tokenizer
        first, unknown, last = (tokenizer.token_to_id(f"[{name}]") or 0 for name in ("CLS", "UNK", "SEP"))
        ids, starts = [first], []
        hints: list[tuple[bool, ...]] = [(False,) * 3]
        for at, (word, *known) in enumerate(zip(*message, strict=True)):
            pieces = tokenizer.encode(word, add_special_tokens=False).ids[:MOST_PIECES] or [unknown]
            starts.append(len(ids))
            ids += pieces
            hints += [(at > 0 and word[0].isupper() and len(word) > 1, *known)] * len(pieces)
        ids, hints = [*ids, last], [*hints, (False,) * 3]
        return torch.tensor(ids), torch.tensor(hints, dtype=torch.float32), torch.tensor(starts)


def _adapter(name: str) -> tuple[str, nn.Module]:
    """LoRA (Hu et al., 2021). It starts at zero, so training starts from MiniLM as it is."""
    down = nn.Linear(4 * WIDTH if name == "down" else WIDTH, RANK, bias=False)
    up = nn.Linear(RANK, 4 * WIDTH if name == "up" else WIDTH, bias=False)
    nn.init.zeros_(up.weight)
    return name, nn.Sequential(down, nn.Dropout(0.1), up)


class Tagger:
    def __init__(self, weights: Path = WEIGHTS) -> None:
        self._weights = weights

    @functools.cached_property
    def frame_words(self) -> frozenset[str]:
        """The words that the training messages leave unmarked. Any other word means something."""
        with safe_open(self._weights, "pt") as file:
            return frozenset(file.metadata()["frame"].split())

    @functools.cached_property
    def _network(self) -> TaggerNetwork:
        network = TaggerNetwork(Bert(hub.fetch(names.MINILM)))
        network.load_state_dict(load_file(self._weights))
        return network.eval()

    @torch.no_grad()
    def tag(self, message: Message, has_asides: bool = True) -> Tagged:
        intents, roles, parts = (logits[0] for logits in self._network([message]))
        if not has_asides:
            roles[:, ROLES.index(Role.ASIDE) :: len(ROLES)] = -torch.inf
        return decoded(message.words, intents, roles, parts)


def decoded(words: Sequence[str], intents: Tensor, roles: Tensor, parts: Tensor) -> Tagged:
    goes_on = np.zeros((2 * len(ROLES),) * 2)  # a word continues only the role of the word before it
    goes_on[:, len(ROLES) :] = np.tile(np.where(np.eye(len(ROLES)), 0, -np.inf), (2, 1))
    role_path = _best_path(roles[: len(words)], goes_on)
    part_path = _best_path(parts[: len(words)], PART_SWITCH * (np.eye(len(PARTS)) - 1))
    spans: list[Span] = []
    for word, number, part in zip(words, role_path, part_path, strict=True):
        role = ROLES[number % len(ROLES)]
        if spans and number >= len(ROLES) and role is not Role.FRAME and spans[-1].part is PARTS[part]:
            spans[-1] = Span((*spans[-1].words, word), role, PARTS[part])
        else:
            spans.append(Span((word,), role, PARTS[part]))
    chances, (best, second) = (each.tolist() for each in intents.softmax(-1).topk(2))
    return Tagged(INTENTS[best], tuple(spans), chances[0], (INTENTS[second], chances[1]))


def _best_path(logits: Tensor, transitions: np.ndarray) -> list[int]:
    """Viterbi."""
    steps = logits.log_softmax(-1).numpy()
    scores, earlier = steps[0], []
    for step in steps[1:]:
        earlier.append((onward := scores[:, None] + transitions).argmax(axis=0))
        scores = onward.max(axis=0) + step
    path = [int(scores.argmax())]
    for choices in reversed(earlier):
        path.append(int(choices[path[-1]]))
    return path[::-1]
