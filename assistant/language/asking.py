"""The question that a reader is asked. It sees one photo, and knows neither its date nor who is in it."""

import re

from assistant.documents.topics import names_a_document
from assistant.language.clauses import asks_if_ever
from assistant.language.filters import beside_asking, is_story
from assistant.language.ranks import is_plural_unit, read_rank, read_unit
from assistant.language.tags import Role, Span, Tagged
from assistant.plan import PLACE_UNITS, TIME_UNITS, Output
from pretrained.text.english import head_noun, is_noun

_PRONOUN = re.compile(r"\b(it|they|them|he|she|that|those)\b(?! (raining|sunny|snowing|dark|cloudy|like))", re.I)
_ASKING = re.compile(r"\b(what|which|how|who|where)\b", re.IGNORECASE)
_WHERE = re.compile(r"\b(in|at|on|by|with|near|under|from|of)( the| an?)?$")
_OWNER = re.compile(r"\b(its|their|his|her)\b", re.IGNORECASE)
_UNNAMED = re.compile(r"\b(some\w*|sort of|kind of|animals?|things?|word|number)\b", re.IGNORECASE)
_SORT = re.compile(r"\b(?:what|which)(?: other| kinds? of| sorts? of| types? of| species of)* ([a-z]+)", re.IGNORECASE)
_NO_SORT = re.compile(
    r"colou?rs?|weather|time|number|words?|name|shape|size|else|i[st]|was|are|were|d(o|id|oes)|ha[sd]|have|[iw]e?|s"
)
_FROM_FILES = {
    r"(when|(in )?(what|which) (year|month|season)) did (i|we)\b": Output.WHEN,
    r"when\b.* (from|taken)\W*$": Output.WHEN,
    r"what('s| is| was) the date (on|of) .* (photo|picture|pic|shot)\b": Output.WHEN,
    r"(in )?(what|which) (country|city|town) (is|was)\b(?!.*\b(named|written|printed|from|made)\b)": Output.WHERE,
}
_EACH = re.compile(r"\b(each|every|per)\b")
_DONE_TO = {r"eat|ate|cook|order|bake|for (dinner|lunch|breakfast|supper)": "food", r"dr[ia]nk": "a drink"}


def output_meant(tagged: Tagged, output: Output) -> Output:
    """The form of the asking words settles some outputs better than the tagger does."""
    words = " ".join(span.lower for span in tagged.having(Role.ASK))
    if output is Output.WHICH and asks_if_ever(tagged):
        return Output.WHETHER
    if of_one := _output_of_one(tagged, output):
        return of_one
    is_of_writing = names_a_document(" ".join(tagged.words))
    if output in (Output.LOOK, Output.READ) and not is_of_writing:
        message = " ".join(tagged.words).lower()
        for pattern, from_files in _FROM_FILES.items():
            if re.match(pattern, message):
                return from_files
    if output in (Output.LOOK, Output.READ) and re.match(r"who('s| is| was| are| were)\b", words) and not is_of_writing:
        return Output.WHO
    if output is Output.LOOK and re.search(r"\b(photographed|shot|(?:photo|picture)s? taken) with$", words):
        return Output.DETAIL
    if (
        output is Output.DETAIL
        and words
        and not any(read_unit(span.text) for span in tagged.having(Role.UNIT, Role.ASK))
    ):
        return Output.READ
    is_polar = re.match(r"(is|was|are|were|did|does)\b", words) and not _ASKING.search(" ".join(tagged.words))
    if output is Output.READ and words and (is_polar and not re.search(r"\b(say|or)\b", " ".join(tagged.words))):
        return Output.CHECK
    return output


