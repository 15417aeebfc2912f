import pytest

from assistant.evaluation.outcome import Outcome
from assistant.evaluation.report import paired, summarise, wilson


def test_intervals_match_worked_examples():
    assert wilson(81, 263) == pytest.approx((0.2553, 0.3662), abs=1e-4)
    assert wilson(0, 20) == pytest.approx((0, 0.1611), abs=1e-4)
    assert paired(30, 10, 98) == pytest.approx((0.2 - 0.1192, 0.2 + 0.1192), abs=1e-4)


def test_the_summary_sets_the_second_look_beside_its_baselines():
    outcomes = [
        Outcome("who", (), True, False, runner_up=False, chance=0, blind=True, evidence=1),
        Outcome("who", (), False, True, runner_up=False, chance=1 / 3, blind=False, evidence=3),
        Outcome("when", (), False, True, runner_up=True, chance=1 / 3, blind=False, evidence=4),
        Outcome("when", (), False, False, runner_up=False, chance=1 / 3, blind=False, evidence=2),
    ]

    report = summarise(outcomes)

    expected = {
        "n": 4,
        "first": 25,
        "within_two": 75,
        "corrected": 66.7,
        "next_best": 50,
        "next_best_corrected": 33.3,
        "gain": 33.3,
        "random_second": 50,
        "no_image": 25,
        "evidence_at_1": 25,
        "evidence_at_3": 75,
    }
    assert {key: report[key] for key in expected} == expected
    assert report["by_type"]["who"]["within_two"] == 100
    assert report["intervals"]["first"] == [4.6, 69.9]


def test_what_was_not_measured_is_none():
    report = summarise([Outcome("who", ("a",), True, False)])

    assert [report[key] for key in ("corrected", "gain", "no_image", "evidence_at_1")] == [None] * 4
    assert summarise([])["first"] is None
