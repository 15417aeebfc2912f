"""What a benchmark's right answers tend to look like. It knows the benchmark's habits, so the chat never uses it."""

import functools
from collections.abc import Sequence
from itertools import pairwise

from rapidfuzz.utils import default_process
from sklearn.feature_extraction import FeatureHasher
from sklearn.linear_model import LogisticRegression

from assistant.evaluation.benchmarks.benchmark import SEED, Case
from assistant.reader import Exhibit, Guess
from assistant.readers.rater import Rater
from assistant.readers.words import keywords

INVERSE_PENALTY = 0.3  # chosen on val
_HASHER = FeatureHasher(2**20, input_type="string", alternate_sign=False)


class AnswerPrior(Rater):
    """A logistic regression that tells answers from distractors by their words and the question's."""

    name = "prior"

    def __init__(self, lessons: Sequence[Case]) -> None:
        self._lessons = lessons

    def score(self, question: str, exhibits: Sequence[Exhibit], options: Sequence[str]) -> list[Guess]:
        logits = self._model.decision_function(_HASHER.transform(_features(question, option) for option in options))
        return [Guess(option, float(logit)) for option, logit in zip(options, logits, strict=True)]

    @functools.cached_property
    def _model(self) -> LogisticRegression:
        rows = [(case, option) for case in self._lessons for option in case.options or ()]
        features = _HASHER.transform(_features(case.question, option) for case, option in rows)
        model = LogisticRegression(C=INVERSE_PENALTY, solver="liblinear", dual=True, random_state=SEED)
        return model.fit(features, [option == case.answer for case, option in rows])


def unseen(lessons: Sequence[Case], cases: Sequence[Case]) -> list[Case]:
    """The lessons that share no photo with the cases to be answered."""
    groups = {case.group for case in cases}
    return [lesson for lesson in lessons if lesson.group not in groups]


def _features(question: str, option: str) -> list[str]:
    words, opening = default_process(option).split(), default_process(question).partition(" ")[0]
    own = [*words, *(f"{a} {b}" for a, b in pairwise(["^", *words, "$"])), f"={' '.join(words)}", f"#{len(words)}"]
    asked, answered = sorted(keywords(question)), sorted(keywords(option))
    return [
        *own,
        *(f"{opening}:{feature}" for feature in own),
        *(f"{a}>{b}" for a in asked for b in answered),
        f"shared {len(keywords(question) & keywords(option))}",
    ]
