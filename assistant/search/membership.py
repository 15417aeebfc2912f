"""Decides which photos really show a thing: a glance at all of them, then a check of those that matter most.

All figures here are log-odds that a photo shows the thing.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
import scipy  # its optimiser is slow to import, and loads on first use
from scipy.special import expit

from albums.library import Library
from assistant.search.subject_odds import SubjectOdds
from pretrained.runtime.recent import Recent
from pretrained.text.english import gist, head_noun

SURE = 3.0  # no check is needed, unless the photo supplies the answer
HOPELESS = -3.6  # no check is worth it
PLAUSIBLE = -2.5  # an estimate leaves out the long tail below it
MAX_CHECKS = 12  # for each phrase while someone waits, however large the library
MAX_THOROUGH_CHECKS = 2
LAST_RESORTS = 2  # photos by the phrase, and one more by its head noun, before “not found”
LENIENCE = 1.0
NEARLY = -1.5  # a check that fails by less is looked at closer
OPEN = 1.5  # a second look can turn a photo that is this near the line
PHRASES_DIFFER = 2.5  # the standard deviation of how far a phrase's glances are off


@dataclass(frozen=True)
class Effort:
    wanted: int | None = None  # checking stops at this many matching events; None wants all
    latest_first: bool | None = None  # which end of time matters, if one does
    thorough: bool = False  # the second look
    by_event: bool = False  # one match an event is enough
    checks: int = MAX_CHECKS
    screenshots: bool = False  # they are no sightings
    is_lenient: bool = False  # for a long description, of which BLIP denies all if one detail fails


@dataclass(frozen=True)
class Sifted:
    odds: dict[int, float] = field(default_factory=dict)
    ranks: dict[int, float] = field(default_factory=dict)
    unchecked: frozenset[int] = frozenset()
    is_estimate: bool = False


class Membership:
    def __init__(self, library: Library, subject_odds: SubjectOdds) -> None:
        self._library = library
        self.subject_odds = subject_odds
        self._checked: Recent[dict[str, float]] = Recent(256)  # by phrase, then by digest

    def sift(
        self,
        phrase: str,
        among: Sequence[int],
        effort: Effort,
        favour: Mapping[int, float] = {},
    ) -> Sifted:
        """`among` is in time order. `favour` raises a photo's rank and its turn to be checked, but not its odds."""
        denied = self.denied(phrase)
        allowed = [id for id in among if id not in denied] if denied else among
        glances = self.subject_odds.glance(phrase, allowed, HOPELESS - effort.thorough, effort.screenshots)
        ids = list(filter(glances.__contains__, allowed))
        case = _Case(self._library, ids, glances, favour, self._checked.remember(phrase, dict), effort)
        for _ in range(effort.checks):
            if (at := case.next_to_check(effort)) is None:
                break
            case.note(at, self.check(phrase, ids[at], glances[ids[at]]))
        sifted = case.verdict(effort)
        if allowed and (closer := self._looked_closer(phrase, allowed, sifted, effort)):
            ranks = {id: odds + favour.get(id, 0) for id, odds in closer.items()}
            unchecked = sifted.unchecked.difference(closer)
            sifted = Sifted(sifted.odds | closer, sifted.ranks | ranks, unchecked, sifted.is_estimate)
        return self._looked_again(phrase, sifted) if effort.thorough else sifted

    def check(self, phrase: str, id: int, glance: float | None = None) -> float:
        """The result is kept, and counts in every later sifting for the phrase."""
        if glance is None:
            glance = self.subject_odds.glance(phrase, [id], -np.inf, True).get(id, HOPELESS)
        odds = HOPELESS
        for photo in self._library.photos([id]):
            odds = self._checked.remember(phrase, dict)[photo.digest] = self.subject_odds.check(phrase, photo, glance)
        return odds

    def _looked_closer(self, phrase: str, among: Sequence[int], sifted: Sifted, effort: Effort) -> dict[int, float]:
        hidden = set() if effort.screenshots else self._library.of_kind("screenshot")
        among, likeliest = [id for id in among if id not in hidden], self.subject_odds.likeliest
        checked = sorted(sifted.odds.keys() - sifted.unchecked, key=lambda id: -sifted.odds[id])
        ids = [id for id in checked if NEARLY < sifted.odds[id] <= 0]
        if effort.latest_first is not None:
            ids = sorted(ids, key=among.index, reverse=effort.latest_first)
        ids = ids[:LAST_RESORTS]
        if max(sifted.odds.values(), default=0) <= 0:
            ids += [*likeliest(phrase, among, LAST_RESORTS), *likeliest(head_noun(phrase), among, 1)]
        better = {}
        for photo in self._library.photos(list(dict.fromkeys(ids))):
            odds = self.subject_odds.look_closer(phrase, photo)
            if odds is not None and odds > sifted.odds.get(photo.id, HOPELESS):
                better[photo.id] = odds
        return better

    def _looked_again(self, phrase: str, sifted: Sifted) -> Sifted:
        """The slow readers see the photos whose case is most open."""
        closest = sorted(sifted.odds, key=lambda id: abs(sifted.odds[id]))[:MAX_THOROUGH_CHECKS]
        photos = self._library.photos([id for id in closest if abs(sifted.odds[id]) < OPEN])
        for photo, shift in zip(photos, self.subject_odds.look_again(phrase, photos), strict=True):
            sifted.odds[photo.id] += shift
            sifted.ranks[photo.id] += shift / 2
        return sifted

    def denied(self, phrase: str) -> set[int]:
        """The photos of which the user has said that they don't show it."""
        corrections = self._library.corrections.all("not_subject")
        return {id for each in corrections if gist(each.value) == gist(phrase) for id in each.photo_ids}


