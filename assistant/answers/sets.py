"""Answers about all the photos that match: show them, count them, tabulate them, or say whether there are any."""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from assistant.answer import Answer, Table
from assistant.answers.labels import named, noun_of
from assistant.plan import TIME_UNITS, AnyOf, During, Filter, Has, Order, Plan, Unit
from assistant.search.found import Found
from assistant.search.groups import Group
from assistant.wording import bare_list, plural, say_days, say_filters, say_items, say_photo, sentence

OPEN_TO_DOUBT = 3.5  # log-odds: a surer decision is not reversed just because an answer was rejected
MOST_ROWS = 120


def show(found: Found) -> Iterator[Answer]:
    plan = found.plan
    for version in _versions(found):
        photos = version.photos()
        days = version.grouping.span(version.ids) if plan.picks or not plan.has(During) else None
        picks = "".join(f" ({pick.label})" for pick in plan.picks)
        text = f"I found {_about(version)}{say_items(*_photos_and_videos(version))}{_limits(plan)}{picks}"
        taken = say_photo(photos[0]) if len(photos) == 1 else say_days(days) if days else ""
        yield Answer(
            text + (f", taken {taken}." if taken else "."), str(len(photos)), photos, claim=_claim(version.ids)
        )


def count(found: Found) -> Iterator[Answer]:
    unit = found.plan.unit or Unit.PHOTO
    for version in _versions(found):
        number, noun = len(version.ids if unit is Unit.PHOTO else version.groups(unit)), noun_of(unit)
        photos, videos = _photos_and_videos(version)
        if unit is Unit.PHOTO and videos:
            yield _counted_apart(version, photos, videos)
            continue
        if not number:
            text = f"I found photos{say_filters(found.plan.filters)}, but I can't tell which {noun} goes with them."
            yield Answer(text, near=version.photos(), claim="uncountable")
            return
        having = "" if unit is Unit.PHOTO or not found.plan.filters else " with photos"
        picks = "".join(f" ({named(found, found.plan.picks[-1].unit, each.group)[0]})" for each in found.picked[:1])
        picks = "".join(f" ({pick.label})" for pick in found.plan.picks[-1:] if pick.bounds) or picks
        text = f"{_about(version)}{plural(number, noun)}{having}{say_filters(found.plan.filters)}{picks}"
        yield Answer(sentence(text), str(number), version.photos())


def _counted_apart(found: Found, photos: int, videos: int) -> Answer:
    """Photos are counted, and videos are only mentioned, unless they were asked for."""
    if any(map(_is_videos, found.plan.filters)):
        return Answer(
            sentence(f"{_about(found)}{plural(videos, 'video')}{_limits(found.plan)}"), str(videos), found.photos()
        )
    stills = found.keeping(set(found.ids) - found.grouping.library.of_kind("video"))
    text = sentence(f"{_about(found)}{plural(photos, 'photo')}{_limits(found.plan)}, and {plural(videos, 'video')}")
    return Answer(text, str(photos), stills.photos(), near=() if photos else found.photos())


def whether(found: Found) -> Iterator[Answer]:
    photos = found.photos()  # one for each thing that must hold comes first
    proofs = max((len(each.options) for each in found.plan.every(AnyOf) if each.link != "or"), default=1)
    details = "; and ".join(filter(None, dict.fromkeys(map(say_photo, photos[:proofs]))))
    yield Answer(f"Yes, {details}." if details else "Yes.", "yes", photos)


def table(found: Found) -> Iterator[Answer]:
    plan, unit = found.plan, found.plan.unit or Unit.YEAR
    order = plan.order if plan.order and (plan.order.counts or plan.order.by is Unit.LENGTH) else None
    order = order or Order(Unit.PHOTO, True, True)
    measure, groups = found.grouping.measure(found.ids, order, found.gap), found.groups(unit)
    is_in_time = unit in TIME_UNITS | {Unit.TRIP, Unit.EVENT, Unit.OCCASION} and not plan.picks
    if not is_in_time or order.by is Unit.LENGTH:
        groups.sort(key=lambda group: measure(group.ids) or 0, reverse=order.descending)
    elif unit in TIME_UNITS:
        groups.sort(key=lambda group: group.key)
    if not groups:
        yield Answer(f"Those photos don't give their {noun_of(unit)}.", claim="no rows")
        return
    shown = groups[-MOST_ROWS:] if is_in_time else groups[:MOST_ROWS]
    names = [named(found, unit, group) for group in shown]
    rows = tuple((said, measure(group.ids) or 0) for (said, _), group in zip(names, shown, strict=True))
    counted = plural(2, "day" if order.by is Unit.LENGTH else noun_of(order.by)).partition(" ")[2]
    head = f"{plural(len(groups), noun_of(unit))}{say_filters(plan.filters)}, with their {counted}"
    head += f" ({'the latest' if is_in_time else 'the first'} {MOST_ROWS})" * (len(groups) > MOST_ROWS)
    photos = found.grouping.library.photos([found.best_first(group.ids)[0] for group in shown])
    yield Answer(
        "\n".join([f"{head}:", *(f"{name}: {number:,}" for name, number in rows)]),
        bare_list(value for _, value in names),
        tuple(photos),
        table=Table((noun_of(unit), counted), rows, _series(unit, shown, rows) if is_in_time and order.counts else ()),
        is_ordered=True,
    )


def _series(unit: Unit, groups: Sequence[Group], rows: Sequence[tuple[str, int]]) -> tuple[tuple[str, int], ...]:
    if unit not in (Unit.YEAR, Unit.MONTH):
        return tuple(rows) if unit in TIME_UNITS else ()
    known = {group.key: row for group, row in zip(groups, rows, strict=True)}
    keys = np.arange(np.datetime64(min(known)), np.datetime64(max(known)) + 1).astype(str).tolist()
    return tuple(known.get(key, (key, 0)) for key in keys)


def _versions(found: Found) -> Iterator[Found]:
    """The matches as decided; then with the line between yes and no moved, to the nearest doubtful photo first."""
    yield found
    if found.plan.picks or not found.odds:
        return
    matches = set(found.ids)
    odds = {id: found.odds.get(id, OPEN_TO_DOUBT) for id in matches}
    odds |= {id: value for id, value in found.odds.items() if -OPEN_TO_DOUBT < value <= 0}
    ranked = sorted(odds, key=lambda id: -odds[id])
    costs = {}
    for size in range(max(1, len(matches) - 50), min(len(ranked), len(matches) + 50) + 1):
        moved = [odds[id] for id in ranked[min(size, len(matches)) : max(size, len(matches))]]
        is_whole = size == len(ranked) or odds[ranked[size]] != odds[ranked[size - 1]]  # an event stays whole
        if moved and is_whole and max(map(abs, moved)) < OPEN_TO_DOUBT:
            costs[size] = sum(abs(value) for value, _ in itertools.groupby(moved))
    for size in sorted(costs, key=costs.__getitem__):
        yield replace(found, ids=found.grouping.library.ordered(ranked[:size]))


def _photos_and_videos(found: Found) -> tuple[int, int]:
    videos = len(found.grouping.library.of_kind("video").intersection(found.ids))
    return len(found.ids) - videos, videos


def _is_videos(each: Filter) -> bool:
    return isinstance(each, Has) and each.condition.values == ("video",)


def _limits(plan: Plan) -> str:
    return say_filters(each for each in plan.filters if not _is_videos(each))


def _about(found: Found) -> str:
    return "about " if found.is_estimate else ""


def _claim(ids: Sequence[int]) -> tuple[str, int]:
    return "photos", hash(tuple(ids))
