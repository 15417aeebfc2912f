from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from assistant.evaluation.event_readers import DatedExhibit, event_readers, number
from assistant.reader import Exhibit
from assistant.readers.focused import FEW
from assistant.readers.roster import roster
from assistant.readers.text import TextReader
from assistant.readers.words import bare, is_fragment, mentioned, restates
from pretrained.lazy_image import LazyImage
from pretrained.text.english import gist
from tests.colour_models import COLOURS, colour_toolbox, picture

PIXEL_READERS = ["blip", "blip-lift", "blip-verbatim", "blip-paraphrase", "siglip", "smolvlm"]
TRIPS = [  # not in time order
    DatedExhibit(None, ("hike", "Oslo"), date(2021, 1, 1)),
    DatedExhibit(None, ("hike", "Bern"), date(2019, 1, 1)),
    DatedExhibit(None, ("concert", "Rome"), date(2022, 1, 1)),
    DatedExhibit(None, ("wedding", "Lima"), date(2020, 1, 1)),
]


@pytest.fixture
def toolbox(tmp_path):
    return colour_toolbox(tmp_path)


@pytest.fixture
def readers(toolbox):
    return {reader.name: reader for reader in [*roster(toolbox), *event_readers(TextReader(toolbox.minilm))]}


def best(reader, question, exhibits, options):
    guesses = reader.score(question, exhibits, options)
    assert [guess.answer for guess in guesses] == list(options)
    return max(guesses, key=lambda guess: guess.score)


@pytest.mark.parametrize("name", PIXEL_READERS)
def test_a_pixel_reader_finds_the_answer_and_its_exhibit(readers, name):
    guess = best(readers[name], "What colour?", [Exhibit(None), Exhibit(picture("green"))], COLOURS)

    assert (guess.answer, guess.exhibit) == ("green", 1)


def test_with_nothing_to_read_every_reader_calls_a_tie(readers):
    for reader in readers.values():
        assert len({guess.score for guess in reader.score("How many came first?", [Exhibit(None)], ["1", "2"])}) == 1
        assert reader.propose("What?", [Exhibit(None)]) == []


def test_scores_come_from_the_disk_the_second_time(readers, tmp_path):
    def ask(readers, exhibit):
        return [readers[name].score("What colour?", [exhibit], COLOURS) for name in PIXEL_READERS]

    red = picture("red")
    before = ask(readers, Exhibit(red))
    unreadable = LazyImage(red.digest, lambda: pytest.fail("the photo was decoded again"))

    assert ask({reader.name: reader for reader in roster(colour_toolbox(tmp_path))}, Exhibit(unreadable)) == before


def test_a_costly_reader_sees_only_the_best_few_exhibits(readers, toolbox):
    exhibits = [Exhibit(LazyImage(f"red-{at}", picture("red").load)) for at in range(9)] + [Exhibit(picture("blue"))]

    guesses = readers["blip"].score("What is blue?", exhibits, COLOURS)

    assert len(toolbox.blip.seen) == FEW
    assert guesses[COLOURS.index("blue")].exhibit == 9


@pytest.mark.parametrize("name", ["text", "mention"])
def test_text_readers_take_the_answer_from_the_exhibit_that_the_question_is_about(readers, name):
    exhibits = [Exhibit(None, ("zoo", "on May 04 2007")), Exhibit(None, ("bowling", "on June 09 2007"))]

    guess = best(readers[name], "When did we go bowling?", exhibits, ["May 4 2007", "June 9 2007"])

    assert (guess.answer, guess.exhibit) == ("June 9 2007", 1)


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("Where was our first hike?", "Bern"),
        ("Where was our last hike?", "Oslo"),
        ("Where did we go after the wedding?", "Oslo"),
        ("Where were we before the wedding?", "Bern"),
    ],
)
def test_order_follows_the_dates(readers, question, answer):
    guess = best(readers["order"], question, TRIPS, ["Rome", "Lima", "Oslo", "Bern"])

    assert guess.answer == answer
    assert answer in TRIPS[guess.exhibit].texts


def test_order_is_silent_on_other_questions(readers):
    assert {guess.score for guess in readers["order"].score("Where was the hike?", TRIPS, ["Oslo", "Rome"])} == {0}


@pytest.mark.parametrize(("question", "answer"), [("How many hikes?", "Twice"), ("How many weddings?", "1")])
def test_tally_counts_days_not_photos(readers, question, answer):
    assert best(readers["tally"], question, TRIPS * 3, ["6", "1", "Twice", "3 times"]).answer == answer


def test_words_compare_across_spellings():
    assert gist("The puppies.") == gist("puppy")
    assert gist("glass") != gist("grass")
    assert mentioned("3 bedrooms", ["no match", "Three bedroom rambler"]) == 1
    assert mentioned("May 4", ["June 4"]) == 0.5
    assert [number(answer) for answer in ("Twice", "04", "2007", "lots")] == [2, 4, None, None]


@pytest.mark.parametrize(
    ("answer", "rejected", "is_same"),
    [
        ("Black white", "black and white", True),
        ("Yellow and green", "Green and yellow", True),
        ("a red bus", "red", True),
        ("on the table", "table", True),
        ("black", "black and white", False),
        ("2", "3", False),
    ],
)
def test_a_rewording_is_the_same_answer(answer, rejected, is_same):
    assert restates(answer, rejected, "What colour is the bus?") == is_same


def test_fragments():
    assert list(map(is_fragment, ["Black and.", "red red", " ", "on", "A"])) == [True, True, True, False, False]


@settings(derandomize=True)
@given(st.text(min_size=1))
def test_any_answer_restates_itself_and_has_a_bare_form(answer):
    assert restates(answer, answer, "") and bare(answer)
    assert 0 <= mentioned(answer, [answer]) <= 1
    assert 0 <= (number(answer) or 0) < 1000
