"""From a message's words of rank to picks: what is grouped, in which order, and which groups are kept."""

import re
from typing import NamedTuple

from assistant.language.file_facts import VIDEOS
from assistant.language.ranks import TRAVEL, read_rank, read_unit
from assistant.language.tags import Role, Span, Tagged
from assistant.plan import PLACE_UNITS, TIME_UNITS, Order, Output, Pick, UnclearError, Unit

MEASURES = frozenset(
    map(Unit, ["iso", "focal_length", "aperture", "exposure", "altitude", "rating", "resolution", "size", "duration"])
) | {Unit.LATITUDE, Unit.LONGITUDE, Unit.DISTANCE}
_DESCRIBING = (Role.SEE, Role.PLACE, Role.FILE, Role.TIME, Role.PERSON)  # "my last Japan trip"
_SCOPE = re.compile(r"\b(on|in|during|from|of|at)( (my|our|the|his|her))?$")
_OF_THE_DAY = re.compile(r"\b(earliest|latest) (time |hour )?(in the (morning|evening|day)|at night|of (the )?day)")
_BY_OUTPUT = {Output.WHERE: Unit.TOWN, Output.WHO: Unit.PERSON, Output.WHEN: Unit.DAY, Output.DETAIL: Unit.CAMERA}
_WIDEST_FIRST = [Unit.DECADE, Unit.YEAR, Unit.MONTH, Unit.TRIP, Unit.OCCASION, Unit.WEEK, Unit.EVENT, Unit.DAY]


class Picked(NamedTuple):
    pick: Pick
    noun: Span | None  # the words for what is grouped, where they follow the rank
    is_scope: bool  # "on our last trip" says where to look, before anything is looked for


def read_picks(tagged: Tagged, output: Output) -> list[Picked]:
    picked = [_pick(tagged, span, words, output) for span, words in _ranks(tagged)]
    order = {unit: at for at, unit in enumerate(_WIDEST_FIRST)}
    return sorted(picked, key=lambda each: (not each.is_scope, order.get(each.pick.unit, len(order))))


def read_order(tagged: Tagged) -> Order | None:
    """By which two sides are compared, or a table is filled."""
    ranks = [read_rank(words).order for _, words in _ranks(tagged)]
    order = next(filter(None, ranks), None)
    if order or tagged.having(Role.BY):
        return _measured(order or Order(Unit.PHOTO, True, True), _by(tagged))
    return None


def _ranks(tagged: Tagged) -> list[tuple[Span, str]]:
    """Each one's last span, and all its words: "second" and "most" are one rank."""
    ranks: list[tuple[Span, str]] = []
    for span in tagged.having(Role.RANK):
        is_joined = ranks and tagged.spans[tagged.place_of(span) - 1] is ranks[-1][0]
        lead = (
            ranks.pop()[1]
            if is_joined
            else "at" * (tagged.before(span).endswith(" at") and bool(re.search(r"\d", span.text)))
        )
        ranks.append((span, f"{lead} {span.text}".strip()))
    return ranks


def _pick(tagged: Tagged, span: Span, words: str, output: Output) -> Picked:
    rank, (noun, unit), by = read_rank(words), _noun(tagged, span), _by(tagged)
    asked = next((read_unit(each.text) for each in tagged.having(Role.UNIT) if each is not noun), None)
    asked = Unit.HOUR if asked is Unit.OCCASION and output is Output.WHEN else asked
    order = rank.order or (Order(Unit.PHOTO, True, True) if by and not noun else Order())
    if unit in MEASURES or (order.counts and unit and (asked or unit is Unit.OCCASION) and asked not in MEASURES):
        by, unit = unit, None  # "highest ISO"; "which year has the most countries"
    if order.counts and unit is Unit.PHOTO and output is not Output.SHOW:
        by, unit = unit, None
    if asked in MEASURES and order.by is not Unit.TIME:
        by, asked = by or asked, None
    order = _measured(order, by if order.by is not Unit.TIME or by in MEASURES else None)
    unit = unit or _unnamed_unit(order, asked, output, tagged)
    if order.counts and unit is Unit.PHOTO:  # "the largest photo"
        order = Order(Unit.RESOLUTION, order.descending)
    if order.by is Unit.LENGTH and unit is Unit.PHOTO:  # "the longest video"
        order = Order(Unit.DURATION, order.descending)
    if re.search("earliest|latest", words) and _OF_THE_DAY.search(" ".join(tagged.words).lower()):
        order, unit = Order(Unit.CLOCK, order.descending), Unit.PHOTO
    if order.by is Unit.LENGTH and {unit, asked} & {Unit.CAMERA, Unit.LENS}:
        raise UnclearError("I can tell when you first and last used each, and which took the most photos.")
    is_scope = unit in _WIDEST_FIRST and bool(noun) and bool(_SCOPE.search(tagged.before(span)))
    label = f"{words} {noun.text}" if noun else words
    return Picked(Pick(unit, order, rank.start, rank.count, label, rank.bounds), noun, is_scope)


def _unnamed_unit(order: Order, asked: Unit | None, output: Output, tagged: Tagged) -> Unit:
    if order.counts:
        return asked or _BY_OUTPUT.get(output, Unit.PHOTO)
    if order.by is Unit.LENGTH:
        return asked if asked is Unit.TRIP else Unit.OCCASION
    if order.by is not Unit.TIME:
        return asked if asked and asked in PLACE_UNITS else Unit.PHOTO
    if asked and asked not in TIME_UNITS:
        return asked
    return Unit.TOWN if output is Output.WHERE and not tagged.having(Role.SEE, Role.EVENT) else Unit.OCCASION


def _measured(order: Order, by: Unit | None) -> Order:
    if by in MEASURES:
        return Order(by or order.by, order.descending)
    return Order(by, order.descending, True) if by and order.by is not Unit.TIME else order


def _by(tagged: Tagged) -> Unit | None:
    for span in sorted(tagged.having(Role.BY), key=lambda span: not read_unit(span.text)):  # "number of countries"
        return read_unit(span.text) or (Unit.VIDEO if re.fullmatch(VIDEOS, span.lower) else Unit.PHOTO)
    return None


def _noun(tagged: Tagged, rank: Span) -> tuple[Span | None, Unit | None]:
    for span in tagged.spans[tagged.place_of(rank) + 1 :][:3]:
        if span.role is Role.EVENT:
            return span, Unit.TRIP if re.fullmatch(rf"({TRAVEL})s?", span.lower) else Unit.OCCASION
        if span.role in (Role.UNIT, Role.FRAME, Role.FILE) and (unit := read_unit(span.text)) and span.lower != "with":
            return span, Unit.PHOTO if span.role is Role.FILE else unit
        is_file = span.role is not Role.BY and re.fullmatch(f"{VIDEOS}|screenshots?", span.lower)
        if is_file or span.role is Role.UNIT:
            return span, Unit.PHOTO if is_file else Unit.OCCASION
        if span.role not in _DESCRIBING and span.lower not in ("ever", "number", "of"):
            break
    return None, None
