"""All that the user has told the library, as JSON. It is the form of told.json, and of an export."""

import json
import os
import sqlite3
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field, Json, PlainValidator, ValidationError

from albums.corrections import Kind
from albums.keeping.exclusions import Marks
from pretrained.errors import LookbackError

FORMAT = 2
MAX_BYTES = 2**28
MOST_KEYS = 1000


def _path(text: Any) -> bytes:
    if not isinstance(text, str) or not text or "\0" in text:
        raise ValueError("it is not a path")
    return os.fsencode(text)


_Path = Annotated[bytes, PlainValidator(_path)]  # a name need not be UTF-8, which pydantic's text must be
_Seal = Annotated[str, Field(pattern="^[0-9a-f]{32}$")]


class ToldPhoto(BaseModel):
    digest: str = Field(pattern="^[0-9a-f]{64}$")
    path: _Path
    size: int | None = Field(None, ge=0, lt=2**62)
    shot_time: str | None = Field(None, pattern=r"^\d{4}-\d\d-\d\dT[\d:]{8}$")
    x: float | None = Field(None, ge=0, le=1)  # where it is about a face
    y: float | None = Field(None, ge=0, le=1)
    second: float | None = Field(None, ge=0, allow_inf_nan=False)


class ToldCorrection(BaseModel):
    id: int | None = Field(None, gt=0, lt=2**53)
    kind: Kind
    value: str
    made: str = Field(pattern=r"^\d{4}-\d\d-\d\dT[\d:]{8}$")
    photos: list[ToldPhoto]


class _Undone(ToldCorrection):
    id: int = Field(gt=0, lt=2**53)
    undone: float = Field(allow_inf_nan=False)


class _Exclusion(BaseModel):
    path: _Path
    marks: Json[Marks] | None = None
    seals: list[_Seal] = []
    kept: list[_Seal] = []  # the seals of photos whose copies elsewhere may stay


class Told(BaseModel):
    """What has a default came with format 2."""

    lookback: Literal[1, 2]
    lineage: str | None = Field(None, pattern="^[0-9a-f]{1,32}$")
    edition: int = Field(0, ge=0, lt=2**53)
    folders: list[_Path]
    excluded: list[_Exclusion]
    keys: list[Annotated[str, Field(pattern="^[0-9a-f]{64}$")]] = Field([], max_length=MOST_KEYS)
    corrections: list[ToldCorrection]
    undone: list[_Undone] = []


class NewerError(LookbackError):
    pass


def dump(db: sqlite3.Connection, with_undone: bool) -> bytes:
    def column(query: str, *values: object) -> list[Any]:
        return [row[0] for row in db.execute(query, values)]

    seals = "SELECT seal FROM seals WHERE folder = ? AND is_kept = ?"
    told = {
        "lookback": FORMAT,
        **db.execute("SELECT lineage, edition FROM state").fetchone(),
        "folders": column("SELECT path FROM folders WHERE role = 'indexed'"),
        "excluded": [
            {"path": path, "marks": marks, "seals": column(seals, path, False), "kept": column(seals, path, True)}
            for path, marks in db.execute("SELECT path, marks FROM folders WHERE role = 'excluded'")
        ],
        "keys": column("SELECT key FROM keys WHERE EXISTS (SELECT 1 FROM seals) ORDER BY rowid"),
        "corrections": _corrections(db, "corrections", "corrected"),
        "undone": _corrections(db, "undone", "uncorrected") if with_undone else [],
    }
    return json.dumps(told, indent=1, default=os.fsdecode).encode()


def _corrections(db: sqlite3.Connection, table: str, links: str) -> list[dict[str, Any]]:
    found = {row["id"]: {**row, "photos": []} for row in db.execute(f"SELECT * FROM {table} ORDER BY id")}
    query = f"SELECT correction, digest, path, size, shot_time, x, y, second FROM {links} JOIN photos ON id = photo"
    for row in db.execute(query):
        found[row["correction"]]["photos"].append({name: row[name] for name in ToldPhoto.model_fields})
    return list(found.values())


def read(file: Path) -> Told:
    try:
        if file.stat().st_size > MAX_BYTES:
            raise ValueError(f"it is larger than {MAX_BYTES // 2**20} MB")
        record = json.loads(file.read_bytes())
        if isinstance(record, dict) and isinstance(record.get("lookback"), int) and record["lookback"] > FORMAT:
            raise NewerError(f"{file} is from a newer Lookback. Upgrade, and try again.")
        return Told.model_validate(record)
    except OSError as error:
        raise LookbackError(f"Could not read {file}: {error.strerror}.") from error
    except ValidationError as error:
        fault = error.errors()[0]
        cause = f"{'.'.join(map(str, fault['loc']))} {fault['msg']}".strip()
        raise LookbackError(f"{file} is not an export of Lookback: {cause}.") from error
    except (ValueError, RecursionError) as error:
        raise LookbackError(f"{file} is not an export of Lookback: {error}.") from error
