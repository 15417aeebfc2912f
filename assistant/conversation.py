"""One person's chat: what was last asked and answered, what has been rejected, and what can be taken back."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace

from albums.corrections import Correction
from albums.library import Library
from albums.photo import Photo, at_moments, ids_of, moments_of
from assistant import teaching
from assistant.answer import Answer
from assistant.answerer import Answerer, OnFound
from assistant.answers.facts import NO_PLACE
from assistant.answers.nothing import EMPTY_VALUES
from assistant.documents.pages import asks_for_a_name
from assistant.language.positions import face_at
from assistant.language.references import Turn, those
from assistant.language.tags import Act
from assistant.language.understanding import Understanding
from assistant.message import Ask, Chat, Feedback, Lesson, Meaning, Teach, WhichFace
from assistant.plan import LOOKING, Among, Output, Plan, Shows, UnclearError, With
from pretrained.errors import on_any_device

NO_PHOTOS = "There are no photos in the library yet. Add a folder first."
SUGGESTED = "suggested"
SHORT_REPLY = 8  # words
PATIENT_CHECKS = 200  # for each phrase, while nobody waits


class Conversation:
    def __init__(
        self, library: Library, understanding: Understanding, answerer: Answerer, may_store: bool = True
    ) -> None:
        self.on_found: OnFound = lambda photos: None
        self._library = library
        self._understanding = understanding
        self._answerer = answerer
        self._may_store = may_store
        self._last: Turn | None = None
        self._otherwise: Plan | None = None
        self._rejected: list[Answer] = []
        self._undoable: list[Sequence[Correction] | Turn] = []  # what a message stored, or what a rejection replaced
        self._pending: Teach | WhichFace | Correction | None = None  # what has been asked back
        self._revision = -1
        self.is_unanswered = False  # the last question was stopped or declined, so there is nothing to reject

    @property
    def plan(self) -> Plan | None:
        """The last question, as it was understood."""
        return self._last.plan if self._last else None

    @property
    def answer(self) -> Answer | None:
        return self._last.answer if self._last else None

    def say(self, message: str) -> Answer:
        """Replies to any message: a question, a follow-up, "that's wrong" or a correction."""
        last = self._last
        answer = self._surely(lambda: self._reply(self._meaning(message)))
        is_of_the_screen = last and self._last and self._last is not last and self._last.plan.has(Among)
        if self._pending or is_of_the_screen:
            return answer
        return on_any_device(lambda: self._from_writing(message, answer)) or answer

    def ask(self, plan: Plan) -> Answer:
        return self._surely(lambda: self._ask(Ask(plan)))

    def reject(self) -> Answer:
        """The "That's wrong" button. It lasts only for this conversation."""
        self._pending = None
        return self._surely(self._reject)

    def anticipate(self) -> None:
        """Takes the second look now and goes on checking, and keeps only what the models worked out."""
        if (last := self._last) and not last.chosen and (last.plan.subject or last.plan.asked):
            self._answerer.second_look(last.plan, [*self._rejected, last.answer])
            self._answerer.finder.find(last.plan, checks=PATIENT_CHECKS)

    def turn_to(self, photos: Sequence[Photo], text: str = "", is_ordered: bool = False) -> Answer:
        """Makes these photos what "this" and "those" point at."""
        if not photos:
            return Answer("I have no photos for that yet.")
        answer = Answer(text, photos=photos, claim="chosen", is_ordered=is_ordered)
        return self._begin(Turn(Plan(Output.SHOW, (those(photos),)), answer, (), chosen=True))

    def turn_page(self, answer: Answer, page: int) -> None:
        """So that "the second one" counts on the page that is shown."""
        if self._last and (self._last.answer.text, self._last.answer.look) == (answer.text, answer.look):
            self._last = replace(self._last, page=page)

    def drop(self, *photos: Photo) -> Answer:
        """Stores that photos of the last answer do not show what was asked for, and answers again."""
        last, ids = self._last, tuple(photo.id for photo in photos)
        about = last and (last.plan.subject or Plan(Output.SHOW, last.topic).subject)
        if not last or not about or not set(ids) <= set(ids_of(last.photos)):
            return Answer(
                "I can only leave out a photo that I found by what it shows. To change its date or place, tell me."
            )
        self._undoable.append(teaching.learn(self._library, [Lesson("not_subject", about, ids)])[1])
        plan = last.plan if last.plan.subject else replace(last.plan, filters=last.topic)
        answer = self._answerer.first_look(plan, self.on_found)
        self._last = Turn(plan, answer, last.topic)
        what = "that photo doesn't" if len(ids) == 1 else "those photos don't"
        return replace(
            answer, text=f"Noted: {what} show “{about}”. Say “undo” to take it back. {answer.text}", value=None
        )

    def _surely(self, reply: Callable[[], Answer]) -> Answer:
        self._refresh()
        try:
            return on_any_device(reply)
        except UnclearError as error:
            self.is_unanswered = True
            return Answer(str(error))

    def _refresh(self) -> None:
        """The photos on screen may have been corrected or deleted since."""
        if self._last and self._revision != self._library.store.revision():
            old, held = self._last.answer, set(self._library.select())
            photos, near = (
                at_moments(self._library.lazily([id for id in ids_of(each) if id in held]), moments_of(each))
                for each in (old.photos, old.near)
            )
            answer = replace(old, photos=photos, near=near)
            self._last = replace(self._last, answer=answer)
        self._revision = self._library.store.revision()

    def _meaning(self, message: str) -> Meaning:
        asked, is_short = self._pending, len(message.split()) <= SHORT_REPLY and "?" not in message
        if isinstance(asked, WhichFace) and is_short and (face := face_at(message, asked.faces, is_reply=True)):
            return Teach((Lesson("person", asked.name, (face.photo,), (face,)),), is_clear=True)
        try:
            return self._understanding.read(message, self._last)
        except UnclearError:
            self._pending = None
            raise

    def _reply(self, meaning: Meaning) -> Answer:
        pending, self._pending = self._pending, None
        match meaning:
            case Teach() | WhichFace() | Feedback(Act.DROP | Act.UNDO) if not self._may_store:
                return Answer(
                    "I can only read here. Corrections are made on Lookback's own page, or with “lookback ask”."
                )
            case Ask():
                return self._ask(meaning)
            case Chat(reply, value):
                return Answer(reply, value)
            case Teach(lessons, is_clear=True):
                return self._with_suggestions(self._learn(lessons), lessons)
            case Teach(lessons):
                self._pending = meaning
                return teaching.proposal(self._library, lessons)
            case WhichFace():
                self._pending = meaning
                return teaching.which_face(self._library, meaning)
            case Feedback(Act.YES) if isinstance(pending, Teach):
                return self._learn(pending.lessons)
            case Feedback(Act.YES) if isinstance(pending, Correction):
                return teaching.undo(self._library, [pending])
            case Feedback(Act.YES):
                return Answer("Good. What else would you like to know?")
            case Feedback(Act.DROP, photos) if photos and isinstance(pending, Teach):
                return self._propose(pending.lessons[0], leaving=ids_of(photos))
            case Feedback(act) if pending and (
                act in (Act.NO, Act.REJECT) or (act is Act.UNDO and not self._is_suggesting)
            ):
                return Answer("All right: I've changed nothing more.")
            case Feedback(Act.CORRECTIONS):
                return teaching.listing(self._library)
            case Feedback(Act.UNDO, number=number):
                return self._undo(number)
            case Feedback(Act.DROP, photos) if self._last and self._last.photos:
                return self.drop(*photos or [self._last.shown[0]])
        return self._reject()

    def _ask(self, ask: Ask) -> Answer:
        if not self._library.counts().photos:
            return Answer(NO_PHOTOS, EMPTY_VALUES.get(ask.plan.output))
        plan = self._tied_to_the_screen(ask.plan)
        own = tuple(each for each in plan.filters if not isinstance(each, Among))
        topic = own if plan.subject or own == plan.filters or not self._last else (*self._last.topic, *own)
        answer = self._begin(Turn(plan, self._answerer.first_look(plan, self.on_found), topic))
        self._otherwise = ask.otherwise
        if not ask.also or not answer.photos:
            return answer
        return replace(answer, text=f"{answer.text}\n{self._second_question(ask.also)}")

    def _from_writing(self, message: str, given: Answer) -> Answer | None:
        """No photo shows "the notary", but a door plate may give the number."""
        with suppress(UnclearError):
            if not (plan := self._understanding.as_written(message, given.plan if given.value else None)):
                return None
            if given.claim == NO_PLACE and asks_for_a_name(message):  # the sign in the photo may name the place
                plan = replace(plan, filters=(those(given.near),))
            if answer := self._answerer.surely_read(plan, given):
                return self._begin(Turn(plan, answer, ()))
        return None

    def _second_question(self, message: str) -> str:
        try:
            meaning = self._understanding.read(message, self._last)
            if isinstance(meaning, Ask):
                return self._answerer.first_look(self._tied_to_the_screen(meaning.plan)).text
            return meaning.reply if isinstance(meaning, Chat) else f"Please say “{message}” on its own."
        except UnclearError as error:
            return str(error)

    def _begin(self, turn: Turn) -> Answer:
        if any(isinstance(each, Turn) for each in self._undoable):  # "undo" must not reach past a rejection
            self._undoable = []
        self._last, self._rejected, self._otherwise, self.is_unanswered = turn, [], None, False
        return turn.answer

    def _tied_to_the_screen(self, plan: Plan) -> Plan:
        """ "What colour is the roof?" means the roof on screen, if there is one."""
        last = self._last
        if last and len(last.photos) == 1 and plan.output is Output.WHO and plan.asked.strip("?"):
            tied = replace(plan, filters=(those(last.photos), *plan.filters))  # "who is next to Anna?"
            if all(isinstance(each, With) for each in plan.filters) and self._answerer.finder.find(tied).ids:
                return tied
        if not last or not last.answer.photos or plan.picks or not all(isinstance(f, Shows) for f in plan.filters):
            return plan
        if not plan.filters or plan.output not in LOOKING | ({Output.WHEN, Output.WHERE} if last.chosen else set()):
            return plan
        shown = those(last.answer.photos)
        tied, find = replace(plan, filters=(shown, *plan.filters)), self._answerer.finder.find
        if not (last.chosen and plan.subject == plan.thing) and find(tied).ids:
            return tied
        # A part of the chosen photo, such as "the tail", is no subject of any photo.
        is_part = last.chosen and plan.output in LOOKING and (plan.subject == plan.thing or not find(plan).ids)
        return replace(plan, filters=(shown,)) if is_part else plan

    def _reject(self) -> Answer:
        if self.is_unanswered:
            return Answer("I gave no answer to that. Ask it again, perhaps in other words.")
        if not (last := self._last) or last.chosen:
            return Answer("There is no answer to take back yet. Ask me something first.")
        rejected = [*self._rejected, last.answer]
        answer = self._answerer.second_look(last.plan, rejected, self._otherwise, self.on_found)
        self._last, self._rejected = Turn(last.plan, answer, last.topic), rejected
        self._undoable.append(last)
        return answer

    def _learn(self, lessons: Sequence[Lesson]) -> Answer:
        answer, made = teaching.learn(self._library, lessons)
        self._undoable.append(made)
        return answer

    @property
    def _is_suggesting(self) -> bool:
        return bool(self._last and self._last.answer.claim == SUGGESTED)

    def _with_suggestions(self, learned: Answer, lessons: Sequence[Lesson]) -> Answer:
        """A pet has no face to go by, so its other photos are offered."""
        lesson = lessons[0]
        if lessons[1:] or lesson.kind != "person" or lesson.faces or len(lesson.photo_ids) > 1:
            return learned
        alike = replace(lesson, photo_ids=tuple(self._answerer.recaps.same_pet(lesson.photo_ids[0])))
        offer = self._propose(alike, leaving=list(self._library.labelled(lesson.value)))
        return replace(offer, text=f"{learned.text} {offer.text}") if offer.near else learned

    def _propose(self, lesson: Lesson, leaving: Sequence[int]) -> Answer:
        if not (ids := [id for id in lesson.photo_ids if id not in leaving]):
            return Answer("All right: I've changed nothing more.")
        self._pending = Teach((replace(lesson, photo_ids=tuple(ids)),), is_clear=False)
        more = teaching.describe(self._pending.lessons[0])
        text = f"Shall I store this too: {more}? Say “yes”, or “not the second one”."
        answer = Answer(text, near=self._library.lazily(ids), is_ordered=True, claim=SUGGESTED)
        self._last = Turn(Plan(Output.SHOW, (those(answer.near),)), answer, (), chosen=True)
        return answer

    def _undo(self, number: int | None) -> Answer:
        """Takes back the last thing done here. Anything older, or from elsewhere, is asked about first."""
        stored = self._library.corrections.all()
        if number is not None:
            return teaching.undo(self._library, [each for each in stored if each.id == number])
        done = self._undoable.pop() if self._undoable else ()
        if isinstance(done, Turn):
            self._last, self._rejected = done, self._rejected[:-1]
            return replace(done.answer, text=f"Back to the answer before. {done.answer.text}")
        if not stored:
            return Answer("There is nothing to undo.")
        if done:
            return teaching.undo(self._library, done)
        self._pending = stored[-1]
        return Answer(f"Shall I undo your latest correction, {teaching.describe(stored[-1])}? Say “yes” if so.")
