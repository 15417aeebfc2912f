"""Puts the parts together."""

from pathlib import Path

from albums.indexer import Summary, index_folder
from albums.library import Library
from albums.progress import OnProgress
from assistant.answerer import Answerer
from assistant.answers.seen import Seen
from assistant.conversation import Conversation
from assistant.focus import Focus
from assistant.inspection import Inspector
from assistant.looking import read_lines
from assistant.marking import Marker
from assistant.membership import Membership
from assistant.panel import Panel
from assistant.tagger import Tagger
from assistant.toolbox import Toolbox
from assistant.top_five import TopFive
from assistant.understanding import Understanding
from assistant.witnesses import Witnesses
from models import names
from models.errors import LookbackError


class Assistant:
    """A library with the models that read it. Any number of conversations may share one."""

    model_names = tuple(names.USES)

    def __init__(self, library: Library, toolbox: Toolbox) -> None:
        self.library = library
        self.toolbox = toolbox
        marker = Marker(Tagger(toolbox.minilm), library)
        self.understanding = Understanding(marker, library)
        top_five = TopFive(toolbox.graphs, toolbox.matcher)
        witnesses = Witnesses(library, toolbox, top_five)
        focus = Focus(library, Membership(library, witnesses))
        seen = Seen(witnesses, Inspector(library, toolbox, Panel.for_chat(toolbox)))
        self.answerer = Answerer(library, focus, seen, top_five, marker.is_person)

    @classmethod
    def open(cls, home: Path) -> "Assistant":
        library = Library(home)
        return cls(library, Toolbox.load(library.cache))

    def index(self, folder: Path, on_progress: OnProgress = lambda progress: None) -> Summary:
        return index_folder(self.library, folder, self.toolbox.siglip, self.toolbox.minilm, on_progress)

    def conversation(self) -> Conversation:
        return Conversation(self.library, self.understanding, self.answerer)

    def prepare_second_look(self) -> None:
        """A library's first scene graph also encodes the fixed phrases, which is slow. This gets it over with."""
        for photo in self.library.photos(self.library.select()[:1]):
            self.toolbox.graphs.of(self.library.picture(photo))

    def read_more_text(self) -> bool:
        """Runs OCR on one more photo, so that its text becomes searchable. False once none is left."""
        for photo in self.library.photos(self.library.unread(1)):
            try:
                read_lines(self.library, self.toolbox.ocr, photo)
            except LookbackError:
                self.library.store_read_text(photo, "")  # or it would come first for ever
            return True
        return False
