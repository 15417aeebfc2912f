"""What a question asks for. Filters find photos, picks narrow them, and the output says what to tell of them."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from datetime import timedelta
from enum import StrEnum, auto
from typing import Literal, TypeVar

from albums.photo import Condition, Period
from pretrained.errors import LookbackError


class UnclearError(LookbackError):
    """A message that cannot be acted on. The conversation replies with this error's words, and no value."""


class Output(StrEnum):
    # Told from the photos that were found.
    SHOW = auto()
    WHEN = auto()
    WHERE = auto()
    WHO = auto()
    COUNT = auto()
    LENGTH = auto()
    WHETHER = auto()
    TABLE = auto()
    DETAIL = auto()
    RECAP = auto()
    THINGS = auto()
    # Told from two plans.
    GAP = auto()
    WHICH = auto()
    THAN = auto()
    MARGIN = auto()
    # Told by looking at one photo.
    LOOK = auto()
    TALLY = auto()
    CHECK = auto()
    READ = auto()


LOOKING = frozenset({Output.LOOK, Output.TALLY, Output.CHECK, Output.READ})
COMPARING = frozenset({Output.WHICH, Output.THAN, Output.MARGIN})


class Unit(StrEnum):
    """What photos are grouped by, and what is counted or asked for."""

    PHOTO = auto()
    OCCASION = auto()  # one time that it happened: an outing, a festival or a visit, by what is asked
    TRIP = auto()
    EVENT = auto()
    PERSON = auto()
    # The rest are the library's facets of the same names.
    MINUTE = auto()
    HOUR = auto()
    DAY = auto()
    WEEKDAY = auto()
    WEEK = auto()
    MONTH = auto()
    CALENDAR_MONTH = auto()  # July, of any year
    SEASON = auto()
    YEAR = auto()
    DECADE = auto()
    TOWN = auto()
    REGION = auto()
    COUNTRY = auto()
    CONTINENT = auto()
    ALBUM = auto()
    CAMERA = auto()
    LENS = auto()
    ISO = auto()
    FOCAL_LENGTH = auto()
    APERTURE = auto()
    EXPOSURE = auto()
    ALTITUDE = auto()
    RATING = auto()
    RESOLUTION = auto()
    FILE_NAME = auto()
    SIZE = auto()
    DURATION = auto()
    LATITUDE = auto()
    LONGITUDE = auto()
    # These only measure.
    TIME = auto()
    CLOCK = auto()
    VIDEO = auto()
    LENGTH = auto()
    DISTANCE = auto()  # from home


TIME_UNITS = frozenset(
    map(Unit, ["minute", "hour", "day", "weekday", "week", "month", "calendar_month", "season", "year", "decade"])
)
PLACE_UNITS = frozenset({Unit.TOWN, Unit.REGION, Unit.COUNTRY, Unit.CONTINENT})


@dataclass(frozen=True)
class Shows:
    """Something is seen. The extras are remembered with it, and may be in another photo of the event, or in none."""

    phrase: str
    extras: tuple[str, ...] = ()
    is_recalled: bool = False  # from a story, so it need not hold word for word
    told: str = field(default="", compare=False)  # the whole message, where it says more of the photo than the phrase


@dataclass(frozen=True)
class Occasion:
    """A photo that shows it speaks for its whole event."""

    phrase: str


@dataclass(frozen=True)
class During:
    periods: tuple[Period, ...]
    label: str  # as it is said back: "in July 2015"
    note: str = ""  # how an ambiguous date was read


@dataclass(frozen=True)
class At:
    place: str


@dataclass(frozen=True)
class Whereabouts:
    side: Literal["home", "away", "abroad"]


@dataclass(frozen=True)
class With:
    person: str
    alone: bool = False


@dataclass(frozen=True)
class Says:
    words: str


@dataclass(frozen=True)
class Has:
    """Something that the files say: a camera, a weekday, an album's name."""

    condition: Condition
    label: str


@dataclass(frozen=True)
class Among:
    ids: tuple[int, ...]
    label: str = "those of the last answer"
    moments: tuple[tuple[int, float], ...] = ()  # the second at which each video was shown


@dataclass(frozen=True)
class Beside:
    """Before, after or during what another plan finds."""

    side: Literal["before", "after", "during"]
    anchor: "Plan"
    unit: Unit | None = None  # "the day before", "on the same trip"
    reach: timedelta | None = None
    steps: int = 1  # "two days after"


@dataclass(frozen=True)
class AnyOf:
    options: tuple["Filter", ...]
    link: Literal["or", "and", "both"] = "or"  # the last two want photos of every option, though not in one photo


@dataclass(frozen=True)
class Not:
    filter: "Filter"


@dataclass(frozen=True)
class Perhaps:
    """A hedged limit. It favours the photos within it, and rules out none."""

    filter: "Filter"


Filter = Shows | Occasion | During | At | Whereabouts | With | Says | Has | Among | Beside | AnyOf | Not | Perhaps
F = TypeVar("F")


@dataclass(frozen=True)
class Order:
    by: Unit = Unit.TIME  # a measure of each group, or what is counted in it
    descending: bool = False
    counts: bool = False


@dataclass(frozen=True)
class Pick:
    """Groups the photos, orders the groups and keeps some: the second trip, the three busiest days."""

    unit: Unit
    order: Order = Order()
    start: int = 0
    count: int = 1
    label: str = ""
    bounds: tuple[float, float] | None = None  # all groups whose measure lies within them are kept: "more than once"


@dataclass(frozen=True)
class Plan:
    output: Output
    filters: tuple[Filter, ...] = ()  # all of them hold
    picks: tuple[Pick, ...] = ()  # in turn
    unit: Unit | None = None  # in which the answer is wanted, or which is counted
    many: bool = False  # all the places or dates are wanted, not the one
    order: Order | None = None  # by which sides are compared, or a table is filled
    sides: tuple["Plan", ...] = ()
    label: str = ""  # a side, in the user's words
    asked: str = ""  # what a reader is asked about the photo
    said: str = ""  # the whole question, for one whose answer may be written somewhere
    thing: str = ""  # what is counted in it, or the sort of thing that is listed
    notes: tuple[str, ...] = ()  # what was left out, to be said with the answer

    def every(self, kind: type[F]) -> list[F]:
        """The filters of a kind that must or may hold. Those that are denied or hedged are not among them."""
        return [each for each in _affirmed(self.filters) if isinstance(each, kind)]

    def without(self, part: int) -> "Plan":
        """Its filters are numbered first, and then its picks."""
        filters = tuple(each for at, each in enumerate(self.filters) if at != part)
        picks = tuple(each for at, each in enumerate(self.picks, len(self.filters)) if at != part)
        return replace(self, filters=filters, picks=picks, notes=())

    @property
    def removable(self) -> int:
        """How many parts can be taken off. A question about one photo needs something to find it by."""
        parts = len(self.filters) + len(self.picks)
        return parts if parts > 1 or self.sides or self.output in (Output.SHOW, Output.COUNT, Output.TABLE) else 0

    def has(self, *kinds: type) -> bool:
        return any(isinstance(each, kinds) for each in _affirmed(self.filters))

    @property
    def subject(self) -> str:
        """The phrase that the photos are found by."""
        sought: list[Shows | Occasion] = [*self.every(Shows), *self.every(Occasion)]
        return sought[0].phrase if sought else ""


def _affirmed(filters: tuple[Filter, ...]) -> Iterator[Filter]:
    for each in filters:
        yield each
        if isinstance(each, AnyOf):
            yield from _affirmed(each.options)
