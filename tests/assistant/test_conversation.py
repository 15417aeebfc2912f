import pytest

from tests.scripted import ScriptedAssistant, names

WRONG = "reject | that's wrong"
FOX = "when | When did we see [see the fox]?"


def test_a_rejected_answer_is_not_repeated_until_nothing_is_left(say):
    answers = [say("when | When did we see [see a dog]?"), *(say(WRONG) for _ in range(5))]
    assert [answer.value for answer in answers] == ["2018-03-04", "2021-04-03", "2023-01-10", "2023-01-13", None, None]
    assert [answer.look for answer in answers] == [1, 2, 3, 4, 5, 6]
    assert "not sure" in answers[3].text and "no other credible answer" in answers[4].text
    assert not answers[4].photos


def test_a_second_look_gives_its_reasons(say):
    say("when | When did we see [see a dog]?")
    (reason,) = say(WRONG).reasons
    assert (reason.sentence, names([reason.photo])) == ("a dog or a fox on grass", ["dog2.jpg"])


def test_a_rejection_may_mean_a_misreading(say):
    assert say("look | [ask What colour was] [see the fox]?").value == "red"
    second = say(WRONG)
    assert (second.value, names(second.photos)) == ("orange", ["fox.jpg"])
    assert say(WRONG).value is None


def test_a_rejected_count_moves_the_most_doubtful_photo(say):
    assert say("count | How many [see dog] photos?").value == "3"
    assert [say(WRONG).value, say(WRONG).value, say(WRONG).value] == ["4", "2", None]


def test_a_bare_rejection_lasts_only_for_its_conversation(scripted, say):
    first = say("when | When did we see [see a dog]?")
    say(WRONG)
    assert scripted.chat()("when | When did we see [see a dog]?").value == first.value


@pytest.mark.parametrize(
    "message",
    [
        WRONG,
        "greeting | hello",
        "unknowable | tell me a joke",
        "where | where was [ref that]",
        "correct | it was in [place Rome]",
    ],
)
def test_messages_with_nothing_to_answer_get_one_empty_reply(say, message):
    answer = say(message)
    assert answer.text and (answer.value, answer.photos) == (None, ())


@pytest.mark.parametrize(
    ("first", "then", "value"),
    [
        (FOX, "where | and where was [ref that]?", "Paris, Île-de-France, France"),
        (FOX, "look | [ask what colour was] [ref it]", "red"),
        (FOX, "count | how many photos from [ref there]", "3"),
        ("when | When was [see a dog]", "whether | was [ref that] in [place Sydney]?", "no"),
        ("when | When was [see a dog]", "whether | was [ref that] in [place Paris]?", "yes"),
        ("show | [see the fox] in [time 2001]", "when | when was [ref that]", "2019-07-14"),
        ("when | When was [see a dog]", "whether | did we see any in [place Sydney]?", "yes"),
        (FOX, "instead | what about [see the cake]", "2020-06-06"),
        ("where | Where was [see a dog] in [time 2018]", "instead | what about [time 2020]?", None),
        ("count | how many photos in [time June 2020]", "instead | what about [time 2019]?", "0"),
        ("count | how many photos at [time Christmas]", "instead | and in [time 2019]?", "0"),
        ("count | how many photos in [time summer 2020]", "instead | what about [time 2019]?", "1"),
        ("count | how many photos in [time March 2018]", "instead | what about [time July]?", "0"),
        ("count | how many photos from [time 2018 to 2020]", "instead | what about [time 2023]?", "2"),
        ("count | how many photos in [time March 2018]", "instead | what about [time July 2019]?", "1"),
        ("when | [rank First] [see dog]", "instead | and the [rank last] time?", "2023-01-10"),
        ("when | [rank Last] [see dog]", "instead | and the time [rank before]?", "2021-04-03"),
        ("show | [see dog]", "narrow | just the [see black] ones", "1"),
        ("show | [see dog]", "narrow | just [ref the black one]", "1"),
        ("show | [see animals]", "narrow | {not without [see the fox]}", "3"),
        ("show | [see animals]", "narrow | only those from [time 2021]", "1"),
        ("show | [see the cake]", "show | what else did we see [ref that day]", "1"),
        ("show | [see animals] in [time 2019]", "look | [ask what colour is] [see the black dog]", "black"),
    ],
)
def test_follow_ups(say, first, then, value):
    say(first)
    assert say(then).value == value


