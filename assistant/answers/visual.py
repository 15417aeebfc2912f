"""Answers that take a look at the photo: what, how many, yes or no, and what is written there."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.special import expit

from albums.photo import Photo
from assistant.answer import Answer
from assistant.answers.nothing import NOTHING
from assistant.answers.photo_reading import PhotoReading
from assistant.exhibits import reasons_from
from assistant.question import Kind, Order, Question
from assistant.reader import Guess
from assistant.search.finder import Found
from assistant.search.membership import Match
from assistant.search.subject_odds import SubjectOdds
from assistant.wording import say_photo, say_search, sentence, shortened

MISREAD = 0.35  # how often the right photo gets a wrong answer
CREDIBLE = 0.02
UNSURE = 0.4
ASKED_WEIGHT = 0.5  # of the asking words, beside the subject, in choosing the photo
PHOTOS_TRIED = 3
_DENIAL = re.compile(r"(no|none|nothing)\b", re.IGNORECASE)


@dataclass(frozen=True)
class VisualAnswers:
    subject_odds: SubjectOdds
    reading: PhotoReading

    def first_look(self, question: Question, found: Found) -> Iterator[Answer]:
        photo, guesses = self._first_reading(question, [match.photo for match in self._likeliest(question, found)])
        if not guesses:
            yield Answer("I found the photo, but I can't make that out in it.", None, (photo,), claim="unreadable")
        for guess in guesses:
            yield _answer(guess, photo)

    def second_look(self, question: Question, found: Found, rejected: Sequence[Answer]) -> Iterator[Answer]:
        """A rejection may mean a misreading, the wrong photo, or that no photo shows it. The likeliest goes first."""
        matches = self._likeliest(question, found)[:2]
        values = [answer.value for answer in rejected if answer.value]
        shares = np.exp([match.rank - matches[0].rank for match in matches])
        weighed = []
        for match, share in zip(matches, shares / shares.sum(), strict=True):
            failures = sum(answer.photos[:1] == (match.photo,) for answer in rejected)
            chance = share * expit(match.odds) * MISREAD**failures
            guesses = self.reading.read(question, match.photo, values) if chance > CREDIBLE else []
            weighed += [(chance * math.exp(guess.score), _answer(guess, match.photo)) for guess in guesses]
        text = f"On a second look, I don't think there is a photo{say_search(found.search)} after all."
        weighed.append((expit(-max(match.odds for match in matches)), Answer(text, claim=NOTHING)))
        for chance, answer in sorted(weighed, key=lambda pair: -pair[0]):
            if chance > CREDIBLE:
                yield answer

    def _first_reading(self, question: Question, photos: Sequence[Photo]) -> tuple[Photo, list[Guess]]:
        """Where the reader says "no bird" to "what bird?", the question is likely about the next photo."""
        readings = []
        for photo in photos[:PHOTOS_TRIED]:
            readings.append((photo, guesses := self.reading.read(question, photo)))
            if question.kind is not Kind.WHAT or (guesses and not _DENIAL.match(guesses[0].answer)):
                return readings[-1]
        return readings[0]

    def _likeliest(self, question: Question, found: Found) -> list[Match]:
        """Among the matches, the words that ask help to choose: "what is beside the plate" wants a wider shot."""
        if question.order is not Order.ANY and (dated := [match for match in found.matches if match.photo.taken]):
            by_time = sorted(dated, key=lambda match: match.photo.taken or "", reverse=question.order is Order.LAST)
            return [replace(match, rank=-2.0 * position) for position, match in enumerate(by_time)]
        if len(found.matches) == 1:
            return list(found.matches)
        phrase = question.counted if question.counted and not found.search.subject else question.asked
        fits = self.subject_odds.fits(phrase, [match.photo.id for match in found.matches])
        ranked = [replace(m, rank=m.rank + ASKED_WEIGHT * fit) for m, fit in zip(found.matches, fits, strict=True)]
        return sorted(ranked, key=lambda match: -match.rank)


def _answer(guess: Guess, photo: Photo) -> Answer:
    value = shortened(guess.answer)
    said = f"{value}, I think" if math.exp(guess.score) < UNSURE else value
    source = f" That is from a photo taken {details}." if (details := say_photo(photo)) else ""
    return Answer(sentence(said) + source, value, (photo,), reasons=reasons_from(guess.clues, [photo]))
