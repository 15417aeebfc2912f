"""When, where and with what: answers that come from the photos' metadata alone."""

import calendar
from collections.abc import Iterator, Sequence

from albums.photo import Period, Photo, period_of
from assistant.answer import Answer
from assistant.answers.labels import named, noun_of, say_amount, say_measure, title_of, trip_of
from assistant.plan import PLACE_UNITS, TIME_UNITS, Output, Shows, UnclearError, Unit
from assistant.search.found import Found
from assistant.search.groups import Group
from assistant.wording import bare_list, iso, listed, say_days, say_photo, sentence, shortened, some_of
from pretrained.text.english import gist

CLOSE_RANK = 1.5  # a match this near the best one may speak for it
MOST_LISTED = 60
NO_PLACE = "no place"
_BORROWED = "That photo has no position of its own: the place is from others taken around the same time."


def when(found: Found) -> Iterator[Answer]:
    plan, unit = found.plan, found.plan.unit
    if plan.picks and plan.picks[-1].unit in TIME_UNITS and unit in (None, plan.picks[-1].unit):
        yield winners(found)
        return
    is_one_stay = unit is Unit.DAY and not plan.subject and len(found.occasions) == 1  # "the dates of our trip"
    if (plan.many and not is_one_stay) or len(found.picked) > 1:
        yield _listed(found, unit if unit and unit in TIME_UNITS else Unit.OCCASION, "date")
        return
    groups = [found.picked[0].group] if found.picked and plan.picks[-1].unit is Unit.TRIP else found.occasions
    best = found.photos(found.best_first()[:1])[0]
    if not groups or (plan.subject and not best.taken):
        yield Answer("I found it, but the photo has no date.", near=(best,), claim="no date")
    for at, group in enumerate(groups, 1):
        photos, days = found.photos(group.ids), _days(found, group)
        said, value = _say_time(photos[0], days, unit)
        place = title_of(found, group.ids) if photos[0].place else ""
        borrowed = " (going by other photos from that day)" * bool(place and len(photos) < 9 and _all_borrowed(photos))
        text = sentence(said + (f", {_preposition(found, photos[0], place)} {place}{borrowed}" if place else ""))
        if others := groups[at:]:
            dates = [say_days(_days(found, other)) for other in others[:3]] + [""] * len(others[3:])
            text += f" There are also matches {some_of(dates)}."
        yield Answer(text + _ties(found), value, photos, claim=None if value else days)


def where(found: Found) -> Iterator[Answer]:
    plan = found.plan
    unit = plan.unit if plan.unit and plan.unit in PLACE_UNITS else Unit.TOWN
    if plan.picks and plan.picks[-1].unit is unit and (plan.picks[-1].order.counts or len(found.picked) > 1):
        yield winners(found)
        return
    if plan.many:
        yield _listed(found, unit, "location")
        return
    if plan.unit is Unit.TRIP or (plan.picks and plan.picks[-1].unit is Unit.TRIP and plan.unit not in PLACE_UNITS):
        said, value = named(found, Unit.TRIP, Group(None, trip_of(found, found.best_first())))
        yield Answer(sentence(said) + _ties(found), value, found.photos())
        return
    groups = sorted(found.groups(unit), key=lambda group: (-found.rank_of(group), -len(group.ids)))
    best = found.ranks.get(found.best_first()[0], 0)
    if not groups or found.rank_of(groups[0]) < best - CLOSE_RANK:  # a weaker match must not lend it its place
        photo = found.photos(found.best_first()[:1])[0]
        text = f"I found the photo{f', taken {say_photo(photo)}' if photo.taken else ''}, but it has no location."
        text += f" It is tagged {listed(photo.keywords[:3])}." if photo.keywords else ""
        text += f" A weaker match is from {groups[0].key}." if groups else ""
        yield Answer(text, near=(photo,), claim=NO_PLACE)
    for at, group in enumerate(groups, 1):
        photos, days = found.photos(group.ids), found.grouping.span(group.ids)
        spots = [word for word in photos[0].keywords if plan.thing and gist(plan.thing) < gist(word)]
        name = ", ".join([*spots[:1], group.key])
        text = f"In {name}" + f" ({photos[0].place})" * (unit is not Unit.TOWN and name != str(photos[0].place))
        text += f", {say_days(days)}." if days else "."
        text += "".join(f" That is {say_amount(plan.picks[-1].order, each.measure)}." for each in _measured(found))
        text += f" I don't know the {plan.thing}'s own name." * bool(plan.thing and not spots)
        text += f" {_BORROWED}" * _all_borrowed(photos[:1])
        text += f" There are also matches in {some_of([each.key for each in groups[at:]], '; ')}." * bool(groups[at:])
        yield Answer(text, shortened(name), photos, claim=group.key)


