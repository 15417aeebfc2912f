import pytest

from assistant.search.membership import MAX_CHECKS
from tests.scripted import CHECKED, UNSURE, ScriptedAssistant, names


@pytest.mark.parametrize(
    ("message", "value", "photos"),
    [
        ("when: When did we see [subject the fox]?", "2019-07-14", ["fox.jpg"]),
        ("when: #year What year was [subject the fox]?", "2019", ["fox.jpg"]),
        ("when: #first When did I first see [subject a dog]?", "2018-03-04", ["dog1.jpg"]),
        ("when: #last When did I last see [subject a dog]?", "2023-01-10", ["dog3.jpg"]),
        ("when: When was [occasion the wedding]?", "2020-06-06/2020-06-07", ["bride.jpg", "cake.jpg", "dance.jpg"]),
        ("when: When was [occasion our trip] to [place Australia]?", "2023-01-10/2023-01-13", ["dog3.jpg", "wolf.jpg"]),
        ("when: #last When was I last with [person Anna]?", "2021-04-03", ["dog2.jpg"]),
        ("duration: How long were we in [place Sydney]?", "4", ["dog3.jpg", "wolf.jpg"]),
        ("where: Where was [subject the fox]?", "Paris, Île-de-France, France", ["fox.jpg"]),
        ("who: Who was at [occasion the wedding]?", "Anna Berg", ["bride.jpg"]),
        ("what: [ask What colour was] [subject the fox]?", "red", ["fox.jpg"]),
        ("ever: Have I been to [place Portugal] [time in June 2020]?", "yes", ["bride.jpg", "cake.jpg", "dance.jpg"]),
        ("count_photos: How many [subject dog] photos?", "3", ["dog1.jpg", "dog2.jpg", "dog3.jpg"]),
        ("count_days: How many days at [occasion the wedding]?", "2", ["bride.jpg", "cake.jpg", "dance.jpg"]),
        ("count_occasions: How many [occasion weddings]?", "0", []),
        ("count_occasions: How often in [place Paris]?", "3", ["dog1.jpg", "fox.jpg", "dog2.jpg"]),
        ("count_places: #country How many countries with [subject a dog]?", "2", ["dog1.jpg", "dog2.jpg", "dog3.jpg"]),
        ("show: [occasion the wedding] without [without cake]", "2", ["bride.jpg", "dance.jpg"]),
        ("show: [subject dog] without [without Anna]", "2", ["dog1.jpg", "dog3.jpg"]),
        ("show: [subject animals] in [place Australia] or [place Portugal]", "1", ["dog3.jpg"]),
        ("show: [subject dog] outside [without France]", "1", ["dog3.jpg"]),
        ("show: [subject dog] except [without 2018]", "2", ["dog2.jpg", "dog3.jpg"]),
        ("show: Photos from [time summer 2023]", "2", ["dog3.jpg", "wolf.jpg"]),
        ("show: Photos from [place Sydney Australia]", "2", ["dog3.jpg", "wolf.jpg"]),
    ],
)
def test_a_question_gets_its_value_and_evidence(say, message, value, photos):
    answer = say(message)
    assert (answer.value, names(answer.photos), answer.look) == (value, photos, 1)


@pytest.mark.parametrize(
    ("message", "value"),
    [
        ("when: When did we see [subject the whale]?", None),
        ("where: Where was [subject the whale]?", None),
        ("what: [ask What colour was] [subject the whale]?", None),
        ("show: Show me [subject whales]", None),
        ("when: When were we in [place Oslo]?", None),
        ("when: When were we in [place New Paris] [time in 1990]?", None),
        ("when: When did I see [person Tom]?", None),
        ("ever: Did we see [subject the boat] [time in 2019]?", None),
        ("show: Photos taken [time on a Sunday]", None),
        ("show: show me my umbrella", None),
        ("ever: Did we see [subject a whale]?", "no"),
        ("count_photos: How many [subject whale] photos?", "0"),
    ],
)
def test_nothing_is_taken_from_the_least_bad_photo(say, message, value):
    answer = say(message)
    assert (answer.value, answer.photos) == (value, ())


