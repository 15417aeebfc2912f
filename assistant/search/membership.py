"""Decides which photos really show a thing: a glance at all of them, then a check of those in doubt."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

from albums.library import Library
from albums.photo import Photo
from assistant.question import Order
from assistant.search.subject_odds import SubjectOdds
from pretrained.words import fold

CERTAIN = 10.0  # all figures here are log-odds that a photo shows the thing
SURE = 3.0  # at a glance; no check is needed
HOPELESS = -4.5  # at a glance; no check is worth it
MAX_CHECKS = 12  # for each phrase, however large the library
MAX_THOROUGH_CHECKS = 4


@dataclass(frozen=True)
class Effort:
    wanted: int | None = None  # checking stops at this many matches
    order: Order = Order.ANY  # which end of time to start from
    thorough: bool = False  # the second look
    by_event: bool = False  # one match an event is enough


@dataclass(frozen=True)
class Match:
    photo: Photo
    odds: float = CERTAIN
    rank: float = 0.0  # how well it fits, among photos that all show the thing


@dataclass(frozen=True)
class Sifted:
    matches: tuple[Match, ...] = ()  # best first
    doubtful: tuple[Match, ...] = ()
    cut_short: bool = False


class Membership:
    def __init__(self, library: Library, subject_odds: SubjectOdds) -> None:
        self._library = library
        self._subject_odds = subject_odds

    def sift(self, phrase: str, among: Sequence[int], effort: Effort) -> Sifted:
        denied = self._denied(phrase) | (set() if "screenshot" in phrase.lower() else self._library.screenshots())
        allowed = [id for id in among if id not in denied] if denied else among
        glances = self._subject_odds.glance(phrase, allowed, HOPELESS - effort.thorough)
        photos = self._library.photos(list(glances))
        queue = _in_order([Match(photo, glances[photo.id], glances[photo.id]) for photo in photos], effort.order)
        weighed, cut_short = self._check(phrase, queue, effort)
        if effort.thorough:
            weighed = self._look_again(phrase, weighed)
        weighed.sort(key=lambda match: -match.rank)
        return Sifted(
            tuple(match for match in weighed if match.odds > 0),
            tuple(sorted((match for match in weighed if match.odds <= 0), key=lambda match: -match.odds)),
            cut_short,
        )

    def _check(self, phrase: str, queue: list[Match], effort: Effort) -> tuple[list[Match], bool]:
        weighed: list[Match] = []
        checks, matches, cut_short = 0, 0, False
        events = set()
        for match in queue:
            is_needed = matches < (effort.wanted or math.inf) and match.photo.event not in events
            if is_needed and match.odds < SURE:
                if checks < MAX_CHECKS:
                    odds = self._subject_odds.check(phrase, match.photo, match.odds)
                    match, checks = Match(match.photo, odds, (match.rank + odds) / 2), checks + 1
                else:
                    cut_short = cut_short or match.odds > -1 or weighed[-1].odds > 0
            weighed.append(match)
            if match.odds > 0:
                matches += 1
                events |= {match.photo.event} - {None} if effort.by_event else set()
        return weighed, cut_short

    def _look_again(self, phrase: str, weighed: list[Match]) -> list[Match]:
        """The slow witnesses see the photos whose case is most open."""
        weighed = sorted(weighed, key=lambda match: abs(match.odds))
        open_cases = [match for match in weighed[:MAX_THOROUGH_CHECKS] if abs(match.odds) < SURE]
        shifts = self._subject_odds.look_again(phrase, [match.photo for match in open_cases])
        again = [replace(m, odds=m.odds + by, rank=m.rank + by / 2) for m, by in zip(open_cases, shifts, strict=True)]
        return again + [match for match in weighed if match not in open_cases]

    def _denied(self, phrase: str) -> set[int]:
        """The photos of which the user has said that they don't show it."""
        return {
            id
            for correction in self._library.corrections.all()
            if correction.kind == "not_subject" and _gist(correction.value) == _gist(phrase)
            for id in correction.photo_ids
        }


def _in_order(matches: list[Match], order: Order) -> list[Match]:
    """For "first" and "last", the likely ones go by date, so that the long tail cannot use up the checks."""
    best_first = sorted(matches, key=lambda match: -match.odds)
    if order is Order.ANY:
        return best_first
    reach = sum(match.odds >= SURE for match in matches) + MAX_CHECKS
    dated = [match for match in best_first[:reach] if match.photo.taken]
    by_date = sorted(dated, key=lambda match: match.photo.taken or "", reverse=order is Order.LAST)
    return by_date + [match for match in best_first[:reach] if not match.photo.taken] + best_first[reach:]


def _gist(phrase: str) -> list[str]:
    return [word.removesuffix("s") for word in fold(phrase).split()]
