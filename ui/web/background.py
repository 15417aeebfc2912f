"""The server's background work: indexing, getting the models ready, and reading text in photos while nobody asks."""

import logging
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from albums.indexing.indexer import add_folder
from albums.indexing.progress import OnProgress, Progress
from albums.indexing.watcher import IDLE, watch_folders
from assistant.assistant import Assistant
from pretrained import hub, names
from pretrained.errors import LookbackError
from pretrained.steps import Stopped, followed_by
from ui.notices import NOTICES

QUIET_SECONDS = 20  # after an answer, the next question is likely to follow soon
NAP_SECONDS = 2


class BackgroundWork:
    def __init__(
        self, assistant: Assistant, folder: Path | None, on_progress: OnProgress, on_problem: Callable[[str], None]
    ) -> None:
        self.progress = Progress("Starting", 0, 0)
        self.downloading = ""
        self.problem = ""
        self._assistant = assistant
        self._folder = folder
        self._on_progress = on_progress
        self._on_problem = on_problem
        self._stopping, self._woken = threading.Event(), threading.Event()
        self._questions = 0
        self._answered = threading.Condition()
        self._last_answer = time.monotonic()
        self._next: list[Callable[[], None]] = []
        self._threads = [threading.Thread(target=job, daemon=True) for job in (self._index, self._get_ready)]

    @property
    def notices(self) -> list[str]:
        return NOTICES.heard

    def start(self) -> None:
        for thread in self._threads:
            thread.start()

    def stop(self) -> None:
        self._stopping.set()
        self._woken.set()
        for thread in self._threads:
            thread.join(timeout=30)  # a model's native code must not be running when Python exits
        with self._answered:
            self._answered.wait_for(lambda: not self._questions, timeout=10)

    @contextmanager
    def making_way(self) -> Iterator[None]:
        """Background work pauses while a question is answered."""
        with self._answered:
            self._questions += 1
        try:
            yield
        finally:
            with self._answered:
                self._questions -= 1
                self._last_answer = time.monotonic()
                self._answered.notify_all()

    def do_next(self, job: Callable[[], None]) -> None:
        """Work that may come in useful. A later job replaces it, and a question ends it."""
        self._next = [job]
        self._woken.set()

    def _index(self) -> None:
        library = self._assistant.library
        if folder := self._folder:
            self._attempt(lambda: add_folder(library, folder), lambda step: None)
        watch_folders(library, self._assistant.passes, self._stopping, self._report, self._complain)

    def _report(self, progress: Progress) -> None:
        if self.progress == IDLE and progress != IDLE:
            self.problem = ""  # this round meets it again if it is still there
        self.progress = progress
        self._on_progress(progress)
        with self._answered:
            self._answered.wait_for(lambda: not self._questions, timeout=QUIET_SECONDS)

    def _complain(self, error: LookbackError) -> None:
        self.problem = str(error)
        self._on_problem(self.problem)

    def _get_ready(self) -> None:
        self._attempt(self._fetch_models, lambda step: None)
        self.downloading = ""
        is_warm = False
        while not self._stopping.is_set():
            is_free = self.progress == IDLE and not self._questions
            if is_free and self._next:
                self._attempt(self._next.pop(), self._give_way)
            elif is_free and not is_warm and self._assistant.library.counts().photos:
                is_warm = self._attempt(self._assistant.warm_up, self._give_way)
            elif is_free and time.monotonic() - self._last_answer > QUIET_SECONDS and self._assistant.library.unread(1):
                self._attempt(self._assistant.read_more_text, self._give_way)
            else:
                self._woken.wait(NAP_SECONDS)
                self._woken.clear()

    def _attempt(self, job: Callable[[], object], listener: Callable[[str], None]) -> bool:
        """False if it had to give way."""
        try:
            with followed_by(listener):
                job()
        except Stopped:
            return False
        except LookbackError as error:
            self._complain(error)
        except Exception:
            logging.getLogger(__name__).exception("Background work failed")
            self._stopping.wait(QUIET_SECONDS)
        return True

    def _give_way(self, step: str) -> None:
        if self._questions or self._stopping.is_set():
            raise Stopped

    def _fetch_models(self) -> None:
        """All of them now, so that a second look still works when the network has gone."""
        for number, name in enumerate(self._assistant.model_names, 1):
            if not hub.downloaded(name) and not self._stopping.is_set():
                self.downloading = f"model {number} of {len(self._assistant.model_names)}, for {names.USES[name]}"
                hub.fetch(name)