def test_a_near_miss_is_offered_apart_from_the_answer(say):
    answer = say("when: When did we see [subject the fox] in [place Lisbon]?")
    assert (answer.value, answer.photos, names(answer.near)) == (None, (), ["fox.jpg"])
    assert "Paris" in answer.text and "14 July 2019" in answer.text


def test_a_photo_without_a_date_or_place_says_so(say):
    for message, lacking in (
        ("when: When was [subject the boat]?", "date"),
        ("where: Where was [subject the boat]?", "location"),
    ):
        answer = say(message)
        assert (answer.value, names(answer.photos)) == (None, ["scan.jpg"])
        assert f"no {lacking}" in answer.text


def test_a_borrowed_place_is_marked(say):
    answer = say("where: Where was [subject the cake]?")
    assert answer.value.startswith("Lisbon") and "no position of its own" in answer.text


def test_before_and_after_another_event(scripted, say):
    scripted.models.teach("when: When was [occasion the wedding]?")
    assert say("when: #last Last [subject dog] before [before the wedding]").value == "2018-03-04"
    assert say("when: #first Next [subject dog] after [after the wedding]").value == "2021-04-03"
    assert say("ever: Did we see [subject the fox] after [after the wedding]?").value == "no"
    scripted.models.teach("when: When was [subject the cake]?")
    assert names(say("show: [place Lisbon] before [before the cake]").photos) == ["bride.jpg"]


def test_text_in_a_photo_is_searchable_once_read(scripted, say):
    assert "while it is idle" in say("show: Photos that say “[written exit]”").text
    (photo,) = say("show: [subject the cake]").photos
    scripted.library.store_read_text(photo, "EXIT")
    assert names(say("show: Photos that say “[written exit]”").photos) == ["cake.jpg"]


def test_an_ambiguous_date_states_its_reading(say):
    day_first, month_first = say("show: Photos from [time 03/04/2021]"), say("show: Photos from [time 03/04/2018]")
    assert names(day_first.photos) == ["dog2.jpg"] and "3 April 2021" in day_first.text
    assert names(month_first.photos) == ["dog1.jpg"] and "4 March 2018" in month_first.text


def test_an_impossible_date_is_named(say):
    answer = say("show: Photos from [time 31/02/2020]")
    assert not answer.photos and "31/02/2020" in answer.text


def test_the_reading_is_shown(say):
    reading = say("show: [subject dog] in [place Paris] [time in April 2021]").reading
    assert reading == "subject: dog · dates: April 2021 · place: Paris"


def test_the_reader_hears_neither_dates_nor_names(scripted, say):
    say("what: [ask What colour was] [subject the fox] in [place Paris] [time in 2019]?")
    say("what: [ask What was] [person Anna] [ask wearing] [time in 2020]?")
    assert scripted.models.asked == ["What colour was the fox?", "What was the person wearing?"]


def test_checks_are_bounded_and_the_count_says_so(tmp_path, monkeypatch):
    many = {f"{n}.jpg": (f"20{n:02}-01-01T10:00:00", None, {"dog": UNSURE}) for n in range(1, MAX_CHECKS + 9)}
    for name in many:
        monkeypatch.setitem(CHECKED, ("dog", name), 2.0)
    scripted = ScriptedAssistant(tmp_path, many)
    answer = scripted.chat()("count_photos: How many [subject dog] photos?")
    assert scripted.models.checks == MAX_CHECKS
    assert answer.text.startswith(f"At least {MAX_CHECKS} photos")


def test_a_sure_match_needs_no_check(scripted, say):
    say("when: When did we see [subject the fox]?")
    assert scripted.models.checks == 0


def test_an_overlong_message_is_refused_before_it_is_tagged(scripted):
    assert "too long" in scripted.conversation().say("dog " * 200).text
