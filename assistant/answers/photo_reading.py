"""Puts a question to one photo, with the tool that suits its kind."""

import math
from collections.abc import Mapping, Sequence

import numpy as np

from albums.library import Library
from albums.photo import Photo
from assistant.answers import signs
from assistant.exhibits import exhibit_of, read_lines
from assistant.plan import Output, Plan
from assistant.reader import Guess, Reader
from assistant.readers.panel import Panel
from assistant.readers.smolvlm import SmolVLMReader
from assistant.readers.yes import chance_of_yes
from assistant.toolbox import Toolbox
from pretrained.words import fold

COUNTS_WEIGHED = 6


class PhotoReading:
    def __init__(self, library: Library, toolbox: Toolbox, panel: Panel, lead: Reader | None = None) -> None:
        """`lead` is a reader that the user chose. It takes the place of the built-in ones in the first look."""
        self._library = library
        self._toolbox = toolbox
        self._panel = panel.led_by(lead) if lead else panel
        self._lead = lead

    def read(self, plan: Plan, photo: Photo, rejected: Sequence[str] | None = None) -> list[Guess]:
        """Answers, best first, with log-probabilities. With `rejected` it is a second look, which leaves those out."""
        if plan.output is Output.CHECK:
            return self._yes_or_no(plan.asked, photo)
        if plan.output is Output.TALLY and plan.thing:
            return self._count(plan, photo, rejected)
        if plan.output is Output.READ:
            return self._written(plan.asked, photo, rejected or ())
        return self._consult(plan.asked, photo, rejected)

    def _consult(
        self, asked: str, photo: Photo, rejected: Sequence[str] | None, options: Sequence[str] | None = None
    ) -> list[Guess]:
        exhibits, siglip = [exhibit_of(self._library, photo)], self._toolbox.siglip
        for vector in self._library.vectors("pixels", siglip.weights, [photo.id]).values():
            siglip.recall(photo.digest, vector)
        if rejected is None:
            return self._panel.first_look(asked, exhibits, options)
        return self._panel.second_look(asked, exhibits, rejected, options)

    def _yes_or_no(self, asked: str, photo: Photo) -> list[Guess]:
        if self._lead:
            return self._consult(asked, photo, None, ["yes", "no"])
        picture, cache = self._library.picture(photo), self._library.cache
        yes = np.mean(
            [chance_of_yes(model, picture, asked, cache) for model in (self._toolbox.blip, self._toolbox.smolvlm)]
        )
        return _ranked({"yes": math.log(yes + 1e-6), "no": math.log(1 - yes + 1e-6)})

    def _count(self, plan: Plan, photo: Photo, rejected: Sequence[str] | None) -> list[Guess]:
        """The detector counts the boxes; the readers, who hear the whole question, weigh its likeliest numbers."""
        counts = self._toolbox.detector.count(self._library.picture(photo), plan.thing.lower())
        detected = {str(number): chance for number, chance in counts}
        options = list(dict.fromkeys([*list(detected)[:COUNTS_WEIGHED], "1", "2", "3", "4"]))
        return _ranked(
            {
                guess.answer: guess.score + math.log(detected.get(guess.answer, 0) + 0.01)
                for guess in self._consult(plan.asked, photo, rejected, options)
            }
        )

    def _written(self, asked: str, photo: Photo, rejected: Sequence[str]) -> list[Guess]:
        lines = read_lines(self._library, self._toolbox.ocr, photo)
        reader = self._lead or SmolVLMReader(self._toolbox.smolvlm, self._library.cache)
        scores = signs.readings(asked, self._library.picture(photo), lines, reader)
        spent = set(map(fold, rejected))
        return _ranked({text: score for text, score in scores.items() if fold(text) not in spent})


def _ranked(scores: Mapping[str, float]) -> list[Guess]:
    total = float(np.logaddexp.reduce(list(scores.values()))) if scores else 0.0
    return [Guess(answer, scores[answer] - total) for answer in sorted(scores, key=scores.__getitem__, reverse=True)]
