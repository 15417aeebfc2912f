import math

import networkx as nx
import numpy as np
import pytest

from assistant.reader import Exhibit
from assistant.second_look.top_five import TopFive
from pretrained.lazy_image import LazyImage
from pretrained.text.english import content_words

BOX = (0.1, 0.1, 0.5, 0.5)
PHOTO = Exhibit(LazyImage("photo", lambda: pytest.fail("only the graphs look at pixels")))


class SharedWords:
    def score(self, query, sentences):
        return np.array([3.0 * len(content_words(query) & content_words(each)) for each in sentences])


class CatOnSofa:
    def of(self, picture, words=()):
        self.words = words
        graph = nx.DiGraph(facts={}, scenery=[])
        graph.add_node(0, name="cat", colour="black", box=BOX)
        graph.add_node(1, name="sofa", colour=None, box=BOX)
        graph.add_edge(0, 1, phrase="on")
        return graph


def reader(keep=5):
    return TopFive(CatOnSofa(), SharedWords(), keep)


def test_five_sentences_find_the_option_that_the_best_one_does_not_name():
    exhibits = [Exhibit(None, ("The boy sits at a table.",)), Exhibit(None, ("The boy has a stool.",))]
    asked = ("Where does the boy sit? He sits where?", exhibits, ["bench", "stool"])
    bench, stool = reader().score(*asked)
    assert stool.score > bench.score
    assert math.exp(stool.score) + math.exp(bench.score) == pytest.approx(1)
    assert (stool.exhibit, stool.clues[0].sentence) == (1, "The boy has a stool.")
    assert len({guess.score for guess in reader(keep=1).score(*asked)}) == 1


def test_clues_are_the_best_five_with_their_boxes_and_without_repeats():
    notes = Exhibit(None, tuple(f"note {number}" for number in range(9)))
    clues = reader().clues("Is the cat on the sofa?", [notes, PHOTO, PHOTO])
    assert len({clue.sentence for clue in clues}) == 5
    assert (clues[0].exhibit, clues[0].sentence) == (1, "A black cat is on a sofa.")
    assert clues[0].boxes == (("cat", BOX), ("sofa", BOX))


def test_the_options_are_looked_for_in_the_photo():
    graphs = CatOnSofa()
    TopFive(graphs, SharedWords()).score("Who?", [PHOTO], ["A harpist."])
    assert list(graphs.words) == ["Who?", "A harpist."]


def test_proposals_are_what_the_question_does_not_name():
    assert reader().propose("What is the cat on?", [PHOTO])[0].answer == "sofa"
    assert "cat" not in [guess.answer for guess in reader().propose("What is the cat on?", [PHOTO])]
    assert [guess.answer for guess in reader().propose("What colour is the cat?", [PHOTO])] == ["black"]


def test_a_long_text_is_read_sentence_by_sentence():
    exhibit = Exhibit(None, ("We left early. Mr. Li baked a cake! Then it rained.",))
    assert reader().clues("cake", [exhibit])[0].sentence == "Mr. Li baked a cake!"


def test_relevance_orders_exhibits_by_their_sentences():
    silent, other, wanted = reader().relevance("cat", [Exhibit(None), Exhibit(None, ("a dog",)), PHOTO])
    assert silent < other < wanted


def test_with_nothing_to_read_every_option_is_as_likely():
    assert [guess.score for guess in reader().score("Who?", [Exhibit(None)], ["a", "b"])] == [-math.log(2)] * 2
    assert reader().score("Who?", [PHOTO], []) == []
    assert reader().propose("Who?", []) == []
