import pytest

from assistant.language.spelling import mend, mend_opener


@pytest.mark.parametrize(
    ("typed", "meant"),
    [("mountian", "mountain"), ("bicylce", "bicycle"), ("Sogndall", "Sogndal"), ("seperate", "separate")],
)
def test_one_slip_is_mended(typed, meant):
    assert mend(typed, {"sogndal"}, lambda word: False) == meant


@pytest.mark.parametrize(
    "word", ["colour", "harbour", "tyres", "cheque", "baboon", "elefant", "Vespa", "2019", "tostones", "Zoë"]
)
def test_rare_british_and_the_librarys_own_words_stay(word):
    assert mend(word, set(), lambda word: word == "tostones") == word


@pytest.mark.parametrize(
    ("typed", "meant"),
    [("wen did", "when"), ("were was", "where"), ("wher is", "where"), ("hw many", "how"), ("Waht colour", "what")],
)
def test_a_slip_in_the_question_word_is_mended(typed, meant):
    assert mend_opener(*typed.split()) == meant


@pytest.mark.parametrize("typed", ["were we", "Wat Pho", "hat is", "here is", "When did"])
def test_other_openings_stay(typed):
    assert mend_opener(*typed.split()) == typed.split()[0]
