from types import SimpleNamespace

import numpy as np
import pytest

from assistant.search.membership import MAX_CHECKS
from assistant.search.subject_odds import SubjectOdds
from tests.scripted import CHECKED, READINGS, UNSURE, ScriptedAssistant, names


@pytest.mark.parametrize(
    ("message", "value", "photos"),
    [
        ("when | When did we see [see the fox]?", "2019-07-14", ["fox.jpg"]),
        ("when | What [unit year] was [see the fox]?", "2019", ["fox.jpg"]),
        ("when | When did I [rank first] see [see a dog]?", "2018-03-04", ["dog1.jpg"]),
        ("when | When did I [rank last] see [see a dog]?", "2023-01-10", ["dog3.jpg"]),
        ("when | When was [event the wedding]?", "2020-06-06/2020-06-07", ["bride.jpg", "cake.jpg", "dance.jpg"]),
        ("when | When was our [event trip] to [place Australia]?", "2023-01-10/2023-01-13", ["dog3.jpg", "wolf.jpg"]),
        ("when | When was I [rank last] with [person Anna]?", "2021-04-03", ["dog2.jpg"]),
        ("length | How long were we in [place Sydney]?", "4", ["dog3.jpg", "wolf.jpg"]),
        ("where | Where was [see the fox]?", "Paris, Île-de-France, France", ["fox.jpg"]),
        ("who | Who was at [event the wedding]?", "Anna Berg", ["bride.jpg"]),
        ("look | [ask What colour was] [see the fox]?", "red", ["fox.jpg"]),
        (
            "whether | Have I been to [place Portugal] in [time June 2020]?",
            "yes",
            ["bride.jpg", "cake.jpg", "dance.jpg"],
        ),
        ("count | How many [see dog] photos?", "3", ["dog1.jpg", "dog2.jpg", "dog3.jpg"]),
        ("count | How many [unit days] at [event the wedding]?", "2", ["bride.jpg", "cake.jpg", "dance.jpg"]),
        ("count | How many [unit times] at [event funerals]?", "0", []),
        ("count | How [unit often] in [place Paris]?", "3", ["dog1.jpg", "fox.jpg", "dog2.jpg"]),
        ("count | How many [unit countries] with [see a dog]?", "2", ["dog1.jpg", "dog2.jpg", "dog3.jpg"]),
        ("show | [event the wedding] {not without [see cake]}", "2", ["bride.jpg", "dance.jpg"]),
        ("show | [see dog] {not without [person Anna]}", "2", ["dog1.jpg", "dog3.jpg"]),
        ("show | [see animals] in [place Australia] or [place Portugal]", "1", ["dog3.jpg"]),
        ("show | [see dog] {not outside [place France]}", "1", ["dog3.jpg"]),
        ("show | [see dog] {not except [time 2018]}", "2", ["dog2.jpg", "dog3.jpg"]),
        ("show | Photos from [time summer 2023]", "2", ["dog3.jpg", "wolf.jpg"]),
        ("show | Photos from [place Sydney Australia]", "2", ["dog3.jpg", "wolf.jpg"]),
    ],
)
def test_a_question_gets_its_value_and_evidence(say, message, value, photos):
    answer = say(message)
    assert (answer.value, names(answer.photos), answer.look) == (value, photos, 1)


@pytest.mark.parametrize(
    ("message", "value"),
    [
        ("when | When did we see [see the whale]?", None),
        ("where | Where was [see the whale]?", None),
        ("look | [ask What colour was] [see the whale]?", None),
        ("show | Show me [see whales]", None),
        ("when | When were we in [place Oslo]?", None),
        ("when | When were we in [place New Paris] in [time 1990]?", None),
        ("when | When did I see [person Tom]?", None),
        ("whether | Did we see [see the boat] in [time 2019]?", None),
        ("show | Photos taken on [time a Monday]", None),
        ("show | show me some", None),
        ("whether | Did we see [see a whale]?", "no"),
        ("count | How many [see whale] photos?", "0"),
    ],
)
def test_nothing_is_taken_from_the_least_bad_photo(say, message, value):
    answer = say(message)
    assert (answer.value, answer.photos) == (value, ())


def test_a_near_miss_is_offered_apart_from_the_answer(say):
    answer = say("when | When did we see [see the fox] in [place Lisbon]?")
    assert (answer.value, answer.photos, names(answer.near)) == (None, (), ["fox.jpg"])
    assert "Paris" in answer.text and "14 July 2019" in answer.text


