"""One browser tab's conversation. Each reply is worked out in a thread, so that the page can follow it and stop it."""

import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from albums.library import Library
from albums.photo import Photo, ids_of
from assistant.answer import Answer
from assistant.assistant import Assistant
from assistant.conversation import Conversation
from assistant.plan import Plan
from pretrained.steps import Stopped, followed_by
from ui.replies import surely
from ui.web.background import BackgroundWork

WRONG = "That's wrong"
WITHDRAWN = "Some photos of this answer have left the library. Ask again for a new one."
EXCHANGES_KEPT = 40
EVIDENCE_SHOWN_EARLY = 4


@dataclass
class Exchange:
    number: int
    message: str
    answer: Answer | None = None  # None while it is being worked out
    step: str = "Searching"
    found: Sequence[Photo] = ()  # the evidence, ahead of the answer
    stopped: bool = False
    page: int = 0  # of the answer's photos
    note: str = ""
    has_map: bool = False
    copy_to: str = ""  # while copying has failed
    changed: threading.Event = field(default_factory=threading.Event)
    _checked: tuple[int, ...] = ()

    @property
    def is_waiting(self) -> bool:
        return self.answer is None and not self.stopped

    def stop(self) -> None:
        self.stopped = self.answer is None
        self.changed.set()

    def keep_to(self, library: Library) -> None:
        answer, state = self.answer, (library.store.revision(), self.is_waiting, len(self.found))
        if state == self._checked:
            return
        self._checked, self.found = state, library.photos([photo.id for photo in self.found])
        ids = {*ids_of(answer.photos), *ids_of(answer.near)} if answer else set()
        if answer and (kept := library.still_holding(ids)) != ids:
            photos = library.lazily([id for id in ids_of(answer.photos) if id in kept])
            self.answer, self.note = Answer(WITHDRAWN, photos=photos), ""

    def hear(self, step: str) -> None:
        if self.stopped:
            raise Stopped
        if step != self.step:
            self.step = step
            self.changed.set()

    def see(self, photos: Sequence[Photo]) -> None:
        self.found = photos[:EVIDENCE_SHOWN_EARLY]
        self.changed.set()


class Chat:
    def __init__(self, assistant: Assistant, background: BackgroundWork) -> None:
        self.exchanges: list[Exchange] = []
        self._assistant = assistant
        self._background = background
        self._conversation = assistant.conversation()
        self._latest: threading.Thread | None = None
        self._lock = threading.Lock()

    def send(self, message: str, reply: Callable[[Conversation], Answer]) -> Exchange:
        """Returns at once. Messages are answered in the order in which they were sent."""
        with self._lock:
            exchange = Exchange(self.exchanges[-1].number + 1 if self.exchanges else 0, message)
            self.exchanges = [*self.exchanges, exchange][-EXCHANGES_KEPT:]
            work = (exchange, reply, self._conversation, self._latest)
            self._latest = threading.Thread(target=self._answer, args=work, daemon=True)
            self._latest.start()
        return exchange

    def ask(self, message: str, plan: Plan) -> None:
        self.send(message, lambda talk: talk.ask(plan))

    def reject(self) -> None:
        """Only an answer that is on screen can be wrong."""
        if not self.awaited:
            self.send(WRONG, Conversation.reject)

    @property
    def awaited(self) -> Exchange | None:
        return next((exchange for exchange in self.exchanges if exchange.is_waiting), None)

    def current(self) -> list[Exchange]:
        """The exchanges, less all that was said of photos which have left the library since."""
        for exchange in self.exchanges:
            exchange.keep_to(self._assistant.library)
        return self.exchanges

    def numbered(self, number: int) -> Exchange | None:
        return next((exchange for exchange in self.exchanges if exchange.number == number), None)

    def turn_page(self, exchange: Exchange, page: int) -> None:
        exchange.page = page
        if exchange.answer:
            self._conversation.turn_page(exchange.answer, page)

    def stop(self) -> None:
        for exchange in self.exchanges:
            exchange.stop()

    def start_afresh(self) -> None:
        self.stop()
        self._conversation, self.exchanges = self._assistant.conversation(), []

    def _answer(
        self,
        exchange: Exchange,
        reply: Callable[[Conversation], Answer],
        conversation: Conversation,
        earlier: threading.Thread | None,
    ) -> None:
        if earlier:
            earlier.join()
        conversation.on_found = exchange.see
        try:
            with self._background.making_way(), followed_by(exchange.hear):
                exchange.hear(exchange.step)
                exchange.answer = surely(lambda: reply(conversation))
        except Stopped:
            conversation.is_unanswered |= exchange.message != WRONG
            return
        exchange.changed.set()
        self._background.do_next(lambda: self._assistant.prepare(conversation))
