"""Four-way questions made by rule from MemexQA's albums, for a download that has few training questions."""

import random
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from assistant.evaluation.benchmarks.benchmark import SEED, Case, Source
from pretrained.english import FUNCTION_WORDS, content_words, is_noun, words_of

OPTIONS = 4
MOST_ALBUMS = 4  # in one question's context
_PHRASINGS = {
    "when": ("When was {}?", "When did we go to {}?", "When did we see {}?"),
    "where": ("Where was {}?", "Where did we go for {}?", "Where did we see {}?"),
    "event": ("What did we do {}?", "What was the occasion {}?"),
}

Album = Sequence[Source]


@dataclass(frozen=True)
class _Draft:
    type: str
    question: str
    answer: str
    rivals: Sequence[str]  # the likeliest first
    evidence: Sequence[Source]


def generate(albums: Sequence[tuple[str, Album]]) -> list[Case]:
    """From each album, with its user. The wrong options come from the user's other albums, then from anyone's."""
    chance, by_user = random.Random(SEED), defaultdict(list)
    for user, album in albums:
        by_user[user].append(album)
    cases: list[Case] = []
    for user, album in albums:
        own = [other for other in chance.sample(by_user[user], len(by_user[user])) if other is not album]
        strangers = [other for _, other in chance.sample(albums, min(30, len(albums)))]
        for draft in _drafts(album, own[: MOST_ALBUMS - 1] + strangers, chance):
            wrong = [rival for rival in dict.fromkeys(draft.rivals) if rival and rival != draft.answer][: OPTIONS - 1]
            if draft.answer and len(wrong) == OPTIONS - 1:
                alone = draft.type in ("what", "who") and len(draft.evidence) == 1 and chance.random() < 0.7
                context = sorted([album, *own[: 0 if alone else MOST_ALBUMS - 1]], key=lambda each: str(each[0].day))
                sources = tuple(source for each in context for source in each)
                evidence = frozenset(at for at, source in enumerate(sources) if source in draft.evidence)
                options = tuple(chance.sample([draft.answer, *wrong], OPTIONS))
                asked = (f"made-{len(cases)}", draft.type, draft.question, draft.answer, options)
                cases.append(Case(*asked, sources, user, evidence))
    return cases


def _drafts(album: Album, others: Sequence[Album], chance: random.Random) -> Iterator[_Draft]:
    details, rivals = album[0].details, [other[0].details for other in others]
    for photo in chance.sample(list(album), min(2, len(album))):
        for topic, evidence in ((details.album, album), (_gist(photo.details.caption), [photo])):
            when, where = (chance.choice(_PHRASINGS[kind]).format(topic) for kind in ("when", "where"))
            exact = chance.random() < 0.5
            dates = [_date(each.date, exact) for each in (details, *rivals)]
            yield _Draft("when", when, dates[0], dates[1:], evidence)
            yield _Draft("where", where, _town(details.place), [_town(each.place) for each in rivals], evidence)
    occasion = chance.choice(_PHRASINGS["event"]).format(details.date)
    yield _Draft("what", occasion, details.album, [each.album for each in rivals], album)
    held = content_words(" ".join(text for photo in album for text in photo.texts))
    elsewhere = [photo.details for other in others for photo in other]
    for photo in album:
        for kind, field, find in (("what", "caption", _nouns), ("who", "title", _names)):
            if words := find(text := getattr(photo.details, field)):
                word = chance.choice(words)
                wrong = [rival for each in elsewhere[:60] for rival in find(getattr(each, field))]
                wrong = [rival for rival in chance.sample(wrong, len(wrong)) if not content_words(rival) <= held]
                question = f"{kind.title()} was {_gist(text.replace(word, ' '))}?"
                yield _Draft(kind, question, word.title(), [rival.title() for rival in wrong[:9]], [photo])


def _gist(text: str) -> str:
    return " ".join([word for word in words_of(re.sub(r"\[\w+\]", "", text)) if word not in FUNCTION_WORDS][:5])


def _date(when: str, exact: bool) -> str:
    """From "on April 11 2010"."""
    words = when.split()[1:]
    return " ".join(words if exact else words[::2])


def _town(place: str) -> str:
    return place.partition(",")[0]


def _nouns(caption: str) -> list[str]:
    return [word for word in words_of(re.sub(r"\[\w+\]", "", caption)) if len(word) > 3 and is_noun(word)]


def _names(title: str) -> list[str]:
    return [word for word in re.findall(r"\b[A-Z][a-z]{2,}\b", title) if is_noun(word.lower())]
