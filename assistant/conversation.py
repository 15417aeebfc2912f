"""One person's chat: what was last asked and answered, and what has been rejected."""

from collections.abc import Sequence
from dataclasses import replace

from albums.corrections import Correction
from albums.library import Library
from albums.photo import Photo
from assistant import corrections
from assistant.answer import Answer
from assistant.answerer import Answerer, OnFound
from assistant.answers.nothing import EMPTY_VALUES
from assistant.language.follow_up import Turn, about_chosen, complete, needs_an_earlier_turn
from assistant.language.understanding import Understanding
from assistant.question import SEEN_KINDS, Kind, Question, Search, UnclearError
from pretrained.errors import on_any_device

_SMALL_TALK = {
    Kind.GREETING: "Hello! Ask me about your photos, such as “when were we last at the beach?” or “show me 2019”.",
    Kind.THANKS: "Glad to help.",
    Kind.OTHER: "I can't tell that from your photos. I can say when, where, who, what and how many, or show you them.",
}
_WHICH_PHOTO = "Which photo do you mean? Tell me what is in it, or when or where it was taken."
_VARIATIONS = (Kind.INSTEAD, Kind.NARROW)


class Conversation:
    def __init__(self, library: Library, understanding: Understanding, answerer: Answerer) -> None:
        self.on_found: OnFound = lambda photos: None
        self._library = library
        self._understanding = understanding
        self._answerer = answerer
        self._last: Turn | None = None
        self._rejected: list[Answer] = []
        self._corrected: list[Correction] = []

    @property
    def question(self) -> Question | None:
        """The last question, as it was understood."""
        return self._last.question if self._last else None

    @property
    def answer(self) -> Answer | None:
        return self._last.answer if self._last else None

    def say(self, message: str) -> Answer:
        """Replies to any message: a question, a follow-up, "that's wrong" or a correction."""
        self._refresh()
        try:
            return on_any_device(lambda: self._reply(self._understanding.read(message)))
        except UnclearError as error:
            return Answer(str(error))

    def reject(self) -> Answer:
        """The "That's wrong" button. It lasts only for this conversation."""
        if not self._last:
            return Answer("There is no answer to take back yet. Ask me something first.")
        question, rejected = self._last.question, [*self._rejected, self._last.answer]
        answer = on_any_device(lambda: self._answerer.second_look(question, rejected, self.on_found))
        self._last, self._rejected = replace(self._last, answer=answer), rejected
        return answer

    def anticipate(self) -> None:
        """Takes the second look now and keeps only what the models cached, so that "That's wrong" is quick."""
        if (last := self._last) and not last.chosen:
            self._answerer.second_look(last.question, [*self._rejected, last.answer])

    def turn_to(self, photos: Sequence[Photo], text: str = "") -> Answer:
        """Makes these photos what the next question is about."""
        if not photos:
            return Answer("I have no photos for that yet.")
        search = Search(among=tuple(photo.id for photo in photos))
        answer = Answer(text, photos=tuple(photos), claim=frozenset(search.among or ()))
        self._last, self._rejected = Turn(Question(Kind.SHOW, search), answer, Search(), chosen=True), []
        return answer

    def drop(self, photo: Photo) -> Answer:
        """Stores that a photo of the last answer does not show what was asked for, and answers again."""
        last = self._last
        if not last or not last.answer.about or photo.id not in (each.id for each in last.answer.on_screen):
            return Answer("That photo is not one that the last question found.")
        self._corrected = [self._library.corrections.add("not_subject", [photo.id], last.answer.about)]
        answer = self._answerer.first_look(last.question, self.on_found)
        self._last = replace(last, answer=answer)
        text = f"Noted: that photo doesn't show “{last.answer.about}”. Say “undo” to take it back. {answer.text}"
        return replace(answer, text=text, value=None)

    def _refresh(self) -> None:
        """The photos on screen may have been corrected or deleted since."""
        if self._last:
            old = self._last.answer
            photos, near = (tuple(self._library.photos([each.id for each in ids])) for ids in (old.photos, old.near))
            self._last = replace(self._last, answer=replace(old, photos=photos, near=near))

    def _reply(self, question: Question) -> Answer:
        match question.kind:
            case kind if kind in _SMALL_TALK:
                return Answer(_SMALL_TALK[kind])
            case Kind.CORRECT if corrections.says_something(question):
                return self._correct(question)
            case Kind.NOT_THIS_PHOTO if self._last and self._last.answer.photos and self._last.answer.about:
                return self.drop(self._last.shown(question.position or 0)[0])
            case Kind.REJECT | Kind.CORRECT | Kind.NOT_THIS_PHOTO:
                return self.reject()
            case Kind.CORRECTIONS:
                return corrections.listing(self._library)
            case Kind.UNDO:
                return corrections.undo(self._library, self._corrected, question.position)
        return self._ask(question)

    def _ask(self, question: Question) -> Answer:
        if not self._library.counts().photos:
            text = "There are no photos in the library yet. Add a folder with “lookback index FOLDER”."
            return Answer(text, EMPTY_VALUES.get(question.kind))
        if self._last and self._last.chosen and (limited := about_chosen(question, self._last)):
            question, topic = limited, Search(subject=limited.search.subject)
        elif self._last:
            question, topic = complete(self._tied_to_last_photos(question, self._last), self._last)
        elif needs_an_earlier_turn(question):
            return Answer(_WHICH_PHOTO)
        else:
            topic = question.search
            question = replace(question, kind=Kind.SHOW) if question.kind in _VARIATIONS else question
        if question.kind in SEEN_KINDS and question.search == Search() and not question.counted:
            return Answer(_WHICH_PHOTO)
        self._last, self._rejected = Turn(question, self._answerer.first_look(question, self.on_found), topic), []
        return self._last.answer

    def _tied_to_last_photos(self, question: Question, last: Turn) -> Question:
        """ "What colour is the roof?" means the roof on screen, if there is one."""
        search, shown = question.search, tuple(photo.id for photo in last.answer.photos)
        if question.refers or question.kind not in SEEN_KINDS or search != Search(search.subject) or not shown:
            return question
        return replace(question, refers=not search.subject or self._answerer.shows(replace(search, among=shown)))

    def _correct(self, question: Question) -> Answer:
        said = question.search
        names_other_photos = (said.subject or said.occasion) and (said.when or said.places)
        if not self._last or not (shown := self._last.shown(question.position)) or names_other_photos:
            return Answer("Which photo is that about? Find it first, then tell me.")
        before = self._library.corrections.all()
        answer = corrections.correct(self._library, question, shown)
        self._corrected = [each for each in self._library.corrections.all() if each not in before]
        return answer
