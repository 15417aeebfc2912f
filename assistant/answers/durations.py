"""How long something lasted, and the time between two things or since one."""

from collections.abc import Iterator, Sequence
from datetime import date, datetime, timedelta

from dateutil.relativedelta import relativedelta

from assistant.answer import Answer
from assistant.plan import UnclearError, Unit
from assistant.search.found import Found
from assistant.search.groups import Group
from assistant.wording import plural, say_day, say_days

_LENGTHS = {Unit.MINUTE: timedelta(minutes=1), Unit.HOUR: timedelta(hours=1), Unit.WEEK: timedelta(weeks=1)}


def length(found: Found) -> Iterator[Answer]:
    groups, unit = _occasions(found), found.plan.unit
    if not groups:
        yield Answer("I found those photos, but they have no date.", near=found.photos(), claim="no date")
    for group in groups:
        first, last = _ends(found, group, unit)
        end = last if unit in (Unit.HOUR, Unit.MINUTE) else last + timedelta(days=1)  # the last day counts too
        number, said = _elapsed(first, end, unit)
        days = found.grouping.span(group.ids)
        others = f" That is one of {plural(len(groups), 'time')}." * (len(groups) > 1)
        yield Answer(
            f"The photos span {said}, {say_days(days) if days else ''}.{others}", number, found.photos(group.ids)
        )


def gap(found: Found, sides: Sequence[Found], today: date) -> Iterator[Answer]:
    """From the end of the earlier one to the start of the later."""
    unit = found.plan.unit
    if not all(map(_occasions, sides)):
        raise UnclearError("I found those photos, but they have no date.")
    ends = [(side, _occasions(side)[0]) for side in sides]
    if len(sides) == 1 and found.plan.many:
        if len(groups := _occasions(sides[0])) != 2:
            raise UnclearError(f"I found {plural(len(groups), 'time')} for that. Which two do you mean?")
        ends = [(sides[0], group) for group in groups]
    spans = sorted(_ends(side, group, unit) for side, group in ends)
    ids = [side.best_first(group.ids)[0] for side, group in ends]
    photos = tuple(found.grouping.library.photos(list(dict.fromkeys(ids))))
    start = spans[0][1]
    if len(spans) == 1:
        number, said = _elapsed(start, datetime.combine(today, start.time()), unit)
        yield Answer(f"It was {said} ago, on {say_day(start)}.", number, photos)
    elif (end := spans[-1][0]) < start:
        yield Answer("No time: they overlap.", "0", photos)
    else:
        number, said = _elapsed(start, end, unit)
        yield Answer(f"It was {said}, from {say_day(start)} to {say_day(end)}.", number, photos)


def _occasions(found: Found) -> list[Group]:
    return [each.group for each in found.picked] or found.occasions


def _ends(found: Found, group: Group, unit: Unit | None) -> tuple[datetime, datetime]:
    needed = "minute" if unit in (Unit.HOUR, Unit.MINUTE) else "day"
    times = found.grouping.library.facet(needed, group.ids)
    if not (known := [times[id] for id in group.ids if id in times]):
        raise UnclearError(f"I don't know the {needed} on which those photos were taken, so I can't tell.")
    return datetime.fromisoformat(min(known)), datetime.fromisoformat(max(known))


def _elapsed(start: datetime, end: datetime, unit: Unit | None) -> tuple[str, str]:
    """In whole units, and in words."""
    apart, days = relativedelta(end, start), (end.date() - start.date()).days
    if unit in _LENGTHS:
        number = (end - start) // _LENGTHS[unit]
    elif unit in (Unit.MONTH, Unit.YEAR):
        number = apart.years if unit is Unit.YEAR else 12 * apart.years + apart.months
    else:
        months = f" and {plural(apart.months, 'month')}" * bool(apart.months)
        longer = f" ({plural(apart.years, 'year')}{months})" * bool(apart.years)
        return str(days), plural(days, "day") + longer
    exactly = f" ({plural(days, 'day')})" * (unit not in (Unit.HOUR, Unit.MINUTE))
    return str(number), plural(number, str(unit)) + exactly
