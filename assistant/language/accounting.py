"""Every word is accounted for: one that changes the question, and that no plan holds, stops the answer."""

import re
from collections.abc import Set
from dataclasses import replace

from assistant.language.filters import is_story
from assistant.language.ranks import read_unit
from assistant.language.tags import Part, Role, Span, Tagged
from assistant.language.times import HEDGE
from assistant.plan import COMPARING, LOOKING, Output, UnclearError

_OPERATORS = (
    r"most|more|fewer|fewest|less|least|than|not|\w+n't|never|neither|none|without|except|excluding|second|third|"
    r"alone|average|percent(?:age)?|share|proportion|half|twice|consecutive|row|streak|before|after"
)
_OF_A_WHOLE = r"all|every|always|entirely"  # these turn a yes or no, and are filler elsewhere
_OF_A_CHOICE = r"only|same|exactly \w+ times?"  # filler in a search, or in a question to one picture
_OF_COUNTING = ("distinct", "unique", "separate", "individual", "single", "overall", "combined")
_IDIOM = re.compile(
    r"\bor not\b|(\bnot|n't) (sure|remember|recall|certain|know|think|find|used to)|\b(do|can|could|did|am|m) not\b|"
    r"\b(ever|there|here) before\b|\bbefore( \W)*$|\b(once|some|any|me|see|show|got) more\b|\bat (least|all)\b|"
    r"^more (photos|pics|pictures) of|\bshare\b(?! of)|\b(i'm|im|am|we're) after\b|"
    r"(^|[,.?] )\w+n't (i|we|it|they|there|that)\b|^\w+n't\b"  # "didn't we?" denies nothing
)
_WHICH_NOT = re.compile(
    r"(who|(which|what) (people|friends|countr\w+|continents?|cities|places|years?|months?)) "
    r"(ha(ve|s|d)|was|were|is|are|did)( i| we)?( ?n['’]?t| not| never| no)\b"
)


def accounted_for(tagged: Tagged, output: Output, frame_words: Set[str]) -> Tagged:
    """An unmarked word that frames no question is something to look for."""
    if _WHICH_NOT.match(" ".join(tagged.words).lower()):
        raise UnclearError("I can list who or what is in your photos, but not who or what is missing from them.")
    if left := _left_over(tagged, output):
        raise UnclearError(f"I don't know how to apply “{left[0]}” there, so I won't guess. Try other words.")
    if is_story(tagged) or tagged.only(Part.MAIN).having(Role.SEE, Role.EXTRA, Role.EVENT, Role.ASK, Role.REF):
        return tagged
    spans = (replace(span, role=Role.EXTRA) if _means_something(span, frame_words) else span for span in tagged.spans)
    return replace(tagged, spans=tuple(spans))


def _left_over(tagged: Tagged, output: Output) -> list[str]:
    main = tagged.only(Part.MAIN)
    question, is_hedged = _IDIOM.sub("", tagged.only(Part.MAIN, Part.A, Part.B).frame()), HEDGE.search(main.frame())
    has_preamble = is_story(tagged) or re.search(r"[.?] \w", question)
    if (is_story(tagged) and main.having(Role.SEE, Role.EXTRA)) or (has_preamble and is_hedged):
        # "Later" and "not" belong to the telling; the question is where it asks.
        question = "".join(re.findall(r"\b(?:which|how many|how often)\b[^.,?]*", question))
    operators = [_OPERATORS, *[_OF_A_WHOLE] * (output is Output.WHETHER)]
    operators += [_OF_A_CHOICE] * (output not in LOOKING | COMPARING | {Output.SHOW, Output.COUNT})
    takes = {"than", "more", "before", "after"} if output in (*COMPARING, Output.GAP) else set()
    for span in main.having(Role.TIME):
        takes |= {"before", "after"} & set(main.before(span).split()[-2:])
    takes |= {"share", "proportion"} if main.having(Role.RANK) else set()  # "the largest share" is the most
    takes |= {"same"} if tagged.only(Part.A, Part.DURING).spans else set()
    return [word for word in re.findall(rf"\b(?:{'|'.join(operators)})\b", question) if word not in takes]


def _means_something(span: Span, frame_words: Set[str]) -> bool:
    word = span.lower
    is_unknown = span.role is Role.FRAME and span.part is Part.MAIN and frame_words.isdisjoint({word, word.rstrip("s")})
    is_unknown = is_unknown and not read_unit(word) and word not in _OF_COUNTING
    return is_unknown and word.isalpha() and (len(word) > 3 or not word.isascii()) and not word.endswith(("ly", "ed"))
