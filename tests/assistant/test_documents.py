from types import SimpleNamespace

import pytest
from PIL import Image

from assistant.documents.extraction import Extraction, can_answer
from assistant.documents.layout import laid_out
from assistant.documents.pages import Pages, asks_for_all
from assistant.documents.rereading import MOST_CHARACTERS, reread
from assistant.documents.signs import readings
from assistant.documents.topics import is_about
from assistant.reader import Guess
from assistant.search.writing import Writing
from pretrained.extractor import Extractor
from pretrained.lazy_image import LazyImage
from pretrained.minilm import MiniLM
from pretrained.ocr import Line
from pretrained.smolvlm import SmolVLM
from tests.scripted import READINGS

PICTURE = LazyImage("street", lambda: Image.new("RGB", (100, 100)))
LINES = [Line("OLD", (0.1, 0.1, 0.3, 0.2)), Line("HARBOUR", (0.1, 0.21, 0.4, 0.3)), Line("Exit", (0.8, 0.8, 0.9, 0.84))]


@pytest.mark.parametrize(
    ("whole", "close_up", "lines", "best"),
    [
        (("Exit.", -0.1), None, LINES, "Exit"),
        (("Old harbor.", -2.0), ("Old harbr.", -2.5), LINES, "OLD HARBOUR"),
        (("Odd arbor.", -2.0), ("Old Harbour.", -0.1), LINES, "Old Harbour"),
        (("Pier 39.", -0.1), None, LINES, "OLD HARBOUR"),
        (("Old Trafford.", -0.1), ("Old Trafford.", -0.1), LINES, "OLD HARBOUR"),
    ],
)
def test_the_reader_and_ocr_check_each_other(whole, close_up, lines, best):
    reader = SimpleNamespace(
        propose=lambda asked, exhibits: [Guess(*(whole if exhibits[0].picture is PICTURE else close_up))]
    )
    scores = readings("What does it say?", PICTURE, lines, reader, lambda close_up: [])
    assert max(scores, key=scores.get) == best


def page(*rows, slope=0.0):
    """Rows of cells, on a page that may be turned."""
    cells = [
        (text, 0.3 * at, 0.07 * row + 0.3 * at * slope) for row, line in enumerate(rows) for at, text in enumerate(line)
    ]
    return [Line(text, (x, y, x + 0.25, y + 0.05), slope=slope) for text, x, y in reversed(cells)]


RECEIPT = page(
    ["Mill Bakery"], ["Rye loaf", "4.20"], ["Buns", "3.10"], ["TOTAL", "7.30"], ["Cash", "10.00"], ["Change", "2.70"]
)
TICKET = page(["Northern Air"], ["GATE", "SEAT", "BOARDING"], ["B12", "31C", "09:45"])


@pytest.mark.parametrize("slope", [0, 0.25, -0.25])
def test_a_turned_page_keeps_its_rows(slope):
    assert laid_out(page(["Tea", "2.00"], ["Total", "9.50"], slope=slope))[0] == "Tea: 2.00. Total: 9.50. "


def test_a_row_of_labels_goes_with_the_values_under_it():
    text, cells = laid_out(TICKET)
    assert [(cell.left, text[cell.start :][:3]) for cell in cells[1:3]] == [("GATE", "B12"), ("SEAT", "31C")]


def test_a_row_with_values_of_its_own_labels_no_other():
    assert "Seat 47" in laid_out(page(["Departs 08:42", "Arrives 13:15"], ["Coach D", "Seat 47"]))[0]


@pytest.mark.parametrize(
    ("question", "fitting", "unfit"),
    [
        ("what did it cost?", "€ 4,50", "750 ml"),
        ("what was the fee?", "12.00", "67%"),
        ("who signed it?", "A. Okoro", "27A94"),
        ("what was the temperature?", "-4 °C", "5895 m"),
        ("how much was the flight?", "€120", "A3 601"),
        ("which platform is it?", "4b", "Bath Spa"),
        ("what's their address?", "2 Mill Lane", "Riverside Vets"),
        ("how high was it?", "1,200 ft", "Welcome"),
    ],
)
def test_an_answer_has_the_shape_of_what_is_asked(question, fitting, unfit):
    assert can_answer(fitting, question) and not can_answer(unfit, question)


@pytest.mark.parametrize(
    ("message", "value"),
    [
        ("where | where was [see the foxglove lecture]?", "red"),
        ("when | when did [person Foxglove] start?", "red"),
        ("where | where was [see the foxglove lecture] in [place Portugal]?", None),
        ("when | when was [see the foxglove lecture] in [time 2023]?", None),
        ("where | where was [see the heron]?", None),
        ("when | when did we see [see a foxglove]?", None),
        ("when | when is [see the fox] and foxglove show?", "red"),
    ],
)
def test_what_no_photo_shows_may_be_written_in_one(scripted, monkeypatch, message, value):
    (fox,) = (photo.id for photo in scripted.library.photos(scripted.library.select()) if "fox" in photo.paths[0].name)
    monkeypatch.setattr(Writing, "_having", lambda self, word: {fox} if word == "foxglove" else set())
    monkeypatch.setattr(Writing, "odds", lambda self, said, among: dict.fromkeys({fox} & set(among), 5.0))
    assert scripted.chat()(message).value == value


