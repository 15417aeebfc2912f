"""A small library of made-up photos, and an assistant whose models follow a script."""

import math
from datetime import date
from types import SimpleNamespace

import networkx as nx
import numpy as np

from albums.indexing.lineup import search_passes, text_passes
from albums.library import Library
from assistant.answerer import Answerer
from assistant.answers.recaps import Recaps
from assistant.answers.visual import VisualAnswers
from assistant.assistant import Assistant
from assistant.language.tagging import Tagging
from assistant.language.tags import parse_labelled
from assistant.language.understanding import Understanding
from assistant.reader import Clue, Guess
from assistant.search.finder import PhotoFinder
from assistant.search.groups import Grouping
from assistant.search.membership import Membership
from assistant.search.sights import Sights
from assistant.search.writing import Writing
from tests.albums.making import LISBON, PARIS, SYDNEY, Encoder, ScriptedOcr, index, listing, photo, xmp_of

TODAY = date(2024, 10, 1)
SURE, UNSURE = 5.0, -1.0

# name: when, where, the odds at a glance of what it shows, and perhaps more tags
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
CHECKED = {("dog", "dog3.jpg"): 2.0, ("dog", "wolf.jpg"): -0.5}  # any other check confirms only the sure
CLOSER = {("collar", "dog1.jpg"): 1.0}
READINGS = {"fox.jpg": {"red": 0.7, "orange": 0.3}, "dog1.jpg": {"black": 0.9, "brown": 0.1}}


class ScriptedModels(Encoder):
    """Plays the tagger, the subject odds, the reading and the top five."""

    frame_words = frozenset()

    def __init__(self, library, photos):
        super().__init__()
        self.library, self.photos, self.script, self.checks, self.asked = library, photos, {}, 0, []

    def teach(self, labelled):
        """From "when | When was [see the fox]?" it learns the tags, and returns the plain message."""
        tagged = parse_labelled(labelled)
        self.script[tuple(tagged.words)] = tagged
        self.frame_words |= set(tagged.frame().split())
        return " ".join(tagged.words)

    def tag(self, message, has_asides=True):
        return self.script.get(tuple(message.words)) or parse_labelled(f"unknowable | {' '.join(message.words)}")

    def _odds(self, phrase, photo):
        return self.photos[photo.paths[0].name][2].get(phrase, -9)

    def glance(self, phrase, among, floor, screenshots=False):
        odds = {each.id: self._odds(phrase, each) for each in self.library.photos(among)}
        return {id: value for id, value in odds.items() if value > floor}

    def glance_at_all(self, phrases, among):
        return among, np.array([[self._odds(name, each) for name in phrases] for each in self.library.photos(among)])

    def vectors(self, ids):
        return self.library.vectors("pixels", self.weights, ids)

    def check(self, phrase, photo, glance):
        self.checks += 1
        odds = self._odds(phrase, photo)
        return CHECKED.get((phrase, photo.paths[0].name), odds if odds >= SURE else -6.0)

    def look_again(self, phrase, photos):
        return [0.0] * len(photos)

    def read(self, question, photo, rejected=None):
        self.asked.append(question.asked)
        chances = {text: p for text, p in READINGS.get(photo.paths[0].name, {}).items() if text not in (rejected or ())}
        return [Guess(text, math.log(chance / sum(chances.values()))) for text, chance in chances.items()]

    def likeliest(self, phrase, among, count):
        fits = zip(among, self.fits(phrase, among), strict=True)
        return dict(sorted(fits, key=lambda pair: -pair[1])[:count])

    def look_closer(self, phrase, photo):
        return CLOSER.get((phrase, photo.paths[0].name))

    def is_seen(self, phrase, photo):
        return self._odds(phrase, photo) > 0

    def moments(self, phrase, videos):
        return {}

    def fits(self, phrase, ids):
        return [0.0] * len(ids)

    def clues(self, question, exhibits):
        return [Clue(0, "a dog or a fox on grass", (("animal", (0.1, 0.2, 0.6, 0.9)),))]


class ScriptedAssistant:
    model_names = ()
    lead = None
    conversation, search, similar = Assistant.conversation, Assistant.search, Assistant.similar
    read_more_text = Assistant.read_more_text

    def __init__(self, root, photos=PHOTOS, caption="A walk"):
        self.folder, self.library = root / "photos", Library(root / "home")
        for name, (taken, at, _, *tags) in photos.items():
            people = listing("ext:PersonInImage", "Anna Berg") if name in ("bride.jpg", "dog2.jpg") else ""
            described = f"<dc:description>{caption}</dc:description>" if name == "fox.jpg" else ""
            photo(self.folder / name, taken, at, **{"xmp": xmp_of(people + described), **dict(*tags)})
        self.models = models = ScriptedModels(self.library, photos)
        index(self.library, self.folder, models)
        self.toolbox = SimpleNamespace(siglip=models, minilm=models)
        self.passes = search_passes(models, models)
        self.prepared, self.ocr = [], ScriptedOcr()
        tagging, membership = Tagging(models, self.library), Membership(self.library, models)
        self.writing = Writing(self.library, models, text_passes(self.ocr, models), models.fits)
        self.finder = finder = PhotoFinder(Grouping(self.library, tagging.is_person), membership, self.writing)
        self.understanding = Understanding(tagging, self.library, lambda plan: finder.picked(plan).ids, lambda: TODAY)
        recaps = Recaps(finder, Sights(self.library, membership), models)
        self.answerer = Answerer(self.library, finder, VisualAnswers(models, models), recaps, models, lambda: TODAY)

    def chat(self):
        """A new conversation, as a function of marked-up messages."""
        conversation = self.conversation()
        return lambda markup: conversation.say(self.models.teach(markup))

    def warm_up(self):
        pass

    def rest(self):
        pass

    def prepare(self, conversation):
        self.prepared.append(conversation.answer)

    def scene_graph(self, photo):
        graph = nx.DiGraph(facts={"time": "at noon"}, scenery=[])
        graph.add_node(0, name="animal", colour="red", box=(0.1, 0.2, 0.6, 0.9))
        graph.add_node(1, name="grass", colour=None, box=(0, 0.5, 1, 1))
        graph.add_edge(0, 1, phrase="sitting on")
        return graph


def names(photos):
    return [each.paths[0].name for each in photos]
