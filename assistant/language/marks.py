"""Mends the tagger's marks where grammar leaves no doubt."""

import re
from dataclasses import replace

from assistant.language.ranks import ORDINALS, read_unit
from assistant.language.tags import Part, Role, Span, Tagged
from assistant.plan import COMPARING, LOOKING, Output, Unit

_DESCRIBED_ONE = re.compile(r"the (?!other|same|next|previous|last|top|bottom|middle|left|right|final)([a-z]+) ones?")
_BESIDE = (Part.BEFORE, Part.AFTER)


def mended(tagged: Tagged, output: Output) -> Tagged:
    spans = _with_dates_whole(list(tagged.spans))
    if output in COMPARING and not any(span.part is Part.B for span in spans):
        spans = _with_second_side(spans)
    for at, span in enumerate(spans):
        is_of_a_photo = at + 1 < len(spans) and read_unit(spans[at + 1].text) is Unit.PHOTO
        if span.role is Role.EVENT and output in LOOKING and is_of_a_photo:  # "in the picnic photo"
            spans[at] = replace(span, role=Role.EXTRA)
        elif (
            span.role is Role.ASK and output is Output.DETAIL and not tagged.having(Role.UNIT) and read_unit(span.text)
        ):
            spans[at] = replace(span, role=Role.UNIT)
    return replace(tagged, spans=tuple(spans))


def with_descriptions(tagged: Tagged) -> Tagged:
    """ "The red one" describes a photo, where "the second one" points at it."""

    def describes(span: Span) -> bool:
        return bool(span.role is Role.REF and (one := _DESCRIBED_ONE.fullmatch(span.lower)) and one[1] not in ORDINALS)

    return replace(tagged, spans=tuple(replace(s, role=Role.SEE) if describes(s) else s for s in tagged.spans))


def _with_dates_whole(spans: list[Span]) -> list[Span]:
    """In "before the fair in 2023" the year is the fair's, and "just after Christmas" is one date."""
    for at, span in enumerate(spans):
        lead = at - 1 - (at > 1 and spans[at - 1].lower in ("in", "of"))
        if at and span.role is Role.TIME and span.part is Part.MAIN and spans[lead].part in _BESIDE:
            spans[lead + 1 : at + 1] = [replace(each, part=spans[lead].part) for each in spans[lead + 1 : at + 1]]
    for part in _BESIDE:
        run = [at for at, span in enumerate(spans) if span.part is part]
        roles = {spans[at].role for at in run}
        if Role.TIME in roles and roles <= {Role.TIME, Role.FRAME} and run[-1] - run[0] == len(run) - 1:
            spans[run[0] : run[-1] + 1] = [Span(tuple(word for at in run for word in spans[at].words), Role.TIME)]
    return spans


def _with_second_side(spans: list[Span]) -> list[Span]:
    """It is what follows "than", "before" or "after"."""
    sides = [at for at, span in enumerate(spans) if span.part is Part.A]
    links = (
        at for at, span in enumerate(spans) if sides and at > sides[-1] and span.lower in ("than", "before", "after")
    )
    if (link := next(links, None)) is None:
        return spans
    later = (
        replace(span, part=Part.B) if span.text and span.role is not Role.ASIDE else span for span in spans[link + 1 :]
    )
    return [*spans[:link], replace(spans[link], part=Part.MAIN), *later]
