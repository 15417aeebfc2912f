"""Questions about people and pets."""

import pytest

from assistant.answers.photo_reading import PhotoReading
from assistant.plan import Output, Plan
from tests.colour_models import colour_toolbox
from tests.painted_faces import index_faces, portrait
from tests.scripted import SURE, ScriptedAssistant, names

FAMILY = {"1.jpg": "rg", "2.jpg": "r", "3.jpg": "bgr", "4.jpg": "g"}


@pytest.fixture
def say(tmp_path):
    scripted = ScriptedAssistant(tmp_path, dict.fromkeys(FAMILY, (None, None, {})))
    for day, (name, people) in enumerate(FAMILY.items(), 1):
        portrait(scripted.folder / name, people, f"2020-01-0{day}T10:00:00")
    index_faces(scripted.library, scripted.folder)
    return scripted.chat()


@pytest.fixture
def named(say):
    say("show | [time 1 January 2020]")
    assert "Which one is Anna?" in say("correct | [ref this] is [person Anna]").text
    assert "Anna in 3 photos" in say("show | on the left").text
    say("correct | [ask the one on the right] is [person Tom]")
    return say


@pytest.mark.parametrize(
    ("message", "value"),
    [
        ("who | who was there on [time 2 January 2020]", "Anna"),
        ("who | who is [ask on the right] in the photo from [time 3 January 2020]", "Anna"),
        ("who | who is [ask in the middle] in the photo from [time 3 January 2020]", "Tom"),
        ("who | who is [ask on the left] in the photo from [time 3 January 2020]", None),
        ("look | [ask who is that] in the photo from [time 2 January 2020]", "Anna"),
        ("count | how many photos of [person Anna] and [person Tom] [file together]", "2"),
        ("count | how many photos of [person Anna] {not without [person Tom]}", "1"),
        ("when | when was [person Tom] [file alone]", "2020-01-04"),
        ("when | when did I [rank last] see [person Anna]", "2020-01-03"),
    ],
)
def test_values(named, message, value):
    assert named(message).value == value


def test_unnamed_people_are_counted(named):
    answer = named("who | who was there on [time 3 January 2020]")
    assert answer.value == "Anna, Tom" and "1 face that you haven't named" in answer.text


def test_a_name_is_denied_in_the_chat(named):
    named("show | [time 2 January 2020]")
    named("correct | [ref that] is {not not [person Anna]}")
    assert names(named("show | [person Anna]").photos) == ["1.jpg", "3.jpg"]


def test_a_rejected_list_loses_its_weakest_names(named):
    assert named("who | who was there [time between 1 and 2 January 2020]").value == "Anna, Tom"
    assert named("reject | that's wrong").value == "Anna"


def test_a_pets_other_photos_are_offered_and_stored_only_on_yes(tmp_path):
    dogs = {f"{n}.jpg": (f"2020-01-0{n}T10:00:00", None, {"dog": SURE}, {"scene": "dog"}) for n in (1, 2, 3)}
    scripted = ScriptedAssistant(tmp_path, dogs)
    say = scripted.chat()
    say("show | [time 1 January 2020]")
    assert names(say("correct | [ref this] is [person Rex]").near) == ["2.jpg", "3.jpg"]
    assert names(say("drop | not [ref the first one]").near) == ["3.jpg"]
    assert len(scripted.library.labelled("Rex")) == 1
    say("yes | yes")
    assert names(say("show | [person Rex]").photos) == ["1.jpg", "3.jpg"]


@pytest.mark.parametrize("asked", ["Whose guitar is it?", "What is the man called?", "What is her name?"])
def test_no_reader_names_anyone(scripted, tmp_path, asked):
    toolbox, photo = colour_toolbox(tmp_path), scripted.library.photos(scripted.library.select())[0]
    guesses = PhotoReading(scripted.library, toolbox, scripted.writing).read(Plan(Output.LOOK, asked=asked), photo)
    assert guesses == [] == toolbox.blip.seen


def test_renaming_in_the_chat_tags_no_photo(named):
    named("show | [time 4 January 2020]")
    named("correct | rename [person Anna] to [person Annie]")
    assert names(named("show | [person Annie]").photos) == ["1.jpg", "2.jpg", "3.jpg"]


def test_questions_about_the_people_on_screen(named):
    named("show | [time 1 January 2020]")
    assert named("who | who is [ask next to] [person Anna]").value == "Tom"
    assert named("who | who is [ask on the left]").value == "Anna"
    assert named("instead | and [ask on the right]").value == "Tom"


def test_who_is_missing_is_declined(named):
    assert named("who | who haven't I seen [time since 2019]").value is None


def test_a_known_name_is_matched_whole(scripted):
    scripted.library.corrections.add("person", [1], "Balu the bear")
    assert scripted.chat()("count | how many photos of [person Balu] [person the bear]").value == "1"


def test_an_event_is_named_at_once_only_when_asked(scripted):
    say = scripted.chat()
    say("show | [see the fox]")
    assert say("correct | [ref this] is [name my fox Vuk]").text.startswith("Shall I store")
