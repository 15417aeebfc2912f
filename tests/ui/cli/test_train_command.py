import importlib

import pytest
from typer.testing import CliRunner

from ui.cli.main import cli
from ui.cli.train_command import SHIPPED


@pytest.mark.parametrize("name", SHIPPED)
def test_a_shipped_network_is_written_over_the_weights_in_use(name, tmp_path, monkeypatch):
    written = []

    def train(job):
        written.append(job.output)
        return {"accuracy": 50.0}

    monkeypatch.setattr(importlib.import_module(f"assistant.training.{name}"), "train", train)
    result = CliRunner().invoke(cli, ["train", name, str(tmp_path)], env={"LOOKBACK_HOME": str(tmp_path)})

    assert "accuracy: 50.0" in result.stdout
    assert written[0].stem == name
    assert written[0].is_file()


def test_an_ablation_may_not_replace_the_reader_in_use(tmp_path):
    result = CliRunner().invoke(cli, ["train", "msgn", str(tmp_path), "--ablation", "no-graph"])

    assert "needs --output" in str(result.exception)
