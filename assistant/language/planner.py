"""From a tagged question to its plan."""

import re
from dataclasses import dataclass, replace
from datetime import timedelta

from assistant.language import asking, references
from assistant.language.accounting import accounted_for
from assistant.language.filters import FilterReader, bare
from assistant.language.marks import mended
from assistant.language.picks import MEASURES, read_order, read_picks
from assistant.language.ranks import TRAVEL, is_plural_unit, read_unit
from assistant.language.references import Turn
from assistant.language.tags import Part, Role, Span, Tagged
from assistant.plan import (
    COMPARING,
    LOOKING,
    PLACE_UNITS,
    Among,
    AnyOf,
    Beside,
    Filter,
    Has,
    Not,
    Occasion,
    Order,
    Output,
    Pick,
    Plan,
    Shows,
    UnclearError,
    Unit,
    Whereabouts,
)
from pretrained.text.english import is_noun
from pretrained.text.words import with_digits

_SIDES = (Part.A, Part.B)
_OF_ONE_THING = LOOKING | {Output.WHEN, Output.WHERE, Output.WHO, Output.DETAIL, Output.GAP, Output.LENGTH}
TO_SEE = re.compile(r"\b(show|see|find|pull|open|display|bring|get)\b")
_APART = re.compile(r"\b(\d{1,3}|a) (day|week|month|year)s? (?:before|after|later|earlier|prior)")
_REACHES = {r"just|right|immediately|straight|shortly|soon": timedelta(days=1), r"week": timedelta(days=7)}


