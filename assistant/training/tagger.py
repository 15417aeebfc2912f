"""Trains the parser's network."""

import random
from collections.abc import Iterator, Sequence
from statistics import fmean

import torch
from torch import Tensor
from torch.nn.functional import cross_entropy
from torch.nn.utils.rnn import pad_sequence

from assistant.language.tagger import PARTS, ROLES, TaggerNetwork, decoded
from assistant.language.tagger import WEIGHTS as WEIGHTS
from assistant.language.tags import INTENTS, Role, Tagged
from assistant.training.job import Job
from assistant.training.loop import Checkpoint, fit, save_weights, seeded
from assistant.training.tagger_data import Example, Examples
from pretrained import names
from pretrained.bert import Bert
from pretrained.runtime import hub

EPOCHS = 16
BATCH = 32
LEARNING_RATE = 2e-3
_UNLABELLED = -100


def train(job: Job) -> dict[str, float]:
    """The folder holds FACTUAL's region descriptions, which vary the messages. The figures are for unseen messages."""
    rng, examples = seeded(), Examples(job.folder)
    network, val = TaggerNetwork(Bert(hub.fetch(names.MINILM))), examples.held_out("val")
    fit(
        network,
        [_batches(examples.epoch(rng), rng) for _ in range(EPOCHS)],
        lambda batch: _loss(network, batch),
        lambda: fmean(accuracy(network, val).values()),
        LEARNING_RATE,
        job.on_progress,
        checkpoint=Checkpoint(job.output.with_suffix(".checkpoint"), f"{EPOCHS} {len(examples.splits['train'])}"),
    )
    save_weights(network, job.output, {"frame": " ".join(examples.frame_words())})
    return accuracy(network, examples.held_out("test"))


def _batches(examples: list[Example], rng: random.Random) -> list[list[Example]]:
    """Of like length, so that little is padding."""
    ordered = sorted(examples, key=lambda example: len(example[0].words) * rng.uniform(1, 1.4))
    batches = [ordered[start : start + BATCH] for start in range(0, len(ordered), BATCH)]
    return rng.sample(batches, len(batches))


def _loss(network: TaggerNetwork, batch: Sequence[Example]) -> Tensor:
    messages, tags = zip(*batch, strict=True)
    logits = network(messages)
    labels = pad_sequence([torch.tensor(list(_labels(each))) for each in tags], True, _UNLABELLED)
    intents = torch.tensor([INTENTS.index(each.intent) for each in tags])
    loss = cross_entropy(logits.intents, intents, label_smoothing=0.03)
    for weight, by_word, wanted in ((2, logits.roles, labels[..., 0]), (1.5, logits.parts, labels[..., 1])):
        loss = loss + weight * cross_entropy(by_word.transpose(1, 2), wanted, label_smoothing=0.02)
    return loss


def _labels(tagged: Tagged) -> Iterator[tuple[int, int]]:
    for span in tagged.spans:
        for at in range(len(span.words)):
            yield ROLES.index(span.role) + len(ROLES) * (at > 0), PARTS.index(span.part)


@torch.no_grad()
def accuracy(network: TaggerNetwork, examples: Sequence[Example]) -> dict[str, float]:
    intents, words = [], []
    for batch in _batches(list(examples), random.Random(0)):
        for (message, right), *logits in zip(batch, *network([message for message, _ in batch]), strict=True):
            read = decoded(message.words, *logits)
            intents.append(read.intent == right.intent)
            words += [one == other for one, other in zip(_marks(read), _marks(right), strict=True)]
    return {"intents": round(100 * fmean(intents), 1), "words' roles and parts": round(100 * fmean(words), 1)}


def _marks(tagged: Tagged) -> list[tuple[Role, str]]:
    """An aside and the frame both say nothing."""
    roles = {Role.ASIDE: Role.FRAME}
    return [(roles.get(span.role, span.role), span.part) for span in tagged.spans for _ in span.words]
