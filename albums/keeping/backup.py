"""All that the user has told the library, as one file: kept current beside the store, exported and imported."""

import json
import logging
import os
import sqlite3
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field, Json, PlainValidator, ValidationError

from albums.corrections import Kind, checked
from albums.events import regroup
from albums.keeping.exclusions import Marks
from albums.merge import merge_photos
from albums.people.naming import regroup_faces
from pretrained.errors import LookbackError
from pretrained.runtime.cache import write_whole

FORMAT = 1
MAX_BYTES = 2**28


def _path(text: Any) -> bytes:
    if not isinstance(text, str) or not text or "\0" in text:
        raise ValueError("it is not a path")
    return os.fsencode(text)


_Path = Annotated[bytes, PlainValidator(_path)]  # a name need not be UTF-8, which pydantic's text must be


class _Photo(BaseModel):
    digest: str = Field(pattern="^[0-9a-f]{64}$")
    path: _Path
    size: int | None = Field(None, ge=0, lt=2**62)
    shot_time: str | None = Field(None, pattern=r"^\d{4}-\d\d-\d\dT[\d:]{8}$")
    x: float | None = Field(None, ge=0, le=1)  # where it is about a face
    y: float | None = Field(None, ge=0, le=1)
    second: float | None = Field(None, ge=0, allow_inf_nan=False)


class _Correction(BaseModel):
    kind: Kind
    value: str
    made: str = Field(pattern=r"^\d{4}-\d\d-\d\dT[\d:]{8}$")
    photos: list[_Photo]


class _Exclusion(BaseModel):
    path: _Path
    marks: Json[Marks] | None = None


class Told(BaseModel):
    lookback: Literal[1]
    folders: list[_Path]
    excluded: list[_Exclusion]
    corrections: list[_Correction]


def dump(db: sqlite3.Connection) -> bytes:
    about: dict[int, list[dict[str, Any]]] = {}
    query = "SELECT correction, digest, path, size, shot_time, x, y, second FROM corrected JOIN photos ON id = photo"
    for row in db.execute(query):
        about.setdefault(row[0], []).append({name: row[name] for name in _Photo.model_fields})
    told = {
        "lookback": FORMAT,
        "folders": [row[0] for row in db.execute("SELECT path FROM folders WHERE role = 'indexed'")],
        "excluded": [dict(row) for row in db.execute("SELECT path, marks FROM folders WHERE role = 'excluded'")],
        "corrections": [
            {"kind": kind, "value": value, "made": made, "photos": about.get(id, [])}
            for id, kind, value, made in db.execute("SELECT id, kind, value, made FROM corrections ORDER BY id")
        ],
    }
    return json.dumps(told, indent=1, default=os.fsdecode).encode()


def read(file: Path) -> Told:
    try:
        if file.stat().st_size > MAX_BYTES:
            raise ValueError(f"it is larger than {MAX_BYTES // 2**20} MB")
        record = json.loads(file.read_bytes())
        if isinstance(record, dict) and isinstance(record.get("lookback"), int) and record["lookback"] > FORMAT:
            raise LookbackError(f"{file} is from a newer Lookback. Upgrade, and try again.")
        told = Told.model_validate(record)
    except OSError as error:
        raise LookbackError(f"Could not read {file}: {error.strerror}.") from error
    except ValidationError as error:
        fault = error.errors()[0]
        cause = f"{'.'.join(map(str, fault['loc']))} {fault['msg']}".strip()
        raise LookbackError(f"{file} is not an export of Lookback: {cause}.") from error
    except (ValueError, RecursionError) as error:
        raise LookbackError(f"{file} is not an export of Lookback: {error}.") from error
    for correction in told.corrections:
        correction.value = checked(correction.kind, correction.value)
    return told


def take_in(db: sqlite3.Connection, told: Told) -> int:
    """Adds what the library lacks, and counts the new corrections. They wait for photos that are not indexed yet."""
    for each in told.excluded:
        marks = each.marks and json.dumps(each.marks)
        db.execute("INSERT OR IGNORE INTO folders VALUES (?, 'excluded', ?)", (each.path, marks))
    known: dict[tuple[str, ...], list[int]] = {}
    for id, *said in db.execute("SELECT id, kind, value, made FROM corrections ORDER BY id"):
        known.setdefault(tuple(said), []).append(id)
    added, photos = 0, set()
    for correction in told.corrections:
        key = (correction.kind, correction.value, correction.made)
        if known.get(key):
            id = known[key].pop(0)
        else:
            id, added = db.execute("INSERT INTO corrections VALUES (NULL, ?, ?, ?)", key).lastrowid, added + 1
        for photo in correction.photos:
            photos.add(photo_id := _photo_id(db, photo))
            spot = (photo.x, photo.y, photo.second) if photo.y is not None else (None,) * 3
            db.execute("INSERT OR IGNORE INTO corrected VALUES (?, ?, ?, ?, ?)", (photo_id, id, *spot))
    merge_photos(db, photos)
    regroup(db)
    regroup_faces(db)
    return added


def _photo_id(db: sqlite3.Connection, photo: _Photo) -> int:
    """By its bytes, else as the same shot at the same path, else a row that stands for it until it is found."""
    row = (
        db.execute("SELECT id FROM photos WHERE digest = ?", (photo.digest,)).fetchone()
        or db.execute(
            "SELECT id FROM files JOIN photos ON id = photo WHERE files.path = ? AND shot_time = ?",
            (photo.path, photo.shot_time),
        ).fetchone()
    )
    insert = "INSERT INTO photos (digest, path, size, shot_time, gone) VALUES (:digest, :path, :size, :shot_time, 0)"
    return row[0] if row else db.execute(insert, dict(photo)).lastrowid or 0


class Backup:
    def __init__(self, file: Path) -> None:
        self.file = file

    def keep_current(self, db: sqlite3.Connection) -> None:
        if db.execute("SELECT unsaved FROM state").fetchone()[0] or not self.file.exists():
            write_whole(self.file, dump(db), durably=True)
            db.execute("UPDATE state SET unsaved = 0")

    def restore(self, db: sqlite3.Connection) -> None:
        """Into a store that has just been made. If the library is not new, its store was lost."""
        log = logging.getLogger(__name__)
        if not self.file.exists():
            if any(self.file.parent.glob("thumbnails/*/*")):
                log.warning("The library's store was lost, and had no backup. Exclude and index your folders again.")
            return
        try:
            told = read(self.file)
        except LookbackError as error:
            raise LookbackError(f"The library's store was lost. {error} Mend that file, or move it away.") from error
        db.executemany("INSERT INTO folders VALUES (?, 'indexed', NULL)", [(path,) for path in set(told.folders)])
        take_in(db, told)
        if told.folders or told.excluded or told.corrections:
            log.warning(
                "The library's store was lost, and has been made anew from its backup (folders: %d; exclusions: %d; "
                "corrections: %d). “lookback index” or “lookback serve” reads the photos again.",
                len(told.folders),
                len(told.excluded),
                len(told.corrections),
            )
