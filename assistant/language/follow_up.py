"""A follow-up edits the last plan: "what about 2018?" replaces a part of it, and "just the red ones" adds one."""

import re
from dataclasses import replace

from assistant.language.clauses import with_links_applied
from assistant.language.marks import with_descriptions
from assistant.language.planner import Planner
from assistant.language.ranks import ORDINALS
from assistant.language.references import Turn, those
from assistant.language.tags import Act, Part, Role, Span, Tagged
from assistant.plan import (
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
    Order,
    Output,
    Perhaps,
    Pick,
    Plan,
    Shows,
    UnclearError,
    Unit,
    Whereabouts,
)

_POSITION = re.compile(r"\b(left|right|middle|front|back)\b")
_WHICH_ONES = re.compile(r"(?:and )?(which( ones| are they| were they)?|(list|name|show)( me)? them)\W*", re.IGNORECASE)
_BARE_RANK = re.compile(
    rf"(?:and |what about )?(?:the )?({'|'.join(ORDINALS)}|north|south|east|west)\W*", re.IGNORECASE
)
_ONES = re.compile(r"\s*\bones?\b")


def edited(tagged: Tagged, last: Turn, planner: Planner) -> Plan:
    if last.plan.sides:
        raise UnclearError("Please ask that comparison again in full, so that I know which side to change.")
    if last.plan.output is Output.WHO and _POSITION.search(words := " ".join(tagged.words)):
        return replace(last.plan, asked=words)
    if last.plan.output is Output.COUNT and _WHICH_ONES.fullmatch(" ".join(tagged.words)):
        return _listed(last.plan)
    tagged = with_descriptions(_with_rank(tagged) if last.plan.picks else tagged)
    tagged = replace(tagged, spans=tuple(with_links_applied(list(tagged.spans))))
    plain = replace(
        tagged, spans=tuple(span for span in tagged.spans if span.role is not Role.REF or span.part != Part.MAIN)
    )
    new = planner.part(plain, last.plan.output)
    if wishes := tagged.having(Role.WISH):
        raise UnclearError(f"I can't tell “{wishes[0].text}” from photos.")
    if not new.filters and not new.picks and not new.unit:
        raise UnclearError("I didn't catch what to change. Name a thing, a place, a time or a person.")
    new = replace(new, filters=tuple(_with_subject(each, tagged, last) for each in new.filters))
    if tagged.intent is Act.INSTEAD and len(earlier := [each for each in last.topic if isinstance(each, During)]) == 1:
        going_on = planner.filters.calendar.going_on
        new = replace(new, filters=tuple(going_on(earlier[0], f) if isinstance(f, During) else f for f in new.filters))
    return _narrowed(new, last) if tagged.intent is Act.NARROW else _replaced(new, tagged, last)


def _listed(counted: Plan) -> Plan:
    if counted.unit in (None, Unit.PHOTO):
        return replace(counted, output=Output.SHOW)
    outputs = {**dict.fromkeys(PLACE_UNITS, Output.WHERE), Unit.OCCASION: Output.WHEN, Unit.PERSON: Output.WHO}
    return replace(counted, output=outputs.get(counted.unit or Unit.PHOTO, Output.TABLE), many=True)


def _with_rank(tagged: Tagged) -> Tagged:
    """After a ranking, "and the third?" and "and north?" rank too."""
    rank = _BARE_RANK.fullmatch(" ".join(tagged.words))
    return replace(tagged, spans=(Span((rank[1],), Role.RANK),)) if rank else tagged


def _with_subject(each: Filter, tagged: Tagged, last: Turn) -> Filter:
    """ "The red ones" are red whatever was asked for."""
    if not isinstance(each, Shows) or not last.plan.subject:
        return each
    says_ones = re.search(rf"{re.escape(_ONES.sub('', each.phrase))} ones?\b", " ".join(tagged.words))
    return replace(each, phrase=f"{_ONES.sub('', each.phrase)} {last.plan.subject}") if says_ones else each


def _narrowed(new: Plan, last: Turn) -> Plan:
    lists_photos = last.plan.output in (Output.SHOW, Output.COUNT, Output.RECAP) and last.plan.unit in (
        None,
        Unit.PHOTO,
    )
    if lists_photos and last.answer.photos and (last.plan.subject or last.plan.picks):
        return Plan(last.plan.output, (those(last.answer.photos), *new.filters), new.picks, last.plan.unit)
    denied = {_said(each.filter) for each in new.filters if isinstance(each, Not)}  # "and not with the iPhone?"
    kept = [each for each in last.plan.filters if not (isinstance(each, Shows) and new.every(Shows))]
    kept = [each for each in kept if _said(each) not in denied]
    return replace(last.plan, filters=(*kept, *new.filters), picks=(*last.plan.picks, *new.picks))


def _replaced(new: Plan, tagged: Tagged, last: Turn) -> Plan:
    step = re.search(r"\b(before|previous|prior|earlier|after|next|later)\b", " ".join(tagged.words).lower())
    if step and all(isinstance(each, Beside) for each in new.filters) and last.photos:
        back = step[0] in ("before", "previous", "prior", "earlier")
        grouped = next((pick.unit for pick in last.plan.picks), Unit.OCCASION)
        beside = Beside("before" if back else "after", Plan(Output.WHEN, (those(last.photos),)))
        if new.unit in (Unit.YEAR, Unit.MONTH, Unit.DAY):  # "and the year before?"
            new = Plan(new.output, (replace(beside, unit=new.unit),))
        else:
            new = Plan(new.output, (beside,), (Pick(grouped, Order(descending=back), label=step[0]),))
    slots = set(map(_slot, new.filters))
    kept = [each for each in last.topic if _slot(each) not in slots]
    asked = last.plan.asked
    if new.subject and (old := Plan(Output.SHOW, last.topic).subject):
        asked = asked.replace(old, new.subject)
    picks = new.picks or last.plan.picks
    if len(new.picks) == len(last.plan.picks) == 1 and (
        new.picks[0].order.counts == last.plan.picks[0].order.counts or new.picks[0].label.lower() in ORDINALS[1:]
    ):
        old_pick, pick = last.plan.picks[0], new.picks[0]  # "and the fewest?", "and the second?"
        order = old_pick.order if pick.label.lower() in ORDINALS[1:] else pick.order
        picks = (replace(pick, unit=new.unit or old_pick.unit, order=order),)
    thing = new.subject if new.subject and last.plan.thing == last.plan.subject else last.plan.thing
    unit = new.unit if new.unit and new.unit is not Unit.OCCASION and not new.picks else last.plan.unit
    return replace(
        last.plan, filters=(*kept, *new.filters), picks=picks, asked=asked, said=asked, thing=thing, unit=unit, notes=()
    )


def _said(each: Filter) -> object:
    """A filter without its wording."""
    return each.condition if isinstance(each, Has) else each.periods if isinstance(each, During) else each


def _slot(each: Filter) -> object:
    """A new filter takes the place of those in the same slot."""
    if isinstance(each, Perhaps | AnyOf):
        return _slot(each.filter if isinstance(each, Perhaps) else each.options[0])
    shared = {Beside: During, Whereabouts: At, Occasion: Shows, Among: Shows}
    return each.condition.facet if isinstance(each, Has) else shared.get(type(each), type(each))
