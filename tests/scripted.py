"""A small library of made-up photos, and an assistant whose models follow a script."""

import math
from datetime import date
from types import SimpleNamespace

import networkx as nx

from albums.indexing.indexer import search_passes
from albums.library import Library
from assistant.answerer import Answerer
from assistant.answers.visual import VisualAnswers
from assistant.assistant import Assistant
from assistant.conversation import Conversation
from assistant.language.marking import Marker
from assistant.language.understanding import Understanding
from assistant.question import Kind
from assistant.reader import Clue, Guess
from assistant.search.finder import PhotoFinder
from assistant.search.membership import Membership
from assistant.training.grammar import labelled
from tests.albums.making import LISBON, PARIS, SYDNEY, Encoder, index, listing, photo, xmp_of

TODAY = date(2024, 10, 1)
SURE, UNSURE = 5.0, -1.0

# name: when, where, and the odds at a glance of what it shows
PHOTOS = {
    "fox.jpg": ("2019-07-14T10:00:00", PARIS, {"fox": SURE, "red fox": SURE, "animals": SURE}),
    "bride.jpg": ("2020-06-06T15:00:00", LISBON, {"wedding": SURE}),
    "cake.jpg": ("2020-06-06T20:00:00", None, {"cake": SURE}),
    "dance.jpg": ("2020-06-07T00:30:00", LISBON, {"dog": UNSURE}),
    "dog1.jpg": ("2018-03-04T09:00:00", PARIS, {"dog": SURE + 1, "animals": SURE, "black dog": SURE}),
    "dog2.jpg": ("2021-04-03T09:00:00", PARIS, {"dog": SURE, "animals": SURE}),
    "dog3.jpg": ("2023-01-10T09:00:00", SYDNEY, {"dog": UNSURE, "animals": SURE}),
    "wolf.jpg": ("2023-01-13T09:00:00", SYDNEY, {"dog": UNSURE, "fox": UNSURE}),
    "scan.jpg": (None, None, {"boat": SURE}),
}
CHECKED = {("dog", "dog3.jpg"): 2.0, ("dog", "wolf.jpg"): -0.5}  # any other check says no
READINGS = {"fox.jpg": {"red": 0.7, "orange": 0.3}, "dog1.jpg": {"black": 0.9, "brown": 0.1}}


class ScriptedModels(Encoder):
    """Plays the tagger, the witnesses, the reading and the top five."""

    def __init__(self, library, photos):
        super().__init__()
        self.library, self.photos, self.script, self.checks, self.asked = library, photos, {}, 0, []

    def teach(self, markup):
        """From "when: When was [subject the fox]?" it learns the tags, and returns the plain message."""
        kind, text = markup.split(": ", 1)
        tagged = labelled(Kind(kind), text)
        self.script[tagged.words] = tagged
        return " ".join(tagged.words)

    def tag(self, words, is_place, is_person):
        return self.script.get(tuple(words)) or labelled(Kind.OTHER, " ".join("word" for _ in words))

    def glance(self, phrase, among, floor):
        odds = {each.id: self.photos[each.paths[0].name][2].get(phrase, -9) for each in self.library.photos(among)}
        return {id: value for id, value in odds.items() if value > floor}

    def check(self, phrase, photo, glance):
        self.checks += 1
        return CHECKED.get((phrase, photo.paths[0].name), -6.0)

    def look_again(self, phrase, photos):
        return [0.0] * len(photos)

    def read(self, question, photo, rejected=None):
        self.asked.append(question.asked)
        chances = {text: p for text, p in READINGS.get(photo.paths[0].name, {}).items() if text not in (rejected or ())}
        return [Guess(text, math.log(chance / sum(chances.values()))) for text, chance in chances.items()]

    def fits(self, phrase, ids):
        return [0.0] * len(ids)

    def clues(self, question, exhibits):
        return [Clue(0, "an animal on grass", (("animal", (0.1, 0.2, 0.6, 0.9)),))]


class ScriptedAssistant:
    model_names = ()
    lead = None
    similar = Assistant.similar

    def __init__(self, root, photos=PHOTOS, caption="A walk"):
        self.folder, self.library = root / "photos", Library(root / "home")
        for name, (taken, at, _) in photos.items():
            people = listing("ext:PersonInImage", "Anna Berg") if name in ("bride.jpg", "dog2.jpg") else ""
            described = f"<dc:description>{caption}</dc:description>" if name == "fox.jpg" else ""
            photo(self.folder / name, taken, at, xmp=xmp_of(people + described))
        self.models = models = ScriptedModels(self.library, photos)
        index(self.library, self.folder, models)
        self.toolbox = SimpleNamespace(siglip=models, minilm=models)
        self.passes = search_passes(models, models)
        self.prepared = []
        marker = Marker(models, self.library)
        self.understanding = Understanding(marker, self.library, lambda: TODAY)
        finder = PhotoFinder(self.library, Membership(self.library, models))
        self.answerer = Answerer(self.library, finder, VisualAnswers(models, models), models, marker.is_person)

    def conversation(self):
        return Conversation(self.library, self.understanding, self.answerer)

    def chat(self):
        """A new conversation, as a function of marked-up messages."""
        conversation = self.conversation()
        return lambda markup: conversation.say(self.models.teach(markup))

    def warm_up(self):
        pass

    def prepare(self, conversation):
        self.prepared.append(conversation.answer)

    def read_more_text(self):
        for each in self.library.photos(self.library.unread(1)):
            self.library.store_read_text(each, "")

    def scene_graph(self, photo):
        graph = nx.DiGraph(facts={"time": "at noon"}, scenery=[])
        graph.add_node(0, name="animal", colour="red", box=(0.1, 0.2, 0.6, 0.9))
        graph.add_node(1, name="grass", colour=None, box=(0, 0.5, 1, 1))
        graph.add_edge(0, 1, phrase="sitting on")
        return graph


def names(photos):
    return [each.paths[0].name for each in photos]
