"""What "that", "there" and "the second one" point at in the last answer."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from albums.photo import Photo, ids_of, moments_of
from assistant.answer import PHOTOS_A_PAGE, Answer
from assistant.language.ranks import ORDINALS, TRAVEL
from assistant.plan import Among, At, Beside, Filter, Output, Plan, UnclearError, Unit
from pretrained.text.words import fold, with_digits

WHICH_PHOTO = "Which photo do you mean? Tell me what is in it, or when or where it was taken."
_SPANS = {
    r"then|day|night|evening|morning|afternoon": Unit.DAY,
    r"week|weekend": Unit.WEEK,
    r"month": Unit.MONTH,
    r"year": Unit.YEAR,
    TRAVEL: Unit.TRIP,
    r"event|party|wedding|gig|match|outing|shoot": Unit.EVENT,
}


@dataclass(frozen=True)
class Turn:
    plan: Plan
    answer: Answer
    topic: tuple[Filter, ...]  # what was searched for, before follow-ups tied it to particular photos
    chosen: bool = False  # the user picked these photos
    page: int = 0  # where they fill several

    @property
    def photos(self) -> Sequence[Photo]:
        return self.answer.photos or self.answer.near

    @property
    def shown(self) -> Sequence[Photo]:
        photos = self.answer.on_screen
        return photos[self.page * PHOTOS_A_PAGE : (self.page + 1) * PHOTOS_A_PAGE] or photos[:PHOTOS_A_PAGE]

    def pointed_at(self, words: str) -> Sequence[Photo] | None:
        """The photos on screen that the words name by position. None if they name none."""
        text, page = with_digits(re.sub(r"\bones?\b(?<!number one)", "", fold(words))), self.shown
        if several := re.search(r"\b(first|last) (\d{1,3})\b", text):
            return page[: int(several[2])] if several[1] == "first" else page[-int(several[2]) :]
        positions = [ORDINALS.index(word) for word in text.split() if word in ORDINALS]
        numbers = re.findall(r"(?<!those )(?<!these )\b(\d{1,3})(?:st|nd|rd|th)?\b", text)
        positions += [int(number) - 1 for number in numbers]
        if re.search(r"\b(last|final|bottom)\b", text):
            positions = [len(page) - 1 - position for position in positions or [0]]
        positions += [0] * ("top" in text.split()) + [len(page) // 2] * ("middle" in text.split())
        if not all(0 <= position < len(page) for position in positions):
            raise UnclearError("The last answer doesn't have that many photos on screen.")
        return [page[position] for position in positions] or None


def those(photos: Sequence[Photo]) -> Among:
    if not photos:
        raise UnclearError(WHICH_PHOTO)
    return Among(tuple(ids_of(photos)), moments=tuple(moments_of(photos).items()))


def in_time_or_place(words: str, last: Turn) -> list[Filter] | None:
    """For "there", "that day" and their like. None for words that point at the photos themselves."""
    text = fold(words)
    if re.search(r"\b(there|here|place|town|city|spot|country)\b", text) and not last.chosen:
        places: list[Filter] = [each for each in last.topic if isinstance(each, At)]
        if not places and (place := last.photos[0].place if last.photos else None):
            places = [At(place.country if "country" in text else place.town or place.region or place.country)]
        return places or None
    for pattern, unit in _SPANS.items():
        if re.search(rf"\b({pattern})$", text):
            return [Beside("during", Plan(Output.WHEN, (those(last.photos[:1]),)), unit)]
    return None