def test_a_photo_without_a_date_or_place_says_so(say):
    for message, lacking in (
        ("when | When was [see the boat]?", "date"),
        ("where | Where was [see the boat]?", "location"),
    ):
        answer = say(message)
        assert (answer.value, names(answer.near)) == (None, ["scan.jpg"])
        assert f"no {lacking}" in answer.text


def test_a_borrowed_place_is_marked(say):
    answer = say("where | Where was [see the cake]?")
    assert answer.value.startswith("Lisbon") and "no position of its own" in answer.text


def test_before_and_after_another_event(say):
    assert say("when | [rank Last] [see dog] {before before the [event wedding]}").value == "2018-03-04"
    assert say("when | [rank Next] [see dog] {after after the [event wedding]}").value == "2021-04-03"
    assert say("whether | Did we see [see the fox] {after after the [event wedding]}?").value == "no"
    assert names(say("show | [place Lisbon] {before before [see the cake]}").photos) == ["bride.jpg"]


def test_text_is_read_when_a_question_needs_it_and_matched_through_slips(tmp_path):
    scripted = ScriptedAssistant(tmp_path, {"sign.jpg": (None, None, {})})
    scripted.ocr.lines, say = ["EMERGENCV EXIT", "GREENHOUSECAFE", "horse"], scripted.chat()
    found = [bool(say(f"show | Photos that say [text {words}]").photos) for words in ("emergency exit", "greenhouse")]
    assert found == [True, True]
    assert not say("show | Photos that say [text hoarse]").photos


def test_an_ambiguous_date_states_its_reading(say):
    day_first, month_first = say("show | Photos from [time 03/04/2021]"), say("show | Photos from [time 03/04/2018]")
    assert names(day_first.photos) == ["dog2.jpg"] and "3 April 2021" in day_first.text
    assert names(month_first.photos) == ["dog1.jpg"] and "4 March 2018" in month_first.text


def test_an_impossible_date_is_named(say):
    answer = say("show | Photos from [time 31/02/2020]")
    assert not answer.photos and "31/02/2020" in answer.text


def test_the_reading_is_shown(say):
    reading = say("show | [see dog] in [place Paris] in [time April 2021]").reading
    assert reading == "subject: dog · place: Paris · dates: April 2021"


def test_the_reader_hears_neither_dates_nor_names(scripted, say):
    say("look | [ask What colour was] [see the fox] in [place Paris] in [time 2019]?")
    say("look | [ask What was] [person Anna] [ask wearing] in [time 2020]?")
    assert scripted.models.asked == ["What colour was the fox?", "What was the person wearing?"]


def test_checks_are_bounded_and_calibrate_the_rest(tmp_path, monkeypatch):
    many = {f"{n}.jpg": (f"20{n:02}-01-01T10:00:00", None, {"dog": UNSURE}) for n in range(1, MAX_CHECKS + 9)}
    for name in many:
        monkeypatch.setitem(CHECKED, ("dog", name), 2.0)
    scripted = ScriptedAssistant(tmp_path, many)
    answer = scripted.chat()("count | How many [see dog] photos?")
    assert scripted.models.checks <= MAX_CHECKS + 1
    assert answer.text.startswith("About") and len(many) - 2 <= int(answer.value) <= len(many)


def test_look_alikes_never_supply_an_answer(tmp_path, monkeypatch):
    wolves = {f"{n}.jpg": (f"20{n:02}-01-01T10:00:00", None, {"dog": 4 - n / 10}) for n in range(2, 22)}
    scripted = ScriptedAssistant(tmp_path, {"dog.jpg": ("2001-01-01T10:00:00", None, {"dog": 6}), **wolves})
    say = scripted.chat()
    assert say("when | When did I [rank last] see [see a dog]?").value == "2001-01-01"
    assert say("count | How many [see dog] photos?").value == "1"


def test_an_overlong_message_is_refused_before_it_is_tagged(scripted):
    assert "too long" in scripted.conversation().say("dog " * 200).text


def test_a_small_thing_is_looked_for_closely_before_it_is_denied(say):
    assert say("when | When did we see [see a collar]?").value == "2018-03-04"


