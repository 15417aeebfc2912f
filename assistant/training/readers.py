"""Trains any of the four published networks on any of the benchmarks."""

import hashlib
import json
import random
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from statistics import fmean

import torch
from torch import Tensor, nn

from assistant.evaluation.benchmarks.benchmark import Case
from assistant.readers.networks.features import Example, Features
from assistant.readers.networks.network import Batch, Network, Projection, Sight, WholeProjection
from assistant.readers.networks.trained import NETWORKS
from assistant.readers.words import bare
from assistant.training.loop import Checkpoint, fit, save_weights, seeded
from assistant.training.reader_data import Splits, shuffled_images
from pretrained.errors import LookbackError
from pretrained.runtime.device import device

CONTROLS = ("shuffled-images", "no-image")
EPOCHS = 8
PATIENCE = 2
BATCH = 32
LEARNING_RATE = 2e-3
MOST_ANSWERS = 3000
CALIBRATION_CASES = 256
DRAWN_OPTIONS = 3  # wrong ones for an open question, so that the network learns to rate options too


def train(
    name: str, splits: Splits, features: Features, output: Path, on_progress: Callable[[str], None], ablation: str = ""
) -> dict[str, float]:
    """Writes the weights of the epoch that validated best, and returns their held-out figures in percent."""
    if ablation and ablation not in (allowed := (*NETWORKS[name].ablations, *CONTROLS)):
        raise LookbackError(f"{name} has no ablation {ablation}. Choose from {', '.join(allowed)}.")
    if not splits.train or not splits.val:
        raise LookbackError("There are too few training questions to hold some out.")
    splits, chance = Splits(*(_controlled(cases, ablation) for cases in vars(splits).values())), seeded()
    answers = [answer for answer, _ in Counter(bare(case.answer) for case in splits.train).most_common(MOST_ANSWERS)]
    pupil = _Pupil(NETWORKS[name](len(answers), ablation).to(device()), answers, features)
    pupil.cache_features([*splits.train, *splits.val, *splits.test], on_progress)
    pupil.calibrate(chance.sample(splits.train, min(CALIBRATION_CASES, len(splits.train))))
    layers = list(pupil.network.state_dict())  # another version's checkpoint would not load
    lesson = json.dumps([name, ablation, layers, EPOCHS, [(case.question, case.answer) for case in splits.train]])
    fit(
        pupil.network,
        [_batches(chance.sample(splits.train, len(splits.train))) for _ in range(EPOCHS)],
        pupil.loss,
        lambda: pupil.figures(splits.val)["accuracy"],
        LEARNING_RATE,
        on_progress,
        optimiser_class=pupil.network.optimiser,
        clip=pupil.network.clip,
        patience=PATIENCE,
        checkpoint=Checkpoint(output.with_suffix(".checkpoint"), hashlib.sha256(lesson.encode()).hexdigest()),
    )
    save_weights(pupil.network, output, {"network": name, "ablation": ablation, "answers": json.dumps(answers)})
    held_out = (("val", splits.val), ("test", splits.test))
    return {f"{split} {label}": value for split, cases in held_out for label, value in pupil.figures(cases).items()}


class _Pupil:
    """A network with its answer vocabulary."""

    def __init__(self, network: Network, answers: list[str], features: Features) -> None:
        self.network = network
        self._answers = answers
        self._positions = {answer: at for at, answer in enumerate(answers)}
        self._features = features

    def cache_features(self, cases: Sequence[Case], on_progress: Callable[[str], None]) -> None:
        for done, batch in enumerate(_batches(cases)):
            if done % 10 == 0:
                on_progress(f"Features: {done * BATCH:,} of {len(cases):,} questions")
            self._batch(batch)

    def calibrate(self, cases: Sequence[Case]) -> None:
        batch = self._batch(cases)
        for layer in self.network.modules():
            if isinstance(layer, Projection):
                layer.calibrate(batch.photos if isinstance(layer, WholeProjection) else batch.parts)

    def loss(self, cases: Sequence[Case]) -> Tensor:
        """Both heads learn. The one that the benchmark does not use counts for little."""
        offered = [case if case.options else self._with_options(case) for case in cases]
        verdict = self.network(self._batch(offered))
        right = torch.tensor([(case.options or ()).index(case.answer) for case in offered], device=device())
        by_option = nn.functional.cross_entropy(_among_options(verdict.options, offered), right)
        targets = torch.zeros(verdict.answers.shape)
        for row, case in zip(targets, cases, strict=True):
            for answer in self._positions.keys() & map(bare, (case.answer, *case.votes)):
                row[self._positions[answer]] = case.credit(answer) if case.votes else 1.0
        targets = targets.to(device())
        if self.network.sigmoid:
            by_answer = nn.functional.binary_cross_entropy_with_logits(verdict.answers, targets, reduction="sum")
        else:
            by_answer = nn.functional.cross_entropy(verdict.answers, targets, reduction="sum")
        by_answer = by_answer / len(cases)
        return by_option + 0.2 * by_answer if cases[0].options else by_answer + 0.2 * by_option

    @torch.no_grad()
    def figures(self, cases: Sequence[Case]) -> dict[str, float]:
        credits: list[float] = []
        hits: list[float] = []
        for batch in _batches(cases):
            verdict = self.network(self._batch(batch))
            chosen = _among_options(verdict.options, batch).argmax(1).tolist()
            for case, option, answer, attention in zip(batch, chosen, verdict.answers, verdict.attention, strict=True):
                credits.append(case.credit(case.options[option] if case.options else self._answers[answer.argmax()]))
                if case.evidence and self.network.sight is Sight.ALBUM:
                    hits.append(int(attention.argmax()) in case.evidence)
        measured = {"accuracy": credits, "evidence hit at 1": hits}
        return {label: round(100 * fmean(values), 1) for label, values in measured.items() if values}

    def _batch(self, cases: Sequence[Case]) -> Batch:
        examples = []
        for case in cases:
            # A network for single photos is shown the first evidence photo.
            shown = case.sources if self.network.sight is Sight.ALBUM else [case.sources[min(case.evidence, default=0)]]
            examples.append(Example(case.question, [source.exhibit() for source in shown], case.options or ()))
        return self._features.batch(examples, self.network.sight)

    def _with_options(self, case: Case) -> Case:
        drawn = random.Random(case.id).sample(self._answers, min(DRAWN_OPTIONS, len(self._answers)))
        return replace(case, options=(case.answer, *(answer for answer in drawn if not case.credit(answer))))


def _among_options(logits: Tensor, cases: Sequence[Case]) -> Tensor:
    counts = torch.tensor([len(case.options or ()) for case in cases])
    return logits.masked_fill((torch.arange(logits.shape[1]) >= counts[:, None]).to(logits.device), -1e4)


def _controlled(cases: Sequence[Case], ablation: str) -> Sequence[Case]:
    if ablation == "no-image":
        return [replace(case, sources=tuple(replace(each, path=None) for each in case.sources)) for case in cases]
    return shuffled_images(cases) if ablation == "shuffled-images" else cases


def _batches(cases: Sequence[Case]) -> list[Sequence[Case]]:
    return [cases[start : start + BATCH] for start in range(0, len(cases), BATCH)]
