"""A message may suit one photo as a whole, though no photo passes for its subject."""

import pytest

from tests.scripted import ScriptedAssistant, names

STORY = "when | We once stopped for ages on the way home to watch [see {}] by [extra a ditch]. When was that?"


def assistant_to_which_it_suits(tmp_path, logits, is_seen=True):
    scripted = ScriptedAssistant(tmp_path)
    library, models = scripted.library, scripted.models
    models.fits = lambda text, ids: [logits.get(name, -8.0) for name in names(library.photos(ids))]
    models.is_seen = lambda phrase, photo: is_seen
    return scripted


def test_the_photo_that_stands_out_is_the_one_meant(tmp_path):
    answer = assistant_to_which_it_suits(tmp_path, {"fox.jpg": 4.0}).chat()(STORY.format("a vixen"))
    assert (answer.value, names(answer.photos)) == ("2019-07-14", ["fox.jpg"])


@pytest.mark.parametrize(
    ("subject", "logits", "is_seen"),
    [("a vixen", {"fox.jpg": -6.0}, True), ("a vixen", {"fox.jpg": 4.0}, False), ("a Ferrari", {"fox.jpg": 4.0}, True)],
)
def test_the_right_setting_does_not_make_up_for_the_thing(tmp_path, subject, logits, is_seen):
    answer = assistant_to_which_it_suits(tmp_path, logits, is_seen).chat()(STORY.format(subject))
    assert (answer.value, list(answer.photos)) == (None, [])


@pytest.mark.parametrize(("name", "day"), [("dog1.jpg", "2018-03-04"), ("dog2.jpg", "2021-04-03")])
def test_the_whole_message_chooses_among_matches(tmp_path, name, day):
    assert assistant_to_which_it_suits(tmp_path, {name: 4.0}).chat()(STORY.format("a dog")).value == day