@dataclass(frozen=True)
class Planner:
    filters: FilterReader
    frame_words: frozenset[str]
    last: Turn | None

    def plan(self, tagged: Tagged, output: Output) -> Plan:
        output = asking.output_meant(tagged, output)
        tagged = accounted_for(mended(tagged.only(*set(Part) - {Part.ALSO}), output), output, self.frame_words)
        if any(span.part in _SIDES for span in tagged.spans):
            return self._with_sides(tagged, output)
        if output in COMPARING:
            raise UnclearError("I didn't catch which two things to compare. Try “more photos in 2018 or in 2019?”.")
        return self._completed(self.part(tagged, output), tagged)

    def part(self, tagged: Tagged, output: Output) -> Plan:
        """The filters and picks of some words, with their "not", "before" and "after"."""
        main = tagged.only(Part.MAIN)
        picked = [] if output is Output.TABLE else read_picks(main, output)
        filters = self.filters.read(main)
        if any(each.pick.order.by is Unit.DISTANCE for each in picked):  # "the furthest from home"
            filters = [each for each in filters if each != Whereabouts("home")]
        filters += self._pointed(main, output, filters, has_picks=bool(picked))
        for words in _runs(tagged, Part.NOT):
            denied = self.filters.read(words, is_denied=True) + self._pointed(words, Output.SHOW, [], False)
            denied = denied or [
                Shows(word) for word in words.words if word.lower() not in self.frame_words and is_noun(word)
            ]
            if not denied:
                raise UnclearError(f"I didn't catch what to leave out in “{' '.join(words.words)}”.")
            filters += [Not(each) for each in denied]
        for part in (Part.BEFORE, Part.AFTER, Part.DURING):
            filters += [each for words in _runs(tagged, part) for each in self._beside(words, part, main)]
        plan = Plan(output, tuple(filters), tuple(each.pick for each in picked))
        if (scopes := [each.pick for each in picked if each.is_scope]) and (plan.has(Shows) or output in LOOKING):
            where = Plan(Output.WHEN, tuple(each for each in filters if not isinstance(each, Shows)), tuple(scopes))
            seen: list[Filter] = [each for each in filters if isinstance(each, Shows)]
            plan = Plan(
                output,
                (Beside("during", where, Unit.PHOTO), *seen),
                tuple(each.pick for each in picked if not each.is_scope),
            )
        nouns = [each.noun for each in picked if each.noun]
        return self._with_unit(plan, main, nouns)

    def _pointed(self, tagged: Tagged, output: Output, own: list[Filter], has_picks: bool) -> list[Filter]:
        pointed: list[Filter] = []
        for span in tagged.having(Role.REF):
            is_inner = any(
                tagged.place_of(seen) < tagged.place_of(span) for seen in tagged.having(Role.SEE, Role.EVENT)
            )
            if own and (not self.last or (is_inner and span.lower in ("it", "that", "they", "its", "he", "she"))):
                continue
            if not self.last:
                raise UnclearError(references.WHICH_PHOTO)
            if photos := self.last.pointed_at(span.text):
                pointed.append(references.those(photos))
            elif around := references.in_time_or_place(span.text, self.last):
                pointed += around + [Not(references.those(self.last.photos))] * _asks_for_others(tagged)
            elif has_picks and self.last.topic and span.lower not in ("these", "those"):  # "when did we first see it?"
                pointed += self.last.topic
            else:
                pointed.append(references.those(self.last.photos))
        return list(dict.fromkeys(pointed))

    def _beside(self, words: Tagged, part: Part, main: Tagged) -> list[Filter]:
        unlinked = (
            span for span in words.spans if span.role is not Role.FRAME or span.lower not in ("before", "after")
        )
        anchor = self.part(replace(words, spans=tuple(unlinked)), Output.WHEN)
        if not anchor.filters and not anchor.picks:
            if not self.last:
                return []  # "afterwards", of something in the same story
            anchor = Plan(Output.WHEN, (references.those(self.last.photos),))
        said = " ".join(span.lower for span in words.spans if span.role in (Role.FRAME, Role.UNIT))
        units = {
            r"day|morning|night|evening|afternoon": Unit.DAY,
            TRAVEL: Unit.TRIP,
            "year": Unit.YEAR,
            "month": Unit.MONTH,
        }
        if part is Part.DURING:
            units["week"] = Unit.WEEK
        unit = next((unit for pattern, unit in units.items() if re.search(rf"\b({pattern})s?\b", said)), None)
        steps = 1
        if apart := _APART.search(with_digits(" ".join(words.words).lower())):
            steps = int(apart[1]) if apart[1].isdigit() else 1
            unit, steps = (Unit.DAY, 7 * steps) if apart[2] == "week" else (Unit(apart[2]), steps)
        reach = next((reach for pattern, reach in _REACHES.items() if re.search(rf"\b({pattern})\b", said)), None)
        filters: list[Filter] = [Beside(part.value, anchor, unit, reach, steps)]  # type: ignore[arg-type]
        if part is Part.DURING and _asks_for_others(main):
            filters.append(Not(Beside("during", anchor, Unit.PHOTO)))
        return filters

    def _with_unit(self, plan: Plan, main: Tagged, nouns: list[Span]) -> Plan:
        """A word for no unit, such as "beach" or "sheep", names a thing."""
        output, units = (
            plan.output,
            [span for span in main.having(Role.UNIT) if not re.fullmatch("(the )?names?", span.lower)],
        )
        asked = [span for span in units if not any(span is noun for noun in nouns)] or units
        if output is Output.TABLE:
            asked = [span for span in asked if read_unit(span.text) is not Unit.PHOTO] or asked
        if not asked:
            return plan
        if output is Output.TALLY and plan.has(Shows):
            return _with_extra(plan, bare(asked[0].text))
        if output in (Output.TALLY, Output.THINGS):
            return replace(plan, thing=bare(asked[0].text))
        for span in units:
            if not read_unit(span.text):
                plan = self._with_thing(plan, span)
        said = next((span for span in asked if read_unit(span.text)), None)
        unit = plan.unit or (read_unit(said.text) if said else None)
        if output is Output.WHEN and unit is Unit.OCCASION and said and said.lower == "time" and said not in nouns:
            unit = Unit.HOUR
        return replace(plan, unit=unit, many=plan.many or is_plural_unit(asked[0].text))

    def _with_thing(self, plan: Plan, span: Span) -> Plan:
        thing = bare(span.text)
        facts = [each for each in self.filters.file_fact(thing) if not isinstance(each, Shows)]
        if facts:  # "how many videos"
            return replace(plan, filters=(*plan.filters, *facts))
        if plan.output in (Output.DETAIL, Output.TABLE, Output.GAP, Output.LENGTH):
            raise UnclearError(f"I don't keep “{thing}” for your photos. I know dates, places, people and cameras.")
        if plan.output is Output.COUNT:
            plan = replace(plan, unit=Unit.PHOTO if re.match("selfie|portrait|scan", thing) else Unit.OCCASION)
        if any(isinstance(each, Shows) for each in plan.filters):
            return _with_extra(plan, thing)
        is_pointed = plan.has(Among, Occasion)
        return replace(plan, thing=thing, filters=plan.filters if is_pointed else (*plan.filters, Shows(thing)))

    def _completed(self, plan: Plan, tagged: Tagged) -> Plan:
        """With what goes without saying."""
        main, output = tagged.only(Part.MAIN), plan.output
        if output in LOOKING or main.having(Role.ASK):
            said = Span(tuple(word for span in tagged.spans if span.role is not Role.TODAY for word in span.words))
            plan = replace(plan, asked=asking.asked(main), said=f"{said.text}?")
        if output is Output.TABLE:
            plan = _as_table(plan, main)
        if output is Output.LENGTH and any(each.condition.values == ("video",) for each in plan.every(Has)):
            plan = replace(plan, output=Output.DETAIL, unit=Unit.DURATION)
        if output is Output.WHEN and any(pick.order.by is Unit.CLOCK for pick in plan.picks):
            plan = replace(plan, unit=Unit.HOUR)
        if output is Output.GAP:
            plan = replace(plan, many=bool(re.search(r"\b(between|apart)\b", main.frame())))
        is_bare = not plan.filters and not plan.picks and not plan.many
        if is_bare and self.last and self.last.photos and output in _OF_ONE_THING:
            plan = replace(plan, filters=(references.those(self.last.photos),))
        elif output is Output.LOOK and plan.has(Shows) and (sort := asking.sought_by(plan.asked)):
            plan = replace(_with_extra(plan, sort), thing=plan.thing) if sort not in plan.subject else plan
        elif output in LOOKING and not plan.has(Shows, Among):
            sought = plan.thing or (asking.sought_by(plan.asked) if output is not Output.CHECK else "")
            plan = replace(plan, filters=(*plan.filters, *[Shows(sought)] * bool(sought)))
        plan = _in_sequence(plan, self.last)
        if output is Output.SHOW and not TO_SEE.search(main.frame()) and [pick.count for pick in plan.picks] == [1]:
            is_by_place = plan.picks[0].order.by in (Unit.LATITUDE, Unit.LONGITUDE, Unit.DISTANCE)
            plan = replace(plan, output=Output.WHERE, unit=None) if is_by_place else plan
        for wish in tagged.having(Role.WISH):
            if not (plan.filters if output is Output.SHOW else plan.every(Shows) and output is not Output.COUNT):
                raise UnclearError(f"I can't tell “{wish.text}” from photos, so I can't answer that.")
            plan = replace(plan, notes=(*plan.notes, f"I can't judge “{wish.text}”, so I left that out."))
        return plan

    def _with_sides(self, tagged: Tagged, output: Output) -> Plan:
        main = tagged.only(Part.MAIN)
        if output not in (*COMPARING, Output.GAP):
            if output not in (Output.WHETHER, Output.CHECK) and not re.search(
                r"\b(or|vs|versus|than)\b", " ".join(tagged.words)
            ):
                raise UnclearError("I couldn't follow all of that. Try it as a shorter question.")
            output = Output.THAN if output in (Output.WHETHER, Output.CHECK) else Output.WHICH
        same = next((span for span in main.having(Role.RANK) if "same" in span.lower), None)
        ranks = main.having(Role.RANK)
        scopes = any(
            each.noun and each.pick.order.by is Unit.TIME for each in ([] if same else read_picks(main, output))
        )
        shared = replace(tagged, spans=tuple(span for span in tagged.spans if span.part not in _SIDES))
        if not scopes:
            shared = replace(shared, spans=tuple(span for span in shared.spans if span not in ranks))
        unitless = replace(shared, spans=tuple(span for span in shared.spans if scopes or span.role is not Role.UNIT))
        common = self.part(unitless, Output.WHEN)
        sides = [self._side(words) for part in _SIDES for words in _runs(tagged, part)]
        if len(sides) == 1 and (common.filters or output is not Output.GAP):
            sides, common = [replace(common, label=common.subject), sides[0]], Plan(output)
        if len(sides) == 2 and sides[0].picks and sides[1].picks:  # "my first and my last visit to Athens"
            sides = [_sharing(side, other) for side, other in zip(sides, sides[::-1], strict=True)]
        sides = [replace(side, filters=(*common.filters, *side.filters)) for side in sides]
        if not all(side.filters or side.picks for side in sides) or (len(sides) < 2 and output is not Output.GAP):
            raise UnclearError("I didn't catch which two things you mean. Name each by a place, a time or a subject.")
        unit = next((read_unit(span.text) for span in main.having(Role.UNIT)), None)
        if same or re.search(r"\bsame\b", main.frame()):
            shared_unit = read_unit(same.text if same else main.frame().partition("same")[2].strip().split(" ")[0])
            return Plan(Output.THAN, unit=shared_unit or unit or Unit.DAY, sides=tuple(sides))
        order = None if scopes else read_order(main)
        if not order and output is not Output.GAP and (word := re.search(r"\b(before|after|more)\b", main.frame())):
            order = Order(Unit.PHOTO, True, True) if word[0] == "more" else Order(descending=word[0] == "after")
        if order and order.counts and order.by is Unit.PHOTO and output is Output.MARGIN and unit not in MEASURES:
            order = replace(order, by=unit or Unit.PHOTO)
        within = common if scopes else Plan(output)
        return Plan(output, within.filters, within.picks, unit, order=order, sides=tuple(sides))

    def _side(self, words: Tagged) -> Plan:
        label = re.sub(r"^((in|at|on|to|of|from|with|the|my|our|an?) )+", "", Span(tuple(words.words)).text, flags=re.I)
        return replace(self.part(words, Output.WHEN), label=label)


