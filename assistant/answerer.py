"""One path for every question: finder, candidates, and the best one that has not been rejected."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

from albums.library import Library
from albums.photo import Photo
from assistant.answer import Answer
from assistant.answers import facts, sets
from assistant.answers.nothing import NOTHING, nothing
from assistant.answers.visual import VisualAnswers
from assistant.exhibits import exhibit_of, reasons_from
from assistant.question import SEEN_KINDS, Kind, Order, Question, Search
from assistant.search.finder import Found, PhotoFinder
from assistant.search.membership import Effort
from assistant.second_look.top_five import TopFive
from assistant.wording import plural, say_reading

OnFound = Callable[[Sequence[Photo]], None]  # hears the evidence before the answer is worked out

LONG_SHOT = -4.0  # log-odds: worth offering once "nothing" has been rejected
RUNNER_UP = -1.0  # worth offering once another photo has been
PHOTOS_EXPLAINED = 2
_ONE_IS_ENOUGH = SEEN_KINDS | {Kind.WHEN, Kind.WHERE, Kind.EVER, Kind.DURATION}
_FROM_METADATA: dict[Kind, Callable[[Question, Found], Iterator[Answer]]] = {
    Kind.WHEN: facts.when,
    Kind.WHERE: facts.where,
    Kind.PLACES: facts.places,
    Kind.DURATION: facts.duration,
    Kind.SHOW: sets.show,
    Kind.EVER: sets.ever,
    **dict.fromkeys((Kind.COUNT_PHOTOS, Kind.COUNT_DAYS, Kind.COUNT_OCCASIONS, Kind.COUNT_PLACES), sets.count),
}


@dataclass(frozen=True)
class Answerer:
    library: Library
    finder: PhotoFinder
    seen: VisualAnswers
    top_five: TopFive
    is_person: Callable[[str], bool]

    def first_look(self, question: Question, on_found: OnFound = lambda photos: None) -> Answer:
        return next(self.ranking(question, on_found))

    def ranking(self, question: Question, on_found: OnFound = lambda photos: None) -> Iterator[Answer]:
        """The first look's answers, best first. There is always one."""
        found = self._find(question, rejections=0)
        on_found(found.photos)
        for answer in self._candidates(question, found) if found.matches else ():
            yield self._annotated(answer, found)
        yield self._annotated(nothing(question, found, self.finder, self.library), found)

    def second_look(
        self, question: Question, rejected: Sequence[Answer], on_found: OnFound = lambda photos: None
    ) -> Answer:
        """Looks harder, with the scene graph and a second reader. A rejected answer is never given again."""
        found = self._find(question, len(rejected))
        on_found(found.photos)
        spent = {answer.rejects for answer in rejected}
        fresh = (answer for answer in self._reconsidered(question, found, rejected) if answer.rejects not in spent)
        answer = next(fresh, None) or Answer(_exhausted(rejected))
        if answer.photos and not answer.reasons and (about := question.asked or _sought(found.search)):
            photos = answer.photos[:PHOTOS_EXPLAINED]
            clues = self.top_five.clues(about, [exhibit_of(self.library, photo) for photo in photos])
            answer = replace(answer, reasons=reasons_from(clues, photos))
        return replace(self._annotated(answer, found), look=len(rejected) + 1)

    def shows(self, search: Search) -> bool:
        return bool(self.finder.find(search, Effort(wanted=1)).matches)

    def _find(self, question: Question, rejections: int) -> Found:
        wanted = 1 + rejections if question.kind in _ONE_IS_ENOUGH else None
        search = question.search
        if question.kind is Kind.COUNT_THINGS and not search.subject and search.among is None:
            search = replace(search, subject=question.counted)
        found = self.finder.find(search, Effort(wanted, question.order, thorough=rejections > 0))
        return replace(found, cut_short=True) if self._unseen(found.search) else found

    def _unseen(self, search: Search) -> int:
        """How many photos indexing has yet to look at, where that could change the answer."""
        counts = self.library.counts()
        return counts.photos - counts.searchable if _sought(search) else 0

    def _candidates(self, question: Question, found: Found, rejected: Sequence[Answer] = ()) -> Iterator[Answer]:
        if question.kind in SEEN_KINDS:
            return (
                self.seen.second_look(question, found, rejected) if rejected else self.seen.first_look(question, found)
            )
        if question.kind is Kind.WHO:
            return facts.who(question, found, self.is_person)
        return _FROM_METADATA[question.kind](question, found)

    def _reconsidered(self, question: Question, found: Found, rejected: Sequence[Answer]) -> Iterator[Answer]:
        if found.matches:
            yield from self._candidates(question, found, rejected)
        was_nothing = rejected[0].claim == NOTHING
        if not found.matches and not was_nothing:
            yield nothing(question, found, self.finder, self.library)
        least = LONG_SHOT if was_nothing else RUNNER_UP
        for odds in dict.fromkeys(match.odds for match in found.doubtful if match.odds > least):
            alike = tuple(replace(match, odds=1.0) for match in found.doubtful if match.odds == odds)
            kept = () if question.kind in _ONE_IS_ENOUGH else found.matches
            unordered = replace(question, order=Order.ANY)
            for answer in self._candidates(unordered, Found(found.search, kept + alike), rejected):
                if answer.photos:
                    yield replace(answer, text=f"I'm not sure that this is it. {answer.text}")

    def _annotated(self, answer: Answer, found: Found) -> Answer:
        notes = [found.search.when.note] if found.search.when else []
        if waiting := self._unseen(found.search):
            notes.append(f"I haven't looked at {plural(waiting, 'photo')} yet, so there may be more.")
        text = " ".join(filter(None, [answer.text, *notes]))
        return replace(answer, text=text, reading=say_reading(found.search), about=_sought(found.search))


def _sought(search: Search) -> str:
    return search.subject or search.occasion


def _exhausted(rejected: Sequence[Answer]) -> str:
    if all(answer.claim == NOTHING or not answer.rejects for answer in rejected):
        return "I looked again and still found nothing. Other words may help, or a date or a place."
    return "I looked again and have no other credible answer. If you know it, tell me, as in “it was in Lisbon”."
