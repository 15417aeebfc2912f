"""What a message turns out to be."""

from collections.abc import Sequence
from dataclasses import dataclass

from albums.corrections import Kind
from albums.people.faces import Face
from albums.photo import Photo
from assistant.language.tags import Act
from assistant.plan import Plan


@dataclass(frozen=True)
class Ask:
    plan: Plan
    also: str = ""  # a second question in the same message
    otherwise: Plan | None = None  # the parser's next reading, for the second look


@dataclass(frozen=True)
class Lesson:
    """One thing to store."""

    kind: Kind
    value: str
    photo_ids: tuple[int, ...] = ()
    faces: tuple[Face, ...] = ()


@dataclass(frozen=True)
class Teach:
    lessons: tuple[Lesson, ...]
    is_clear: bool  # anything less than a clear instruction is asked back


@dataclass(frozen=True)
class WhichFace:
    """A name for one of several faces."""

    name: str
    faces: tuple[Face, ...]


@dataclass(frozen=True)
class Feedback:
    """On the last answer or correction."""

    act: Act
    photos: Sequence[Photo] = ()  # those that it points at
    number: int | None = None  # of a correction


@dataclass(frozen=True)
class Chat:
    """It needs no photos: small talk, a taught fact, or what Lookback cannot do and why."""

    reply: str
    value: str | None = None


Meaning = Ask | Teach | WhichFace | Feedback | Chat
