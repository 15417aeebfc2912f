"""Puts the parts together."""

from pathlib import Path
from typing import TYPE_CHECKING

from albums.indexing.indexer import Summary, index_folder
from albums.indexing.lineup import every_pass, text_passes
from albums.indexing.progress import OnProgress
from albums.library import Library
from albums.photo import Photo
from assistant.answerer import Answerer
from assistant.answers.photo_reading import PhotoReading
from assistant.answers.recaps import Recaps
from assistant.answers.visual import VisualAnswers
from assistant.conversation import Conversation
from assistant.language.tagger import Tagger
from assistant.language.tagging import Tagging
from assistant.language.understanding import Understanding
from assistant.readers.blip import BLANK
from assistant.search.finder import PhotoFinder
from assistant.search.groups import Grouping
from assistant.search.membership import Membership
from assistant.search.sights import ALIKE, Sights
from assistant.search.subject_odds import SubjectOdds
from assistant.search.writing import Writing
from assistant.second_look.top_five import TopFive
from assistant.toolbox import Toolbox
from pretrained import names
from pretrained.errors import on_any_device
from pretrained.runtime.hardware import give_memory_back
from scene_graph.vocabulary import KINDS

if TYPE_CHECKING:
    import networkx as nx

    from assistant.query import Page
    from assistant.readers.choice import Chosen

SIMILAR = 24
AS_ALIKE = 0.15  # in cosine, behind the closest


class Assistant:
    """A library with the models that read it. Any number of conversations may share one."""

    model_names = tuple(names.USES)

    def __init__(self, library: Library, toolbox: Toolbox, lead: "Chosen | None" = None) -> None:
        self.library = library
        self.toolbox = toolbox
        self.lead = lead
        self.passes = every_pass((toolbox.siglip, toolbox.minilm, toolbox.ocr))
        tagging, top_five = Tagging(Tagger(), library), TopFive(toolbox.graphs, toolbox.matcher)
        self.subject_odds = subject_odds = SubjectOdds(library, toolbox, top_five)
        membership = Membership(library, subject_odds)
        self.writing = Writing(library, toolbox.minilm, text_passes(toolbox.ocr, toolbox.minilm), subject_odds.fits)
        finder = PhotoFinder(Grouping(library, tagging.is_person), membership, self.writing)
        reading = PhotoReading(library, toolbox, self.writing, lead.reader if lead else None)
        recaps = Recaps(finder, Sights(library, membership), reading)
        self.understanding = Understanding(tagging, library, lambda plan: finder.picked(plan).ids)
        self.answerer = Answerer(library, finder, VisualAnswers(subject_odds, reading), recaps, top_five)

    @classmethod
    def open(cls, home: Path | str, reader: str | None = None) -> "Assistant":
        """The library in the folder `home`, which is made if need be. `reader` is what `--reader` takes."""
        library = Library(Path(home))
        toolbox = Toolbox.load(library.cache)
        if not reader:
            return cls(library, toolbox)
        from assistant.readers.choice import choose  # it imports every kind of reader

        return cls(library, toolbox, choose(reader, toolbox, library.home))

    def index(self, folder: Path | str, on_progress: OnProgress = lambda progress: None) -> Summary:
        return index_folder(self.library, Path(folder), self.passes, on_progress)

    def conversation(self, may_store: bool = True) -> Conversation:
        return Conversation(self.library, self.understanding, self.answerer, may_store)

    def search(self, **arguments: object) -> "Page":
        """It takes the fields of `Query`."""
        from assistant.query import read_query, search

        return on_any_device(lambda: search(self.answerer.finder, read_query(arguments)))

    def scene_graph(self, photo: Photo) -> "nx.DiGraph":
        return self.toolbox.graphs.of(self.library.picture(photo))

    def similar(self, photo: Photo) -> list[Photo]:
        """The photos that look like this one, the closest first."""
        model = self.toolbox.siglip.weights
        vectors = self.library.vectors("pixels", model, [photo.id]).values()
        near = [pair for vector in vectors for pair in self.library.similar("pixels", model, vector, None, SIMILAR + 1)]
        others = [(id, cosine) for id, cosine in near if id != photo.id][:SIMILAR]
        return self.library.photos([id for id, cosine in others if cosine >= max(ALIKE, others[0][1] - AS_ALIKE)])

    def prepare(self, conversation: Conversation) -> None:
        """Gets ready for what is likely next: "That's wrong", or a question about the photo on screen."""
        if not self.lead:  # the user's own reader may cost money, so it is asked only when it is needed
            conversation.anticipate()
            for photo in conversation.answer.photos[:1] if conversation.answer else ():
                self.toolbox.blip.prepare(self.library.picture(photo))

    def warm_up(self) -> None:
        """Loads each model, the soonest needed first."""
        self.understanding.read("When did we see the sea?")
        self.subject_odds.glance("the sea", self.library.select(), floor=0)
        self.toolbox.blip.yes(BLANK, "Is it grey?")
        self.toolbox.graphs.of(BLANK)
        self.toolbox.detector.find(BLANK, [*KINDS])  # even if that graph was cached
        self.toolbox.siglip.embed_picture(BLANK)
        self.toolbox.smolvlm.yes(BLANK, "Is it grey?")

    def rest(self) -> None:
        """Gives the large models' memory back. Each loads again when it is needed."""
        toolbox = self.toolbox
        for model in (toolbox.siglip, toolbox.blip, toolbox.smolvlm, toolbox.detector, toolbox.extractor):
            model.unload()
        give_memory_back()

    def read_more_text(self) -> None:
        """Runs OCR on one more photo, so that its text becomes searchable."""
        self.writing.read(self.library.unread(1))
