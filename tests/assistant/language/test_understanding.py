"""The shipped tagger, on wordings that are not among its phrasings."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from assistant.language.marking import Marker
from assistant.language.tagger import Tagger
from assistant.language.understanding import Understanding
from assistant.question import Kind, Order, UnclearError
from assistant.wording import say_reading
from pretrained.minilm import MiniLM
from tests.scripted import TODAY, ScriptedAssistant

pytestmark = pytest.mark.models


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    return ScriptedAssistant(tmp_path_factory.mktemp("read")).library


@pytest.fixture(scope="module")
def marker(library):
    return Marker(Tagger(MiniLM()), library)


@pytest.fixture(scope="module")
def understanding(marker, library):
    return Understanding(marker, library, lambda: TODAY)


@pytest.mark.parametrize(
    ("message", "kind", "reading"),
    [
        ("when did we last go to a wedding?", Kind.WHEN, "occasion: wedding"),
        ("Where did I photograph that walrus in May 2020?", Kind.WHERE, "subject: walrus · dates: May 2020"),
        ("when was I last with anna", Kind.WHEN, "people: anna"),
        ("pictures of mountians in lisbon", Kind.SHOW, "subject: mountains · place: lisbon"),
        ("Show me Sydney without the gulls", Kind.SHOW, "place: Sydney · without: gulls"),
        ("What colour was the kayak?", Kind.WHAT, "subject: kayak"),
        ("when did we eat turkey", Kind.WHEN, "subject: turkey"),
        ("when were we in Turkey", Kind.WHEN, "place: Turkey"),
        ("that's wrong, it was in Lisbon", Kind.CORRECT, "place: Lisbon"),
        ("this is Anna", Kind.CORRECT, "people: Anna"),
        ("that's wrong", Kind.REJECT, ""),
        ("That’s wrong.", Kind.REJECT, ""),
        ("no, try again", Kind.REJECT, ""),
        ("not this photo", Kind.NOT_THIS_PHOTO, ""),
        ("No, it wasn't in Paris", Kind.REJECT, ""),
        ("no, the one in Sydney", Kind.INSTEAD, "place: Sydney"),
        ("Photos that say “bakery”", Kind.SHOW, "text: bakery"),
        ("How many photos were not taken in France?", Kind.COUNT_PHOTOS, "without: France"),
        ("Have I been to Spain or Italy?", Kind.EVER, "place: Spain or Italy"),
        ("hello!", Kind.GREETING, ""),
        ("What is the capital of Peru?", Kind.OTHER, ""),
    ],
)
def test_reads(understanding, message, kind, reading):
    question = understanding.read(message)
    assert (question.kind, say_reading(question.search)) == (kind, reading)


def test_order_and_reference(understanding):
    assert understanding.read("When did I first ride a camel?").order is Order.FIRST
    assert understanding.read("and where was that?").refers


def test_a_keyword_may_be_a_name(marker):
    assert [marker.is_person(each) for each in ("Maria Jensen", "Landscape", "Berlin")] == [True, False, False]


@settings(derandomize=True, deadline=None, max_examples=100)
@given(st.text(max_size=80))
def test_any_text_is_read_or_refused_clearly(understanding, message):
    try:
        assert understanding.read(message).kind in Kind
    except UnclearError as error:
        assert str(error)
