"""Readers for MemexQA's questions of order and number. The chat answers those with plans, and never uses these."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

import numpy as np
from scipy.special import expit, softmax

from assistant.reader import Exhibit, Guess, Reader
from assistant.readers.pooling import pooled
from assistant.readers.rater import Rater
from assistant.readers.text import TextReader
from assistant.readers.words import keywords, mentioned
from pretrained.text.english import words_of
from pretrained.text.words import with_digits

# Chosen on val; all but the last are in logits.
SHARED_WORD = 2.0
MENTION = 3.0
MARGIN = 3.5  # an event this far behind the best match has even odds of being meant too
DOUBT = 0.03


@dataclass(frozen=True)
class DatedExhibit(Exhibit):
    day: date = date.min


@dataclass(frozen=True)
class _Event:
    positions: list[int]
    texts: tuple[str, ...]
    relevance: float  # to the question, as a logit


class OrderReader(Rater):
    """Finds the event that is first, last, next or previous, and prefers the option that it speaks of."""

    name = "order"

    def __init__(self, text: TextReader) -> None:
        self._text = text

    def score(self, question: str, exhibits: Sequence[Exhibit], options: Sequence[str]) -> list[Guess]:
        events = _events(question, exhibits, self._text)
        if not events or (meant := _meant(question, events)) is None:
            return pooled(options, {})
        closeness = self._text.logits(options, [Exhibit(None, event.texts) for event in events])
        named = np.array([[mentioned(option, event.texts) for option in options] for event in events])
        spoken_of = softmax(np.array(list(closeness.values())) / 2 + MENTION * named**4, axis=1)
        support = meant[:, None] / meant.sum() * spoken_of  # (events, options)
        return [
            Guess(option, float(np.log(column.sum() + DOUBT)), events[column.argmax()].positions[0])
            for option, column in zip(options, support.T, strict=True)
        ]


class TallyReader(Rater):
    """Rates numbers by the chance that so many events match the question."""

    name = "tally"

    def __init__(self, text: TextReader) -> None:
        self._text = text

    def score(self, question: str, exhibits: Sequence[Exhibit], options: Sequence[str]) -> list[Guess]:
        counts = [count for option in options if (count := number(option)) is not None]
        if len(counts) < len(options) or not (events := _events(question, exhibits, self._text)):
            return pooled(options, {})
        chances = np.ones(1)  # of 0, 1, 2 ... matches
        for match in _matches(events):
            chances = np.convolve(chances, [1 - match, match])
        best = max(events, key=lambda event: event.relevance).positions[0]
        return pooled(options, {best: [np.log(chances[count : count + 1].sum() + DOUBT) for count in counts]})


def event_readers(text: TextReader) -> list[Reader]:
    return [OrderReader(text), TallyReader(text)]


def number(answer: str) -> int | None:
    """The count that an answer such as "3", "Twice" or "two times" gives."""
    first = with_digits(next(iter(words_of(answer)), ""))
    return int(first) if first.isdecimal() and len(first) < 4 else {"once": 1, "twice": 2}.get(first)


def _events(question: str, exhibits: Sequence[Exhibit], text: TextReader) -> list[_Event]:
    """A day's exhibits are one event. In time order; none unless there are several to compare."""
    days = defaultdict(list)
    for position, exhibit in enumerate(exhibits):
        if isinstance(exhibit, DatedExhibit) and exhibit.texts:
            days[exhibit.day].append(position)
    if len(days) < 2:
        return []
    closeness, events = text.logits([question], exhibits), []
    for _, positions in sorted(days.items()):
        positions.sort(key=lambda at: -closeness[at][0])
        texts = tuple(dict.fromkeys(line for at in positions for line in exhibits[at].texts))
        shared = keywords(question) & frozenset().union(*map(keywords, texts))
        events.append(_Event(positions, texts, closeness[positions[0]][0] + SHARED_WORD * len(shared)))
    return events


def _matches(events: Sequence[_Event]) -> np.ndarray:
    """For each event, the chance that it is of the kind that the question names."""
    relevance = np.array([event.relevance for event in events])
    return expit(1.5 * (relevance - relevance.max() + MARGIN))


def _meant(question: str, events: Sequence[_Event]) -> np.ndarray | None:
    """For each event, a weight for holding the answer. None if the question asks for no order."""
    words = set(words_of(question))
    anchor = softmax([event.relevance for event in events])
    if "many" in words:
        return None
    if words & {"after", "next", "following"}:
        return np.r_[0, anchor[:-1]]
    if words & {"before", "previous", "prior"}:
        return np.r_[anchor[1:], 0]
    if words & {"first", "earliest"}:
        return _earliest(_matches(events))
    if words & {"last", "latest", "recent", "recently"}:
        return _earliest(_matches(events)[::-1])[::-1]
    return None


def _earliest(matches: np.ndarray) -> np.ndarray:
    """The chance that an event matches and none before it does."""
    return matches * np.r_[1, np.cumprod(1 - matches)[:-1]]
