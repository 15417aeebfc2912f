"""Which of two, whether one is more than the other, and by how much."""

from collections.abc import Iterator, Sequence
from typing import Any

from albums.photo import Photo
from assistant.answer import Answer
from assistant.answers.labels import named, noun_of, say_amount
from assistant.plan import Order, Output, Plan, UnclearError, Unit
from assistant.search.found import Found
from assistant.wording import listed, say_filters, say_photo, sentence, shortened


def compare(plan: Plan, sides: Sequence[Found]) -> Iterator[Answer]:
    if not (order := plan.order):
        yield from _same(plan, sides) if plan.output is Output.THAN else _which_holds(sides)
        return
    measures = [_measure(side, order) for side in sides]
    ranked = sorted(range(len(sides)), key=measures.__getitem__, reverse=order.descending)
    best, second = measures[ranked[0]], measures[ranked[1]]
    amounts = [f"{side.plan.label}: {_say(order, each, measures)}" for side, each in zip(sides, measures, strict=True)]
    facts, photos = sentence("; ".join(amounts)), _evidence([sides[at] for at in ranked])
    if plan.output is Output.THAN:
        holds = ranked[0] == 0 and best != second
        yield Answer(f"{'Yes' if holds else 'No'}. {facts}", "yes" if holds else "no", photos)
    elif plan.output is Output.MARGIN:
        if order.by is Unit.TIME:
            raise UnclearError("For that, ask how long it was between the two.")
        margin = round(abs(best - second))
        lead = (
            f"{sentence(sides[ranked[0]].plan.label)[:-1]} leads by {say_amount(order, margin)}" if margin else "Level"
        )
        yield Answer(f"{lead}. {facts}", str(margin), photos)
    elif best == second:
        yield Answer(f"Neither: they are level. {facts}", "neither", photos)
    else:
        yield Answer(f"{sentence(sides[ranked[0]].plan.label)} {facts}", shortened(sides[ranked[0]].plan.label), photos)


def _measure(side: Found, order: Order) -> Any:
    value = side.grouping.measure(side.ids, order, side.gap)(side.ids)
    if value is None:
        lacking = f"don't give their {noun_of(order.by)}" if side.ids else "are not in the library, as far as I can see"
        raise UnclearError(f"I can't compare them: photos{say_filters(side.plan.filters)} {lacking}.")
    return value


def _say(order: Order, value: Any, measures: Sequence[Any]) -> str:
    is_one_day = order.by is Unit.TIME and len({each[:10] for each in measures}) == 1 and "T" in value
    return say_amount(order, value) + (f" at {value[11:16]}" if is_one_day else "")


def _which_holds(sides: Sequence[Found]) -> Iterator[Answer]:
    """ "Was the lighthouse in Spain or France?" """
    holding = sorted((side for side in sides if side.ids), key=lambda side: -max(side.ranks.values(), default=0))
    if not holding:
        raise UnclearError("Neither, as far as your photos show.")
    if len(holding) > 1 and not holding[0].ranks:
        yield Answer(f"Both {listed([side.plan.label for side in holding])}.", "both", _evidence(holding))
    for side in holding if holding[0].ranks or len(holding) == 1 else ():
        photos, others = side.photos(), [other.plan.label for other in holding if other is not side]
        taken = f" The photo was taken {details}." if (details := say_photo(photos[0])) else ""
        also = f" There is a match for {listed(others)} too." if others else ""
        yield Answer(sentence(side.plan.label) + taken + also, shortened(side.plan.label), photos)


def _same(plan: Plan, sides: Sequence[Found]) -> Iterator[Answer]:
    """ "Were they on the same day?" """
    if not (unit := plan.unit):
        raise UnclearError("I didn't catch what to compare them by: number, length or date.")
    groups = [side.grouping.groups(side.ids, Unit.EVENT if unit is Unit.OCCASION else unit) for side in sides]
    for side, found in zip(sides, groups, strict=True):
        if not found:
            raise UnclearError(f"I found no {noun_of(unit)} for photos{say_filters(side.plan.filters)}.")
    shared = set.intersection(*({group.key for group in found} for found in groups))
    firsts = [min(found, key=lambda group: group.key not in shared) for found in groups]
    names = dict.fromkeys(named(side, unit, group)[0] for side, group in zip(sides, firsts, strict=True))
    photos = _evidence([side.keeping(group.ids) for side, group in zip(sides, firsts, strict=True)])
    yield Answer(f"{'Yes' if shared else 'No'}: {'; '.join(names)}.", "yes" if shared else "no", photos)


def _evidence(sides: Sequence[Found]) -> tuple[Photo, ...]:
    """The best of each side in turn."""
    rows = [side.best_first()[:3] for side in sides]
    ids = dict.fromkeys(row[at] for at in range(3) for row in rows if at < len(row))
    return tuple(sides[0].grouping.library.photos(list(ids)))
