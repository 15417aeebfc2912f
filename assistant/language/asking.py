"""The question that a reader is asked. It sees one photo, and knows neither its date nor who is in it."""

import re

from assistant.language.filters import beside_asking
from assistant.language.tags import Role, Span, Tagged

_PRONOUN = re.compile(r"\b(it|they|them|he|she|that|those)\b(?! (raining|sunny|snowing|dark|cloudy|like))", re.I)
_OWNER = re.compile(r"\b(its|their|his|her)\b", re.IGNORECASE)
_UNNAMED = re.compile(r"\b(some\w*|sort of|kind of|animals?|things?|word|number)\b", re.IGNORECASE)
_SORT = re.compile(r"\b(?:what|which)(?: other| kinds? of| sorts? of| types? of| species of)* ([a-z]+)", re.IGNORECASE)
_NO_SORT = re.compile(
    r"colou?rs?|weather|time|number|words?|name|shape|size|else|i[st]|was|are|were|d(o|id|oes)|ha[sd]|have|[iw]e?|s"
)
_DONE_TO = {r"eat|ate|cook|order|bake|for (dinner|lunch|breakfast|supper)": "food", r"dr[ia]nk": "a drink"}


def asked(tagged: Tagged) -> str:
    spans = beside_asking(tagged)
    question = " ".join(_said(span) for span in spans).strip(" ,.?")
    earlier = [span for span in tagged.having(Role.SEE, Role.EXTRA) if not any(span is each for each in spans)]
    if earlier and not any(span.role is Role.SEE for span in spans):  # "… a boat. What colour was it?"
        meant = min(earlier, key=lambda span: (not _UNNAMED.search(span.text), span.role is not Role.SEE)).text
        named = _PRONOUN.sub(lambda _: meant, question, count=1)
        question = _OWNER.sub(lambda _: f"{meant}'s", question, count=1) if named == question else named
    return f"{question}?"


def sought_by(question: str) -> str:
    """What a photo must show to answer a question that names nothing: "what did I eat?" needs food."""
    if (sort := _SORT.search(question)) and not _NO_SORT.fullmatch(sort[1].lower()):
        return sort[1].lower()
    return next((thing for verbs, thing in _DONE_TO.items() if re.search(rf"\b({verbs})", question, re.I)), "")


def _said(span: Span) -> str:
    if span.role is Role.PERSON:
        return "the person's" if span.lower.endswith("'s") else "the person"
    return span.text
