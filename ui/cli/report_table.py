"""Prints an evaluation's report."""

from typing import Any

from assistant.evaluation.report import LABELS
from ui.cli.terminal import say

BY_TYPE = ("first", "within_two", "corrected")


def print_report(report: dict[str, Any]) -> None:
    """Takes what `evaluation.report.summarise` gives, with any of the keys that a benchmark's run adds."""
    groups = {"all": report, **report["by_type"]}
    say("Percent, with 95% intervals.\n")
    _table(
        [["Type", "n", *(LABELS[key] for key in BY_TYPE)]]
        + [[name, str(group["n"]), *(_cell(group, key) for key in BY_TYPE)] for name, group in groups.items()]
    )
    beside = [key for key in LABELS if key not in BY_TYPE and report[key] is not None]
    _table(
        [[LABELS[key], _cell(report, key)] for key in beside]
        + [[f"Published: {source}", str(figure)] for source, figure in report.get("published", {}).items()]
    )
    for name, figures in report.get("measures", {}).items():
        say(f"{name}: {', '.join(f'{group} {figure}' for group, figure in figures.items())}")
    if "weights" in report:
        say(f"Weights: {report['weights']}")
    for look, names in report.get("readers", {}).items():
        say(f"{look.capitalize()} look: {', '.join(names)}")
    for note in report.get("notes", ()):
        say(note)
    for file in report.get("files", ()):
        say(f"Wrote {file}")


def _cell(group: dict[str, Any], key: str) -> str:
    return "-" if group[key] is None else "{:.1f} ({:.1f} to {:.1f})".format(group[key], *group["intervals"][key])


def _table(rows: list[list[str]]) -> None:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        say("   ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip())
    say("")
