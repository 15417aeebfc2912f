import math

import pytest

from assistant.reader import Clue, Exhibit, Guess
from assistant.readers.fusion import Fusion
from assistant.readers.panel import Panel
from tests.colour_models import colour_toolbox, picture

EXHIBITS = [Exhibit(None)]


class Fixed:
    def __init__(self, name, scores, proposals=(), exhibit=0, clues=()):
        self.name, self.scores, self.proposals, self.exhibit, self.clues = name, scores, proposals, exhibit, clues
        self.shown = None

    def propose(self, question, exhibits):
        return [Guess(answer, -rank) for rank, answer in enumerate(self.proposals)]

    def score(self, question, exhibits, options):
        self.shown = options
        return [Guess(option, self.scores.get(option, 0.0), self.exhibit, self.clues) for option in options]


def answers(guesses):
    return [guess.answer for guess in guesses]


def test_scores_are_log_probabilities_of_the_weighted_sum():
    readers = [Fixed("one", {"cat": 1.0}), Fixed("two", {"dog": 1.0}, exhibit=1)]
    dog, cat = Panel(readers, Fusion({"one": 1.0, "two": 3.0}, {})).first_look("?", EXHIBITS, ["cat", "dog"])

    assert (dog.answer, dog.exhibit) == ("dog", 1)
    assert dog.score - cat.score == pytest.approx(2.0)
    assert math.exp(dog.score) + math.exp(cat.score) == pytest.approx(1.0)


def test_the_slow_reader_waits_for_the_second_look_and_can_beat_the_runner_up():
    clue = Clue(0, "a fox in the snow")
    slow = Fixed("slow", {"fox": 5.0}, clues=(clue,))
    panel = Panel([Fixed("quick", {"cat": 2.0, "dog": 1.0}), slow], Fusion({"quick": 1}, {"quick": 1, "slow": 1}))
    options = ["fox", "dog", "cat"]

    assert answers(panel.first_look("?", EXHIBITS, options)) == ["cat", "dog", "fox"]
    assert slow.shown is None
    again = panel.second_look("?", EXHIBITS, ["cat"], options)
    assert answers(again) == ["fox", "dog"]
    assert again[0].clues == (clue,)
    assert sum(math.exp(guess.score) for guess in again) == pytest.approx(1.0)


def test_a_reader_that_compares_options_is_not_shown_the_rejected_one():
    readers = [Fixed("blip", {}), Fixed("smolvlm", {})]

    Panel(readers, Fusion({}, {"blip": 1, "smolvlm": 1})).second_look("?", EXHIBITS, ["cat"], ["cat", "dog", "fox"])

    assert [reader.shown for reader in readers] == [["cat", "dog", "fox"], ["dog", "fox"]]


def test_a_rejected_answer_does_not_return_in_another_spelling():
    readers = [Fixed("one", {}, ["dogs", "cat", "two"]), Fixed("two", {}, ["A Dog.", "Cats", "2", " "])]
    panel = Panel(readers, Fusion({"one": 1}, {"one": 1, "two": 1}))

    assert answers(panel.second_look("?", EXHIBITS, ["dog"])) == ["cat", "two"]


def test_the_second_look_shortlists_from_more_proposals_and_keeps_the_second_opinion():
    readers = [Fixed("blip", {"g": 2.0, "z": -9.0}, list("bcdefghij")), Fixed("smolvlm", {}, ["z"])]
    panel = Panel(readers, Fusion({"blip": 1}, {"blip": 1, "smolvlm": 1}))

    assert "g" not in answers(panel.first_look("?", EXHIBITS))
    assert answers(panel.second_look("?", EXHIBITS, ["b"])) == ["g", "c", "d", "z"]


def test_nothing_left_gives_no_guess():
    panel = Panel([Fixed("one", {})], Fusion({"one": 1}, {"one": 1}))

    assert panel.first_look("?", EXHIBITS) == []
    assert panel.second_look("?", EXHIBITS, ["cat"], ["cat"]) == []


def test_the_chat_panel_answers_in_its_own_words_and_has_no_prior(tmp_path):
    panel, exhibits = Panel.for_chat(colour_toolbox(tmp_path)), [Exhibit(picture("red"))]

    assert panel.first_look("What colour is the wall?", exhibits)[0].answer == "red"
    again = panel.second_look("What colour is it?", exhibits, ["red"])[0]
    assert again.answer.lower() == "red wall"
    assert "red wall" in again.clues[0].sentence
    assert "prior" not in {*panel.readers, *panel.fusion.first, *panel.fusion.second}


@pytest.mark.parametrize(("proposers", "best"), [(["blip"], "cat"), (["blip", "rival"], "dog")])
def test_the_other_readers_are_spared_a_proposal_that_holds_most_of_the_probability(proposers, best):
    rater = Fixed("rater", {"dog": 9.0})
    readers = [Fixed("blip", {}, ["cat", "dog"]), Fixed("rival", {}, ["fox"]), rater]

    guesses = Panel(readers, Fusion(dict.fromkeys([*proposers, "rater"], 1), {})).first_look("?", EXHIBITS)

    assert guesses[0].answer == best
    assert (rater.shown is None) == (best == "cat")
    assert sum(math.exp(guess.score) for guess in guesses) == pytest.approx(1.0)
