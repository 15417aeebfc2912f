"""Runs a benchmark, and writes its report, official result files and page of misses."""

import hashlib
import json
from collections import defaultdict
from collections.abc import Callable, Sequence
from pathlib import Path
from statistics import fmean
from typing import Any

from assistant.evaluation.benchmarks.benchmark import Benchmark, Case, sample, shard
from assistant.evaluation.examiner import examine
from assistant.evaluation.journal import Journal
from assistant.evaluation.lineup import Lineup
from assistant.evaluation.misses import Miss, write_page
from assistant.evaluation.outcome import Outcome
from assistant.evaluation.report import summarise
from assistant.evaluation.settings import Settings
from assistant.readers.choice import Chosen
from assistant.toolbox import Toolbox

EVIDENCE_SHOWN = 3


def run(
    benchmark: Benchmark,
    toolbox: Toolbox,
    settings: Settings,
    folder: Path,
    on_progress: Callable[[int, int], None],
    limit: int | None = None,
    part: tuple[int, int] = (1, 1),
    lead: Chosen | None = None,
) -> dict[str, Any]:
    """The report. Questions already in the folder's journal are not asked again, which is also how shards merge."""
    everything = sample(benchmark.cases, limit)
    lineup = Lineup.build(toolbox, benchmark, everything, settings, lead)  # the same for every shard
    cases, journal = shard(everything, *part), Journal(folder / "journal")
    finished: list[tuple[Case, Outcome]] = []
    resumed = 0
    on_progress(0, len(cases))
    for case in cases:
        key = _key(case, lineup)
        if key in journal.outcomes:
            resumed += 1
        else:
            journal.add(key, examine(case, lineup.panels[case.pointing], lineup.rank))
        finished.append((case, journal.outcomes[key]))
        on_progress(len(finished), len(cases))
    report = {
        "benchmark": benchmark.name,
        "split": benchmark.split,
        **summarise([outcome for _, outcome in finished]),
        "measures": _measures(benchmark, finished),
        "weights": lineup.weights,
        "second_look": settings.second_look,
        "readers": lineup.readers(),
        "missing_photos": benchmark.missing_photos,
        "resumed": resumed,
        "published": dict(benchmark.published),
        "notes": _notes(benchmark, len(cases)),
    }
    if part[1] > 1:  # a shard's files must not pass for the whole run's
        folder /= f"shard-{part[0]}-of-{part[1]}"
    return _write(folder, benchmark, finished, report)


def _key(case: Case, lineup: Lineup) -> str:
    exhibits = [(exhibit.picture and exhibit.picture.digest, exhibit.texts) for exhibit in case.exhibits()]
    asked = [case.id, case.type, case.question, case.answer, case.options, sorted(case.evidence), exhibits]
    return hashlib.sha256(json.dumps([lineup.fingerprint, asked]).encode()).hexdigest()[:32]


def _measures(benchmark: Benchmark, finished: Sequence[tuple[Case, Outcome]]) -> dict[str, dict[str, float]]:
    """In percent, for all questions and by type."""
    values: dict[str, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    for case, outcome in finished:
        for name, value in benchmark.measure(case, next(iter(outcome.tries), "")).items():
            for group in dict.fromkeys(("all", case.type)):
                values[name][group].append(100 * value)
    return {name: {group: round(fmean(each), 1) for group, each in groups.items()} for name, groups in values.items()}


def _notes(benchmark: Benchmark, asked: int) -> list[str]:
    notes = list(benchmark.notes)
    if asked < len(benchmark.cases):
        notes.append(f"This run holds {asked} of the split's {len(benchmark.cases)} questions.")
    if benchmark.missing_photos:
        notes.append(f"Photos missing from the download: {benchmark.missing_photos}. Only their text was read.")
    return notes


def _write(
    folder: Path, benchmark: Benchmark, finished: Sequence[tuple[Case, Outcome]], report: dict[str, Any]
) -> dict[str, Any]:
    folder.mkdir(exist_ok=True)
    files = dict(benchmark.export([(case, outcome.tries[0]) for case, outcome in finished if outcome.tries]))
    report["files"] = [str((folder / name).resolve()) for name in (*files, "report.json", "misses.html")]
    for name, content in {**files, "report.json": report}.items():
        (folder / name).write_text(json.dumps(content, indent=1) + "\n", encoding="utf-8")
    missed = [(case, outcome) for case, outcome in finished if not outcome.first]
    title = f"{benchmark.name}, {benchmark.split}"
    write_page(folder / "misses.html", title, (_miss(*pair) for pair in missed), len(missed))
    return report


def _miss(case: Case, outcome: Outcome) -> Miss:
    if case.pointing:
        captions = {position: f"Box {option}" for position, option in enumerate(case.options or ())}
    else:
        captions = {outcome.exhibit: "Looked at", **dict.fromkeys(sorted(case.evidence)[:EVIDENCE_SHOWN], "Evidence")}
    pictures = ((caption, case.sources[position].exhibit().picture) for position, caption in captions.items())
    return Miss(case.question, case.answer, outcome, [(caption, picture) for caption, picture in pictures if picture])
