"""Files as the disk holds them: it tells its own faults from a file's, and leaves what is only in the cloud there."""

import errno
import hashlib
import io
import os
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

ONLINE = "online"  # the signature of what is only in the cloud
CATALOGUED = "catalogued:"  # in the signature of a file that a catalogue has vouched for
ONLINE_ONLY = "it is online only, and was not downloaded"
_WINDOWS_PLACEHOLDER = 0x1000 | 0x40000 | 0x400000  # offline, recall on open, recall on data access
_MACOS_DATALESS = 0x40000000
_FURTHEST = 2**42


def is_online_only(status: os.stat_result) -> bool:
    """OneDrive, iCloud and their like download such a file as soon as it is read."""
    windows, macos = getattr(status, "st_file_attributes", 0), getattr(status, "st_flags", 0)
    return bool(windows & _WINDOWS_PLACEHOLDER or macos & _MACOS_DATALESS)


@contextmanager
def reading(path: Path) -> Iterator[io.BufferedReader]:
    """Raises the disk's OSError, even where a decoder swallowed it or took it for damage."""
    if is_online_only(path.stat()):
        raise OSError(errno.ENODATA, ONLINE_ONLY)
    with path.open("rb", buffering=0) as file:
        watched = _Watched(file)
        try:
            yield io.BufferedReader(watched, 2**16)
        finally:
            if watched.fault:
                raise watched.fault


def signature_of(file: "os.DirEntry[str] | Path") -> str:
    """It changes when the file does. Tag editors can keep the size and the modification time, but not ctime."""
    status = file.stat()
    return ONLINE if is_online_only(status) else f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"


def digest_of(path: Path) -> str:
    with reading(path) as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def is_at_hand(path: Path) -> bool:
    with suppress(OSError), reading(path) as file:
        return bool(file.read(1))
    return False


def is_absent(folder: Path) -> bool:
    """Whether it looks like an unplugged drive: missing, unreadable, or a mount point with nothing on it."""
    try:
        with os.scandir(folder) as listing:
            return all(entry.name.startswith(".") and not entry.name.endswith(".icloud") for entry in listing)
    except OSError:
        return True


def true_path(typed: Path) -> Path:
    """Absolute, with links followed, and spelt as the disk spells it: macOS and Windows accept any letter case."""
    path = Path((resolved := typed.expanduser().resolve()).anchor)
    for part in resolved.parts[1:]:
        with suppress(OSError):
            if os.path.lexists(path / part) and part not in (names := os.listdir(path)):  # noqa: PTH208
                part = next((name for name in names if _caseless(name) == _caseless(part)), part)
        path /= part
    return path


def _caseless(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()


class _Watched(io.RawIOBase):
    def __init__(self, file: Any) -> None:
        self._file = file
        self.fault: OSError | None = None

    def readable(self) -> bool:
        return True

    seekable = readable

    def readinto(self, buffer: Any) -> int:
        try:
            return self._file.readinto(buffer)
        except OSError as error:
            self.fault = error
            raise

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
        """The system would answer a damaged offset with errno 22, which is also how Windows reports a lost share."""
        here = self._file.tell()
        if not 0 <= (target := self._file.seek(0, whence) + offset) < _FURTHEST:
            self._file.seek(here)
            raise OSError("an offset lies outside the file")
        return self._file.seek(target)
