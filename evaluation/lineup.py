"""Builds the panels that answer a benchmark under given settings."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path

from assistant.fusion import Fusion
from assistant.matcher import CosineMatcher
from assistant.panel import Panel
from assistant.reader import Reader
from assistant.readers.focused import Spotlight
from assistant.readers.roster import pointing_roster, roster
from assistant.readers.siglip import SiglipReader
from assistant.readers.text import TextReader
from assistant.toolbox import Toolbox
from evaluation.benchmark import Benchmark, Case
from evaluation.prior import AnswerPrior, unseen
from evaluation.settings import SecondLook, Settings, Weights
from models.errors import LookbackError

# No pointing questions were at hand to fit on, so the readers' log-odds count alike.
POINTING = Fusion({"siglip": 1.0, "blip": 1.0}, {"siglip": 1.0, "blip": 1.0, "smolvlm-yes": 1.0})


@dataclass(frozen=True)
class Lineup:
    panels: dict[bool, Panel]  # by whether a case is a pointing one
    spotlight: Spotlight
    weights: Weights  # those in fact used
    fingerprint: str  # changes with whatever could change an answer

    @classmethod
    def build(cls, toolbox: Toolbox, benchmark: Benchmark, cases: Sequence[Case], settings: Settings) -> "Lineup":
        if settings.second_look is SecondLook.NO_MATCHER:
            toolbox = replace(toolbox, matcher=CosineMatcher(toolbox.minilm))
        readers = roster(toolbox, keep=1) if settings.second_look is SecondLook.TOP_ONE else roster(toolbox)
        lessons = unseen(benchmark.lessons, cases) if settings.weights is Weights.FITTED else []
        if lessons:
            readers.append(AnswerPrior(lessons))
        panels = {}
        if any(not case.pointing for case in cases):
            panels[False] = _panel(readers, Fusion.load(benchmark.name if lessons else "chat"), settings)
        if any(case.pointing for case in cases):
            panels[True] = _panel(pointing_roster(toolbox), POINTING, settings)
        spotlight = Spotlight(SiglipReader(toolbox.siglip, toolbox.cache), TextReader(toolbox.minilm))
        return cls(panels, spotlight, Weights.FITTED if lessons else Weights.CHAT, _fingerprint(settings, lessons))

    def readers(self) -> dict[str, list[str]]:
        """The names of the readers in each look."""
        fusions = [panel.fusion for panel in self.panels.values()]
        return {
            "first": list(dict.fromkeys(name for fusion in fusions for name in fusion.first)),
            "second": list(dict.fromkeys(name for fusion in fusions for name in fusion.second)),
        }


def _panel(readers: Sequence[Reader], fusion: Fusion, settings: Settings) -> Panel:
    if settings.reader is not None:
        names = sorted(reader.name for reader in readers)
        if settings.reader not in names:
            raise LookbackError(f"No reader is called {settings.reader} here. Choose from {', '.join(names)}.")
        fusion = Fusion({settings.reader: 1.0}, {settings.reader: 1.0})
    if settings.second_look in (SecondLook.PAPER, SecondLook.TOP_ONE):
        fusion = replace(fusion, second={"graph": 1.0})
    elif settings.second_look is SecondLook.RUNNER_UP:
        fusion = replace(fusion, second=fusion.first)
    return Panel(readers, fusion)


def _fingerprint(settings: Settings, lessons: Sequence[Case]) -> str:
    """A hash of the settings, the prior's lessons, and the code and weights that answer."""
    digest, root = hashlib.sha256(json.dumps(asdict(settings)).encode()), Path(__file__).parent.parent
    for package in ("models", "scene_graph", "assistant", "evaluation"):
        for path in sorted((root / package).rglob("*")):
            if path.suffix in (".py", ".json", ".toml", ".safetensors"):
                digest.update(path.read_bytes())
    for lesson in lessons:
        digest.update(json.dumps([lesson.question, lesson.answer, lesson.options]).encode())
    return digest.hexdigest()
