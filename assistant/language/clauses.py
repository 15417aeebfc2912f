"""Mends which clause the words belong to: a "not", a "before", or one side of a comparison."""

import re
from dataclasses import replace

from assistant.language.filters import is_story
from assistant.language.tags import Part, Role, Span, Tagged
from assistant.plan import COMPARING, Output

_BESIDE = (Part.BEFORE, Part.AFTER)
_OF_A_SET = (Output.SHOW, Output.COUNT, Output.TABLE, Output.WHERE, Output.WHO, Output.DETAIL)
_LIMITS = (Role.PLACE, Role.TIME, Role.FILE, Role.PERSON, Role.EVENT, Role.SEE, Role.REF)
_DENYING = re.compile(r"(is|was|are|were)n't|not|without|except|excluding|outside")
_ASKS = re.compile(r"(what|where|which|who)\b")
_THEN = re.compile(
    r"(just |right |(the|an?|\d+|two|three) (day|week|month|year)s? )?(after(wards)?|later|before(hand)?|earlier)"
    r"( that)?|(the )?next( day| morning)?"
)
_EVER = re.compile(r"(have|has|had) (i|we)\b|(did|was|were) (i|we) ever\b")


def with_clauses_mended(tagged: Tagged, output: Output) -> Tagged:
    spans = _with_told_anchor(_with_opening_clause(list(tagged.spans)))
    if output in _OF_A_SET:
        spans = _with_denials(spans) if is_story(tagged) else with_links_applied(spans)
    if output in (Output.GAP, Output.WHETHER, Output.THAN) and all(span.part is Part.MAIN for span in spans):
        for role in (Role.RANK,) if output is Output.GAP else (Role.PLACE, Role.EVENT, Role.SEE):
            spans = _with_pair_as_sides(spans, role)
    spans = _with_dates_whole(
        spans if output in (*COMPARING, Output.GAP, Output.WHETHER) else _without_lone_side(spans)
    )
    if output is Output.WHETHER and asks_if_ever(tagged):
        spans = [replace(span, part=Part.MAIN) if span.part in (Part.A, Part.B) else span for span in spans]
    if output in COMPARING and not any(span.part is Part.B for span in spans):
        spans = _with_second_side(spans)
    return replace(tagged, spans=tuple(spans))


def asks_if_ever(tagged: Tagged) -> bool:
    """ "Have I been to Spain or Italy?" wants yes or no, and not one of the two."""
    is_ranked = tagged.having(Role.RANK) or {"more", "than", "before", "after", "same"} & set(tagged.frame().split())
    return bool(_EVER.match(" ".join(tagged.words).lower())) and not is_ranked


def with_links_applied(spans: list[Span]) -> list[Span]:
    """A "not" or "before" that was left unmarked governs the limit that ends the message."""
    for at, span in enumerate(spans):
        part = Part.NOT if _DENYING.fullmatch(span.lower) else Part(span.lower) if span.lower in _BESIDE else None
        rest = spans[at + 1 :]
        roles = {each.role for each in rest} - {Role.FRAME}
        is_plain = all(each.part is Part.MAIN and each.words != (",",) for each in (span, *rest))
        is_one_limit = len(roles) == 1 and roles <= set(_LIMITS) and (part is Part.NOT or Role.TIME not in roles)
        is_wish = at and spans[at - 1].lower in ("i'm", "im", "am", "we're")  # "I'm after the photo of…"
        if part and span.role is Role.FRAME and is_plain and is_one_limit and not is_wish:
            return [*spans[:at], *(replace(each, part=part) for each in (span, *rest))]
    return spans


def _with_pair_as_sides(spans: list[Span], role: Role) -> list[Span]:
    """ "Between my first and last visit"; "Peru and Chile in the same year"."""
    pair = [at for at, span in enumerate(spans) if span.role is role]
    words = {span.lower for span in spans if span.role is Role.FRAME}
    if len(pair) != 2 or words.isdisjoint({"and", "as"}) or ("between" if role is Role.RANK else "same") not in words:
        return spans
    end = pair[1] + any(span.role in (Role.EVENT, Role.UNIT) for span in spans[pair[1] + 1 :][: role is Role.RANK])
    parts = {pair[0]: Part.A, pair[1]: Part.B, end: Part.B}
    return [replace(span, part=parts.get(at, span.part)) for at, span in enumerate(spans)]


def _without_lone_side(spans: list[Span]) -> list[Span]:
    """In a question that compares nothing, what follows "before" is a limit."""
    sides = [at for at, span in enumerate(spans) if span.part in (Part.A, Part.B)]
    if len({spans[at].part for at in sides}) != 1 or not sides[0] or spans[sides[0] - 1].lower not in _BESIDE:
        return spans
    part, link = Part(spans[sides[0] - 1].lower), sides[0] - 1
    spans[link] = Span(spans[link].words, Role.FRAME, part)
    return [replace(span, part=part) if at in sides else span for at, span in enumerate(spans)]


def _with_opening_clause(spans: list[Span]) -> list[Span]:
    """ "After we took the ferry, …" runs to its comma."""
    commas = [at for at, span in enumerate(spans) if span.words == (",",)]
    if not commas or spans[0].part not in _BESIDE or spans[0].words[0].lower() not in _BESIDE:
        return spans
    if sum(word.lower() in ("i", "we") for span in spans[: commas[0]] for word in span.words) > 1:
        return spans  # the next clause has begun without one
    return [*(replace(span, part=spans[0].part) for span in spans[: commas[0]]), *spans[commas[0] :]]


def _with_told_anchor(spans: list[Span]) -> list[Span]:
    """In "We saw a whale. Where did we go after that?", all that is told says when."""
    starts = [
        at for at, span in enumerate(spans) if at and spans[at - 1].words[-1] in ".,!" and _ASKS.match(span.lower)
    ]
    told, question = (spans[: starts[-1]], spans[starts[-1] :]) if starts else ([], [])
    if any(span.part is not Part.MAIN for span in told) or not any(span.role in _LIMITS for span in told):
        return spans
    for at in range(len(question)):
        then = _THEN.fullmatch(" ".join(span.lower for span in question[at:]).strip())
        if then and not any(span.lower in ("it", "one", "them") for span in question[:at]):  # "seen it before"
            part = Part.BEFORE if re.search("before|earlier", then[0]) else Part.AFTER
            link = [Span((word,)) for word in then[0].removesuffix(" that").split() if word not in ("the", "next")]
            marked = (span for span in told if span.role is not Role.FRAME)
            asking = (replace(span, part=Part.MAIN) if span.part in _BESIDE else span for span in question[:at])
            return [*asking, *(replace(span, part=part) for span in (*link, *marked))]
    return spans


def _with_denials(spans: list[Span]) -> list[Span]:
    """In a story, a "not" belongs to the telling, unless a limit follows at once: "when I was not at home"."""
    for at, span in enumerate(spans):
        end = at + 1 + any(each.lower in ("at", "in", "on", "with") for each in spans[at + 1 : at + 2])
        is_limit = any(each.role in (Role.PLACE, Role.TIME, Role.PERSON) for each in spans[end : end + 1])
        if is_limit and span.role is Role.FRAME and span.part is Part.MAIN and re.fullmatch(r"not|w\w+n't", span.lower):
            spans[at : end + 1] = [replace(each, part=Part.NOT) for each in spans[at : end + 1]]
    return spans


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