def detail(found: Found) -> Iterator[Answer]:
    plan = found.plan
    unit = plan.picks[-1].order.by if plan.picks and plan.unit in (None, Unit.PHOTO) else plan.unit
    if not unit or unit in (Unit.PHOTO, Unit.TIME):
        raise UnclearError("I didn't catch which detail you want. I know cameras, lenses, settings, heights and names.")
    if unit in TIME_UNITS | PLACE_UNITS:
        yield from (when if unit in TIME_UNITS else where)(found)
    elif plan.picks and plan.picks[-1].unit is unit:
        yield winners(found)
    elif plan.many or (not plan.subject and len(found.groups(unit)) > 1):
        yield _listed(found, unit, noun_of(unit))
    else:
        ids = found.best_first()[:1] if plan.has(Shows) else found.ids
        if not (groups := sorted(found.groups(unit, ids), key=lambda group: -len(group.ids))):
            yield Answer(f"The file doesn't give its {noun_of(unit)}.", near=found.photos(ids), claim="no detail")
        for group in groups:
            photos = found.photos(group.ids)
            said, value = (
                say_measure(unit, photos[0].paths[0].name) if unit is Unit.FILE_NAME else named(found, unit, group)
            )
            yield Answer(f"{said}, for the photo taken {say_photo(photos[0]) or 'at an unknown time'}.", value, photos)


def winners(found: Found) -> Answer:
    """The groups that a ranking picked, by name."""
    pick = found.plan.picks[-1]
    names = [named(found, pick.unit, each.group) for each in found.picked]
    amounts = [f", with {say_amount(pick.order, each.measure)}" for each in _measured(found)] or [""] * len(names)
    text = sentence("; ".join(said + amount for (said, _), amount in zip(names, amounts, strict=True)))
    return Answer(text + _ties(found), bare_list(value for _, value in names), found.photos())


def _measured(found: Found) -> Sequence:
    return found.picked if found.plan.picks and found.plan.picks[-1].order.by is not Unit.TIME else ()


def _ties(found: Found) -> str:
    names = some_of(found.ties, "; ", say=lambda each: named(found, found.plan.picks[-1].unit, each.group)[0])
    return f" It ties with {names}." if names else ""


def _listed(found: Found, unit: Unit, lacking: str) -> Answer:
    """Every one, with a photo for each."""
    if not (groups := found.groups(unit)):
        return Answer(f"None of those photos has a {lacking}.", near=found.photos(), claim=f"no {lacking}")
    if unit not in TIME_UNITS | PLACE_UNITS | {Unit.OCCASION}:
        groups.sort(key=lambda group: -len(group.ids))
    names = [named(found, unit, group) for group in groups[:MOST_LISTED]]
    values = [value for _, value in names]
    if found.plan.output is Output.WHEN and unit is Unit.OCCASION:
        values = [iso(_days(found, group)) for group in groups[:MOST_LISTED]]
    text = some_of([said for said, _ in names] + [""] * len(groups[MOST_LISTED:]), "; ", MOST_LISTED)
    photos = found.grouping.library.photos([found.best_first(group.ids)[0] for group in groups[:MOST_LISTED]])
    return Answer(sentence(text), bare_list(values), tuple(photos), is_ordered=True)


def _days(found: Found, group: Group) -> Period:
    days = found.grouping.span(group.ids)
    assert days, "occasions hold dated photos only"
    return days


def _say_time(photo: Photo, days: Period, unit: Unit | None) -> tuple[str, str | None]:
    taken = photo.taken or ""
    if unit in (Unit.HOUR, Unit.MINUTE, Unit.WEEKDAY):
        own = period_of(taken[:10])
        if unit is Unit.WEEKDAY and own.first == own.last:
            return say_days(own).replace("on ", f"on {own.first:%A} "), calendar.day_name[own.first.weekday()]
        if unit is not Unit.WEEKDAY and "T" in taken:
            return f"at {taken[11:16]} {say_days(own)}", f"{taken[:10]} {taken[11:16]}"
        return f"I only know that it was {say_days(days)}", None
    coarse = period_of(
        days.first.isoformat()[: {Unit.YEAR: 4, Unit.MONTH: 7, Unit.CALENDAR_MONTH: 7}.get(unit or Unit.DAY)]
    )
    days = coarse if days.last <= coarse.last else days
    return say_days(days), iso(days)


def _preposition(found: Found, photo: Photo, title: str) -> str:
    return (
        "at" if photo.event_name == title else "on" if title in found.grouping.library.distinct("trip_name") else "in"
    )


def _all_borrowed(photos: Sequence[Photo]) -> bool:
    return all(photo.place and photo.place.source == "event" for photo in photos)
