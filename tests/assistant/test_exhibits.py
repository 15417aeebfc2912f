from assistant.exhibits import reasons_from
from assistant.reader import Clue
from assistant.readers.words import restates


def test_a_reason_speaks_of_the_answer_in_its_own_words():
    clues = [Clue(0, "What is under the plate? Nothing.", ()), Clue(0, "A plate is on a plate.", ())]
    assert [reason.sentence for reason in reasons_from(clues, ["photo"], "blue plate")] == ["A plate is on a plate."]


def test_a_space_makes_no_new_answer():
    assert restates("blackbird", "black bird", "What bird is it?")
