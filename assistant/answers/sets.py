"""Answers about all the photos that match: show them, count them, or say whether there are any."""

import itertools
from collections.abc import Iterator
from dataclasses import replace

from albums.photo import Photo
from assistant.answer import Answer
from assistant.answers.facts import distinct_places
from assistant.question import Grain, Kind, Order, Question
from assistant.search.finder import Found, occasions
from assistant.search.timeline import runs, span
from assistant.wording import plural, say_days, say_photo, say_search

OPEN_TO_DOUBT = 3.5  # log-odds: a surer decision is not reversed just because an answer was rejected


def show(question: Question, found: Found) -> Iterator[Answer]:
    if question.order is not Order.ANY and (groups := occasions(found, question.order)):
        for group in groups:
            ordered = sorted(group, key=lambda photo: photo.taken or "", reverse=question.order is Order.LAST)
            photos = ordered if found.search.occasion else ordered[:1]
            yield Answer(f"Taken {say_photo(photos[0])}.", str(len(photos)), tuple(photos), claim=_ids(photos))
        return
    for version in _versions(found):
        photos = version.photos
        days = span(photos) if not found.search.when else None
        text = f"I found {_at_least(found)}{plural(len(photos), 'photo')}{say_search(found.search)}"
        text += f", taken {say_days(days)}." if days else "."
        yield Answer(text, str(len(photos)), tuple(photos), claim=_ids(photos))


def count(question: Question, found: Found) -> Iterator[Answer]:
    for version in _versions(found):
        number, noun = _counted(question, version)
        if not number:
            text = f"I found photos{say_search(found.search)}, but they don't say which {noun} they are from."
            yield Answer(text, None, tuple(version.photos), claim="uncountable")
            return
        having = "" if noun == "photo" else " with photos"
        text = f"{_at_least(found)}{plural(number, noun)}{having}{say_search(found.search)}."
        yield Answer(text[0].upper() + text[1:], str(number), tuple(version.photos))


def ever(question: Question, found: Found) -> Iterator[Answer]:
    details = say_photo(found.photos[0])
    yield Answer(f"Yes, {details}." if details else "Yes.", "yes", tuple(found.photos))


def _counted(question: Question, found: Found) -> tuple[int, str]:
    if question.kind is Kind.COUNT_DAYS:
        return len({days for photo in found.photos if (days := photo.period) and days.first == days.last}), "day"
    if question.kind is Kind.COUNT_OCCASIONS:
        return len(runs(found.photos, found.gap)), "occasion"
    if question.kind is Kind.COUNT_PLACES:
        noun = question.grain if question.grain in (Grain.TOWN, Grain.REGION, Grain.COUNTRY) else "place"
        return len(distinct_places(found.photos, question.grain)), str(noun)
    return len(found.matches), "photo"


def _versions(found: Found) -> Iterator[Found]:
    """The matches as decided; then with the line between yes and no moved, to the nearest doubtful photo first."""
    yield found
    ranked = sorted(found.matches + found.doubtful, key=lambda match: -match.odds)
    costs = {}
    for size in range(1, len(ranked) + 1):
        moved = ranked[min(size, len(found.matches)) : max(size, len(found.matches))]
        if moved and abs(moved[0].odds) < OPEN_TO_DOUBT and abs(moved[-1].odds) < OPEN_TO_DOUBT:
            costs[size] = sum(abs(odds) for odds, _ in itertools.groupby(match.odds for match in moved))
    for size in sorted(costs, key=costs.__getitem__):
        if size == len(ranked) or ranked[size].odds != ranked[size - 1].odds:  # an event stays whole
            yield replace(found, matches=tuple(ranked[:size]))


def _at_least(found: Found) -> str:
    return "at least " if found.cut_short else ""


def _ids(photos: list[Photo]) -> frozenset[int]:
    return frozenset(photo.id for photo in photos)
