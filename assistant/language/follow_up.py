"""Completes a question from the turn before it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from albums.photo import Photo
from assistant.answer import Answer
from assistant.question import SEEN_KINDS, THAT, THEN, THERE, Kind, Order, Question, Search, UnclearError, When
from assistant.wording import say_days

_ABOUT_THOSE_PHOTOS = SEEN_KINDS | {Kind.WHEN, Kind.WHERE, Kind.WHO}
_ONES = re.compile(r"(?<=\w )ones?$")


@dataclass(frozen=True)
class Turn:
    question: Question
    answer: Answer
    topic: Search  # what was searched for, before follow-ups tied it to particular photos
    chosen: bool = False  # the user picked these photos, so the next question is about them

    def shown(self, position: int | None = None) -> tuple[Photo, ...]:
        """The photos on screen, or the one that a message points at."""
        photos = self.answer.on_screen
        if position is None:
            return self.answer.photos or self.answer.near
        if not -len(photos) <= position < len(photos):
            raise UnclearError("The last answer doesn't have that many photos.")
        return (photos[position],)


def complete(question: Question, last: Turn) -> tuple[Question, Search]:
    """The question as it would be asked alone, and the topic that it leaves for the next one."""
    shown = last.shown(question.position)
    search = _filled_in(question.search, last.topic, shown)
    those = tuple(photo.id for photo in shown) or None
    if question.kind is Kind.INSTEAD:
        topic = _overlaid(last.topic, search)
        asked = last.question.asked
        if search.subject and last.topic.subject:
            asked = asked.replace(last.topic.subject, search.subject)
        order = last.question.order if question.order is Order.ANY else question.order
        return replace(last.question, search=topic, order=order, asked=asked, refers=False), topic
    if question.kind is Kind.NARROW:
        lists_photos = last.question.kind in (Kind.SHOW, Kind.COUNT_PHOTOS)
        topic = _overlaid(last.topic, search)
        narrowed = replace(search, among=those) if those and lists_photos else topic
        return replace(last.question, search=narrowed, refers=False), topic
    if question.kind is Kind.SAME_EVENT:
        topic = Search(when=_day_of(shown[0])) if shown else last.topic
        return Question(Kind.SHOW, topic), topic
    if not question.refers:
        return replace(question, search=search), search
    if question.kind in _ABOUT_THOSE_PHOTOS and question.order is Order.ANY and those:
        return replace(question, search=Search(subject=search.subject, among=those)), last.topic
    if THERE in question.search.places or question.search.when is THEN:
        return replace(question, search=search), search
    topic = _overlaid(last.topic, search)
    if those and (search == Search() or question.checks_those):
        return replace(question, search=replace(search, among=those)), last.topic
    return replace(question, search=topic), topic


def about_chosen(question: Question, last: Turn) -> Question | None:
    """The question, limited to the photos that the user picked. None if it names a time or a place of its own."""
    search = replace(question.search, places=tuple(place for place in question.search.places if place != THERE))
    search = replace(search, when=None) if search.when is THEN else search
    is_about_others = question.kind in (Kind.INSTEAD, Kind.SAME_EVENT) or question.order is not Order.ANY
    if is_about_others or search.when or search.places or search.before or search.after:
        return None
    those = tuple(photo.id for photo in last.answer.photos)
    subject = "" if len(those) == 1 and question.kind in SEEN_KINDS else search.subject
    kind = Kind.SHOW if question.kind is Kind.NARROW else question.kind
    return replace(question, kind=kind, search=replace(search, subject=subject, occasion="", among=those))


def needs_an_earlier_turn(question: Question) -> bool:
    search = question.search
    if question.kind is Kind.SAME_EVENT or THAT in (search.before, search.after):
        return True
    return THERE in search.places or search.when is THEN or (question.refers and search == Search())


def _filled_in(search: Search, topic: Search, shown: Sequence[Photo]) -> Search:
    that = Search(among=tuple(photo.id for photo in shown))
    place = shown[0].place if shown else None
    there = topic.places or ((place.town or place.region or place.country,) if place else (THERE,))
    return replace(
        search,
        subject=_ONES.sub(lambda _: topic.subject, search.subject).strip(),
        when=(_day_of(shown[0]) if shown else topic.when) if search.when is THEN else search.when,
        places=there if THERE in search.places else search.places,
        before=that if search.before == THAT else search.before,
        after=that if search.after == THAT else search.after,
    )


def _overlaid(old: Search, new: Search) -> Search:
    moves_in_time = new.when or new.before or new.after
    return Search(
        subject=new.subject or old.subject,
        occasion=new.occasion or old.occasion,
        when=new.when or old.when,
        places=new.places or old.places,
        people=new.people or old.people,
        written=new.written or old.written,
        without=old.without + new.without,
        not_when=new.not_when or old.not_when,
        before=new.before if moves_in_time else old.before,
        after=new.after if moves_in_time else old.after,
    )


def _day_of(photo: Photo) -> When:
    if not photo.period:
        return When((), "on that day, which has no date")
    return When((photo.period,), say_days(photo.period))
