"""Finds and reads the files that lie beside a photo and describe it: XMP, and Google Takeout's JSON."""

import math
import re
import unicodedata
from collections.abc import Iterable
from pathlib import Path

from pydantic import BaseModel, Field, ValidationError

from albums.files import dates
from albums.files.disk import reading
from albums.files.tags import Tags, valid_point
from albums.files.versions import unedited
from albums.files.xmp import from_xmp

SUFFIXES = (".xmp", ".json")
MAX_BYTES = 8 * 2**20
_TAKEOUT_NAME = 46  # Takeout cuts a sidecar's name to this many characters before ".json"
_SUPPLEMENT = ".supplemental-metadata"
_NUMBERED = re.compile(r"(.*?)(\(\d+\))?", re.DOTALL)


class Sidecars:
    """The sidecars of one folder, by the photo that they speak of."""

    def __init__(self, names: Iterable[str]) -> None:
        self._xmp: dict[str, str] = {}
        self._takeout: dict[tuple[str, str], str] = {}
        self._takeout_by_stem: dict[str, str] = {}
        for name in sorted(names):
            stem, _, suffix = _key(name).rpartition(".")
            if suffix == "xmp":
                self._xmp[stem] = name
                continue
            described, number = _split_number(stem)
            photo, dot, ending = described.rpartition(".")
            if dot and _SUPPLEMENT.startswith(dot + ending):  # whole, or cut anywhere
                described = photo
            self._takeout[described, number] = name
            self._takeout_by_stem[described.rpartition(".")[0] + number] = name

    def of(self, name: str) -> list[str]:
        """At most one of each kind, XMP first."""
        stem, dot, suffix = _key(name).rpartition(".") if "." in name else (_key(name), "", "")
        xmp = self._xmp.get(stem + dot + suffix) or self._xmp.get(stem)
        takeout = self._json(stem, dot + suffix) if self._takeout else None
        if self._takeout and not takeout and (original := unedited(stem)) != stem:  # a HEIC's edit is a JPEG
            takeout = self._json(original, dot + suffix) or self._takeout_by_stem.get(original)
        return [sidecar for sidecar in (xmp, takeout) if sidecar]

    def _json(self, stem: str, suffix: str) -> str | None:
        """The second "a.jpg" is saved as "a(1).jpg", but its sidecar as "a.jpg(1).json"."""
        for base, number in dict.fromkeys([(stem, ""), _split_number(stem)]):
            for described in (base + suffix, (base + suffix)[:_TAKEOUT_NAME], base):
                if found := self._takeout.get((described, number)):
                    return found
        return None


def _key(name: str) -> str:
    return unicodedata.normalize("NFC", name).lower()


def _split_number(stem: str) -> tuple[str, str]:
    match = _NUMBERED.fullmatch(stem)
    return (match[1], match[2] or "") if match else (stem, "")


class _Time(BaseModel):
    timestamp: int | None = None


class _Position(BaseModel):
    latitude: float | None = None
    longitude: float | None = None
    altitude: float | None = None


class _Person(BaseModel):
    name: str = ""


class _Takeout(BaseModel):
    """Its "title" is the file's name, so it is not read."""

    description: str | None = None
    taken: _Time | None = Field(None, alias="photoTakenTime")
    uploaded: _Time | None = Field(None, alias="creationTime")
    trashed: bool = False
    favorited: bool = False
    position: _Position | None = Field(None, alias="geoData")
    camera_position: _Position | None = Field(None, alias="geoDataExif")
    people: list[_Person] | None = None


def from_takeout(data: bytes) -> Tags:
    try:
        record = _Takeout.model_validate_json(data.decode("utf-8-sig"))
    except ValidationError as error:
        fault = error.errors()[0]
        raise ValueError(f"{'.'.join(map(str, fault['loc']))} {fault['msg']}".strip()) from error
    positions = (at for at in (record.position, record.camera_position) if at)
    position = next((at for at in positions if valid_point(at.latitude, at.longitude)), _Position())
    altitude = position.altitude if math.isfinite(position.altitude or 0) else None
    seconds = record.taken and record.taken != record.uploaded and record.taken.timestamp  # else Google had no date
    return Tags(
        taken=dates.from_timestamp(seconds) if seconds else None,
        trashed=record.trashed,
        details={"favourite": record.favorited or None, "altitude": altitude},
        point=valid_point(position.latitude, position.longitude),
        descriptions=[record.description or ""],
        people=[person.name for person in record.people or []],
    )


def read_sidecar(path: Path) -> Tags:
    """Raises ValueError, with the cause, for one that is too large or malformed."""
    with reading(path) as file:
        data = file.read(MAX_BYTES + 1)
    if len(data) > MAX_BYTES:
        raise ValueError(f"it is larger than the limit of {MAX_BYTES // 2**20} MB")
    return from_xmp(data) if path.suffix.lower() == ".xmp" else from_takeout(data)
