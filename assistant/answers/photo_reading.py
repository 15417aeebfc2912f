"""Puts a question to one photo, with the tool that suits its kind."""

import math
import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from albums.library import Library
from albums.photo import Photo
from assistant.answers import close_ups
from assistant.documents.extraction import Extraction
from assistant.documents.pages import DOCUMENT_LINES, Pages
from assistant.exhibits import exhibit_of
from assistant.plan import Among, Output, Plan, Shows, UnclearError, With
from assistant.reader import Exhibit, Guess, Reader, ranked
from assistant.readers.panel import Panel
from assistant.readers.smolvlm import SmolVLMReader
from assistant.readers.words import bare, keywords
from assistant.readers.yes import chance_of_yes
from assistant.search.names import is_called
from assistant.search.writing import Writing
from assistant.toolbox import Toolbox
from pretrained.lazy_image import WHOLE, Box, part_of, placed_in
from pretrained.ocr import Line
from pretrained.text.english import gist, is_common

COUNTS_WEIGHED = 6
_NOT_THERE = ("no", "none", "nothing")
_NO_ANSWER = re.compile(r"no|none|nothing|yes|maybe|unknown|not sure|(i )?(can|don) ?' ?t \w+")
_OF_WRITING = re.compile(
    r"\b(say|said|writ\w+|print\w+|words?|letters?|text|name\w*|called|title|brand|make|number|how|when|"
    r"password|code|price|total|cost)\b",
    re.IGNORECASE,
)
_OF_SOMEONE = re.compile(
    r"^who|\b(his|her|their) names?\b|^(?=.*\b(name|called)\b).*\b(person|m[ae]n|wom[ae]n|boy|girl|s?he)\b",
    re.IGNORECASE,
)
_OF_ITS_LOOKS = re.compile(r"\b(colou?rs?|shape|made of|behind|next to|beside|holding|wearing)\b", re.IGNORECASE)


