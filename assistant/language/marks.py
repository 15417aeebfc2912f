"""Mends the tagger's marks where grammar leaves no doubt."""

import re
from collections.abc import Iterator
from dataclasses import replace

from assistant.language.clauses import with_clauses_mended
from assistant.language.picks import MEASURES
from assistant.language.ranks import ORDINALS, read_unit
from assistant.language.tags import Role, Span, Tagged
from assistant.plan import LOOKING, Output, Unit
from pretrained.text.english import FUNCTION_WORDS, is_noun, is_plural
from pretrained.text.words import with_digits

_DESCRIBED_ONE = re.compile(r"the (?!other|same|next|previous|last|top|bottom|middle|left|right|final)([a-z]+) ones?")
_QUOTING = re.compile(
    r"""\b(sa(ys?|id|ying)|read\w*|writ\w+|wrote|words?|text|(call|nam|mark|print|titl|labell?)ed|mention\w*|contain\w*|spell\w*|signs?|with)\b|["“']"""
)
_REACH = re.compile(r"(the|\d+) (day|week|month|year)s? (before|after) ")
_METHOD = re.compile(r"(counting|including|going by|according to|based on|judging by)\b")
_ENDS = {"start": "first", "begin": "first", "end": "last", "finish": "last"}


def mended(tagged: Tagged, output: Output) -> Tagged:
    spans = _with_reach(list(_with_phrases_whole(_without_method(tagged.spans))))
    spans = _with_end_as_rank(spans) if output is Output.WHERE else spans
    spans = _with_rank_apart(spans) if output is Output.LOOK else spans
    tagged = with_clauses_mended(replace(tagged, spans=tuple(spans)), output)
    return replace(tagged, spans=tuple(replace(span, role=_role(tagged, span, output)) for span in tagged.spans))


def with_descriptions(tagged: Tagged) -> Tagged:
    """ "The red one" describes a photo, where "the second one" points at it."""

    def describes(span: Span) -> bool:
        return bool(span.role is Role.REF and (one := _DESCRIBED_ONE.fullmatch(span.lower)) and one[1] not in ORDINALS)

    return replace(tagged, spans=tuple(replace(s, role=Role.SEE) if describes(s) else s for s in tagged.spans))


def _role(tagged: Tagged, span: Span, output: Output) -> Role:
    following = tagged.spans[tagged.place_of(span) + 1 :][:1]
    match span.role:
        case Role.RANK | Role.EVENT | Role.SEE if re.fullmatch(r"(19|20)\d\d", span.text):
            return Role.TIME
        case Role.EVENT if output in LOOKING and following and read_unit(following[0].text) is Unit.PHOTO:
            return Role.EXTRA  # "in the picnic photo"
        case Role.ASK if output is Output.DETAIL and not tagged.having(Role.UNIT) and read_unit(span.text):
            return Role.UNIT
        case Role.SEE | Role.FILE if tagged.having(Role.RANK) and re.search(
            r"(sea level|altitude|elevation)$", span.lower
        ):
            return Role.BY
        case Role.TEXT if not _QUOTING.search(" ".join(tagged.words).lower()) and span.text.islower():
            return Role.EXTRA  # nothing says that it is written
        case Role.PERSON if span.lower == "me" and re.search(r"\b(from|for|opposite)$", _words_before(tagged, span)):
            return Role.ASIDE  # the one behind the camera
    return span.role


def _words_before(tagged: Tagged, span: Span) -> str:
    return " ".join(word for each in tagged.spans[: tagged.place_of(span)] for word in each.words).lower()


def _with_phrases_whole(spans: tuple[Span, ...]) -> Iterator[Span]:
    """A mark that stops short takes in the words that must belong to it."""
    rest = list(spans)
    while rest:
        span = rest.pop(0)
        while rest and (count := _belonging(span, rest[0])):
            span, left = replace(span, words=span.words + rest[0].words[:count]), rest[0].words[count:]
            rest[:1] = [replace(rest[0], words=left)] * bool(left)
        yield span


def _belonging(span: Span, following: Span) -> int:
    """How many of the following words."""
    last, word = span.words[-1].lower(), following.words[0].lower()
    match span.role, following.role:
        case Role.TIME, Role.FRAME:
            return word in ("ago", "back") and bool(re.fullmatch(r"(day|week|month|year)s?", last))
        case Role.TIME, Role.TIME if span.part is following.part:
            return len(following.words) * (last in FUNCTION_WORDS)
        case Role.FILE, Role.FILE:  # "ISO between 800 and 1600"
            return len(following.words) * bool(read_unit(last) in MEASURES and re.search(r"\d", following.text))
        case Role.UNIT, Role.ASK:  # "how many orange slices"
            return not read_unit(last) and not is_plural(last) and is_noun(word) and is_plural(word)
        case Role.UNIT, Role.UNIT if span.part is following.part:  # "boiled eggs", "which single day"
            describes = not read_unit(last) and not is_plural(last)
            return len(following.words) * (describes and (is_plural(word) or not is_noun(last)))
        case Role.SEE, Role.SEE | Role.EXTRA if span.part is following.part:
            return len(following.words) * (last in ("of", "the", "a", "an", "my"))
        case Role.SEE | Role.EXTRA, Role.FRAME:
            return last in ("the", "a", "an", "my") and is_noun(word)
    return 0


def _with_reach(spans: list[Span]) -> list[Span]:
    """In "the week after Christmas", the week belongs to the date."""
    for at, span in enumerate(spans):
        for start in range(max(0, at - 3), at if span.role is Role.TIME else 0):
            words = tuple(word for each in spans[start : at + 1] for word in each.words)
            is_lead = all(each.role in (Role.FRAME, Role.UNIT) for each in spans[start:at])
            if is_lead and _REACH.match(with_digits(" ".join(words).lower())):
                return [*spans[:start], Span(words, Role.TIME), *spans[at + 1 :]]
    return spans


def _without_method(spans: tuple[Span, ...]) -> tuple[Span, ...]:
    """ "…, counting the first and the last day" and "…, going by the geotags" say how, and limit nothing."""
    for at, span in enumerate(spans):
        is_bare = all(each.role in (Role.FRAME, Role.RANK, Role.UNIT, Role.EXTRA) for each in spans[at:])
        if span.words == (",",) and is_bare and _METHOD.match(" ".join(each.lower for each in spans[at + 1 :])):
            return spans[:at]
    return spans


def _with_end_as_rank(spans: list[Span]) -> list[Span]:
    """ "Where did the trip end?" asks for its last place."""
    *words, last = [span for span in spans if span.text]
    if last.role is not Role.FRAME or last.lower not in _ENDS or any(span.role is Role.RANK for span in words):
        return spans
    return [*words, Span((_ENDS[last.lower],), Role.RANK), Span(("place",), Role.UNIT)]


def _with_rank_apart(spans: list[Span]) -> list[Span]:
    """In "what was the last animal I photographed?", no reader can tell which was last."""
    for at, span in enumerate(spans if all(span.role not in (Role.SEE, Role.REF) for span in spans) else ()):
        ranked = re.fullmatch(r"(what \w+ the) (first|last) (\w+)", span.lower)
        if (
            ranked
            and span.role is Role.ASK
            and re.match(r"(that )?(i|we) ", " ".join(s.lower for s in spans[at + 1 :]))
        ):
            asking, rank, thing = (tuple(words.split()) for words in ranked.groups())
            return [*spans[:at], Span(rank, Role.RANK), Span(asking, Role.ASK), Span(thing, Role.SEE), *spans[at + 1 :]]
    return spans
