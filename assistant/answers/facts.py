"""When, where and who: answers that come from the photos' metadata alone."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from datetime import datetime

from albums.photo import Period, Photo, Place, period_of
from assistant.answer import Answer
from assistant.question import Grain, Order, Question
from assistant.search.finder import Found, occasions
from assistant.search.timeline import span
from assistant.wording import bare_list, iso, listed, plural, say_days, say_photo, sentence, shortened

MOST_LISTED = 3
CLOSE_RANK = 1.5  # a match this near the best one may speak for it
_BORROWED = "That photo has no position of its own: the place is from others taken around the same time."


def when(question: Question, found: Found) -> Iterator[Answer]:
    groups = occasions(found, question.order)
    best = found.photos[0]
    if not groups or (question.order is Order.ANY and found.search.subject and not best.taken):
        yield Answer("I found it, but the photo has no date.", None, (best,), claim="no date")
    for at, group in enumerate(groups, 1):
        days = _at_grain(_days(group), question.grain)
        text = _say_time(group[0], days, question.grain) + (f", in {place}" if (place := _shared_place(group)) else "")
        others = [say_days(_days(other)) for other in groups[at:]]
        also = f" There are also matches {_some_of(others)}." if others and question.order is Order.ANY else ""
        yield Answer(sentence(text) + also, iso(days), tuple(group))


def duration(question: Question, found: Found) -> Iterator[Answer]:
    groups = occasions(found, question.order)
    if not groups:
        yield Answer("I found those photos, but they have no date.", None, tuple(found.photos), claim="no date")
    for group in groups:
        days = _days(group)
        length = (days.last - days.first).days + 1
        if all(len(photo.taken or "") >= len("2024-05-31") for photo in group):
            yield Answer(f"The photos span {plural(length, 'day')}, {say_days(days)}.", str(length), tuple(group))
        else:
            yield Answer(f"I only know that it was {say_days(days)}.", None, tuple(group), claim=days)


def where(question: Question, found: Found) -> Iterator[Answer]:
    by_place: dict[str, list[Photo]] = {}
    for photo in _in_order(question, found):
        if photo.place:
            by_place.setdefault(_name_at(photo.place, question.grain), []).append(photo)
    groups = list(by_place.values())
    if question.order is Order.ANY and not (found.search.subject or found.search.occasion):
        groups.sort(key=len, reverse=True)
    leading = _leading(question, found)
    if not any(photo.place for photo in leading):
        tags = f" It is tagged {listed(leading[0].keywords[:MOST_LISTED])}." if leading[0].keywords else ""
        tags += f" A weaker match is from {groups[0][0].place}." if groups else ""
        taken = f", taken {say_photo(leading[0])}" if leading[0].taken else ""
        yield Answer(f"I found the photo{taken}, but it has no location.{tags}", None, tuple(leading), claim="no place")
    for at, group in enumerate(groups, 1):
        place = _place(group[0])
        name = _name_at(place, question.grain)
        text = f"In {place}" if question.grain not in (Grain.REGION, Grain.COUNTRY) else f"In {name} ({place})"
        text += f", {say_days(days)}." if (days := span(group)) else "."
        others = [_name_at(_place(other[0]), question.grain) for other in groups[at:]]
        notes = [_BORROWED] * (place.source == "event")
        notes += [f"There are also matches in {_some_of(others, '; ')}."] * bool(others and question.order is Order.ANY)
        yield Answer(" ".join([text, *notes]), shortened(str(place)), tuple(group), claim=name)


def places(question: Question, found: Found) -> Iterator[Answer]:
    first_seen = distinct_places(found.photos, question.grain)
    if not first_seen:
        yield Answer("None of those photos has a location.", None, tuple(found.photos), claim="no place")
    else:
        yield Answer(sentence("; ".join(first_seen)), bare_list(first_seen), tuple(first_seen.values()))


def who(question: Question, found: Found, is_person: Callable[[str], bool]) -> Iterator[Answer]:
    """About one photo where something in it was named, and about all of them where an occasion or a time was."""
    photos = _in_order(question, found)
    groups = [[photo] for photo in photos] if found.search.subject else [photos]
    for index, group in enumerate(groups):
        keywords = set(filter(is_person, {keyword for photo in group for keyword in photo.keywords}))
        named = {photo: {*photo.people, *keywords.intersection(photo.keywords)} for photo in group}
        counts = Counter(name for names in named.values() for name in sorted(names))
        names = [name for name, _ in counts.most_common() if not _is_among(name, found.search.people)]
        if names:
            yield Answer(sentence(listed(names)), bare_list(names), tuple(photo for photo in group if named[photo]))
        elif index == 0:
            text = "No names are stored there, and I don't recognise faces. You can tell me: “this is Anna”."
            yield Answer(text, None, tuple(group), claim="no name")


def distinct_places(photos: Sequence[Photo], grain: Grain) -> dict[str, Photo]:
    """Each place, with a photo from it."""
    names: dict[str, Photo] = {}
    for photo in photos:
        if photo.place and (grain is not Grain.COUNTRY or photo.place.country):
            names.setdefault(_name_at(photo.place, grain), photo)
    return names


def _in_order(question: Question, found: Found) -> list[Photo]:
    if question.order is Order.ANY:
        return found.photos
    dated = sorted((photo for photo in found.photos if photo.taken), key=lambda photo: photo.taken or "")
    return (dated if question.order is Order.FIRST else dated[::-1]) or found.photos


def _leading(question: Question, found: Found) -> list[Photo]:
    """The photos that the question is surely about. A weaker match must not lend them its place."""
    if question.order is not Order.ANY:
        return _in_order(question, found)[:1]
    return [match.photo for match in found.matches if match.rank >= found.matches[0].rank - CLOSE_RANK]


def _days(group: Sequence[Photo]) -> Period:
    days = span(group)
    assert days, "occasions hold dated photos only"
    return days


def _place(photo: Photo) -> Place:
    assert photo.place, "only located photos are grouped by place"
    return photo.place


def _at_grain(days: Period, grain: Grain) -> Period:
    length = {Grain.YEAR: len("2024"), Grain.MONTH: len("2024-05")}.get(grain)
    coarse = period_of(days.first.isoformat()[:length])
    return coarse if length and days.last <= coarse.last else days


def _say_time(photo: Photo, days: Period, grain: Grain) -> str:
    if grain is Grain.HOUR and photo.taken and "T" in photo.taken:
        taken = datetime.fromisoformat(photo.taken)
        return f"at {taken:%H:%M} {say_days(period_of(photo.taken))}"
    if grain is Grain.WEEKDAY and days.first == days.last:
        return say_days(days).replace("on ", f"on {days.first:%A} ")
    return say_days(days)


def _shared_place(photos: Sequence[Photo]) -> str:
    located = [photo.place for photo in photos if photo.place]
    for grain in (Grain.TOWN, Grain.REGION, Grain.COUNTRY):
        if len(names := {_name_at(place, grain) for place in located}) == 1:
            borrowed = all(place.source == "event" for place in located)
            return names.pop() + (" (going by other photos from that day)" if borrowed else "")
    return ""


def _name_at(place: Place, grain: Grain) -> str:
    skipped = {Grain.COUNTRY: 2, Grain.REGION: 1}.get(grain, 0)
    return ", ".join(dict.fromkeys(filter(None, (place.town, place.region, place.country)[skipped:]))) or str(place)


def _some_of(items: Sequence[str], between: str = ", ") -> str:
    more = f", and {len(items) - MOST_LISTED} more" if len(items) > MOST_LISTED else ""
    return between.join(items[:MOST_LISTED]) + more


def _is_among(name: str, asked_about: Sequence[str]) -> bool:
    return any(set(asked.lower().split()) <= set(name.lower().split()) for asked in asked_about)
