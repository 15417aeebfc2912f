"""One path for every plan: find the photos, pick among them, and give the best answer that was not rejected."""

import itertools
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date

from albums.library import Library
from albums.photo import Photo, at_moments
from assistant.answer import Answer
from assistant.answers import comparisons, durations, facts, people, sets
from assistant.answers.nothing import NOTHING, nothing
from assistant.answers.recaps import Recaps
from assistant.answers.visual import VisualAnswers
from assistant.exhibits import exhibit_of, reasons_from
from assistant.plan import LOOKING, Among, During, Order, Output, Pick, Plan, UnclearError, Unit
from assistant.search.finder import PhotoFinder
from assistant.search.found import Found
from assistant.search.membership import SURE
from assistant.second_look.top_five import TopFive
from assistant.wording import plural, reading_of, say_filters

OnFound = Callable[[Sequence[Photo]], None]  # hears the evidence before the answer is worked out

LONG_SHOT = -4.0  # log-odds: worth offering once "nothing" has been rejected
RUNNER_UP = -1.0  # worth offering once another photo has been
_OF_ALL = (Output.SHOW, Output.COUNT, Output.TABLE, Output.RECAP, Output.THINGS)
_FROM_METADATA: dict[Output, Callable[[Found], Iterator[Answer]]] = {
    Output.WHEN: facts.when,
    Output.WHERE: facts.where,
    Output.WHO: people.who,
    Output.DETAIL: facts.detail,
    Output.LENGTH: durations.length,
    Output.SHOW: sets.show,
    Output.COUNT: sets.count,
    Output.WHETHER: sets.whether,
    Output.TABLE: sets.table,
}


