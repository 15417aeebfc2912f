"""Trains the second look's matcher, and measures it beside plain MiniLM cosine."""

import random
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import mean

import torch
from torch import Tensor
from torch.nn.functional import cross_entropy, normalize, softplus

from assistant.second_look.matcher import COSINE_TO_LOGIT, WEIGHTS, MatcherNetwork, load_network, with_option
from assistant.training.job import Job
from assistant.training.loop import fit, save_weights, seeded
from assistant.training.matcher_benchmarks import MemexQA, answer_pairs, read_visual7w, scene_pairs
from assistant.training.matcher_lists import Listed, Scorer, caption_lists, graph_lists, list_accuracy, list_loss
from assistant.training.matcher_pairs import Pair, caption_pairs, occasion_pairs, region_pairs
from pretrained.errors import LookbackError
from pretrained.minilm import MiniLM
from pretrained.runtime.device import device, precision
from pretrained.siglip import Siglip
from scene_graph.scene import SceneDescriber

EPOCHS = 3
PAIRS_A_BATCH = 32
SENTENCES_RANKED = 10
OPTIONS_RANKED = 4
KEPT_PAIRS = 8000
TRIALS_A_KIND = 500
TEXTS_AT_ONCE = 4096


@dataclass(frozen=True)
class Trial:
    """One query with several sentences, or several queries with one sentence. The first is the right one."""

    kind: str
    queries: list[str]
    sentences: list[str]


def train(job: Job) -> dict[str, float]:
    """The figures are held-out ranking accuracies in per cent.

    Given a MemexQA folder, it tunes the shipped weights on that; given the folder of all the data, it starts anew.
    """
    chance = seeded()
    if (job.folder / "album_info.json").exists():
        memexqa, network = MemexQA(job.folder), load_network(WEIGHTS)
        pairs = [*memexqa.question_pairs(), *memexqa.title_pairs(), *occasion_pairs(chance)]
        figures = _on_pairs(job, network, pairs, 5e-4, chance)
    else:
        pairs, network = _all_pairs(job, chance), MatcherNetwork()
        figures = _on_pairs(job, network, pairs, 2e-3, chance) | through_the_top_five(job, network, pairs, chance)
    save_weights(network, job.output)
    return figures