@pytest.mark.parametrize(
    ("odds", "chance", "value"),
    [(1, 0.7, "red"), (-3, 0.7, None), (-3, 0.95, "red"), (4, 0.55, "red"), (-8, 0.95, None)],
)
def test_a_less_likely_page_must_answer_more_clearly(scripted, monkeypatch, odds, chance, value):
    (fox,) = (photo.id for photo in scripted.library.photos(scripted.library.select()) if "fox" in photo.paths[0].name)
    monkeypatch.setitem(READINGS, "fox.jpg", {"red": chance, "orange": 1 - chance})
    monkeypatch.setattr(Writing, "_having", lambda self, word: {fox})
    monkeypatch.setattr(Writing, "odds", lambda self, said, among: {fox: odds})
    assert scripted.chat()("where | where was [see the lecture]?").value == value


@pytest.mark.parametrize(
    ("message", "value"),
    [("where | what was [see the boat] shed called?", "Pier"), ("where | where was [see the boat]?", None)],
)
def test_a_sign_may_name_the_place_of_a_photo_that_has_none(scripted, monkeypatch, message, value):
    monkeypatch.setitem(READINGS, "scan.jpg", {"Pier": 0.9})
    assert scripted.chat()(message).value == value


@pytest.mark.parametrize(
    ("message", "odds", "value"),
    [
        ("length | how long was [event the wedding]?", 5, "red"),
        ("length | how long was [event the wedding]?", 2, "2"),
        ("length | how long were we in [place Paris]?", 5, "1"),
    ],
)
def test_only_a_very_likely_page_overrules_an_answer(scripted, monkeypatch, message, odds, value):
    (fox,) = (photo.id for photo in scripted.library.photos(scripted.library.select()) if "fox" in photo.paths[0].name)
    monkeypatch.setattr(Writing, "_having", lambda self, word: {fox})
    monkeypatch.setattr(Writing, "odds", lambda self, said, among: {fox: odds})
    assert scripted.chat()(message).value == value


def test_a_word_limit_is_one_fact():
    assert asks_for_all("What are the words on the sign?") and not asks_for_all("What's the word limit?")


def test_a_long_page_is_cut_to_the_words_around_the_candidates():
    prompts, page = [], "filler " * 500 + "Total: 7.30. " + "filler " * 500
    smolvlm = SimpleNamespace(
        likelihoods=lambda picture, prompt, replies: prompts.append((prompt, replies)) or [[-1.0]]
    )
    reread(smolvlm, "How much?", page, [(3507, 3511)])
    ((prompt, replies),) = prompts
    assert replies == ["7.30."] and "Total: 7.30" in prompt and len(prompt) < MOST_CHARACTERS


@pytest.mark.models
@pytest.mark.parametrize(
    ("page", "its_own", "another"),
    [
        ("BOARDING PASS\nTo ATHENS\nSeat 18F", "flight to Athens", "flight to Rome"),
        ("HARTLEY HARDWARE\nLadder 39.00\nTOTAL 39.00", "hardware shop", "pharmacy"),
        ("THE GREEN OLIVE\nLasagne 27.00\nTel 01225 448 190", "Green Olive", "green train"),
    ],
)
def test_the_only_page_is_not_therefore_the_one_asked_about(page, its_own, another):
    assert is_about(its_own, page, minilm := MiniLM()) and not is_about(another, page, minilm)


@pytest.fixture(scope="module")
def pages():
    return Pages(Extraction(Extractor(), MiniLM(), SmolVLM()), None, None)


@pytest.mark.models
@pytest.mark.parametrize(
    ("lines", "question", "answer"),
    [
        (RECEIPT, "How much did I pay at the bakery?", "7.30"),
        (RECEIPT, "What did the buns cost?", "3.10"),
        (TICKET, "Which seat did I have?", "31C"),
        (TICKET, "What time was boarding?", "09:45"),
        (RECEIPT, "How much was the wine?", None),
        (RECEIPT, "What is the wifi password?", None),
    ],
)
def test_a_fact_is_picked_and_its_line_is_marked(pages, lines, question, answer):
    best = [(guess.answer, guess.clues[0].boxes[0][0]) for guess in pages.facts(question, lines)[:1]]
    assert best == ([(answer, answer)] if answer else [])
