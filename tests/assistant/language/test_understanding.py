"""The shipped tagger, on wordings that are not among its training messages."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from assistant.language.tagger import Tagger
from assistant.language.tagging import Tagging
from assistant.language.tags import Act
from assistant.language.understanding import Understanding
from assistant.message import Ask, Chat, Feedback, Meaning
from assistant.plan import UnclearError
from assistant.wording import reading_of
from tests.scripted import TODAY, ScriptedAssistant

pytestmark = pytest.mark.models


@pytest.fixture(scope="module")
def understanding(tmp_path_factory):
    library = ScriptedAssistant(tmp_path_factory.mktemp("read")).library
    return Understanding(Tagging(Tagger(), library), library, lambda plan: [], lambda: TODAY)


@pytest.mark.parametrize(
    ("message", "reading"),
    [
        ("when did we last go to a wedding?", "when · occasion: wedding · pick: last"),
        ("Where did I photograph that walrus in May 2020?", "where · subject: walrus · dates: May 2020"),
        ("when was I last with anna", "when · person: Anna · pick: last"),
        ("pictures of mountians in lisbon", "show · subject: mountains · place: lisbon"),
        ("Show me Sydney without the gulls", "show · place: Sydney · without: gulls"),
        ("What colour was the kayak?", "look · subject: kayak · asks: What colour was the kayak?"),
        ("when did we eat turkey", "when · subject: turkey"),
        ("when were we in Turkey", "when · place: Turkey"),
        ("Photos that say “bakery”", "show · text: bakery"),
        ("Have I been to Spain or Italy?", "whether · place: Spain or Italy"),
        ("have I been to both Japan and China?", "whether · place: Japan and China"),
        (
            "did I take more photos in 2017 than in 2019?",
            "than · A: dates: 2017 · B: dates: 2019 · by: number of photos",
        ),
        ("what did we do in Tanzania?", "recap · place: Tanzania"),
        ("when did we go to Switzerland a few years ago?", "when · place: Switzerland"),
        ("IMG_5034", "show · file name: IMG_5034"),
        ("favorites", "show · favourite/rating: favorites"),
        ("No location.", "show · place: No location"),
        ("No date.", "show · year: No date"),
        ("ISO above 1600", "show · iso: ISO above 1600"),
        ("ISO over 800", "show · iso: ISO over 800"),
        ("altitude above 3000 m", "show · altitude"),
        ("aperture below f/2", "show · aperture"),
        ("blurry", "show · subject: blurry"),
        ("mochi", "show · subject: mochi"),
    ],
)
def test_reads(understanding, message, reading):
    meaning = understanding.read(message)
    assert isinstance(meaning, Ask)
    assert " · ".join([meaning.plan.output, *reading_of(meaning.plan)]).startswith(reading)


@pytest.mark.parametrize(
    "message", ["that's wrong", "That’s wrong.", "no, try again", "No way.", "No, it wasn't in Paris"]
)
def test_rejections(understanding, message):
    assert understanding.read(message) == Feedback(Act.REJECT)


@pytest.mark.parametrize(
    ("message", "reply"),
    [
        ("hello!", "Hello"),
        ("great", "Glad"),
        ("That is lovely", "changed nothing"),
        ("What is the capital of Peru?", "can't tell"),
        ("what was the temperature on Kilimanjaro", "can't tell"),
        ("Wann waren wir zuletzt am Meer?", "only in English"),
    ],
)
def test_what_needs_no_photos(understanding, message, reply):
    meaning = understanding.read(message)
    assert isinstance(meaning, Chat) and reply in meaning.reply


@pytest.mark.parametrize("message", ["桜", "photos of 桜"])
def test_one_character_can_be_a_word(understanding, message):
    assert understanding.read(message).plan.subject == "桜"


def test_a_question_may_point_at_its_own_preamble(understanding):
    message = (
        "Putting together a little book about the Peru trip, and I need to plan the pages. How many photos from there?"
    )
    assert "place: Peru" in reading_of(understanding.read(message).plan)


def test_a_keyword_may_be_a_name(understanding):
    assert list(map(understanding.tagging.is_person, ["Maria Jensen", "Landscape", "Berlin"])) == [True, False, False]


@settings(derandomize=True, deadline=None, max_examples=100)
@given(st.text(max_size=80))
def test_any_text_is_read_or_refused_clearly(understanding, message):
    try:
        assert isinstance(understanding.read(message), Meaning)
    except UnclearError as error:
        assert str(error)
