import networkx as nx
import pytest
from PIL import Image

from scene_graph.colours import colour_shares
from scene_graph.sentences import sentences
from scene_graph.vocabulary import COLOURS, MOST_NOUNS, new_nouns

BOX = (0.1, 0.2, 0.3, 0.4)


def graph_of(*things, facts=(), scenery=()):
    graph = nx.DiGraph(facts=dict(facts), scenery=scenery)
    for number, (name, colour) in enumerate(things):
        graph.add_node(number, name=name, colour=colour, box=list(BOX), score=0.5)
    return graph


def texts(graph):
    return [sentence.text for sentence in sentences(graph)]


def test_a_relation_is_said_with_both_boxes():
    graph = graph_of(("man", None), ("cat", "orange"))
    graph.add_edge(0, 1, phrase="feeding")
    first = sentences(graph)[0]
    assert first.text == "A man is feeding an orange cat."
    assert first.boxes == (("man", BOX), ("cat", BOX))
    assert first.terms == ("man", "cat", "orange")


@pytest.mark.parametrize(
    ("things", "said"),
    [
        ([("bus", "red")] * 2, "There are two red buses."),
        ([("bus", "red"), ("bus", "blue")], "There are two buses."),
        ([("bird", None)] * 6, "There are several birds."),
        ([("rice", "white")] * 2, "There is white rice."),
        ([("graffiti", None)], "There is graffiti."),
        ([("sunglasses", None)], "There are sunglasses."),
        ([("man", None), ("girl", None), ("person", None)], "There are three people."),
    ],
)
def test_things_are_counted_in_good_english(things, said):
    assert said in texts(graph_of(*things))


def test_a_photo_without_things_still_has_its_scene():
    assert texts(graph_of(facts={"weather": "foggy"}, scenery=["lake"])) == [
        "No one is seen: there are no people.",
        "The weather is foggy.",
        "The view takes in the lake.",
    ]


def test_only_new_things_join_the_vocabulary():
    asked = ["What colour were the tall man's bagpipes in the photo?", "Holding two harps.", "A dog."]
    assert new_nouns(asked) == ["bagpipe", "harp"]


def test_a_long_text_adds_a_bounded_number_of_nouns():
    assert len(new_nouns([f"zq{a}{b}" for a in "abcdefgh" for b in "abcdefgh"])) == MOST_NOUNS


@pytest.mark.parametrize("colour", [colour for colour in COLOURS if colour != "brown"])
def test_plain_colours_get_their_names(colour):
    assert COLOURS[colour_shares(Image.new("RGB", (3, 50), colour)).argmax()] == colour
