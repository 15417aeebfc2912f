"""Finds the photos that a search means: limits first, then the occasion, then the subject."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date, timedelta

from albums.library import Library
from albums.overview import away_from_home
from albums.photo import Limits, Period, Photo
from assistant.question import Order, Search
from assistant.search.membership import Effort, Match, Membership, Sifted
from assistant.search.names import Names
from assistant.search.timeline import OCCASION_GAP, TRIP_GAP, runs, span
from pretrained.english import singular
from pretrained.words import fold

_TRAVEL = frozenset(["trip", "holiday", "vacation", "visit", "stay", "weekend", "journey", "getaway", "time", "travel"])


@dataclass(frozen=True)
class Found:
    """The photos that match, best first, and those that nearly did."""

    search: Search
    matches: tuple[Match, ...] = ()
    doubtful: tuple[Match, ...] = ()
    cut_short: bool = False  # some photos that might match were not checked

    @property
    def photos(self) -> list[Photo]:
        return [match.photo for match in self.matches]

    @property
    def gap(self) -> timedelta | None:
        """The longest pause within one of the occasions that this search finds."""
        if self.search.subject:
            return None
        return OCCASION_GAP if _seen_occasion(self.search) else TRIP_GAP


class PhotoFinder:
    def __init__(self, library: Library, membership: Membership) -> None:
        self._library = library
        self._membership = membership
        self._names = Names(library)

    def find(self, search: Search, effort: Effort) -> Found:
        among, landmarks = self._within_limits(search, effort.order)
        if landmarks:  # a place that no photo is located at or tagged with may still be seen in one
            known = tuple(place for place in search.places if place not in landmarks)
            search = replace(search, places=known, subject=", ".join(filter(None, [search.subject, *landmarks])))
        cut_short = False
        best_first: dict[int, Match] = {}
        if occasion := _seen_occasion(search):
            outings = self._outings(occasion, among, replace(effort, wanted=None) if search.subject else effort)
            best_first, cut_short = {match.photo.id: match for match in outings.matches}, outings.cut_short
            among = [id for id in among if id in best_first]
            if not among:
                return Found(search, (), () if search.subject else outings.doubtful, cut_short)
        elif search.occasion and not search.places:
            among = list(filter(away_from_home(self._library).__contains__, among))
        if search.subject:
            wanted = replace(effort, wanted=None) if search.without else effort
            sifted = self._membership.sift(search.subject, among, wanted)
        else:
            plain = [Match(photo) for photo in self._library.photos(among)]
            sifted = Sifted(tuple(best_first.values()) or tuple(plain))
        for thing in search.without:
            sifted = self._without(thing, sifted, effort)
        return Found(search, sifted.matches, sifted.doubtful, cut_short or sifted.cut_short)

    def _within_limits(self, search: Search, order: Order) -> tuple[list[int], list[str]]:
        """The ids that the dates, places and names allow, and the places that mean nothing to the library."""
        among = self._library.select() if search.among is None else list(search.among)
        allowed = [self._names.showing(person) for person in search.people]
        landmarks = []
        for place in search.places:
            if (there := self._names.at(place)) or self._names.is_place(place):
                allowed.append(there)
            else:
                landmarks.append(place)
        if search.written:
            allowed.append(self._library.with_words(search.written, ("read_text", "caption")))
        if search.when:
            allowed.append(self._during(*search.when.periods))
        if search.not_when:
            allowed.append(self._during(Period(date.min, date.max)) - self._during(*search.not_when.periods))
        for anchor, is_before in ((search.before, True), (search.after, False)):
            if anchor:
                allowed.append(self._beside(anchor, is_before, same_day=order is Order.ANY))
        for ids in allowed:
            among = [id for id in among if id in ids]
        return among, landmarks

    def _during(self, *periods: Period) -> set[int]:
        return set(self._library.select(Limits(periods))) if periods else set()

    def _beside(self, anchor: Search, is_before: bool, same_day: bool) -> set[int]:
        """The photos before or after an event. "The next time" means another day, so `same_day` is off for that."""
        event = next(iter(occasions(self.find(anchor, Effort(wanted=1)), Order.ANY)), [])
        if not (days := span(event)):
            return set()
        edge, day = (days.first if is_before else days.last), timedelta(1)
        found = self._during(Period(date.min, edge - day) if is_before else Period(edge + day, date.max))
        times = [photo.taken for photo in event if photo.taken and "T" in photo.taken]
        if same_day and len(times) == len(event):
            for photo in self._library.photos(list(self._during(Period(edge, edge)))):
                taken = photo.taken or ""
                if "T" in taken and (taken < min(times) if is_before else taken > max(times)):
                    found.add(photo.id)
        return found

    def _outings(self, occasion: str, among: Sequence[int], effort: Effort) -> Sifted:
        """A photo that shows the occasion speaks for every photo of its event."""
        sifted = self._membership.sift(occasion, among, replace(effort, wanted=None, by_event=True))
        allowed, seen = set(among), set()

        def whole_events(matches: Sequence[Match]) -> tuple[Match, ...]:
            members = []
            for match in matches:
                event = match.photo.event
                neighbours = [] if event is None else self._library.event_photos(event)
                ids = [id for id in dict.fromkeys([match.photo.id, *neighbours]) if id in allowed and id not in seen]
                seen.update(ids)
                members += [replace(match, photo=photo) for photo in self._library.photos(ids)]
            return tuple(members)

        return Sifted(whole_events(sifted.matches), whole_events(sifted.doubtful), sifted.cut_short)

    def _without(self, thing: str, sifted: Sifted, effort: Effort) -> Sifted:
        ids = [match.photo.id for match in sifted.matches]
        if self._names.is_person(thing):
            named = self._names.showing(thing)
            return replace(sifted, matches=tuple(match for match in sifted.matches if match.photo.id not in named))
        if fold(thing) in self._library.place_names():  # a photo with no location is not known to be elsewhere
            there = self._names.at(thing)
            elsewhere = (match for match in sifted.matches if match.photo.place and match.photo.id not in there)
            return replace(sifted, matches=tuple(elsewhere))
        showing = self._membership.sift(thing, ids, Effort(thorough=effort.thorough))
        against = {match.photo.id: -match.odds for match in showing.matches + showing.doubtful}
        weighed = [
            replace(match, odds=min(match.odds, against.get(match.photo.id, match.odds))) for match in sifted.matches
        ]
        return Sifted(
            tuple(match for match in weighed if match.odds > 0),
            sifted.doubtful + tuple(match for match in weighed if match.odds <= 0),
            sifted.cut_short or showing.cut_short,
        )


def occasions(found: Found, order: Order) -> list[list[Photo]]:
    """The dated matches, an occasion at a time: in the order asked for, else the best match first, else the latest."""
    groups = runs(found.photos, found.gap)
    rank = {match.photo.id: match.rank for match in found.matches}
    groups = [sorted(group, key=lambda photo: -rank[photo.id]) for group in groups]
    if order is Order.FIRST:
        return groups
    if order is Order.LAST:
        return groups[::-1]
    return sorted(groups, key=lambda group: rank[group[0].id])[::-1]


def _seen_occasion(search: Search) -> str:
    """Nothing in a photo shows that it is from a trip: only its date and place do."""
    return "" if singular(fold(search.occasion)) in _TRAVEL else search.occasion
