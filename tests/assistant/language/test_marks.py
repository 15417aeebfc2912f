"""Marks that the tagger gets slightly wrong must give the plan that the right ones give."""

import pytest

from assistant.plan import UnclearError
from assistant.wording import reading_of
from tests.scripted import ScriptedAssistant


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    scripted = ScriptedAssistant(tmp_path_factory.mktemp("marks"))

    def read(markup):
        plan = scripted.understanding.read(scripted.models.teach(markup)).plan
        return " · ".join([plan.output, *reading_of(plan)])

    return read


@pytest.mark.parametrize(
    ("markup", "reading"),
    [
        ("which | have I been to [place Peru] or {b [place Chile]}", "whether · place: Peru or Chile"),
        ("when | when was our [rank 2021] [event trip] to [place Peru]", "when · dates: 2021 · place: Peru"),
        ("when | when were we in [place Peru] [time some years] back", "when · place: Peru"),
        ("show | photos from [person Sydney]", "show · place: Sydney"),
        ("show | photos from [place New] [see Zealand]", "show · place: New Zealand"),
        ("show | [see a hen or a duck]", "show · subject: hen or duck"),
        ("show | the flight from [place Lima] to [place Quito]", "show · place: Lima and Quito"),
        ("show | [see boats] for [text hire]", "show · subject: boats (with hire)"),
        ("show | [see a man in front of] [extra a wall]", "show · subject: man in front of a wall"),
        ("show | [see flowers], {not not [extra the] tulips}", "show · subject: flowers · without: tulips"),
        ("count | how many photos are [time older than 2019]", "count · dates: older than 2019"),
        ("show | I'm after the photo of [see a hen]", "show · subject: hen"),
        ("remark | I was mending a fence", "show · subject: mending a fence"),
        (
            "when | when was I [rank last] in [place Peru] [rank before] {b the [event wedding]}",
            "when · place: Peru · before: the photos from “wedding” · pick: last",
        ),
        (
            "tally | [ask how many] [unit boiled] [unit eggs] [ask were there]",
            "tally · subject: boiled eggs · asks: how many boiled eggs were there?",
        ),
        (
            "when | I am sure that we once stopped by [see a lake] and watched [extra swans] for ages. When was that?",
            "when · subject: swans (with lake)",
        ),
        (
            "where | We saw [see a whale] in [time 2018]. Where did we go {after after that}?",
            "where · after: the photos of “whale” from 2018 · pick: nearest",
        ),
        (
            "where | We saw [see a whale], where did we go [rank next]?",
            "where · after: the photos of “whale” · pick: nearest",
        ),
        (
            "where | We were in [place Paris]. Where were we [time two days] later?",
            "where · after: the photos in Paris, by 2 days",
        ),
        (
            "where | We were in [place Paris]. Where were we [time a week earlier]?",
            "where · before: the photos in Paris, by 7 days",
        ),
        (
            "show | Find examples of when I was [see drinking tea] when I was not at [place home], if you have any",
            "show · subject: drinking tea · without: home",
        ),
        (
            "read | [ask What year did I order] [see the lobster]?",
            "when · subject: lobster · asks: What year did I order the lobster?",
        ),
        (
            "look | In the photo of [see the lake], what were the swans doing?",
            "look · subject: lake · asks: what were the swans doing?",
        ),
        (
            "length | how long were we in [place Peru], counting the [rank first] and the [rank last] [unit day]?",
            "length · place: Peru",
        ),
        (
            "where | where did the [event trip] to [place Peru] end?",
            "where · place: Peru · pick: last place · answer in: town",
        ),
        (
            "look | [ask what was the last animal] I photographed?",
            "look · subject: animal · pick: last · asks: what was the animal?",
        ),
        ("show | We saw [see a fox], can you find the [unit day]?", "when · subject: fox · answer in: day"),
        ("table | what was my [rank busiest] [unit month]?", "when · pick: busiest month · answer in: month"),
        ("look | [ask what country was] [see the fox] in?", "where · subject: fox · asks: what country was the fox?"),
        ("count | how many distinct [unit countries] have I been to?", "count · answer in: country"),
        (
            "where | which [unit country] has the [rank largest] [by share] of my [by photos]?",
            "where · pick: largest · answer in: country",
        ),
        ("read | [ask when's] [see the fox] [ask from]", "when · subject: fox · asks: when's the fox from?"),
        (
            "look | We stopped by [see a hill] as it was all covered in [extra animals grazing]. [ask What were they]?",
            "look · subject: hill (with animals grazing) · asks: What were the animals?",
        ),
        ("show | photos of [person us] in [place Peru]", "show · place: Peru"),
        (
            "where | which [unit country] has the [rank largest] share of my photos?",
            "where · pick: largest · answer in: country",
        ),
    ],
)
def test_reads(read, markup, reading):
    assert read(markup) == reading


def test_sides_where_nothing_is_compared_stop_the_answer(read):
    with pytest.raises(UnclearError):
        read("length | how long was the [place Peru] [event trip] {b with the [rank last] day}")