def _output_of_one(tagged: Tagged, output: Output) -> Output | None:
    """ "Can you find the day?" wants no photos, and "the top month" or "which comes second?" no table."""
    units, ranks = tagged.having(Role.UNIT), tagged.having(Role.RANK)
    unit = read_unit(units[0].text) if units else None
    if output is Output.SHOW:
        is_one = not ranks and len(units) == 1 and units[0].lower in ("day", "date", "year", "city", "country")
        is_one = (
            is_one
            and bool(re.search(r"\b(find|tell me) the$", tagged.before(units[0])))
            and not tagged.after(units[0]).strip("?. ")
        )
    else:
        rank = read_rank(ranks[-1].text) if ranks and unit and output is Output.TABLE else None
        is_named = (
            rank and tagged.place_of(units[0]) == tagged.place_of(ranks[-1]) + 1 and not is_plural_unit(units[0].text)
        )
        is_one = bool(rank and rank.count == 1 and (rank.start or is_named) and not _EACH.search(tagged.frame()))
    if not is_one:
        return None
    return Output.WHERE if unit in PLACE_UNITS else Output.WHEN if unit in TIME_UNITS else None


def asked(tagged: Tagged) -> str:
    if not (spans := _one_question(beside_asking(tagged))):  # no word is marked as asking
        clauses = re.findall(rf"{_ASKING.pattern}([^.,?]*)", Span(tuple(tagged.words)).text, re.IGNORECASE)
        return f"{''.join(clauses[-1]) if clauses else ''}?"
    question = " ".join(_said(span) for span in spans).strip(" ,.?")
    question += " there" * bool(re.fullmatch(r"how many .* (are|were)( actually)?", question, re.IGNORECASE))
    if any(span.role is Role.SEE for span in spans):
        return f"{question}?"
    start = tagged.place_of(spans[0])
    told = re.split(r" ?[,.!?;] ?", " ".join(word for span in tagged.spans[:start] for word in span.words))
    if _PRONOUN.search(question) and (clause := next((each for each in told[::-1] if "something" in each), "")):
        return f"{clause}, {question[0].lower()}{question[1:]}?"  # "he had something on his head, what was it?"
    things = [span for span in tagged.having(Role.SEE, Role.EXTRA) if not any(span is each for each in spans)]
    if things:  # "… a boat. What colour was it?" A thing that only says where, as in "by the pond", is not meant
        ranks = {
            span: (
                not _OWNER.match(span.text),
                bool(_UNNAMED.search(span.text)),
                span.role is Role.SEE or not _WHERE.search(tagged.before(span)),
            )
            for span in things
        }
        meant = _shortened(max(things[::-1] if is_story(tagged) else things, key=ranks.__getitem__).text)
        named = _PRONOUN.sub(lambda _: meant, question, count=1)
        question = _OWNER.sub(lambda _: f"{meant}'s", question, count=1) if named == question else named
    return f"{question}?"


def _one_question(spans: list[Span]) -> list[Span]:
    """Without a leading "could you remind me", or the same asked again."""
    starts = [at for at, span in enumerate(spans) if span.role is Role.ASK and _ASKING.match(span.text)]
    return spans[starts[0] : starts[1] if starts[1:] else None] if starts else spans


def _shortened(phrase: str) -> str:
    """Up to the noun that it is about."""
    noun = unnamed[0] if (unnamed := re.search(r"\banimals?\b", phrase)) else head_noun(phrase)
    is_long = len(phrase.split()) > 4 or re.search(rf"\b{re.escape(noun)} \w+ing$", phrase)  # "what were cows eating?"
    return f"the {noun}" if is_long and f"{noun} of " not in phrase else phrase


def sought_by(question: str) -> str:
    """What a photo must show to answer a question that names nothing: "what did I eat?" needs food."""
    if (sort := _SORT.search(question)) and not _NO_SORT.fullmatch(sort[1].lower()):
        words = [sort[1], *question[sort.end() :].split()[:1]]  # "which gas station"
        return " ".join(words if is_noun(words[-1]) and not words[-1].endswith("s") else words[:1]).lower()
    return next((thing for verbs, thing in _DONE_TO.items() if re.search(rf"\b({verbs})", question, re.I)), "")


def _said(span: Span) -> str:
    if span.role is Role.PERSON:
        return "the person's" if span.lower.endswith("'s") else "the person"
    return span.text
