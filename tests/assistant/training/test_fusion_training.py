import json
import random

from assistant.evaluation.benchmarks.benchmark import Case, Source
from assistant.reader import Guess
from assistant.readers.fusion import Fusion
from assistant.readers.panel import Panel
from assistant.toolbox import Toolbox
from assistant.training.fusion import fit_fusion, train
from tests import downloads
from tests.colour_models import colour_toolbox

OPTIONS = ("a", "b", "c", "d")


class Noisy:
    """Adds `skill` to the right option, which the question starts with."""

    def __init__(self, name, skill):
        self.name, self.skill = name, skill

    def score(self, question, exhibits, options):
        chance = random.Random(self.name + question)
        return [Guess(option, chance.gauss(0, 1) + self.skill * (option == question[0])) for option in options]


def test_weights_follow_the_readers_skill_in_both_looks(job):
    skills = {"good": 1.5, "fair": 0.6, "misleading": -1.0, "smolvlm": 2.0, "graph": 0.0}
    panel = Panel([Noisy(*each) for each in skills.items()], Fusion({}, {}))
    cases = [Case(str(n), "", f"{a}{n}", a, OPTIONS, (Source(None),), "") for n, a in enumerate(OPTIONS * 60)]

    fusion = fit_fusion(job, panel, cases, ["good", "fair", "misleading"])

    assert fusion.first["good"] > fusion.first["fair"] > 0
    assert list(fusion.first) == ["good", "fair"]
    assert fusion.second["smolvlm"] > 1 > fusion.second["graph"]


def test_training_keeps_the_prior_out_of_the_chat(job, tmp_path, monkeypatch):
    downloads.telling(tmp_path / "visual7w")
    downloads.vqa(tmp_path / "vqa", "train")
    downloads.memexqa(tmp_path / "memexqa")
    monkeypatch.setattr("assistant.training.fusion.VISUAL7W_QUESTIONS", 4)
    monkeypatch.setattr("assistant.training.fusion.unlearned", list)
    monkeypatch.setattr(Toolbox, "load", lambda cache: colour_toolbox(cache.folder))

    train(job)

    weights = json.loads(job.output.read_bytes())
    assert {"prior", "order", "tally"}.isdisjoint({**weights["chat"]["first"], **weights["chat"]["second"]})
    assert weights["visual7w"]["first"]["prior"] > 0