class _Case:
    """The candidates for one phrase, in time order, and what is known of each."""

    def __init__(
        self,
        library: Library,
        ids: Sequence[int],
        glances: Mapping[int, float],
        favour: Mapping[int, float],
        checked: Mapping[str, float],
        effort: Effort,
    ) -> None:
        digests, events, times = (library.facet(name, ids) for name in ("digest", "event", "time"))
        self._ids = ids
        self._glances = np.array([glances[id] for id in ids])
        self._favour = np.array([favour.get(id, 0.0) for id in ids])
        self._events = np.array([events.get(id, -id) for id in ids])
        self._is_dated = np.array([id in times for id in ids], bool)
        self._is_lenient = effort.is_lenient
        self.checked = np.full(len(ids), np.nan)
        for at, id in enumerate(ids if checked else ()):
            self.note(at, checked.get(digests.get(id, ""), np.nan))

    def note(self, at: int, odds: float) -> None:
        self.checked[at] = max(odds, (odds + self._glances[at]) / 2 + LENIENCE) if self._is_lenient else odds

    def next_to_check(self, effort: Effort) -> int | None:
        """The photo that is likeliest to change the answer."""
        odds, matched = self._odds(), self.checked > 0
        is_open = np.isnan(self.checked) & (odds > HOPELESS - effort.thorough)
        if effort.by_event or effort.wanted:
            is_open &= ~np.isin(self._events, self._events[matched])
        if not effort.wanted:
            weakest = _best(-odds, is_open & (odds >= SURE))  # look-alikes can all seem sure
            is_vouched_for = weakest is None or (matched & (self._glances <= self._glances[weakest])).any()
            return _best(odds, is_open & (odds < SURE)) if is_vouched_for else weakest
        if effort.latest_first is None or not self._is_dated.any():
            is_enough = len(set(self._events[matched])) >= effort.wanted
            rivals = self._glances + self._favour > (self._ranks()[matched].max() if is_enough else -np.inf)
            least = 0 if is_enough else PLAUSIBLE if matched.any() else -np.inf
            return _best(odds + self._favour, is_open & rivals & (odds > least))
        nearness = np.arange(len(odds)) * (1 if effort.latest_first else -1)
        ends = sorted({self._events[at]: nearness[at] for at in np.flatnonzero(matched & self._is_dated)}.values())
        is_open &= self._is_dated & (nearness > (ends[-effort.wanted] if len(ends) >= effort.wanted else -np.inf))
        return _best(nearness, is_open & (odds > 0)) if (is_open & (odds > 0)).any() else _best(odds, is_open)

    def verdict(self, effort: Effort) -> Sifted:
        odds, is_open = self._odds(), np.isnan(self.checked)
        in_doubt = is_open & (odds > PLAUSIBLE) & (odds < SURE)
        if effort.wanted or effort.by_event:
            is_estimate = self.next_to_check(effort) is not None and bool((in_doubt & (odds > -1)).any())
        elif is_estimate := float(expit(-abs(odds[in_doubt])).sum()) >= 0.5:
            # As many of the unchecked count as are expected to match.
            expected = round(float(expit(odds[is_open & (odds > PLAUSIBLE)]).sum()))
            likeliest_first = np.flatnonzero(is_open)[np.argsort(-odds[is_open], kind="stable")]
            counted, left_out = np.split(likeliest_first, [expected])
            odds[counted], odds[left_out] = np.maximum(odds[counted], 0.01), np.minimum(odds[left_out], -0.01)
        by_id = [dict(zip(self._ids, each.tolist(), strict=True)) for each in (odds, self._ranks())]
        return Sifted(by_id[0], by_id[1], frozenset(np.array(self._ids)[is_open].tolist()), is_estimate)

    def _ranks(self) -> np.ndarray:
        return np.where(np.isnan(self.checked), self._glances, (self._glances + self.checked) / 2) + self._favour

    def _odds(self) -> np.ndarray:
        """The checked photos calibrate the rest: where glances proved too hopeful for this phrase, all are lowered."""
        is_checked = ~np.isnan(self.checked)
        seen, glances = expit(self.checked[is_checked]), self._glances[is_checked]
        shift = scipy.optimize.brentq(lambda by: (seen - expit(glances + by)).sum() - by / PHRASES_DIFFER**2, -1e4, 1e4)
        return np.where(is_checked, self.checked, self._glances + shift)


def _best(scores: np.ndarray, among: np.ndarray) -> int | None:
    return int(np.where(among, scores, -np.inf).argmax()) if among.any() else None
