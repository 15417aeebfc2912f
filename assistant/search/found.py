"""The photos that a plan finds, and its picks among them."""

import functools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import date, timedelta
from typing import Any, NamedTuple

from albums.photo import Photo, at_moments
from albums.trips import TRIP_GAP
from assistant.plan import PLACE_UNITS, At, Beside, Has, Occasion, Pick, Plan, Shows, Unit, Whereabouts
from assistant.search.groups import Group, Grouping

OCCASION_GAP = timedelta(days=2)  # a festival or a safari goes on the next day


class Picked(NamedTuple):
    group: Group
    measure: Any  # what it was ordered by


@dataclass(frozen=True)
class Found:
    plan: Plan
    grouping: Grouping
    ids: Sequence[int]  # in time order
    odds: Mapping[int, float] = field(default_factory=dict)  # of those judged by sight, matches or not
    ranks: Mapping[int, float] = field(default_factory=dict)  # how well each of those fits
    unchecked: Mapping[int, str] = field(default_factory=dict)  # matches at a glance alone, with their phrase
    is_estimate: bool = False  # photos that might match, or might not, were left unchecked
    moments: Mapping[int, float] = field(default_factory=dict)  # where in each video the evidence is
    notes: tuple[str, ...] = ()
    picked: tuple[Picked, ...] = ()  # what the last pick kept
    ties: tuple[Picked, ...] = ()  # with the last of those

    def keeping(self, ids: Sequence[int] | set[int]) -> "Found":
        return replace(self, ids=list(filter(set(ids).__contains__, self.ids)))

    def best_first(self, ids: Sequence[int] | None = None) -> Sequence[int]:
        ids = self.ids if ids is None else ids
        return sorted(ids, key=lambda id: -self.ranks.get(id, 0)) if self.ranks else ids

    def photos(self, ids: Sequence[int] | None = None) -> Sequence[Photo]:
        return at_moments(self.grouping.library.lazily(self.best_first(ids)), self.moments)

    def groups(self, unit: Unit, ids: Sequence[int] | None = None) -> list[Group]:
        # "My trips to Spain" are visits, whatever else was seen on the way.
        is_visit = unit is Unit.TRIP and self.plan.has(At, Occasion)
        return self.grouping.groups(self.ids if ids is None else ids, Unit.OCCASION if is_visit else unit, self.gap)

    @property
    def gap(self) -> timedelta | None:
        """The longest pause within one occasion of what is asked about. None for a single outing."""
        picks = self.plan.picks
        if self.plan.has(Shows):
            return None
        if self.plan.has(Occasion):
            return OCCASION_GAP
        is_named = any(each.condition.facet == "trip_name" for each in self.plan.every(Has))
        is_travel = is_named or self.plan.has(At, Whereabouts) or self.plan.unit is Unit.TRIP
        counts_visits = any(pick.unit is Unit.TRIP or pick.order.by in (Unit.OCCASION, Unit.LENGTH) for pick in picks)
        return TRIP_GAP if is_travel or counts_visits or self.plan.order else None

    @functools.cached_property
    def occasions(self) -> list[Group]:
        """The dated photos, an occasion at a time: the best match first, else the latest."""
        latest_first = self.groups(Unit.OCCASION)[::-1]
        return sorted(latest_first, key=lambda group: -self.rank_of(group)) if self.ranks else latest_first

    def rank_of(self, group: Group) -> float:
        return max(self.ranks.get(id, 0) for id in group.ids)

    def after_picks(self, skipped: int = 0) -> "Found":
        """`skipped` moves the last pick on, as after a rejection."""
        found = self
        for at, pick in enumerate(self.plan.picks, 1):
            found = found._after(replace(pick, start=pick.start + skipped * (at == len(self.plan.picks))))
        return found

    def _after(self, pick: Pick) -> "Found":
        order, measure = pick.order, self.grouping.measure(self.ids, pick.order, self.gap)
        latest_first = self.groups(pick.unit)[::-1]  # which wins a tie
        measured = [Picked(group, value) for group in latest_first if (value := measure(group.ids)) is not None]
        ordered = sorted(measured, key=lambda each: each.measure, reverse=order.descending)
        if bounds := pick.bounds:
            within = tuple(each for each in ordered if bounds[0] <= each.measure <= bounds[1])
            return replace(self.keeping({id for each in within for id in each.group.ids}), picked=within)
        kept = ordered[pick.start : pick.start + pick.count]
        if pick.unit is Unit.DAY and order.by is Unit.TIME and pick.start and len(self.groups(Unit.OCCASION)) == 1:
            kept = _on_calendar_day(ordered, pick)
        if pick.unit in PLACE_UNITS and order.by is Unit.TIME and self.plan.has(Beside):  # that stay, not later ones
            stays = ((each, self.grouping.groups(each.group.ids, Unit.OCCASION, TRIP_GAP)) for each in kept)
            kept = [Picked(Group(each.group.key, own[-order.descending].ids), each.measure) for each, own in stays]
        rivals = ordered if kept and order.by is not Unit.TIME else ()
        ties = [each for each in rivals if each.measure == kept[-1].measure and each not in kept]
        narrowed = self.keeping({id for each in kept for id in each.group.ids})
        return replace(narrowed, picked=tuple(kept), ties=tuple(ties))


def _on_calendar_day(days: list[Picked], pick: Pick) -> list[Picked]:
    """A trip's third day is the third, even if the second has no photos."""
    numbers = [date.fromisoformat(each.group.key).toordinal() for each in days]
    wanted = range(pick.start, pick.start + pick.count)
    return [each for each, number in zip(days, numbers, strict=True) if abs(number - numbers[0]) in wanted]
