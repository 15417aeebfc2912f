"""Trains the matcher as it is used: a photo's sentences are sorted, and the best five must pick the right option."""

import random
import zlib
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from statistics import fmean

import torch
from torch import Tensor
from torch.nn.functional import cross_entropy

from assistant.evaluation.benchmarks import visual7w, vqa
from assistant.evaluation.benchmarks.benchmark import Case, sample
from assistant.readers.words import mentioned
from assistant.second_look.matcher import with_option
from assistant.second_look.top_five import KEEP
from assistant.toolbox import Toolbox
from assistant.training.job import Job
from assistant.training.matcher_pairs import Pair
from scene_graph.sentences import sentences

QUESTIONS = {"train": (320, 120), "val": (100, 60)}  # of VQA and of Visual7W; each takes a scene graph
WRONG_OPTIONS = 3
SENTENCES_A_LIST = 10

Scorer = Callable[[Sequence[str], Sequence[str]], Tensor]  # queries, sentences -> (queries, sentences)


@dataclass(frozen=True)
class Listed:
    question: str
    options: tuple[str, ...]  # the first is right
    sentences: tuple[str, ...]

    @property
    def texts(self) -> list[str]:
        return [self.question, *self.queries, *self.sentences]

    @property
    def queries(self) -> list[str]:
        return [*(with_option(self.question, option) for option in self.options), *self.options]


def unlearned(cases: Sequence[Case]) -> list[Case]:
    """The half of the training photos that the matcher leaves alone."""
    return [case for case in cases if zlib.crc32(case.group.encode()) % 2]


def graph_lists(job: Job, split: str, chance: random.Random) -> list[Listed]:
    """The graph's own sentences. VQA has no options, so it borrows the answers of questions that start alike."""
    graphs = Toolbox.load(job.cache).graphs
    what = [case for case in vqa.load(job.folder / "vqa", split).cases if case.type == "other"]
    telling = [case for case in visual7w.load(job.folder / "visual7w", split).cases if not case.pointing]
    answers = _by_opening([(case.question, case.answer) for case in what])
    lists = []
    for cases, count in zip((what, telling), QUESTIONS[split], strict=True):
        spared = {case.id for case in unlearned(cases)} if split == "train" else set()
        for case in job.counted("Scene graphs", sample([case for case in cases if case.id not in spared], count)):
            wrong = [each for each in case.options or () if each != case.answer]
            options = (case.answer, *(wrong or _borrowed(case.question, case.answer, answers, random.Random(case.id))))
            if picture := case.exhibits()[0].picture:
                graph = graphs.of(picture, [case.question, *sorted(options)])
                lists.append(Listed(case.question, options, tuple(each.text for each in sentences(graph))))
    return chance.sample(lists, len(lists))


def caption_lists(pairs: Sequence[Pair], chance: random.Random) -> list[Listed]:
    """A caption or a region's description that holds the answer, among those of other photos."""
    answered = [pair for pair in pairs if pair.answer and not pair.wrong and mentioned(pair.answer, [pair.sentence])]
    answers = _by_opening([(pair.question, pair.answer) for pair in answered])
    lists = [Listed(pair.question, (pair.answer,), (pair.sentence,)) for pair in answered]
    return [
        replace(
            each,
            options=(*each.options, *_borrowed(each.question, each.options[0], answers, chance)),
            sentences=(*each.sentences, *(pair.sentence for pair in chance.choices(answered, k=SENTENCES_A_LIST - 1))),
        )
        for each in lists
    ]


def list_loss(listed: Listed, score: Scorer) -> Tensor:
    """The right option must win, and a sentence that names it must be among the best."""
    relevance, support = _through_the_top_five(listed, score)
    naming = torch.tensor([mentioned(listed.options[0], [each]) > 0.6 for each in listed.sentences])
    sorting = relevance.logsumexp(0) - relevance[naming].logsumexp(0) if naming.any() else 0
    return cross_entropy(support, torch.tensor(0)) + 0.5 * sorting


@torch.no_grad()
def list_accuracy(lists: Sequence[Listed], score: Scorer) -> float:
    supports = (_through_the_top_five(each, score)[1] for each in lists)
    return round(100 * fmean(bool(support[0] > support[1:].max()) for support in supports), 1)


def _through_the_top_five(listed: Listed, score: Scorer) -> tuple[Tensor, Tensor]:
    """As TopFive does it: each sentence's relevance, and each option's support."""
    logits = score([listed.question, *listed.queries], listed.sentences)
    best = logits[0].topk(min(KEEP, len(listed.sentences))).indices
    return logits[0], logits[1:, best].unflatten(0, (2, -1)).mean(0).logsumexp(1)


def _by_opening(asked: Sequence[tuple[str, str]]) -> dict[str, list[str]]:
    answers = defaultdict(list)
    for question, answer in asked:
        for opening in _openings(question):
            answers[opening].append(answer)
    return answers


def _openings(question: str) -> list[str]:
    words = question.lower().strip("? ").split()
    return [" ".join(words[:2] + words[-1:]), " ".join(words[:3]), " ".join(words[:2]), ""]


def _borrowed(question: str, answer: str, answers: dict[str, list[str]], chance: random.Random) -> list[str]:
    drawn = (other for opening in _openings(question) for other in chance.choices(answers[opening], k=6))
    return [other for other in dict.fromkeys(drawn) if not mentioned(other, [answer])][:WRONG_OPTIONS]
