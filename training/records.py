"""Reads training files, with errors that name the file and the field."""

import gzip
import zlib
from pathlib import Path
from typing import TypeVar

from pydantic import TypeAdapter, ValidationError

from models.errors import LookbackError

T = TypeVar("T")


def read_json(path: Path, shape: type[T]) -> T:
    return parse_json(read_text(path), shape, path)


def parse_json(text: str, shape: type[T], source: Path) -> T:
    try:
        return TypeAdapter(shape).validate_json(text)
    except ValidationError as error:
        first = error.errors()[0]
        field = ".".join(map(str, first["loc"])) or "the top level"
        raise LookbackError(f"{source}, at {field}: {first['msg']}.") from error


def read_text(path: Path) -> str:
    """The file's text; one whose name ends in .gz is unpacked."""
    try:
        with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8-sig") as file:
            return file.read()
    except (OSError, EOFError, UnicodeDecodeError, zlib.error) as error:
        raise LookbackError(f"Could not read {path}: {getattr(error, 'strerror', None) or error}.") from error
