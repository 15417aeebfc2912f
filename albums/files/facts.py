"""What one file says about its photo, as the store keeps it."""

import json
from dataclasses import dataclass, field
from typing import Any

from albums.photo import Kind


@dataclass(frozen=True)
class Facts:
    width: int
    height: int
    shot: str  # the name that a RAW file, its JPEG and their edited copies share
    version: int = 0  # which of those it is; see albums.files.versions
    taken: str | None = None
    named_date: bool = False  # `taken` is only from its name, as for a forwarded copy
    moment: int | None = None  # in Unix time, where the zone is known
    folder_date: str | None = None
    point: tuple[float, float] | None = None
    speed: float | None = None  # of the camera, in km/h
    place: tuple[str, str, str, str] = ("", "", "", "")  # location tags: spot, town, region, country
    captions: list[str] = field(default_factory=list)  # descriptions, then titles
    keywords: list[str] = field(default_factory=list)
    people: list[str] = field(default_factory=list)
    album: str = ""
    kind: Kind = "photo"
    details: dict[str, Any] = field(default_factory=dict)  # those of `Details` that it gives
    size: int | None = None  # bytes
    duration: float | None = None  # of a video
    is_mirrored: bool = False  # a video that is to be shown so
    is_preview: bool = False  # a still that stands in for an original which is not here
    pairing: str | None = None
    regions: list[tuple[str, float, float]] = field(default_factory=list)  # named faces' middles, upright

    def to_json(self) -> str:
        return json.dumps(vars(self), separators=(",", ":"))

    @classmethod
    def from_json(cls, text: str) -> "Facts":
        fields = json.loads(text)
        return cls(**fields | {"point": fields["point"] and tuple(fields["point"]), "place": tuple(fields["place"])})