def _asks_for_others(tagged: Tagged) -> bool:
    return any(word.lower() in ("other", "else") for word in tagged.words)


def _with_extra(plan: Plan, thing: str) -> Plan:
    """What is counted or asked for helps to find the photo."""
    filters = (
        replace(each, extras=(*each.extras, thing)) if isinstance(each, Shows) else each for each in plan.filters
    )
    return replace(plan, thing=thing, filters=tuple(filters))


def _runs(tagged: Tagged, part: Part) -> list[Tagged]:
    """Each unbroken run of a part, as a message of its own."""
    runs: list[list[Span]] = []
    for at, span in enumerate(tagged.spans):
        if span.part is part:
            runs += [[]] * (at == 0 or tagged.spans[at - 1].part is not part)
            runs[-1].append(replace(span, part=Part.MAIN))
    return [replace(tagged, spans=tuple(run)) for run in runs]


def _sharing(side: Plan, other: Plan) -> Plan:
    (pick, *_), (others, *_) = side.picks, other.picks
    is_unnamed = " " not in pick.label.removeprefix("very ") and " " in others.label
    picks = (replace(pick, unit=others.unit),) if is_unnamed else side.picks
    return replace(side, filters=side.filters or other.filters, picks=picks)


def _as_table(plan: Plan, main: Tagged) -> Plan:
    tops = [each.pick for each in read_picks(main, Output.TABLE) if each.pick.count > 1]
    unit = plan.unit if plan.unit not in (None, Unit.PHOTO) else None
    unit = unit or (Unit.TRIP if re.search(TRAVEL, " ".join(main.words).lower()) else None)
    if not unit:
        raise UnclearError("I didn't catch what to list by. Try “photos per year” or “list my trips”.")
    return replace(plan, unit=unit, order=read_order(main), picks=tuple(replace(pick, unit=unit) for pick in tops))


