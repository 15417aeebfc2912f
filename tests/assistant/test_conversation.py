import pytest

from tests.scripted import names

WRONG = "reject: that's wrong"
FOX = "when: When did we see [subject the fox]?"


def test_a_rejected_answer_is_not_repeated_until_nothing_is_left(say):
    answers = [say("when: When did we see [subject a dog]?"), *(say(WRONG) for _ in range(5))]
    assert [answer.value for answer in answers] == ["2018-03-04", "2021-04-03", "2023-01-10", "2023-01-13", None, None]
    assert [answer.look for answer in answers] == [1, 2, 3, 4, 5, 6]
    assert "not sure" in answers[3].text and "no other credible answer" in answers[4].text
    assert not answers[4].photos


def test_a_second_look_gives_its_reasons(say):
    say("when: When did we see [subject a dog]?")
    (reason,) = say(WRONG).reasons
    assert (reason.sentence, names([reason.photo])) == ("an animal on grass", ["dog2.jpg"])


def test_a_rejection_may_mean_a_misreading(say):
    assert say("what: [ask What colour was] [subject the fox]?").value == "red"
    second = say(WRONG)
    assert (second.value, names(second.photos)) == ("orange", ["fox.jpg"])
    assert say(WRONG).value is None


def test_a_rejected_count_moves_the_most_doubtful_photo(say):
    assert say("count_photos: How many [subject dog] photos?").value == "3"
    assert [say(WRONG).value, say(WRONG).value, say(WRONG).value] == ["4", "2", None]


def test_a_bare_rejection_lasts_only_for_its_conversation(scripted, say):
    first = say("when: When did we see [subject a dog]?")
    say(WRONG)
    assert scripted.chat()("when: When did we see [subject a dog]?").value == first.value


@pytest.mark.parametrize(
    "message",
    [
        WRONG,
        "greeting: hello",
        "other: tell me a joke",
        "where: #refers where was that",
        "correct: it was in [place Rome]",
    ],
)
def test_messages_with_nothing_to_answer_get_one_empty_reply(say, message):
    answer = say(message)
    assert answer.text and (answer.value, answer.photos) == (None, ())


@pytest.mark.parametrize(
    ("first", "then", "value"),
    [
        (FOX, "where: #refers and where was that?", "Paris, Île-de-France, France"),
        (FOX, "what: #refers [ask what colour was it]", "red"),
        (FOX, "count_photos: #refers how many photos from [place there]", "3"),
        ("when: When was [subject a dog]", "ever: #refers was that in [place Sydney]?", "no"),
        ("when: When was [subject a dog]", "ever: #refers was that in [place Paris]?", "yes"),
        ("show: [subject the fox] [time in 2001]", "when: #refers when was that", "2019-07-14"),
        ("when: When was [subject a dog]", "ever: #refers did we see any in [place Sydney]?", "yes"),
        (FOX, "instead: what about [subject the cake]", "2020-06-06"),
        ("where: Where was [subject a dog] [time in 2018]", "instead: what about [time 2020]?", None),
        ("when: #first First [subject dog]", "instead: #last and the last time?", "2023-01-10"),
        ("when: #last Last [subject dog]", "instead: #last and [before the time before]?", "2021-04-03"),
        ("show: [subject dog]", "narrow: just the [subject black] ones", "1"),
        ("show: [subject animals]", "narrow: without the [without fox]", "3"),
        ("show: [subject animals]", "narrow: only those [time from 2021]", "1"),
        ("show: [subject the cake]", "same_event: what else did we see that day", "2"),
        ("show: [subject animals] [time in 2019]", "what: [ask what colour is] [subject the black dog]", "black"),
    ],
)
def test_follow_ups(say, first, then, value):
    say(first)
    assert say(then).value == value


def test_a_corrected_place_is_used_later_listed_and_undone(scripted, say):
    say("where: Where was [subject the fox]?")
    assert say("correct: that's wrong, it was in [place Porto]").value is None
    later = scripted.chat()
    assert later("where: Where was [subject the fox]?").value.startswith("Porto")
    assert "Porto" in later("corrections: list my corrections").text
    later("undo: undo")
    assert later("where: Where was [subject the fox]?").value.startswith("Paris")


def test_undo_takes_back_a_whole_message(scripted, say):
    say(FOX)
    say("correct: it was in [place Porto] [time in May]")
    assert scripted.chat()(FOX).value == "2019-05"
    say("undo: undo")
    assert scripted.library.corrections.all() == []


def test_names_of_people_and_events_are_kept(scripted, say):
    say(FOX)
    say("correct: this is [person tom]")
    say("correct: call this [name Forest day]")
    assert scripted.chat()("who: Who is with [subject the fox]?").value == "Tom"
    assert scripted.library.with_words("forest day", ["event_name"]) == scripted.library.with_words("Tom", ["people"])


def test_a_question_is_never_stored_as_a_correction(scripted, say):
    say(FOX)
    assert say("correct: it was in [place Lisbon]?").value == "no"
    assert scripted.library.corrections.all() == []


def test_not_this_photo_lasts(scripted, say):
    say("show: [subject dog]")
    assert say("not_this_photo: not this photo").value is None
    assert names(scripted.chat()("show: [subject dog]").photos) == ["dog2.jpg", "dog3.jpg"]


@pytest.mark.parametrize(
    ("message", "stored"),
    [
        ("correct: it wasn't in [place Paris]", []),
        ("correct: it was not in [place New York]", []),
        ("correct: it was in [place Lisbon], not [place Paris]", ["Lisbon"]),
        ("correct: not [person Anna], this is [person Tom]", ["Tom"]),
        ("correct: [occasion the wedding] was in [place Rome]", []),
    ],
)
def test_only_what_is_affirmed_of_the_photo_on_screen_is_stored(scripted, say, message, stored):
    say(FOX)
    say(message)
    assert [correction.value for correction in scripted.library.corrections.all()] == stored


def test_an_ordinal_points_at_a_photo_on_screen(scripted, say):
    dogs = say("show: [subject dog]").photos
    scripted.models.teach("correct: that photo was in [place Porto]")
    say("correct: the second one was in [place Porto]")
    assert [correction.photo_ids for correction in scripted.library.corrections.all()] == [(dogs[1].id,)]
    assert "that many" in say("correct: the ninth one was in [place Porto]").text


def test_follow_ups_see_the_correction(say):
    say(FOX)
    say("correct: it was [time in 2018]")
    say("correct: it was [time in May]")
    assert say("when: #refers when was that").value == "2018-05"


def test_undo_by_number(scripted, say):
    first, second = (scripted.library.corrections.add("person", [1], name) for name in ("Tom", "Eva"))
    say(f"undo: undo correction {first.id}")
    assert scripted.library.corrections.all() == [second]
