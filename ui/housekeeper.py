"""The server's background work: indexing, fetching the models, and reading text in photos while nobody asks."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from albums.progress import OnProgress, Progress
from albums.watcher import IDLE, watch_folders
from assistant.assistant import Assistant
from models import hub, names
from models.errors import LookbackError

QUIET_SECONDS = 20  # after an answer, the next question is likely to follow soon
NAP_SECONDS = 2


class Housekeeper:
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
        self._stopping = threading.Event()
        self._questions = 0
        self._answered = threading.Condition()
        self._last_answer = time.monotonic()
        self._threads = [threading.Thread(target=job, daemon=True) for job in (self._index, self._fetch_and_read)]

    def start(self) -> None:
        for thread in self._threads:
            thread.start()

    def stop(self) -> None:
        self._stopping.set()
        for thread in self._threads:
            thread.join(timeout=10)  # a model's native code must not be running when Python exits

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

    def _index(self) -> None:
        library, toolbox = self._assistant.library, self._assistant.toolbox
        if self._folder:
            library.sources.add("indexed", [self._folder.expanduser().resolve()])
        watch_folders(library, toolbox.siglip, toolbox.minilm, self._stopping, self._report, self._complain)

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

    def _fetch_and_read(self) -> None:
        try:
            self._fetch_models()
            self.downloading = ""
            while not self._is_idle():
                if self._stopping.wait(NAP_SECONDS):
                    return
            self._assistant.prepare_second_look()
        except LookbackError as error:
            self._complain(error)
        self.downloading = ""
        while not self._stopping.wait(0 if self._is_idle() and self._assistant.read_more_text() else NAP_SECONDS):
            pass

    def _fetch_models(self) -> None:
        """All of them now, so that a second look still works when the network has gone."""
        for name in self._assistant.model_names:
            if not hub.downloaded(name) and not self._stopping.is_set():
                self.downloading = names.USES[name]
                hub.fetch(name)

    def _is_idle(self) -> bool:
        is_quiet = time.monotonic() - self._last_answer > QUIET_SECONDS
        return self.progress == IDLE and is_quiet and not self._questions
