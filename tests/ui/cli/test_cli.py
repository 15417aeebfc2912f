import html
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from pretrained import names
from pretrained.runtime import hub

ROOT = Path(__file__).parents[3]


@pytest.fixture
def lookback(scripted):
    def run(*arguments, flags=()):
        command = [sys.executable, *flags, ROOT / "app.py", *arguments]
        environment = os.environ | {"LOOKBACK_HOME": str(scripted.library.home)}
        return subprocess.run(command, env=environment, capture_output=True, encoding="utf-8")

    return run


@pytest.mark.parametrize("command", ["--help", "status", "index"])
def test_quick_commands_do_not_import_torch(scripted, lookback, command):
    with scripted.library.store.writing() as db:
        for name, model in (("pixels", names.SIGLIP), ("captions", names.MINILM)):
            db.execute("UPDATE passed SET version = ? WHERE pass = ?", (hub.with_revision(model), name))
    ran = lookback(command, *[scripted.folder] * (command == "index"), flags=["-X", "importtime"])
    assert ran.returncode == 0 and " torch" not in ran.stderr


def test_photos_lists_json_without_loading_torch(scripted, lookback):
    listed = lookback("photos", "--json", flags=["-X", "importtime"])
    rows = {Path(row["paths"][0]).name: row for row in map(json.loads, listed.stdout.splitlines())}
    assert rows["fox.jpg"]["paths"] == [str(scripted.folder / "fox.jpg")]
    assert [rows["fox.jpg"][key] for key in ("taken", "caption", "width")] == ["2019-07-14T10:00:00", "A walk", 48]
    assert (rows["bride.jpg"]["people"], rows["scan.jpg"]["place"]) == (["Anna Berg"], None)
    assert " torch" not in listed.stderr


@pytest.mark.parametrize("command", ["index", "serve"])
def test_a_missing_folder_gets_one_clear_line(lookback, tmp_path, command):
    failed = lookback(command, tmp_path / "nowhere")
    assert (failed.returncode, failed.stdout) == (1, "")
    assert failed.stderr.strip() == f"lookback: There is no folder {tmp_path / 'nowhere'}."


def test_corrections_can_be_listed_and_undone(scripted, lookback):
    correction = scripted.library.corrections.add("person", [1], "Tom")
    assert "Tom in 1 photo" in lookback("corrections").stdout
    lookback("corrections", "--undo", str(correction.id))
    assert scripted.library.corrections.all() == []


def test_forget_empties_the_library_and_keeps_the_files(scripted, lookback):
    assert lookback("forget", scripted.folder).stdout == "Forgot 9 photos.\n"
    assert "Photos: 0" in lookback("status").stdout
    assert len(list(scripted.folder.iterdir())) == 9


def test_the_command_reference_is_current():
    """To renew it: typer ui.cli.main utils docs --name lookback --title Commands --output docs/commands.md

    Then undo the HTML escapes in it.
    """
    arguments = ["ui.cli.main", "utils", "docs", "--name", "lookback", "--title", "Commands"]
    made = subprocess.check_output([sys.executable, "-m", "typer", *arguments], cwd=ROOT, encoding="utf-8")
    assert html.unescape(made).strip() == (ROOT / "docs" / "commands.md").read_text(encoding="utf-8").strip()


def test_every_undo_can_be_redone(scripted, lookback):
    made = [scripted.library.corrections.add("person", [1], name) for name in ("Tom", "Eva")]
    assert "--redo 1" in lookback("corrections", "--undo", "1").stderr
    lookback("corrections", "--undo", "2")
    assert lookback("corrections").stdout.endswith("--redo:\n1. Tom in 1 photo\n2. Eva in 1 photo\n")
    assert [lookback("corrections", "--redo", number).returncode for number in "121"] == [0, 0, 1]
    assert scripted.library.corrections.all() == made


def test_exclude_names_the_copies_that_stay_and_takes_them_out_when_asked(scripted, lookback):
    (private := scripted.folder / "My secrets").mkdir()
    shutil.copy(scripted.folder / "fox.jpg", private / "a.jpg")
    said = lookback("exclude", private).stdout
    assert str(scripted.folder / "fox.jpg") in said and f"lookback exclude --copies '{private}'" in said
    assert "forgot 1 photo" in lookback("exclude", "--copies", private).stdout
    assert "fox.jpg" not in lookback("photos").stdout
