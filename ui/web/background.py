"""The server's background work: indexing, getting the models ready, and reading text in photos while nobody asks."""

import logging
import math
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from albums.indexing.indexer import add_folder
from albums.indexing.progress import OnProgress, Progress
from albums.indexing.watcher import IDLE, watch_folders
from albums.store.database import ReplacedError
from assistant.assistant import Assistant
from pretrained import names
from pretrained.errors import LookbackError
from pretrained.runtime import hub
from pretrained.steps import Stopped, followed_by
from ui.notices import NOTICES

QUIET_SECONDS = 20  # after an answer, the next question is likely to follow soon
NAP_SECONDS = 2
REST_SECONDS = 1  # between photos that are read, so that a laptop stays cool
RETRY_SECONDS = 60
IDLE_SECONDS = 600  # after so long without a question, the models leave memory


class BackgroundWork:
    def __init__(
        self, assistant: Assistant, folder: Path | None, on_progress: OnProgress, on_problem: Callable[[str], None]
    ) -> None:
        self.progress = Progress("Starting", 0, 0)
        self.downloading = ""
        self._faults: dict[Path | None, str] = {}  # by folder
        self._own_faults: dict[str, str] = {}  # by job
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

    @property
    def problems(self) -> list[str]:
        folders = {None, *self._assistant.library.folders()}
        standing = [fault for folder, fault in list(self._faults.items()) if folder in folders]
        return list(dict.fromkeys(filter(None, [*standing, *self._own_faults.values()])))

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
            self._attempt("add", lambda: add_folder(library, folder))
        watch_folders(library, self._assistant.passes, self._stopping, self._report, self._complain, self._faults)

    def _report(self, progress: Progress) -> None:
        if progress.total:  # another folder has photos
            self._own_faults.pop("add", None)
        self.progress = progress
        self._on_progress(progress)
        with self._answered:
            self._answered.wait_for(lambda: not self._questions, timeout=QUIET_SECONDS)

    def _complain(self, error: LookbackError) -> None:
        self._on_problem(str(error))

    def _get_ready(self) -> None:
        with suppress(ReplacedError):  # the watcher and the page say so
            self._keep_ready()

    def _keep_ready(self) -> None:
        library, download_at, rested, is_warm = self._assistant.library, 0.0, 0.0, False
        while not self._stopping.is_set():
            is_free = self.progress == IDLE and not self._questions
            if is_free and self._last_answer < time.monotonic() - IDLE_SECONDS and rested != self._last_answer:
                self._assistant.rest()
                rested = self._last_answer
            if time.monotonic() >= download_at:
                self._attempt("download", self._fetch_models)
                self.downloading = ""
                download_at = time.monotonic() + RETRY_SECONDS if self._own_faults["download"] else math.inf
            elif is_free and self._next:
                self._attempt("models", self._next.pop(), self._give_way)
            elif is_free and not is_warm and download_at == math.inf and library.counts().photos:
                is_warm = self._attempt("models", self._assistant.warm_up, self._give_way)
            elif is_free and time.monotonic() - self._last_answer > QUIET_SECONDS and library.unread(1):
                self._attempt("models", self._assistant.read_more_text, self._give_way)
                self._stopping.wait(REST_SECONDS)
            else:
                self._woken.wait(NAP_SECONDS)
                self._woken.clear()

    def _attempt(
        self, name: str, job: Callable[[], object], listener: Callable[[str], None] = lambda step: None
    ) -> bool:
        """False if it had to give way."""
        try:
            with followed_by(listener):
                job()
            self._own_faults[name] = ""
        except Stopped:
            return False
        except LookbackError as error:
            if self._own_faults.get(name) != str(error):
                self._complain(error)
            self._own_faults[name] = str(error)
        except Exception:
            logging.getLogger(__name__).exception("Background work failed")
            self._own_faults[name] = ""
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
