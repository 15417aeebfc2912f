"""Builds the panels that answer a benchmark under given settings."""

import hashlib
import json
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path

from assistant.evaluation.benchmarks.benchmark import Benchmark, Case
from assistant.evaluation.event_readers import event_readers
from assistant.evaluation.prior import AnswerPrior, unseen
from assistant.evaluation.settings import SecondLook, Settings, Weights
from assistant.reader import Exhibit
from assistant.readers.choice import Chosen
from assistant.readers.focused import Spotlight
from assistant.readers.fusion import Fusion
from assistant.readers.networks.trained import TrainedReader
from assistant.readers.panel import Panel
from assistant.readers.roster import pointing_roster, roster
from assistant.readers.text import TextReader
from assistant.second_look.matcher import CosineMatcher
from assistant.toolbox import Toolbox
from pretrained.errors import LookbackError

# No pointing questions were at hand to fit on, so the readers' log-odds count alike.
POINTING = Fusion({"siglip": 1.0, "blip": 1.0}, {"siglip": 1.0, "blip": 1.0, "smolvlm-yes": 1.0})


Ranker = Callable[[str, Sequence[Exhibit]], list[int]]  # the exhibits' positions, the best evidence first


@dataclass(frozen=True)
class Lineup:
    panels: dict[bool, Panel]  # by whether a case is a pointing one
    rank: Ranker
    weights: Weights  # those in fact used
    fingerprint: str  # changes with whatever could change an answer

    @classmethod
    def build(
        cls, toolbox: Toolbox, benchmark: Benchmark, cases: Sequence[Case], settings: Settings, lead: Chosen | None
    ) -> "Lineup":
        if settings.second_look is SecondLook.UNDESCRIBED:
            toolbox = replace(toolbox, graphs=toolbox.graphs.undescribed())
        if settings.second_look in (SecondLook.NO_MATCHER, SecondLook.COSINE):
            toolbox = replace(toolbox, matcher=CosineMatcher(toolbox.minilm))
        readers = roster(toolbox, keep=1) if settings.second_look is SecondLook.TOP_ONE else roster(toolbox)
        may_fit = settings.weights is Weights.FITTED and not lead
        lessons = unseen(benchmark.lessons, cases) if may_fit else []
        is_fitted = bool(lessons) or (may_fit and benchmark.name == "memexqa")
        readers += [AnswerPrior(lessons), *event_readers(TextReader(toolbox.minilm))] * is_fitted
        panels = {}
        if any(not case.pointing for case in cases):
            panel = Panel(readers, Fusion.load(benchmark.name if is_fitted else "chat"))
            panels[False] = _retrying(panel.led_by(lead.reader) if lead else panel, settings.second_look)
        if any(case.pointing for case in cases):
            if lead:
                raise LookbackError("--reader is for telling questions. Give the telling file in place of its folder.")
            panels[True] = _retrying(Panel(pointing_roster(toolbox), POINTING), settings.second_look)
        rank = lead.reader.evidence if lead and isinstance(lead.reader, TrainedReader) else Spotlight.of(toolbox).rank
        return cls(panels, rank, Weights.FITTED if is_fitted else Weights.CHAT, _fingerprint(settings, lessons, lead))

    def readers(self) -> dict[str, list[str]]:
        """The names of the readers in each look."""
        fusions = [panel.fusion for panel in self.panels.values()]
        return {
            "first": list(dict.fromkeys(name for fusion in fusions for name in fusion.first)),
            "second": list(dict.fromkeys(name for fusion in fusions for name in fusion.second)),
        }


def _retrying(panel: Panel, second_look: SecondLook) -> Panel:
    if second_look in (SecondLook.PAPER, SecondLook.UNDESCRIBED, SecondLook.COSINE, SecondLook.TOP_ONE):
        return Panel(panel.readers.values(), replace(panel.fusion, second={"graph": 1.0}))
    if second_look is SecondLook.NO_GRAPH:
        others = {name: weight for name, weight in panel.fusion.second.items() if name != "graph"}
        return Panel(panel.readers.values(), replace(panel.fusion, second=others))
    if second_look is SecondLook.RUNNER_UP:
        return Panel(panel.readers.values(), replace(panel.fusion, second=panel.fusion.first))
    return panel


def _fingerprint(settings: Settings, lessons: Sequence[Case], lead: Chosen | None) -> str:
    """A hash of the settings, the prior's lessons, and the code and weights that answer."""
    digest = hashlib.sha256(json.dumps([asdict(settings), lead and lead.identity]).encode())
    root = Path(__file__).parents[2]
    for package in ("pretrained", "scene_graph", "assistant"):
        for path in sorted((root / package).rglob("*")):
            if path.suffix in (".py", ".json", ".toml", ".safetensors"):
                digest.update(path.read_bytes())
    for lesson in lessons:
        digest.update(json.dumps([lesson.question, lesson.answer, lesson.options]).encode())
    return digest.hexdigest()
