"""Finds the photos that a plan means: the limits first, then the occasion, then what must be seen."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import timedelta

from albums.photo import Period
from assistant.documents.topics import kind_of_document, names_a_document
from assistant.plan import (
    LOOKING,
    PLACE_UNITS,
    Among,
    AnyOf,
    At,
    Beside,
    During,
    Filter,
    Has,
    Not,
    Occasion,
    Output,
    Perhaps,
    Plan,
    Says,
    Shows,
    UnclearError,
    Unit,
    Whereabouts,
    With,
)
from assistant.search import limits
from assistant.search.found import OCCASION_GAP, Found
from assistant.search.groups import Grouping
from assistant.search.membership import MAX_CHECKS, SURE, Effort, Membership, Sifted
from assistant.search.names import is_called
from assistant.search.recollection import Recollection
from assistant.search.writing import Writing
from assistant.wording import say_days, say_filters
from pretrained.text.english import content_words, holds_a_name, is_ordinary

HEDGE = 2.0  # what a hedged limit adds to the rank of the photos within it
AS_GOOD = 2.0  # in rank: with details to go by, only matches this near the best are the one remembered
CLEARLY_WRITTEN = 1.5  # log-odds that a page is the one meant
LIKELY_TO_HOLD_TEXT, READ_ON_DEMAND, MOST_DOCUMENTS, PAGES_TRIED = 200, 4, 30, 2  # photos
_OF_ONE = LOOKING | {Output.WHEN, Output.WHERE, Output.WHETHER, Output.LENGTH, Output.GAP, Output.DETAIL}
_RECALLING = _OF_ONE - {Output.WHETHER} | {Output.SHOW}


class PhotoFinder:
    def __init__(self, grouping: Grouping, membership: Membership, writing: Writing) -> None:
        self.grouping = grouping
        self._library = grouping.library
        self._membership = membership
        self._recollection = Recollection(self._library, membership.subject_odds)
        self._writing = writing

    def find(self, plan: Plan, rejections: int = 0, checks: int = MAX_CHECKS) -> Found:
        """Before the picks. A photo that would supply an answer is checked, and if it fails, so is the next."""
        effort = _effort(plan, rejections, checks)
        found = self._filtered(plan, effort)
        if not found.ids and (unread := self._worth_reading(plan)):
            self._writing.read(unread)
            found = self._filtered(plan, effort)
        return self._at_moments(self._with_suppliers_checked(found, effort, rejections))

    def _with_suppliers_checked(self, found: Found, effort: Effort, rejections: int) -> Found:
        for _ in range(2 * MAX_CHECKS):
            if not (suppliers := [id for id in _suppliers(found, rejections) if id in found.unchecked]):
                return found
            self._membership.check(found.unchecked[suppliers[0]], suppliers[0])
            found = self._filtered(found.plan, replace(effort, checks=0))
        return replace(found.keeping(set(found.ids) - set(found.unchecked)), is_estimate=True)

    def by_writing(self, plan: Plan, least: float, needs_echo: bool) -> Found:
        """The likeliest pages. With `needs_echo`, no model loads unless a word of the question is written somewhere."""
        found = replace(self._filtered(replace(plan, output=Output.SHOW), Effort()), plan=plan)
        is_echoed = not needs_echo or self._writing.echo(plan.said, found.ids)
        odds = self._writing.odds(plan.said, found.ids) if is_echoed else {}
        least = max(least, max(odds.values(), default=0) - AS_GOOD)
        best = [id for id in sorted(odds, key=lambda id: -odds[id])[:PAGES_TRIED] if odds[id] > least]
        names = " ".join(filter(str.istitle, plan.thing.split()))
        odds = {id: odds[id] for id in best if self._writing.is_about(names if odds[id] > SURE else plan.thing, id)}
        return self._at_moments(replace(found.keeping(set(odds)), odds=odds, ranks=odds))

    def picked(self, plan: Plan) -> Found:
        return self.find(plan).after_picks()

    def _worth_reading(self, plan: Plan) -> list[int]:
        """Where words may be what is missing, a few more photos are read."""
        sought = plan.subject or " ".join(each.words for each in plan.every(Says))
        if not sought or not (
            plan.output is Output.READ or plan.has(Says) or not all(map(is_ordinary, sought.split()))
        ):
            return []
        plain = tuple(each for each in plan.filters if not _cost(each) and not isinstance(each, Says))
        ids = self._library.unread(LIKELY_TO_HOLD_TEXT, self._filtered(Plan(Output.SHOW, plain), Effort()).ids)
        fits = self._membership.subject_odds.fits(sought, ids) if ids else []
        return [id for _, id in sorted(zip(fits, ids, strict=True), reverse=True)[:READ_ON_DEMAND]]

    def _at_moments(self, found: Found) -> Found:
        plan, library = found.plan, self._library
        if not (videos := sorted(library.of_kind("video").intersection([*found.ids, *found.odds]))):
            return found
        moments = dict(pair for each in plan.every(Among) for pair in each.moments)
        moments |= self._membership.subject_odds.moments(plan.subject, videos) if plan.subject else {}
        if words := plan.said * (plan.output is Output.READ) or " ".join(each.words for each in plan.every(Says)):
            moments |= self._writing.moments(words, videos)
        for person in plan.every(With)[: not plan.subject]:
            faces = library.faces.in_photos(videos)
            moments |= {face.photo: face.second for face in faces if is_called(face.name or "", person.person)}
        return replace(found, moments=moments)

    def _filtered(self, plan: Plan, effort: Effort) -> Found:
        found = Found(plan, self.grouping, self._library.select())
        is_seen = plan.has(Shows)
        # A wrong idea of where home is must not hide a thing.
        filters = [Perhaps(each) if is_seen and isinstance(each, Whereabouts) else each for each in plan.filters]
        hedges = [each.filter for each in filters if isinstance(each, Perhaps)]
        hedged = [self._narrowed(found, each, effort, {}).ids for each in hedges]
        favour = _added(*(dict.fromkeys(ids, HEDGE) for ids in hedged if is_seen))
        firm = sorted((each for each in filters if not isinstance(each, Perhaps)), key=_cost)
        for each in firm:
            is_last = each is firm[-1]
            found = self._narrowed(found, each, effort if is_last else replace(effort, wanted=None), favour)
        if plan.output is Output.READ and not plan.has(Shows, Among):  # "what was my high score?"
            found = (
                _judged(found, plan.said, self._written(plan.said, plan.thing, found)) if len(found.ids) > 1 else found
            )
        for hedge, ids in zip(hedges, hedged, strict=True):
            inside = found.keeping(ids)
            if inside.ids and (not is_seen or found.best_first()[0] in inside.ids):
                found = inside
            elif found.ids:
                found = replace(found, notes=(*found.notes, f"It doesn't seem to be{say_filters([hedge])}."))
        return self._with_every_option(found, effort)

    def _narrowed(self, found: Found, each: Filter, effort: Effort, favour: Mapping[int, float]) -> Found:
        match each:
            case Shows():
                return self._seen_or_written(found, each, effort, favour)
            case Occasion():
                return self._at_occasion(found, each, effort)
            case AnyOf(options):
                return _joined(found, [self._narrowed(found, option, effort, favour) for option in options])
            case Not(denied):
                return self._without(found, denied, effort)
            case Perhaps(hedged):
                return self._narrowed(found, hedged, effort, favour)
            case Beside():
                return self._beside(found, each)
            case Says(words):
                return found.keeping(self._writing.saying(words) | self._library.with_words(words, ("caption",)))
        return found.keeping(limits.within(self._library, each))

    def _seen_or_written(self, found: Found, shows: Shows, effort: Effort, favour: Mapping[int, float]) -> Found:
        """A receipt from the bakery shows no bakery, but says so. A name counts wherever it is written."""
        plan, words = found.plan, shows.phrase.split()
        said = plan.said or " ".join([shows.phrase, *shows.extras])
        is_of_text = plan.output is Output.READ or (names_a_document(shows.phrase) and len(content_words(said)) > 1)
        written = self._written(said, shows.phrase, found) if is_of_text else Sifted()
        if max(written.odds.values(), default=0) > CLEARLY_WRITTEN and not effort.thorough:
            return _judged(found, shows.phrase, written)
        seen = self._showing(found, shows, effort, favour)
        if plan.output is Output.READ and (kind := kind_of_document(shows.phrase)):  # all receipts look alike
            seen = seen.keeping([id for id in seen.best_first()[:MOST_DOCUMENTS] if self._writing.is_about(kind, id)])
        names = [word for word in words if not is_ordinary(word) or (word[0].isupper() and len(words) < 4)]
        if names and not is_of_text and len(content_words(shows.phrase)) <= len(names) + 1:
            named = dict.fromkeys(self._writing.saying(" ".join(names)).intersection(found.ids), SURE)
            written = Sifted(named, named)
        return _joined(found, [seen, _judged(found, shows.phrase, written)]) if written.odds else seen

    def _written(self, said: str, about: str, found: Found) -> Sifted:
        odds = self._writing.odds(said, found.ids)
        likely = sorted((id for id in odds if odds[id] > 0), key=lambda id: -odds[id])[:MOST_DOCUMENTS]
        odds = {id: odds[id] for id in likely if self._writing.is_about(about, id)}
        best = max(odds.values(), default=0.0)
        return Sifted(
            {id: min(each, each - best + AS_GOOD) for id, each in odds.items()}
            | {id: best for id in odds if odds[id] == best},
            odds,
        )

    def _showing(self, found: Found, shows: Shows, effort: Effort, favour: Mapping[int, float]) -> Found:
        is_of_one = found.plan.output in _OF_ONE
        suited = self._suited(found, shows, effort)
        details = self._recollection.support(shows, found.ids, effort.screenshots)
        favour = _added(favour, details, suited if is_of_one else {})
        effort = replace(effort, is_lenient=shows.is_recalled and not holds_a_name(shows.phrase))
        sifted = self._membership.sift(shows.phrase, found.ids, effort, favour)
        best = max(suited, key=(favour if is_of_one else suited).__getitem__, default=0)
        if best and sifted.odds.get(best, 0) <= 0 and (odds := self._recollection.odds(shows, best)):
            odds_of, ranks = sifted.odds | {best: odds}, sifted.ranks | {best: favour[best]}
            sifted = replace(sifted, odds=odds_of, ranks=ranks, unchecked=sifted.unchecked - {best})
        seen = _judged(found, shows.phrase, sifted)
        if (shows.extras or (shows.is_recalled and is_of_one)) and seen.ids:
            highest = max(seen.ranks[id] for id in seen.ids)
            return seen.keeping([id for id in seen.ids if seen.ranks[id] >= highest - 2 * AS_GOOD])
        return seen

    def _suited(self, found: Found, shows: Shows, effort: Effort) -> dict[int, float]:
        """How well the whole message suits the likeliest photos, if it is after one of them."""
        if not shows.told or found.plan.picks or found.plan.output not in _RECALLING:
            return {}
        screenshots = set() if effort.screenshots else self._library.of_kind("screenshot")
        barred = self._membership.denied(shows.phrase) | screenshots
        return self._recollection.favour(shows, [id for id in found.ids if id not in barred])

    def _at_occasion(self, found: Found, occasion: Occasion, effort: Effort) -> Found:
        """A photo that shows the occasion speaks for every photo of its event."""
        sifted = self._membership.sift(occasion.phrase, found.ids, replace(effort, wanted=None, by_event=True))
        events = self._library.facet("event", found.ids)
        witnesses = {events.get(id, -id): id for id in sorted(sifted.odds, key=sifted.odds.__getitem__)}
        spoken_for = {id: witnesses[event] for id in found.ids if (event := events.get(id, -id)) in witnesses}
        whole = Sifted(
            {id: sifted.odds[witness] for id, witness in spoken_for.items()},
            {id: sifted.ranks[witness] - 1e-3 * (id != witness) for id, witness in spoken_for.items()},
            sifted.unchecked.intersection(witnesses.values()),
            sifted.is_estimate,
        )
        there = _judged(found, occasion.phrase, whole)
        if not found.plan.has(Shows):
            return there
        if not there.ids and not occasion.phrase.islower():  # no photo need show that it is from "ACL 2024"
            return replace(found, notes=(*found.notes, f"I can't tell whether it is from “{occasion.phrase}”."))
        # The thing asked about may be from a day of the safari on which nothing looks like one.
        spans = filter(None, (self.grouping.span(group.ids) for group in there.groups(Unit.OCCASION)))
        reach = OCCASION_GAP if len(set(map(events.get, there.ids))) > 1 else timedelta(0)
        days = tuple(Period(span.first - reach, span.last + reach) for span in spans)[:200]
        return found.keeping(limits.within(self._library, During(days, "")).union(there.ids))

    def _without(self, found: Found, denied: Filter, effort: Effort) -> Found:
        having = self._narrowed(Found(Plan(Output.SHOW, (denied,)), self.grouping, found.ids), denied, effort, {})
        known = limits.knowable(self._library, denied)
        rest = found.keeping((set(found.ids) if known is None else known) - set(having.ids))
        against = {id: min(found.odds.get(id, -odds), -odds) for id, odds in having.odds.items()}
        return replace(rest, odds={**found.odds, **against}, is_estimate=found.is_estimate or having.is_estimate)

    def _beside(self, found: Found, limit: Beside) -> Found:
        anchor = self.picked(limit.anchor)
        if not anchor.ids:
            raise UnclearError(f"I found no photos{say_filters(limit.anchor.filters)}, so I can't tell when that was.")
        is_whole = anchor.picked or all(isinstance(each, Has) for each in limit.anchor.filters)  # "before the Nikon"
        is_one = anchor.occasions and not is_whole and (anchor.ranks or limit.side != "during")
        ids = anchor.occasions[0].ids if is_one and limit.unit is not Unit.PHOTO else anchor.ids
        allowed = limits.beside(self.grouping, limit, ids)
        for pick in found.plan.picks[:1] if limit.side != "during" else ():  # the next town is another town
            is_again = pick.unit is Unit.OCCASION and pick.label != "nearest"
            if is_again or pick.unit in PLACE_UNITS | {Unit.TRIP}:
                values = self.grouping.values(Unit.EVENT if is_again else pick.unit, self._library.select())
                own = {values[id] for id in ids if id in values}
                allowed = {id for id in allowed if values.get(id) not in own}
        if is_one and anchor.occasions[1:] and (days := self.grouping.span(ids)):
            found = replace(found, notes=(*found.notes, f"Of several matches, I took the one {say_days(days)}."))
        return found.keeping(allowed)

    def _with_every_option(self, found: Found, effort: Effort) -> Found:
        """ "Both" keeps the groups that have photos of every option. A plain "and" prefers them for a single answer."""
        plan = found.plan
        for each in (each for each in plan.filters if isinstance(each, AnyOf) and each.link != "or"):
            is_single = plan.output in _OF_ONE and not (plan.many or plan.picks)
            if not found.ids or (each.link == "and" and not is_single):
                continue
            options = [set(self._narrowed(found, option, effort, {}).ids) for option in each.options]
            if plan.output is Output.WHETHER:
                missing = [option for option, ids in zip(each.options, options, strict=True) if not ids]
                notes = [f"There are none{say_filters([option])}." for option in missing]
                firsts = {found.best_first(list(ids))[0]: 1e3 for ids in options if ids}  # evidence for each
                found = replace(found, ids=[] if missing else found.ids, notes=(*found.notes, *notes))
                found = replace(found, ranks={**found.ranks, **firsts})
                continue
            groups = found.groups(_unit_of_both(plan, each))
            whole = {id for group in groups if all(ids.intersection(group.ids) for ids in options) for id in group.ids}
            found = found.keeping(whole) if whole or each.link == "both" else found
        return found


def _unit_of_both(plan: Plan, both: AnyOf) -> Unit:
    if plan.unit not in (None, Unit.PHOTO):
        return plan.unit or Unit.PHOTO
    if plan.output in (Output.SHOW, Output.COUNT):
        return Unit.DECADE if isinstance(both.options[0], At | During) else Unit.PHOTO
    return {Output.WHERE: Unit.TOWN, Output.WHO: Unit.PERSON}.get(plan.output, Unit.OCCASION)


def _effort(plan: Plan, rejections: int, checks: int) -> Effort:
    wanted, latest_first = (1 + rejections if plan.output in _OF_ONE and not plan.many else None), None
    for pick in plan.picks[:1]:
        is_by_time = pick.order.by is Unit.TIME and pick.unit in (Unit.PHOTO, Unit.OCCASION)
        wanted = pick.start + pick.count + rejections if is_by_time else None
        latest_first = pick.order.descending if is_by_time else None
    asks_for_them = any(each.condition.values == ("screenshot",) for each in plan.every(Has))
    screenshots = asks_for_them or names_a_document(plan.subject) or plan.output is Output.READ or plan.has(Says)
    return Effort(wanted, latest_first, rejections > 0, checks=checks, screenshots=screenshots)


def _suppliers(found: Found, rejections: int) -> list[int]:
    """The photos on which the answer and its runners-up would rest."""
    if not found.unchecked:
        return []
    if found.plan.picks:
        groups = [each.group for skipped in range(rejections + 1) for each in found.after_picks(skipped).picked[:3]]
        return [found.best_first(group.ids)[0] for group in groups]
    leaders = [found.best_first(group.ids)[0] for group in found.occasions[: rejections + 1]]
    return [*found.best_first()[:1], *leaders]


def _cost(each: Filter) -> int:
    if isinstance(each, AnyOf):
        return max(map(_cost, each.options))
    if isinstance(each, Not):
        return 3 * bool(_cost(each.filter))
    return {Occasion: 1, Shows: 2}.get(type(each), 0)


def _added(*favours: Mapping[int, float]) -> dict[int, float]:
    total: dict[int, float] = defaultdict(float)
    for id, amount in (pair for favour in favours for pair in favour.items()):
        total[id] += amount
    return total


def _judged(found: Found, phrase: str, sifted: Sifted) -> Found:
    odds = {id: min(odds, found.odds.get(id, odds)) for id, odds in sifted.odds.items()}
    return replace(
        found.keeping([id for id, value in odds.items() if value > 0]),
        odds=odds,
        ranks={id: rank + found.ranks.get(id, 0) for id, rank in sifted.ranks.items()},
        unchecked={**found.unchecked, **{id: phrase for id in sifted.unchecked if odds[id] > 0}},
        is_estimate=found.is_estimate or sifted.is_estimate,
    )


def _joined(found: Found, options: Sequence[Found]) -> Found:
    def highest(mappings: list[Mapping[int, float]]) -> dict[int, float]:
        return dict(sorted((pair for mapping in mappings for pair in mapping.items()), key=lambda pair: pair[1]))

    settled = {id for option in options for id in option.ids if id not in option.unchecked}
    return replace(
        found.keeping({id for option in options for id in option.ids}),
        odds=highest([option.odds for option in options]),
        ranks=highest([option.ranks for option in options]),
        unchecked={id: phrase for option in options for id, phrase in option.unchecked.items() if id not in settled},
        is_estimate=any(option.is_estimate for option in options),
    )
