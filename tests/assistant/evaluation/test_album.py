import json

import pytest

from assistant.evaluation.album import Case, attempt, read_cases
from pretrained.errors import LookbackError

DOG = "when | When did we see [see a dog]?"


@pytest.mark.parametrize(
    ("message", "case", "first", "second"),
    [
        (DOG, {"kind": "when", "accept": ["2018"], "photos": ["dog1.jpg"]}, True, False),
        (DOG, {"kind": "when", "accept": ["2021-04-03"], "photos": ["dog2.jpg"]}, False, True),
        (DOG, {"kind": "when", "accept": ["2018"], "photos": ["fox.jpg"]}, False, False),
        ("where | Where was [see the fox]?", {"kind": "where", "accept": ["Ile-de-France"]}, True, False),
        ("show | [see dog]", {"kind": "show", "photos": ["dog1.jpg", "dog2.jpg"]}, True, False),
        ("show | [see whale]", {"kind": "none"}, True, False),
        ("whether | Any [see fox]?", {"kind": "yesno", "accept": ["no"]}, False, False),
    ],
)
def test_scoring(scripted, message, case, first, second):
    outcome = attempt(scripted, Case(question=scripted.models.teach(message), **case), scripted.folder).outcome
    assert (outcome.first, outcome.second, outcome.runner_up) == (first, second, second)


def test_a_file_saved_on_windows_reads_like_a_clean_one(tmp_path):
    line = json.dumps({"kind": "count", "question": "How many?", "accept": [3]})
    (tmp_path / "q.jsonl").write_bytes(f"\ufeff{line}\r\n\r\n{line}\r\n".encode())
    assert [case.accept for case in read_cases(tmp_path / "q.jsonl", tmp_path)] == [["3"], ["3"]]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ('{"kind": "why", "question": "?"}', "line 1 kind"),
        ('{"kind": "when", "question": "?", "accept": ["3 May"]}', "line 1: accept"),
        ('{"kind": "show", "question": "?", "photos": ["gone.jpg"]}', "no gone.jpg"),
        ("", "holds no questions"),
    ],
)
def test_a_malformed_question_is_named(tmp_path, line, message):
    (tmp_path / "q.jsonl").write_text(line)
    with pytest.raises(LookbackError, match=message):
        read_cases(tmp_path / "q.jsonl", tmp_path)
