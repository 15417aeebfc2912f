import pytest

from assistant.language.spelling import mend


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
