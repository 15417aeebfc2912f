"""What a message means."""

from dataclasses import dataclass
from enum import StrEnum, auto

from albums.photo import Period
from pretrained.errors import LookbackError


class UnclearError(LookbackError):
    """A message that cannot be acted on. The conversation replies with this error's words."""


class Kind(StrEnum):
    # Answered from dates, places and names.
    WHEN = auto()
    WHERE = auto()
    PLACES = auto()  # "which countries have I been to?"
    WHO = auto()
    DURATION = auto()
    # Answered by looking at a photo.
    WHAT = auto()
    TEXT = auto()
    COUNT_THINGS = auto()
    YES_NO = auto()
    # Answered from the set of photos that match.
    SHOW = auto()
    EVER = auto()
    COUNT_PHOTOS = auto()
    COUNT_DAYS = auto()
    COUNT_OCCASIONS = auto()
    COUNT_PLACES = auto()
    # Variations on the last question.
    INSTEAD = auto()  # "what about 2018?"
    NARROW = auto()  # "just the red ones"
    SAME_EVENT = auto()  # "what else did we see that day?"
    # Feedback.
    REJECT = auto()
    NOT_THIS_PHOTO = auto()
    CORRECT = auto()
    UNDO = auto()
    CORRECTIONS = auto()
    # Not about photos.
    GREETING = auto()
    THANKS = auto()
    OTHER = auto()


SEEN_KINDS = frozenset({Kind.WHAT, Kind.TEXT, Kind.COUNT_THINGS, Kind.YES_NO})


class Role(StrEnum):
    """What a word does in a message."""

    OTHER = auto()
    ASK = auto()  # asks about the photo: "what colour is"
    SUBJECT = auto()  # finds the photo and is asked about: "the boat"
    SCENE = auto()  # only finds the photo: "in the *foggy harbour* picture"
    COUNTED = auto()  # what is counted or sought, which finds the photo if nothing else does
    OCCASION = auto()  # finds a whole event: "the wedding"
    TIME = auto()
    PLACE = auto()
    PERSON = auto()
    WRITTEN = auto()  # text to be found in the photo
    WITHOUT = auto()
    BEFORE = auto()  # describes an event that the photos precede
    AFTER = auto()
    NAME = auto()  # a name given to an event


class Order(StrEnum):
    ANY = auto()
    FIRST = auto()
    LAST = auto()


class Grain(StrEnum):
    """How exact a date or place is asked for."""

    ANY = auto()
    YEAR = auto()
    MONTH = auto()
    WEEKDAY = auto()
    HOUR = auto()
    TOWN = auto()
    REGION = auto()
    COUNTRY = auto()


@dataclass(frozen=True)
class When:
    periods: tuple[Period, ...]
    label: str  # as it is said back: "in July 2015"
    note: str = ""  # how an ambiguous date was read


@dataclass(frozen=True)
class Search:
    """Which photos a question is about. Every part that is set must hold."""

    subject: str = ""
    occasion: str = ""
    when: When | None = None
    places: tuple[str, ...] = ()
    people: tuple[str, ...] = ()
    written: str = ""
    without: tuple[str, ...] = ()  # things, people or places
    not_when: When | None = None
    before: "Search | None" = None
    after: "Search | None" = None
    among: tuple[int, ...] | None = None  # the photos of an earlier answer


@dataclass(frozen=True)
class Question:
    kind: Kind
    search: Search = Search()
    asked: str = ""  # what a reader is asked about the photo
    counted: str = ""
    order: Order = Order.ANY
    grain: Grain = Grain.ANY
    refers: bool = False  # it leans on the last answer: "where was that?"
    checks_those: bool = False  # "was that in Rome?" asks about those very photos; "did we see any in Rome?" does not
    name: str = ""
    position: int | None = None  # "the second one" is 1, "the last one" -1; or a correction's number


# These stand in for parts of the last answer until the conversation fills them in.
THAT = Search(among=())
THEN = When((), "then")
THERE = "there"
