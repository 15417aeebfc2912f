"""Finds and reads a benchmark's files, with errors that name the file and the field."""

import gzip
import json
import os
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TypeVar

from pydantic import TypeAdapter, ValidationError

from pretrained.errors import LookbackError

T = TypeVar("T")

IMAGE_SUFFIXES = {".jpg", ".jpeg", ".png", ".gif", ".webp"}


class Download:
    """A benchmark's folder. Archives unpack in many ways, so files are found by name at any depth."""

    def __init__(self, folder: Path) -> None:
        if not folder.is_dir():
            raise LookbackError(f"{folder} is not a folder. Give the folder that holds the unpacked download.")
        self.folder = folder
        self.images: dict[str, Path] = {}  # by file name without its suffix
        self._others: list[Path] = []
        for path in _files(folder):
            if path.suffix.lower() in IMAGE_SUFFIXES:
                self.images.setdefault(path.stem, path)
            else:
                self._others.append(path)

    def find_all(self, *patterns: str) -> list[Path]:
        """One file for each name that matches."""
        matches = (path for path in self._others if any(path.match(pattern) for pattern in patterns))
        first_by_name: dict[str, Path] = {}
        for path in matches:
            first_by_name.setdefault(path.name, path)
        return list(first_by_name.values())

    def require(self, *patterns: str) -> list[Path]:
        if not (found := self.find_all(*patterns)):
            raise LookbackError(
                f"There is no {' or '.join(patterns)} under {self.folder}. "
                "Check the folder, and unpack the download's archives into it."
            )
        return found


def read_json(path: Path, shape: type[T]) -> T:
    return parse_json(read_text(path), shape, path)


def parse_json(text: str, shape: type[T], source: Path) -> T:
    try:
        return TypeAdapter(shape).validate_python(json.loads(text))
    except json.JSONDecodeError as error:
        raise LookbackError(f"{source} is not valid JSON: {error}.") from error
    except ValidationError as error:
        first = error.errors()[0]
        field = "".join(f"[{part}]" if isinstance(part, int) else f".{part}" for part in first["loc"]).lstrip(".")
        raise malformed(source, field or "top level", first["msg"]) from error


def read_text(path: Path) -> str:
    """A file whose name ends in .gz is unpacked."""
    try:
        with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8-sig") as file:
            return file.read()
    except UnicodeDecodeError as error:
        raise LookbackError(f"{path} is not UTF-8 text. Save it as UTF-8.") from error
    except (OSError, EOFError, zlib.error) as error:
        raise LookbackError(f"Could not read {path}: {getattr(error, 'strerror', None) or error}.") from error


def malformed(path: Path, field: str, problem: str) -> LookbackError:
    return LookbackError(f"{path}: {field}: {problem}.")


def require_unique(path: Path, field: str, ids: Iterable[object]) -> None:
    for value, times in Counter(ids).most_common(1):
        if times > 1:
            raise malformed(path, field, f"{value} occurs {times} times")


def _files(folder: Path) -> Iterator[Path]:
    visited: set[Path] = set()
    for parent, children, names in os.walk(folder, followlinks=True):  # large image folders are often links
        visited.add(Path(parent).resolve())
        children[:] = sorted(child for child in children if Path(parent, child).resolve() not in visited)
        yield from (Path(parent, name) for name in sorted(names) if not name.startswith("."))