class PhotoReading:
    def __init__(self, library: Library, toolbox: Toolbox, writing: Writing, lead: Reader | None = None) -> None:
        """`lead` is a reader that the user chose. It takes the place of the built-in ones in the first look."""
        self._library = library
        self._toolbox = toolbox
        self._writing = writing
        self._panel = Panel.for_chat(toolbox).led_by(lead) if lead else Panel.for_chat(toolbox)
        self._lead = lead
        extraction = Extraction(toolbox.extractor, toolbox.minilm, toolbox.smolvlm)
        self._pages = Pages(
            extraction,
            lambda picture: toolbox.ocr.read(picture.load()),
            lead or SmolVLMReader(toolbox.smolvlm, library.cache),
        )

    def read(self, plan: Plan, photo: Photo, rejected: Sequence[str] | None = None) -> list[Guess]:
        """Answers, best first, with log-probabilities. With `rejected` it is a second look, which leaves those out."""
        if photo.second and not photo.available:
            raise UnclearError(f"That is in the video {photo.paths[0].name}. Plug its drive in, and ask again.")
        if plan.output is Output.CHECK:
            return self._yes_or_no(plan, photo)
        if _OF_SOMEONE.search(plan.asked):  # a reader would name some celebrity
            return _fresh(self._pages.facts(plan.said or plan.asked, self.lines(photo)), rejected)
        if plan.output is Output.READ:
            guesses = _fresh(self._written(plan, photo), rejected)
            if guesses or not plan.subject or self.lines(photo) or _OF_WRITING.search(plan.said):
                return guesses
        if self._is_document(photo) and not _OF_ITS_LOOKS.search(plan.asked):
            facts = self._pages.facts(plan.said or plan.asked, self.lines(photo))
            if facts or photo.kind == "screenshot":
                return _fresh(facts, rejected)
        if plan.output is Output.TALLY and plan.thing:
            return self._count(plan, photo, rejected)
        guesses = self._consult(plan, photo, rejected)
        if plan.output is Output.TALLY:  # "how many were there?", of the very things that were found
            return _fresh(guesses, ["0"])
        if guesses and _needs_writing(guesses[0].answer, plan.asked):
            return _fresh(self._written(plan, photo), rejected)
        # "What is it holding?" was wrongly put.
        if guesses and rejected is None and bare(guesses[0].answer).partition(" ")[0] in _NOT_THERE:
            return []
        told = plan.asked if _OF_ITS_LOOKS.search(plan.asked) else plan.said or plan.asked
        offered = keywords(told) if " or " not in plan.asked else frozenset()
        # "A plate" is not what is under the plate.
        return _fresh(
            guesses,
            [
                each.answer
                for each in guesses
                if _NO_ANSWER.fullmatch(bare(each.answer)) or frozenset() < keywords(each.answer) <= offered
            ],
        )

    def lines(self, photo: Photo) -> list[Line]:
        self._writing.read([photo.id])
        return self._library.lines(photo).get(photo.second, [])

    def _written(self, plan: Plan, photo: Photo) -> list[Guess]:
        if not plan.has(Shows, Among):  # with nothing to say which sign is meant, only a sure fact will do
            return self._pages.facts(plan.said or plan.asked, self.lines(photo))
        return self._pages.read(
            plan.asked, plan.said or plan.asked, self._library.picture(photo, close_ups.FULL_SIDE), self.lines(photo)
        )

    def _is_document(self, photo: Photo) -> bool:
        return photo.kind == "screenshot" or (photo.read_text or "").count("\n") >= DOCUMENT_LINES

    def _consult(
        self, plan: Plan, photo: Photo, rejected: Sequence[str] | None, options: Sequence[str] | None = None
    ) -> list[Guess]:
        parts = self._parts(plan, photo)
        exhibits = [self._exhibit(photo, box) for box in parts]
        if rejected is None:
            return self._panel.first_look(plan.asked, exhibits, options)
        return [_on_the_whole(each, parts) for each in self._panel.second_look(plan.asked, exhibits, rejected, options)]

    def _parts(self, plan: Plan, photo: Photo) -> list[Box]:
        """Of a named person among others, the readers see only that person."""
        faces = [face for face in self._library.faces.in_photos([photo.id]) if face.second == photo.second]
        for asked in plan.every(With) if len(faces) > 1 and "the person" in plan.asked else ():
            for face in (face for face in faces if is_called(face.name or "", asked.person)):
                return [close_ups.of_person(face)]
        near = close_ups.of_thing(plan.asked, plan.subject, self._library.picture(photo), self._toolbox.detector)
        return [WHOLE, near] if near else [WHOLE]

    def _exhibit(self, photo: Photo, box: Box) -> Exhibit:
        exhibit, siglip = exhibit_of(self._library, photo), self._toolbox.siglip
        full = self._library.picture(photo, close_ups.FULL_SIDE)
        if box != WHOLE:
            return replace(exhibit, picture=part_of(full, box))
        if (vector := self._library.frame_vectors(siglip.weights, photo.id).get(photo.second)) is not None:
            siglip.recall(full.digest, vector)
        return exhibit

    def _yes_or_no(self, plan: Plan, photo: Photo) -> list[Guess]:
        if self._lead:
            return self._consult(plan, photo, None, ["yes", "no"])
        picture = self._exhibit(photo, self._parts(replace(plan, filters=tuple(plan.every(With))), photo)[0]).picture
        assert picture, "a photo's exhibit has its pixels"
        models = (self._toolbox.blip, self._toolbox.smolvlm)
        yes = np.mean([chance_of_yes(model, picture, plan.asked, self._library.cache) for model in models])
        return ranked({"yes": math.log(yes + 1e-6), "no": math.log(1 - yes + 1e-6)})

    def _count(self, plan: Plan, photo: Photo, rejected: Sequence[str] | None) -> list[Guess]:
        """The detector counts the boxes; the readers, who hear the whole question, weigh its likeliest numbers."""
        counts = self._toolbox.detector.count(self._library.picture(photo), plan.thing.lower())
        detected = {str(number): chance for number, chance in counts}
        options = list(dict.fromkeys([*list(detected)[:COUNTS_WEIGHED], "1", "2", "3", "4"]))
        guesses = self._consult(replace(plan, filters=()), photo, rejected, options)
        clues = {each.answer: tuple(c for c in each.clues if str(len(c.boxes)) == each.answer) for each in guesses}
        weighed = ranked({each.answer: each.score + math.log(detected.get(each.answer, 0) + 0.01) for each in guesses})
        return [replace(each, clues=clues[each.answer]) for each in weighed]  # only sentences that box as many


def _needs_writing(answer: str, asked: str) -> bool:
    """A number, a date or a name from a reader would be made up."""
    is_name = bool(re.search(r"\b(name|called|brand)\b", asked)) and not any(map(is_common, answer.split()))
    return is_name or bool(re.search(r"\d", answer) or re.match(r"(?i)wh(at|ich) (day|date)\b", asked))


def _fresh(guesses: Sequence[Guess], rejected: Sequence[str] | None) -> list[Guess]:
    """Without the rejected, whose chance goes to the others."""
    spent = set(map(gist, rejected or ()))
    lost = sum(math.exp(guess.score) for guess in guesses if gist(guess.answer) in spent)
    kept = (guess for guess in guesses if gist(guess.answer) not in spent)
    return [replace(guess, score=min(0, guess.score - math.log(max(1 - lost, 1e-3)))) for guess in kept]


def _on_the_whole(guess: Guess, parts: Sequence[Box]) -> Guess:
    """With the boxes of close-ups where they are in the photo."""
    clues = (
        replace(clue, exhibit=0, boxes=tuple((name, placed_in(parts[clue.exhibit], box)) for name, box in clue.boxes))
        for clue in guess.clues
    )
    return replace(guess, exhibit=0, clues=tuple(clues))
