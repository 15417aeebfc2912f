import json

import pytest
from typer.testing import CliRunner

from assistant.toolbox import Toolbox
from tests import downloads
from tests.colour_models import colour_toolbox
from ui.cli.main import cli


@pytest.fixture
def evaluate(tmp_path, monkeypatch):
    monkeypatch.setenv("LOOKBACK_HOME", str(tmp_path / "home"))
    monkeypatch.setattr(Toolbox, "load", lambda cache: colour_toolbox(cache.folder))
    folder = downloads.telling(tmp_path / "data")
    return lambda *options: CliRunner().invoke(cli, ["eval", "visual7w", str(folder), *options])


def test_json_is_one_line_and_fitted_by_default(evaluate, tmp_path):
    (line,) = evaluate("--json", "--limit", "5").stdout.splitlines()

    report = json.loads(line)
    assert (report["n"], report["weights"]) == (5, "fitted")
    assert {"first", "within_two", "next_best", "by_type"} <= report.keys()
    assert (tmp_path / "home" / "evaluations" / "visual7w-test" / "misses.html").exists()


def test_the_table_has_types_intervals_and_readers(evaluate):
    table = evaluate("--weights", "chat", "--second-look", "paper").stdout

    assert "50.0 (25.4 to 74.6)" in table
    assert "\nwhy " in table
    assert "Second look: graph\n" in table


@pytest.mark.parametrize("shard", ["0/2", "3/2", "2", "a/b"])
def test_a_bad_shard_is_explained(evaluate, shard):
    assert "--shard takes I/N" in str(evaluate("--shard", shard).exception)
