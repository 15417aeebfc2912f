"""Runs a decoder in a process of its own, so that a bad file can neither crash nor hang its caller."""

import errno
import importlib
import os
import pickle
import queue
import signal
import subprocess
import sys
import threading
from contextlib import suppress
from typing import Any

from albums.files.decode import UnreadableError

_CRASHES = {-signal.SIGSEGV, -signal.SIGABRT, -signal.SIGFPE, -signal.SIGILL, 0xC0000005}  # the last is Windows'
_idle: "queue.SimpleQueue[subprocess.Popen[bytes]]" = queue.SimpleQueue()


def started(module: str, *arguments: str) -> "subprocess.Popen[bytes]":
    """It finds the same packages as this process does."""
    command, variables = [sys.executable, "-P", "-m", module, *arguments], {"PYTHONPATH": os.pathsep.join(sys.path)}
    pipe = subprocess.PIPE
    return subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL, env=os.environ | variables)


def isolated(function: str, *arguments: Any, seconds: float) -> Any:
    """Calls "module.function". A worker that comes back is used again, and ends when this process does."""
    worker = _free_worker()
    assert worker.stdin and worker.stdout
    has_hung = threading.Event()

    def give_up() -> None:
        has_hung.set()
        worker.kill()

    watchdog = threading.Timer(seconds, give_up)
    watchdog.daemon = True
    watchdog.start()
    try:
        pickle.dump((function, arguments), worker.stdin)
        worker.stdin.flush()
        result = pickle.load(worker.stdout)
    except BaseException as error:
        worker.kill()
        worker.communicate()
        if not isinstance(error, EOFError | pickle.UnpicklingError):
            raise
        if has_hung.is_set() or worker.returncode in _CRASHES:
            raise UnreadableError("damaged video (its decoder crashed or hung)") from error
        # Ctrl-C, a shutdown or a lack of memory says nothing about the file, which is therefore tried again.
        raise OSError(errno.EINTR, "its decoder was stopped") from error
    finally:
        watchdog.cancel()
    _idle.put(worker)
    if isinstance(result, Exception):
        raise result
    return result


def _free_worker() -> "subprocess.Popen[bytes]":
    with suppress(queue.Empty):
        while True:
            worker = _idle.get_nowait()
            if worker.poll() is None:
                return worker
    return started(__name__)


def _serve() -> None:
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # PyAV would take a KeyboardInterrupt amid a read for the file's end
    while sys.stdin.buffer.peek(1):  # type: ignore[union-attr]
        function, arguments = pickle.load(sys.stdin.buffer)
        module, _, name = function.rpartition(".")
        try:
            result = getattr(importlib.import_module(module), name)(*arguments)
        except Exception as error:
            result = error
        pickle.dump(result, sys.stdout.buffer)
        sys.stdout.buffer.flush()


if __name__ == "__main__":
    _serve()