def test_things_are_counted_in_a_photo_that_has_some(scripted, monkeypatch):
    ask = "tally | [ask How many] [unit balls] [ask were by] [see the dog]?"
    for name in ("dog1.jpg", "dog2.jpg", "dog3.jpg"):
        monkeypatch.setitem(READINGS, name, {"0": 1})
    monkeypatch.setitem(READINGS, "dog2.jpg", {"2": 1})
    answer = scripted.chat()(ask)
    assert (answer.value, names(answer.photos)) == ("2", ["dog2.jpg"])
    monkeypatch.setitem(CHECKED, ("dog", "dog2.jpg"), -6.0)
    answer = scripted.chat()(ask)
    assert (answer.value, names(answer.photos)) == ("0", ["dog1.jpg"])


def test_one_match_ends_the_checking_of_unlikely_photos(tmp_path):
    unlikely = {f"{n}.jpg": (f"20{n:02}-01-01T10:00:00", None, {"dog": -3.4}) for n in range(2, 22)}
    scripted = ScriptedAssistant(tmp_path, {"dog1.jpg": ("2001-01-01T10:00:00", None, {"dog": 6}), **unlikely})
    conversation = scripted.conversation()
    conversation.say(scripted.models.teach("look | [ask What colour was] [see the dog]?"))
    conversation.reject()
    assert scripted.models.checks == 1


def test_every_tie_is_counted(tmp_path):
    days = {f"{day}.jpg": (f"2020-01-{day:02}T10:00:00", None, {}) for day in range(1, 31)}
    answer = ScriptedAssistant(tmp_path, days).chat()("when | Which [unit day] has the [rank most] [unit photos]?")
    assert answer.text.endswith("and 26 more.")


@pytest.mark.parametrize(
    ("message", "said"),
    [
        ("whether | have I been to both [place Portugal] and [place Australia]?", "Portugal; and on 13 January"),
        ("show | my [rank second] [unit trip] to [place Portugal]", "Nothing among the photos in Portugal fits"),
        ("look | {during on the day I saw [see the fox]}, [ask what did I eat]?", "of “food” from the day of"),
    ],
)
def test_a_reply_reads_as_a_sentence(say, message, said):
    assert said in say(message).text


def test_a_list_of_places_can_be_split_at_its_commas(say):
    assert say("table | [unit photos] per [unit town]").value == "Paris, Lisbon, Sydney"


@pytest.mark.parametrize(("place", "value"), [("Sydney", None), ("Paris", "0")])
def test_a_count_of_none_needs_a_sure_photo(say, monkeypatch, place, value):
    for name in ("dog1.jpg", "dog2.jpg", "dog3.jpg"):
        monkeypatch.setitem(READINGS, name, {"0": 1.0})
    assert say(f"tally | [ask how many] [unit sheep] are with [see the dog] in [place {place}]").value == value


@pytest.mark.parametrize(("caption", "animal"), [("Hyena", "hyena"), ("Wolf Creek", "jackal"), ("A walk", "jackal")])
def test_the_caption_tells_look_alikes_apart(tmp_path, monkeypatch, caption, animal):
    photos = {"fox.jpg": ("2019-07-14T10:00:00", None, {"jackal": 6.0, "hyena": 5.0, "animals": 5.0})}
    monkeypatch.setitem(READINGS, "fox.jpg", {"jackal": 1.0})
    say = ScriptedAssistant(tmp_path, photos, caption).chat()

    assert say("things | what [unit animals] did we see in [time 2019]").value == animal
    assert say("look | [ask what animal is] [ref that]?").value == animal
    assert say("look | [ask what animal is behind] [ref it]?").value == "jackal"


@pytest.mark.parametrize(("phrase", "rival", "shown"), [("a dog", 4, False), ("bears", 4, False), ("dog", -4, True)])
def test_a_hot_dog_is_no_dog(scripted, monkeypatch, phrase, rival, shown):
    odds, (photo,) = SubjectOdds(scripted.library, None, None), scripted.library.photos([1])
    monkeypatch.setattr(odds, "glance_at_all", lambda names, ids: (ids, np.array([[0, *[rival] * len(names[1:])]])))
    monkeypatch.setattr(odds, "_ask", lambda *question: 5.0)
    monkeypatch.setattr(odds, "_toolbox", SimpleNamespace(blip=None))

    assert (odds.check(phrase, photo, 0.0) > 0) is shown
