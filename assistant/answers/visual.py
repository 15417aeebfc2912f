"""Answers that take a look at the photo: what, how many, yes or no, and what is written there."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from scipy.special import expit, softmax

from albums.photo import Photo, at_moments
from assistant.answer import Answer
from assistant.answers.nothing import NOTHING
from assistant.answers.photo_reading import PhotoReading
from assistant.documents.pages import asks_for_all, transcript
from assistant.exhibits import reasons_from
from assistant.plan import Output, Plan, Shows
from assistant.reader import Guess
from assistant.search.found import Found
from assistant.search.membership import SURE
from assistant.search.sights import captioned, names_of_sort
from assistant.search.subject_odds import SubjectOdds
from assistant.wording import say_filters, say_photo, sentence, shortened
from pretrained.text.english import content_words, plural, singular
from pretrained.text.words import NUMBERS, fold

MISREAD = 0.35  # how often the right photo gets a wrong answer
CREDIBLE, WEAK = 0.02, 0.1  # chances, of which a first rejection leaves at most MISREAD
UNSURE = 0.4
SURELY_READ, PAGE_WEIGHT = 0.4, 0.35  # log-odds of the words, and how far those of their page count beside them
ASKED_WEIGHT = 0.5  # of the asking words, beside the subject, in choosing the photo
PHOTOS_TRIED = 3
_WHICH_ONE = re.compile(r"wh(?:at|ich) (?:\w+ of )?(\w+) (?:is|was|are|were)(?: it| this| that| these| those| they)?")


@dataclass(frozen=True)
class VisualAnswers:
    subject_odds: SubjectOdds
    reading: PhotoReading

    def first_look(self, found: Found) -> Iterator[Answer]:
        photo, guesses = self._first_reading(found)
        if not guesses:
            yield Answer("I found the photo, but I can't make that out in it.", near=(photo,), claim="unreadable")
        elif _is_empty(found.plan, guesses) and found.odds.get(photo.id, SURE) < SURE:
            text = f"I can't make out any {found.plan.thing or 'of them'} here. This may not be the photo you mean."
            yield Answer(text, near=(photo,), claim="unreadable")
        for guess in guesses:
            answer = _answer(found.plan, guess, photo)
            is_whole = found.plan.output is Output.READ and asks_for_all(found.plan.asked)
            if is_whole and fold(everything := transcript(self.reading.lines(photo))) != fold(guess.answer):
                answer = replace(answer, text=f"{answer.text}\nAll that I can read there: {everything}")
            yield answer

    def sure_reading(self, found: Found, may_lean: bool) -> Answer | None:
        """A page that is less likely the one meant must answer more clearly. A likely one may answer less so."""
        for photo in found.photos(found.best_first()):
            least = expit(SURELY_READ - PAGE_WEIGHT * min(found.odds.get(photo.id, 0), SURE * may_lean))
            for guess in self.reading.read(found.plan, photo)[:1]:
                if math.exp(guess.score) >= least:
                    answer = _answer(found.plan, guess, photo)
                    return replace(answer, text=f"Going by what is written in a photo: {answer.text}")
        return None

    def second_look(self, found: Found, rejected: Sequence[Answer]) -> Iterator[Answer]:
        """A rejection may mean a misreading, the wrong photo, or that no photo shows it. The likeliest goes first."""
        ranks = dict(list(self._likeliest(found).items())[:2])
        odds = {photo: found.odds.get(photo.id, 3 * SURE) for photo in ranks}
        values = [answer.value for answer in rejected if answer.value]
        weighed = []
        for photo, share in zip(ranks, softmax(list(ranks.values())), strict=True):
            failures = sum(answer.on_screen[0].id == photo.id for answer in rejected if answer.value)
            chance = share * expit(odds[photo]) * MISREAD**failures
            guesses = self.reading.read(found.plan, photo, values) if chance > CREDIBLE else []
            weighed += [(chance * math.exp(guess.score), _answer(found.plan, guess, photo)) for guess in guesses]
        text = f"On a second look, I don't think there is a photo{say_filters(found.plan.filters)} after all."
        if found.plan.output is not Output.READ:  # the page is there, whatever it says
            weighed.append((expit(-max(odds.values())), Answer(text, claim=NOTHING)))
        for chance, answer in sorted(weighed, key=lambda pair: -pair[0]):
            if chance > CREDIBLE:
                yield replace(answer, text=f"I'm not sure. {answer.text}") if chance < WEAK and answer.value else answer

    def _first_reading(self, found: Found) -> tuple[Photo, list[Guess]]:
        """Where a photo gives no answer, or has none of what is counted, the question is likely about the next."""
        plan, readings = found.plan, list[tuple[Photo, list[Guess]]]()
        for photo in self._likeliest(found):
            phrase = found.unchecked.get(photo.id)
            if readings and phrase and self.subject_odds.check(phrase, photo, found.odds[photo.id]) <= 0:
                continue
            readings.append((photo, guesses := self._from_caption(plan, photo) or self.reading.read(plan, photo)))
            if guesses and not _is_empty(plan, guesses):
                return readings[-1]
        return readings[0]

    def _from_caption(self, plan: Plan, photo: Photo) -> list[Guess]:
        """Its owner knows a hyena from a jackal better than a reader does."""
        sort = _WHICH_ONE.fullmatch(plan.asked.lower().strip(" ?"))
        name = sort and captioned(photo, names_of_sort(sort[1]), self.subject_odds)
        return [Guess(name, 0.0)] if name and not content_words(name) <= content_words(plan.said) else []

    def _likeliest(self, found: Found) -> dict[Photo, float]:
        """Among the matches, the words that ask help to choose: "what is beside the plate" wants a wider shot."""
        plan, ids = found.plan, found.best_first()
        fits = self.subject_odds.fits(_wanted(plan), ids) if ids[1:] else [0]
        weight = 0 if plan.output is Output.READ and found.ranks else ASKED_WEIGHT
        ranks = {id: found.ranks.get(id, 0) + weight * fit for id, fit in zip(ids, fits, strict=True)}
        best = sorted(ranks, key=lambda id: (id in found.unchecked and id != ids[0], -ranks[id]))[:PHOTOS_TRIED]
        return {photo: ranks[photo.id] for photo in at_moments(found.grouping.library.photos(best), found.moments)}


def _is_empty(plan: Plan, guesses: Sequence[Guess]) -> bool:
    return plan.output is Output.TALLY and guesses[0].answer == "0"


def _wanted(plan: Plan) -> str:
    extras = [extra for shows in plan.every(Shows) for extra in shows.extras]
    return " ".join([plan.asked, *extras]) if plan.subject else plan.thing or plan.asked


def _answer(plan: Plan, guess: Guess, photo: Photo) -> Answer:
    value = shortened(guess.answer)

    said = f"“{value}”" if plan.output is Output.READ and guess.clues else value  # a password keeps its case
    if plan.output is Output.TALLY and plan.thing and value.isdigit():
        said = f"there {'is' if value == '1' else 'are'} {_say_number(int(value), plan.thing)}"
    said += ", I think" * (math.exp(guess.score) < UNSURE)
    source = (
        f" The {'video' if photo.duration else 'photo'} was taken {details}." if (details := say_photo(photo)) else ""
    )
    reasons = reasons_from(guess.clues, [photo], f"{value} {plan.thing}")
    return Answer(sentence(said) + source, value, (photo,), reasons=reasons)


def _say_number(number: int, thing: str) -> str:
    word = "no" if not number else next((word for word, each in NUMBERS.items() if each == number), str(number))
    return f"{word} {singular(thing) if number == 1 else plural(thing)}"