def through_the_top_five(
    job: Job, network: MatcherNetwork, pairs: list[Pair], chance: random.Random
) -> dict[str, float]:
    """The second stage. Some pairs go on being taught, so that scene words and titles are not forgotten."""
    graphs, validation = graph_lists(job, "train", chance), graph_lists(job, "val", chance)
    known = [pair for pair in pairs if pair.split == "train"]
    lessons = _lessons(chance.sample(known, min(len(known), KEPT_PAIRS)), chance)
    captions = caption_lists(list(lessons), chance)
    texts = [text for each in (*graphs, *validation, *captions) for text in each.texts]
    trained, cosine = _scorers(network, _encode([*texts, *_texts(list(lessons.values()))], job))

    def steps() -> list[tuple[list[Listed], list[Pair]]]:
        batches = _batches(list(lessons), chance)[: len(graphs) // 2]
        return [(chance.choices(graphs, k=4) + chance.choices(captions, k=4), batch) for batch in batches]

    def loss(step: tuple[list[Listed], list[Pair]]) -> Tensor:
        listed = torch.stack([list_loss(each, trained) for each in step[0]]).mean()
        return listed + 0.3 * _loss([lessons[pair] for pair in step[1]], trained)

    fit(
        network,
        [steps() for _ in range(EPOCHS)],
        loss,
        lambda: list_accuracy(validation, trained),
        7e-4,
        job.on_progress,
    )
    scorers = {"matcher": trained, "MiniLM cosine": cosine}
    return {f"graph, top five (val): {name}": list_accuracy(validation, scorer) for name, scorer in scorers.items()}


def _on_pairs(
    job: Job, network: MatcherNetwork, pairs: list[Pair], learning_rate: float, chance: random.Random
) -> dict[str, float]:
    by_split = {split: [pair for pair in pairs if pair.split == split] for split in ("train", "val", "test")}
    validation, test = _trials(by_split["val"], chance), _trials(by_split["test"], chance)
    lessons = _lessons(by_split["train"], chance)
    trained, cosine = _scorers(network, _encode(_texts([*lessons.values(), *validation, *test]), job))
    fit(
        network,
        [_batches(list(lessons), chance) for _ in range(EPOCHS)],
        lambda batch: _loss([lessons[pair] for pair in batch], trained),
        lambda: mean(_accuracies(validation, trained).values()),
        learning_rate,
        job.on_progress,
    )
    scorers = {"matcher": trained, "MiniLM cosine": cosine}
    figures = {
        f"{kind}: {name}": share
        for name, scorer in scorers.items()
        for kind, share in _accuracies(test, scorer).items()
    }
    return dict(sorted(figures.items()))


def _scorers(network: MatcherNetwork, words: dict[str, Tensor]) -> tuple[Scorer, Scorer]:
    """The network, and plain cosine on the same scale."""

    def trained(queries: Sequence[str], sentences: Sequence[str]) -> Tensor:
        return network(*(network.read([words[text] for text in texts]) for texts in (queries, sentences)))

    def pooled(texts: Sequence[str]) -> Tensor:  # MiniLM's sentence vector is the mean of its word vectors
        return normalize(torch.stack([words[text].float().mean(0) for text in texts]), dim=1)

    return trained, lambda queries, sentences: COSINE_TO_LOGIT * pooled(queries) @ pooled(sentences).T


def _all_pairs(job: Job, chance: random.Random) -> list[Pair]:
    folder = job.folder
    telling = _find(folder, "dataset_v7w_telling.json", "dataset.json")
    images = read_visual7w(telling)
    held_out = {image.image_id for image in images if image.split != "train"}
    pairs = [
        *caption_pairs(_find(folder, "vqa_coco_captions.jsonl.gz")),
        *region_pairs(_find(folder, "factual_sg.csv.gz"), held_out, chance),
        *MemexQA(_find(folder, "album_info.json").parent).title_pairs(),
        *occasion_pairs(chance),
        *answer_pairs(images, chance),
    ]
    job.on_progress("Describing Visual7W's training images")
    return [*pairs, *scene_pairs(images, telling.parent / "images", SceneDescriber(Siglip()).facts)]


def _find(folder: Path, *names: str) -> Path:
    for name in names:
        if found := sorted([*folder.glob(name), *folder.glob(f"*/{name}")]):
            return found[0]
    raise LookbackError(
        f"There is no {' or '.join(names)} in {folder} or a folder in it. "
        "Give the folder that holds the captions, Visual7W and MemexQA, or a MemexQA folder."
    )


def _lessons(pairs: Sequence[Pair], chance: random.Random) -> dict[Pair, Trial]:
    """Each pair's texts. One with an answer gets a rival query: its question with another pair's answer.

    The data's own wrong options would teach which answers a benchmark favours, whatever the sentence says.
    """
    topics = _by_topic(pairs)
    return {
        pair: Trial(pair.kind, _queries(pair, [chance.choice(topics[pair.kind, pair.topic]).answer]), [pair.sentence])
        for pair in pairs
    }


def _trials(pairs: Sequence[Pair], chance: random.Random) -> list[Trial]:
    """The right option among four for a sentence, or the right sentence among ten of its kind for a question."""
    topics, kinds = _by_topic(pairs), defaultdict(list)
    for pair in chance.sample(pairs, len(pairs)):
        kinds[pair.kind].append(pair)
    trials = []
    for kind, members in kinds.items():
        for pair in members[:TRIALS_A_KIND]:
            if pair.answer:
                others = sorted({other.answer for other in topics[kind, pair.topic]} - {pair.answer})
                wrong = pair.wrong or chance.sample(others, min(OPTIONS_RANKED - 1, len(others)))
                trials.append(Trial(kind, _queries(pair, wrong), [pair.sentence]))
            else:
                right = {other.sentence for other in members if other.question == pair.question}
                others = sorted({other.sentence for other in members} - right)
                rivals = chance.sample(others, min(SENTENCES_RANKED - 1, len(others)))
                trials.append(Trial(kind, [pair.question], [pair.sentence, *rivals]))
    return [trial for trial in trials if len(trial.queries) + len(trial.sentences) > 2]


def _queries(pair: Pair, wrong: Sequence[str]) -> list[str]:
    return [with_option(pair.question, option) for option in (pair.answer, *wrong)] if pair.answer else [pair.question]


def _by_topic(pairs: Sequence[Pair]) -> dict[tuple[str, str], list[Pair]]:
    topics = defaultdict(list)
    for pair in pairs:
        topics[pair.kind, pair.topic].append(pair)
    return topics


def _texts(trials: Sequence[Trial]) -> list[str]:
    return [text for trial in trials for text in (*trial.queries, *trial.sentences)]


def _encode(texts: Sequence[str], job: Job) -> dict[str, Tensor]:
    texts = sorted(set(texts))
    minilm = MiniLM()
    words: dict[str, Tensor] = {}
    for start in range(0, len(texts), TEXTS_AT_ONCE):
        job.on_progress(f"Reading text {start + 1:,} of {len(texts):,}")
        some = texts[start : start + TEXTS_AT_ONCE]
        with torch.autocast(device().type, precision(), enabled=precision() != torch.float32):  # twice as fast
            words.update(zip(some, (vectors.half() for vectors in minilm.embed_words(some)), strict=True))
    return words


def _batches(pairs: list[Pair], chance: random.Random) -> list[list[Pair]]:
    """Half of the pairs meet others of their topic, and half meet any, as in a photo's mixed sentences."""
    chance.shuffle(pairs)
    half = len(pairs) // 2
    order = sorted(pairs[:half], key=lambda pair: (pair.kind, pair.topic)) + pairs[half:]
    batches = [order[start : start + PAIRS_A_BATCH] for start in range(0, len(order), PAIRS_A_BATCH)]
    return chance.sample(batches, len(batches))


def _loss(batch: Sequence[Trial], score: Scorer) -> Tensor:
    """Each query must find its sentence, each sentence its query, and a right answer must beat its rival."""
    contested = [number for number, lesson in enumerate(batch) if len(lesson.queries) > 1]
    queries = [lesson.queries[0] for lesson in batch] + [batch[number].queries[1] for number in contested]
    logits, rivals = score(queries, [lesson.sentences[0] for lesson in batch]).split([len(batch), len(contested)])
    own = torch.arange(len(batch))
    ranking = cross_entropy(logits, own) + cross_entropy(logits.T, own)
    options = softplus(rivals[range(len(contested)), contested] - logits[contested, contested]).sum() / len(batch)
    level = softplus(-logits.diagonal()).mean() + softplus(logits[own, own.roll(1)]).mean()  # puts even odds at zero
    return ranking + 3 * options + 0.5 * level


@torch.no_grad()
def _accuracies(trials: Sequence[Trial], score: Scorer) -> dict[str, float]:
    right = defaultdict(list)
    for trial in trials:
        scores = score(trial.queries, trial.sentences).flatten()
        right[trial.kind].append(bool(scores[0] > scores[1:].max()))
    return {kind: 100 * mean(outcomes) for kind, outcomes in right.items()}