def _in_sequence(plan: Plan, last: Turn | None) -> Plan:
    """ "Where next?" goes on from the last answer, and "where did we go after Oslo?" means the very next place."""
    besides = [each for each in plan.filters if isinstance(each, Beside) and each.side != "during"]
    steps = [pick for pick in plan.picks if re.match(r"next|previous|following", pick.label.lower())]
    if steps and not besides:
        if not last or not last.photos:
            raise UnclearError("Next after what? I only know the past: name a place or an event to go on from.")
        anchor = Plan(Output.WHEN, (references.those(last.photos),))
        beside = Beside("before" if steps[0].order.descending else "after", anchor)
        return replace(plan, filters=(*(each for each in plan.filters if not isinstance(each, Among)), beside))
    is_one = plan.output in LOOKING | {Output.WHEN, Output.WHERE, Output.DETAIL} and not plan.many
    if not besides or plan.picks or not is_one or besides[0].unit or any(isinstance(f, AnyOf) for f in plan.filters):
        return plan
    by_place = plan.output is Output.WHERE and not plan.subject
    unit = (plan.unit if plan.unit in PLACE_UNITS else Unit.TOWN) if by_place else Unit.OCCASION
    nearest = Pick(
        (plan.unit if plan.output is Output.DETAIL else unit) or Unit.TOWN,
        Order(descending=besides[0].side == "before"),
        label="nearest",
    )
    filters = tuple(replace(each, reach=None) if each is besides[0] else each for each in plan.filters)
    return replace(plan, filters=filters, picks=(nearest,))
