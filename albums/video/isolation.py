"""Runs a decoder in a process of its own, so that a bad file can neither crash nor hang its caller."""

import importlib
import os
import pickle
import queue
import subprocess
import sys
import threading
from typing import Any

from albums.files.decode import UnreadableError

_idle: "queue.SimpleQueue[subprocess.Popen[bytes]]" = queue.SimpleQueue()


def started(module: str, *arguments: str) -> "subprocess.Popen[bytes]":
    """It finds the same packages as this process does."""
    command, variables = [sys.executable, "-P", "-m", module, *arguments], {"PYTHONPATH": os.pathsep.join(sys.path)}
    pipe = subprocess.PIPE
    return subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL, env=os.environ | variables)


def isolated(function: str, *arguments: Any, seconds: float) -> Any:
    """Calls "module.function". A worker that comes back is used again, and ends when this process does."""
    try:
        worker = _idle.get_nowait()
    except queue.Empty:
        worker = started(__name__)
    assert worker.stdin and worker.stdout
    watchdog = threading.Timer(seconds, worker.kill)
    watchdog.daemon = True
    watchdog.start()
    try:
        pickle.dump((function, arguments), worker.stdin)
        worker.stdin.flush()
        result = pickle.load(worker.stdout)
    except BaseException as error:
        worker.kill()
        worker.communicate()
        if isinstance(error, EOFError | pickle.UnpicklingError):
            raise UnreadableError("damaged video (its decoder crashed or hung)") from error
        raise
    finally:
        watchdog.cancel()
    _idle.put(worker)
    if isinstance(result, Exception):
        raise result
    return result


def _serve() -> None:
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
