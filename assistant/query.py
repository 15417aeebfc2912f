"""A plan as typed arguments, for programs. The MCP tool and the Python API both take these."""

from dataclasses import dataclass
from typing import Annotated, Literal

from pydantic import BaseModel, Field, StringConstraints, ValidationError

from albums.photo import Condition, Kind, Period, Photo, period_of
from assistant.answers.labels import named
from assistant.language.times import WEEKDAYS
from assistant.plan import At, During, Filter, Has, Not, Occasion, Order, Output, Plan, Says, Shows, Unit, With
from assistant.search.finder import PhotoFinder
from assistant.search.names import Names
from pretrained.errors import LookbackError

Words = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=200)]
Day = Annotated[str, StringConstraints(pattern=r"^\d{4}(-\d\d){0,2}$")]
Grouped = Literal[
    "day", "weekday", "month", "year", "event", "trip", "town", "region", "country", "continent", "person", "camera",
    "album",
]  # fmt: skip
Ordered = Literal[
    "relevance", "time", "count", "length", "latitude", "longitude", "altitude", "distance", "rating", "duration",
]  # fmt: skip


class Query(BaseModel, extra="forbid"):
    """Every filter that is given must hold."""

    shows: Words | None = Field(None, description="Something that is seen, such as 'a red boat'.")
    not_shows: Words | None = Field(None, description="Something that must not be seen.")
    occasion: Words | None = Field(None, description="A kind of event, such as 'wedding'. It finds the whole event.")
    says: Words | None = Field(None, description="Words that are written in the photo.")
    place: Words | None = Field(None, description="A town, region, country or continent.")
    people: list[Words] = Field([], max_length=20, description="Names that the owner has given. All must be there.")
    start: Day | None = Field(None, description="The first year, month or day, such as 2019 or 2019-07-14.")
    end: Day | None = Field(None, description="The last year, month or day.")
    weekdays: list[Literal["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"]] = []
    kind: Kind | None = None
    album: Words | None = None
    camera: Words | None = None
    favourite: Literal[True] | None = None
    group_by: Grouped | None = Field(None, description="Gives groups with their counts in place of photos.")
    order_by: Ordered = Field("relevance", description="Without a subject, relevance is time. Distance is from home.")
    descending: bool = False
    offset: int = Field(0, ge=0)
    limit: int = Field(20, ge=1, le=200)


@dataclass(frozen=True)
class Row:
    name: str
    count: int
    photo: Photo  # its best


@dataclass(frozen=True)
class Page:
    total: int  # of photos, or of groups
    photos: tuple[Photo, ...]
    groups: tuple[Row, ...]
    next_offset: int | None
    is_estimate: bool  # not every doubtful photo could be checked


def read_query(arguments: dict[str, object]) -> Query:
    try:
        return Query.model_validate(arguments)
    except ValidationError as error:
        fault = error.errors()[0]
        raise LookbackError(f"search: {'.'.join(map(str, fault['loc']))}: {fault['msg']}.") from error


def search(finder: PhotoFinder, query: Query) -> Page:
    if query.order_by in ("count", "length") and not query.group_by:
        raise LookbackError(f"search: order_by {query.order_by} measures groups, so it needs group_by.")
    found = finder.find(Plan(Output.SHOW, tuple(_filters(query, Names(finder.grouping.library)))))
    unit = Unit(query.group_by or Unit.PHOTO)
    groups = found.groups(unit)
    if query.order_by == "relevance" and found.ranks:
        groups.sort(key=found.rank_of, reverse=not query.descending)
    elif query.order_by in ("relevance", "time"):
        groups = groups[:: -1 if query.descending else 1]
    else:
        by = Unit.PHOTO if query.order_by == "count" else Unit(query.order_by)
        measure = found.grouping.measure(found.ids, Order(by, query.descending, by is Unit.PHOTO), found.gap)
        groups = [group for group in groups if measure(group.ids) is not None]
        groups.sort(key=lambda group: measure(group.ids), reverse=query.descending)
    end = query.offset + query.limit
    shown = [(group, photo) for group in groups[query.offset : end] for photo in found.photos(group.ids)[:1]]
    rows = tuple(Row(named(found, unit, group)[0], len(group.ids), photo) for group, photo in shown if query.group_by)
    photos = () if query.group_by else tuple(photo for _, photo in shown)
    return Page(len(groups), photos, rows, end if end < len(groups) else None, found.is_estimate)


def _filters(query: Query, names: Names) -> list[Filter]:
    phrased = {Shows: query.shows, Occasion: query.occasion, Says: query.says, At: query.place}
    filters: list[Filter] = [kind(words) for kind, words in phrased.items() if words]
    filters += [Not(Shows(query.not_shows))] if query.not_shows else []
    filters += [With(name) for person in query.people for name in names.meant_by(person)]
    if query.start or query.end:
        try:
            days = Period(period_of(query.start or "0001").first, period_of(query.end or "9999").last)
        except ValueError as error:
            raise LookbackError(f"search: start or end is not in the calendar ({error}).") from error
        filters.append(During((days,), ""))
    among = {"weekday": map(WEEKDAYS.index, query.weekdays), "kind": [query.kind], "favourite": [query.favourite]}
    for facet, wanted in among.items():
        if values := tuple(each for each in wanted if each is not None):
            filters.append(Has(Condition(facet, "among", values), facet))
    named_by = {"album": query.album, "camera": query.camera}
    return filters + [Has(Condition(facet, "contains", (words,)), words) for facet, words in named_by.items() if words]