@dataclass(frozen=True)
class Answerer:
    library: Library
    finder: PhotoFinder
    visual: VisualAnswers
    recaps: Recaps
    top_five: TopFive
    today: Callable[[], date] = date.today

    def first_look(self, plan: Plan, on_found: OnFound = lambda photos: None) -> Answer:
        return next(self.ranking(plan, on_found))

    def ranking(self, plan: Plan, on_found: OnFound = lambda photos: None) -> Iterator[Answer]:
        """The first look's answers, best first. There is always one."""
        found = self.finder.find(plan)
        on_found(found.after_picks().photos() if plan.subject else ())
        for answer in self._candidates(found):
            yield self._annotated(answer, found)
        yield self._annotated(nothing(found, self.finder), found)

    def surely_read(self, plan: Plan, given: Answer) -> Answer | None:
        """Only if a page is what the question is about, and answers it. It takes more to overrule an answer given."""
        is_of_text = given.plan is not None and given.plan.output is Output.READ
        least = LONG_SHOT if given.value is None else 0 if is_of_text else SURE
        needs_echo = not is_of_text or given.value is not None
        found = self.finder.find(plan) if plan.has(Among) else self.finder.by_writing(plan, least, needs_echo)
        if is_of_text and given.value and found.best_first()[:1] == [photo.id for photo in given.photos]:
            return None
        answer = self.visual.sure_reading(found, may_lean=given.value is None or is_of_text)
        return answer and self._annotated(answer, found)

    def second_look(
        self, plan: Plan, rejected: Sequence[Answer], otherwise: Plan | None = None, on_found: OnFound = lambda _: None
    ) -> Answer:
        """Looks harder, with the scene graph and a second reader. `otherwise` is the message's next reading."""
        found = self.finder.find(plan, len(rejected))
        on_found(found.after_picks().photos() if plan.subject else ())
        spent = {answer.rejects for answer in rejected}
        answers = (self._annotated(answer, found) for answer in self._reconsidered(found, rejected))
        reread = self._reread(otherwise) if otherwise else iter(())
        # An answer from the files can only be wrong if the question was misread.
        is_doubtful = rejected[0].value is None or not (plan.subject or plan.asked)
        options = itertools.chain(reread, answers) if is_doubtful else itertools.chain(answers, reread)
        answer = next((answer for answer in options if answer.rejects not in spent), None)
        answer = answer or self._annotated(_exhausted(rejected), found)
        if answer.photos and plan.output not in LOOKING and (about := plan.subject):
            photos = answer.photos[:1]
            clues = self.top_five.clues(about, [exhibit_of(self.library, photo) for photo in photos])
            answer = replace(answer, reasons=reasons_from(clues, photos, about))
        return replace(answer, look=len(rejected) + 1)

    def _reread(self, plan: Plan) -> Iterator[Answer]:
        with suppress(UnclearError):
            if (answer := self.first_look(plan)).value is not None:
                yield replace(answer, text=f"I may have misread the question. {answer.text}")

    def _candidates(self, found: Found, rejected: Sequence[Answer] = ()) -> Iterator[Answer]:
        """A pick by time moves on to the next, since what it picked may not show the thing after all."""
        plan = found.plan
        if plan.sides:
            sides = self._sides(found, len(rejected))
            is_gap = plan.output is Output.GAP
            yield from durations.gap(found, sides, self.today()) if is_gap else comparisons.compare(plan, sides)
            return
        for skipped in itertools.count():
            if not (picked := found.after_picks(skipped)).ids:
                return
            answers = self._told(picked, rejected)
            yield from itertools.islice(answers, 1) if plan.picks and plan.output not in LOOKING else answers
            if not plan.picks or not (picked.ties or (plan.subject and plan.picks[-1].order.by is Unit.TIME)):
                return

    def _told(self, found: Found, rejected: Sequence[Answer]) -> Iterator[Answer]:
        match found.plan.output:
            case output if output in LOOKING:
                return self.visual.second_look(found, rejected) if rejected else self.visual.first_look(found)
            case Output.RECAP:
                return self.recaps.recap(found)
            case Output.THINGS:
                return self.recaps.things(found)
            case Output.GAP:
                return durations.gap(found, [found], self.today())
            case output:
                return _FROM_METADATA[output](found)

    def _sides(self, found: Found, rejections: int) -> list[Found]:
        plan, order = found.plan, found.plan.order
        scope = (Among(tuple(found.after_picks().ids)),) if plan.filters or plan.picks else ()
        sides = []
        for side in plan.sides:
            is_by_time = order and order.by is Unit.TIME and not side.picks
            picks = (Pick(Unit.OCCASION, order or Order()),) if is_by_time else side.picks
            output = (
                Output.WHEN
                if is_by_time or (not order and not plan.unit) or plan.output is Output.GAP
                else Output.COUNT
            )
            whole = replace(side, output=output, filters=(*scope, *side.filters), picks=picks, order=order)
            sides.append(self.finder.find(whole, rejections).after_picks())
            if plan.output is Output.GAP and not sides[-1].ids:
                raise UnclearError(f"I found no photos{say_filters(side.filters)}, so I can't tell.")
        return sides

    def _reconsidered(self, found: Found, rejected: Sequence[Answer]) -> Iterator[Answer]:
        yield from self._candidates(found, rejected)
        was_nothing = rejected[0].claim == NOTHING
        if not found.ids and not was_nothing:
            yield nothing(found, self.finder)
        least = LONG_SHOT if was_nothing else RUNNER_UP
        kept = found.ids if found.plan.output in _OF_ALL else ()
        for odds in sorted({odds for odds in found.odds.values() if least < odds <= 0}, reverse=True):
            alike = {id: 1.0 for id, value in found.odds.items() if value == odds}
            ids, plan = self.library.ordered([*kept, *alike]), replace(found.plan, picks=())
            for answer in self._candidates(replace(found, plan=plan, ids=ids, odds=alike), rejected):
                if answer.photos:
                    yield replace(answer, text=f"I'm not sure that this is it. {answer.text}")

    def _annotated(self, answer: Answer, found: Found) -> Answer:
        plan, counts = found.plan, self.library.counts()
        notes = [*(each.note for each in plan.every(During)), *plan.notes, *found.notes]
        if found.is_estimate and plan.picks and answer.value:
            notes.append("I could not check every photo, so there may be another.")
        if any(each.subject for each in (plan, *plan.sides)) and (waiting := counts.photos - counts.searchable):
            notes.append(f"I haven't looked at {plural(waiting, 'photo')} yet, so there may be more.")
        first, newline, rest = answer.text.partition("\n")
        text = " ".join(filter(None, [first, *dict.fromkeys(notes)])) + newline + rest
        photos, near = (at_moments(each, found.moments) for each in (answer.photos, answer.near))
        return replace(answer, text=text, photos=photos, near=near, plan=plan, reading=" · ".join(reading_of(plan)))


def _exhausted(rejected: Sequence[Answer]) -> Answer:
    """It keeps the first answer's photos in view, so that a correction has something to be about."""
    if all(answer.claim == NOTHING or not answer.rejects for answer in rejected):
        return Answer("I looked again and still found nothing. Other words may help, or a date or a place.")
    text = "I looked again and have no other credible answer. If you know it, tell me, as in “it was in Lisbon”."
    return Answer(text, near=next((answer.photos or answer.near for answer in rejected if answer.on_screen), ()))