def test_a_corrected_place_is_used_later_listed_and_undone(scripted, say):
    say("where | Where was [see the fox]?")
    stored = say("correct | that's wrong, [ref it] was in [place Porto]")
    assert (stored.value, names(stored.photos)) == (None, ["fox.jpg"])
    later = scripted.chat()
    assert later("where | Where was [see the fox]?").value.startswith("Porto")
    assert "Porto" in later("corrections | list my corrections").text
    assert "Shall I undo" in later("undo | undo").text and scripted.library.corrections.all()
    later("yes | yes")
    assert later("where | Where was [see the fox]?").value.startswith("Paris")


def test_undo_takes_back_a_whole_message(scripted, say):
    say(FOX)
    say("correct | it was in [place Porto] in [time May]")
    assert scripted.chat()(FOX).value == "2019-05"
    say("undo | undo")
    assert scripted.library.corrections.all() == []


def test_names_of_people_and_events_are_kept(scripted, say):
    say(FOX)
    say("correct | this is [person tom]")
    say("correct | call this [name Forest day]")
    assert scripted.chat()("who | Who is with [see the fox]?").value == "Tom"
    assert scripted.library.with_words("forest day", ["event_name"]) == scripted.library.with_words("Tom", ["people"])


def test_a_question_is_never_stored_as_a_correction(scripted, say):
    say(FOX)
    assert say("correct | it was in [place Lisbon]?").value == "no"
    assert scripted.library.corrections.all() == []


def test_not_this_photo_lasts(scripted, say):
    say("show | [see dog]")
    assert say("drop | not this photo").value is None
    assert names(scripted.chat()("show | [see dog]").photos) == ["dog2.jpg", "dog3.jpg"]


@pytest.mark.parametrize(
    ("message", "stored"),
    [
        ("correct | it {not wasn't in [place Paris]}", []),
        ("correct | no, it wasn't in [place Paris]", []),
        ("correct | it was {not not in [place New York]}", []),
        ("correct | it was in [place Lisbon], {not not [place Paris]}", ["Lisbon"]),
        ("correct | {not not [person Anna]}, this is [person Tom]", ["Tom"]),
    ],
)
def test_only_what_is_affirmed_of_the_photo_on_screen_is_stored(scripted, say, message, stored):
    say(FOX)
    say(message)
    assert [correction.value for correction in scripted.library.corrections.all()] == stored


def test_an_ordinal_points_at_a_photo_on_screen(scripted, say):
    dogs = say("show | [see dog]").photos
    say("correct | [ref the second one] was in [place Porto]")
    assert [correction.photo_ids for correction in scripted.library.corrections.all()] == [(dogs[1].id,)]
    assert "that many" in say("correct | [ref the ninth one] was in [place Porto]").text


def test_follow_ups_see_the_correction(say):
    say(FOX)
    say("correct | it was in [time 2018]")
    say("correct | it was in [time May]")
    assert say("when | when was [ref that]").value == "2018-05"


def test_undo_by_number(scripted, say):
    first, second = (scripted.library.corrections.add("person", [1], name) for name in ("Tom", "Eva"))
    say(f"undo | undo correction {first.id}")
    assert scripted.library.corrections.all() == [second]


def test_undo_after_a_rejection_brings_the_answer_back_and_keeps_older_corrections(scripted, say):
    say(FOX)
    say("correct | [ref it] was in [place Porto]")
    first = say("when | When did we see [see a dog]?")
    say(WRONG)
    assert say("undo | undo").value == first.value
    assert len(scripted.library.corrections.all()) == 1


@pytest.mark.parametrize(
    "message",
    [
        "remark | We also went to Rome in 2021",
        "correct | We also went to [place Rome] in [time 2021]",
        "correct | [ref this] is [place Pico]",
        "correct | [ref this] is [time April]",
        "correct | I think [ref it] was in [place Rome]",
        "remark | That is lovely",
    ],
)
def test_only_a_clear_instruction_writes(scripted, say, message):
    say(FOX)
    reply = say(message)
    assert (scripted.library.corrections.all(), reply.look, reply.value) == ([], 1, None)


