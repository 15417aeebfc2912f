"""Fits the weights that turn the detector's scores into a count."""

import random
import re
from statistics import fmean

import numpy as np
from sklearn.linear_model import LogisticRegression

from assistant.evaluation.benchmarks import vqa
from assistant.evaluation.benchmarks.benchmark import SEED, Case
from assistant.training.job import Job
from pretrained.detector import COUNT_WEIGHTS, Detector, count_features, likely_counts
from pretrained.text.english import FUNCTION_WORDS, words_of

WEIGHTS = COUNT_WEIGHTS
ABSENT = 0.25  # VQA seldom asks for what is not there, so this share is asked again with another photo's rare thing


def train(job: Job) -> dict[str, float]:
    """The folder holds the download vqa."""
    detector, chance = Detector(), random.Random(SEED)

    def scores(case: Case, thing: str) -> np.ndarray:
        picture = case.exhibits()[0].picture
        assert picture, "only cases with a photo are kept"
        recipe = f"{detector.name} boxes of {thing}"
        return np.array(
            job.cache.remember(picture.digest, recipe, lambda: detector.box_scores(picture, thing).tolist())
        )

    asked, test = _questions(job, "train"), _questions(job, "test")
    things = [thing for _, thing in asked]
    rare = [thing for thing in things if things.count(thing) == 1] or things
    counted = []
    for case, thing in job.counted("Finding boxes", asked):
        counted.append((scores(case, thing), int(case.answer)))
        if chance.random() < ABSENT:
            counted.append((scores(case, chance.choice(rare)), 0))
    features = np.concatenate([count_features(boxes)[: len(boxes)] for boxes, _ in counted])
    is_real = np.concatenate([np.arange(len(count_features(boxes)[: len(boxes)])) < count for boxes, count in counted])
    weights = LogisticRegression(fit_intercept=False).fit(features, is_real).coef_[0].round(2).tolist()
    job.write_json(weights)
    ranked = [([each.number for each in likely_counts(scores(*pair), weights)], int(pair[0].answer)) for pair in test]
    figures = {f"right within {n}": 100 * fmean(count in counts[:n] for counts, count in ranked) for n in (1, 2)}
    return {"training questions": len(asked), "test questions": len(test), **{k: round(v) for k, v in figures.items()}}


def _questions(job: Job, split: str) -> list[tuple[Case, str]]:
    """Each "how many", with the words that name its thing."""
    pattern = rf"how many ((?:(?!(?:{'|'.join(sorted(FUNCTION_WORDS))})\b)\w+ )+)"
    cases = (
        case for case in vqa.load(job.folder / "vqa", split).cases if case.answer.isdigit() and case.sources[0].path
    )
    matches = ((case, re.match(pattern, " ".join([*words_of(case.question), ""]))) for case in cases)
    return [(case, match[1].strip()) for case, match in matches if match]