def test_a_doubtful_correction_is_stored_on_yes_and_only_straight_away(scripted, say):
    say(FOX)
    assert "April in 1 photo" in say("correct | [ref this] is [time April]").text
    say("thanks | thanks")
    say("yes | yes")
    assert scripted.library.corrections.all() == []
    say("correct | [ref this] is [time April]")
    say("yes | yes")
    assert scripted.library.people() == ["Anna Berg", "April"]


def test_positions_count_on_the_page_that_is_shown(tmp_path):
    many = {f"{n}.jpg": (f"2020-01-{n:02}T10:00:00", None, {"cat": 5 + n / 10}) for n in range(1, 31)}
    scripted = ScriptedAssistant(tmp_path, many)
    talk, teach = scripted.conversation(), scripted.models.teach
    cats = talk.say(teach("show | [see cat]"))
    assert names(talk.say(teach("correct | [ref The first one] is [person Simba]")).photos) == ["1.jpg"]
    talk.turn_page(cats, 1)
    assert names(talk.say(teach("correct | [ref The first one] is [person Nala]")).photos) == ["25.jpg"]


def test_a_correction_follows_when_rejections_run_out(say):
    say("where | Where was [see the fox]?")
    while "no other credible" not in (answer := say(WRONG)).text:
        assert answer.look < 6
    assert names(say("correct | [ref it] was in [place Lisbon]").photos) == ["fox.jpg"]


def test_not_this_one_works_after_a_follow_up(scripted, say):
    say("when | When did we see [see a dog]?")
    say("where | where was [ref that]?")
    say("drop | not [ref this one]")
    assert "dog1.jpg" not in names(scripted.chat()("show | [see dog]").photos)


def test_an_unrelated_question_leaves_the_chosen_photos(scripted):
    talk = scripted.conversation()
    talk.turn_to(scripted.library.photos(scripted.library.select()[:1]))
    assert talk.say(scripted.models.teach(FOX)).value == "2019-07-14"


@pytest.mark.parametrize("name", ["Anna's graduation", "Mum's 60th"])
def test_an_event_is_found_by_its_whole_name(say, name):
    say(FOX)
    say(f"correct | call [ref this] [name {name}]")
    owner, event = name.split()
    assert say(f"when | when was [person {owner}] [event {event}]?").value == "2019-07-14"


def test_people_are_matched_by_their_whole_names(tmp_path):
    scripted = ScriptedAssistant(tmp_path, caption="Roses that we will remember")
    for id, name in [(1, "Tom Smith"), (1, "Eva Jones"), (2, "Rose"), (3, "Will")]:
        scripted.library.corrections.add("person", [id], name)
    say = scripted.chat()
    assert [len(say(f"show | [person {name}]").photos) for name in ("Rose", "Will", "Tom Jones", "Tom")] == [1, 1, 0, 1]


def test_an_unknown_relation_is_asked_back_then_taught_and_undone(say):
    wife = "when | When was I [rank last] with [person my wife]?"
    assert "Who is your wife" in say(wife).text
    say("fact | [person Anna] is [unit my wife]")
    assert say(wife).value == "2021-04-03"
    assert say("recall | who is [unit my wife]?").value == "Anna"
    say("undo | undo")
    assert say(wife).value is None


def test_a_birthday_is_a_day_of_each_year(say):
    say("fact | [person Anna's] [unit birthday] is [time 3 April]")
    assert names(say("show | [event Anna's birthday]").photos) == ["dog2.jpg"]


def test_a_correction_in_bulk(scripted, say):
    stored = say("correct | {a the photos from [time January 2023]} were in [place Antwerp]")
    assert names(stored.photos) == ["dog3.jpg", "wolf.jpg"]
    assert say("count | how many photos from [place Belgium]").value == "2"


def test_two_questions_in_one_message(say):
    say("where | and where was [ref that]")
    answer = say("when | When did we see [see the fox] {also and where was that}")
    assert answer.value == "2019-07-14" and "Paris" in answer.text.splitlines()[1]
