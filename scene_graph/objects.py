"""The scene graph's nodes: things with their boxes and colours. The detector finds them, and SigLIP checks them."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from PIL import Image
from scipy.special import softmax

from pretrained.detector import QUICK_SIDE, Detection, Detector, overlaps
from pretrained.lazy_image import Box, LazyImage, crop, part_of, placed_in, widened
from pretrained.siglip import Siglip
from scene_graph.attributes import AttributeFinder
from scene_graph.colours import colour_shares
from scene_graph.focus import Focus
from scene_graph.vocabulary import COLOURS, KINDS, is_person

MOST_THINGS = 20
MOST_OF_A_NAME = 6
CLOSE_LOOKS = 4  # crops are what a graph's time goes on
FAINT, SURE = 0.15, 0.42  # the detector's scores that a thing needs with and without SigLIP's support
PERSON = 0.22  # people are seldom what a photo as a whole looks like
DOUBTED, SUPPORTED = -12.0, -7.0  # SigLIP's logits for the whole photo
SCENERY = -7.5
SAME_THING = 0.7  # intersection over union
SMALL = 0.25  # of the photo
SIGLIP_WEIGHT = 0.6
PROMPT = "a photo of {}."
PROMPTS = list(map(PROMPT.format, KINDS))
COLOUR_PROMPTS = [PROMPT.format(f"something {colour}") for colour in COLOURS]
UNCOLOURED = ("person", "landscape", "sky")


@dataclass(frozen=True)
class Thing:
    name: str
    box: Box
    score: float
    colour: str | None = None
    attributes: tuple[tuple[str, str], ...] = ()  # each aspect with its word


class ObjectFinder:
    def __init__(self, detector: Detector, siglip: Siglip) -> None:
        self._detector = detector
        self._siglip = siglip
        self._attributes = AttributeFinder(siglip)

    def things(self, picture: LazyImage, focus: Focus) -> list[Thing]:
        """The things in the picture, the most striking first."""
        found = self._detector.find(picture, [*KINDS, *focus.nouns])
        asked = next((each for each in found if focus.names(each.name)), None)
        if asked and _area(asked.box) < SMALL:
            found = sorted([*found, *self._parts(picture, asked, focus)], key=lambda each: -each.score)
        names = [*KINDS, *sorted({each.name for each in found} - KINDS.keys())]
        vectors = self._vectors(names)
        in_photo = dict(zip(names, self._siglip.logits(vectors @ self._siglip.embed_picture(picture)), strict=True))
        found = [each for each in found if each.score >= _needed(each.name, in_photo[each.name])]
        things = _most_striking(_one_name_a_thing([Thing(each.name, each.box, each.score) for each in found]))
        close = _worth_a_close_look(sorted(things, key=lambda thing: not focus.names(thing.name)))
        seen = {thing: self._siglip.embed_picture(part_of(picture, thing.box, 0.05)) for thing in close}
        checked, image = [], picture.load()
        for thing in things:
            if thing in seen:
                name = self._best_name(picture, thing, names, self._siglip.logits(vectors @ seen[thing]))
            else:  # the detector alone calls nearly everybody a man
                name = "person" if is_person(thing.name) else thing.name
            colour = None if KINDS.get(name) in UNCOLOURED else self._colour(crop(image, thing.box), seen.get(thing))
            attributes = self._attributes.of(name, seen[thing], focus.attributes) if thing in seen else ()
            checked.append(replace(thing, name=name, colour=colour, attributes=attributes))
        return _one_name_a_thing(checked)

    def scenery(self, picture: LazyImage) -> list[str]:
        """Wide things such as sky and sea, which the detector mostly misses."""
        logits = self._siglip.logits(self._vocabulary @ self._siglip.embed_picture(picture))
        ranked = sorted(zip(logits, KINDS, strict=True), reverse=True)[:5]
        return [name for logit, name in ranked if logit >= SCENERY and KINDS[name] in ("landscape", "sky")][:3]

    def _parts(self, picture: LazyImage, whole: Detection, focus: Focus) -> list[Detection]:
        """What is too small to find in the whole photo shows in a crop of the thing that is asked about."""
        box = widened(whole.box, 0.25)
        found = self._detector.find(part_of(picture, box), [*KINDS, *focus.nouns], QUICK_SIDE)
        return [replace(each, box=placed_in(box, each.box)) for each in found if each.name != whole.name]

    def _best_name(self, picture: LazyImage, thing: Thing, names: list[str], in_crop: np.ndarray) -> str:
        """The name on which the detector, for this box, and SigLIP, for its crop, agree best."""
        boxes, scores = self._detector.look(picture, names)
        on_box = overlaps(np.array([thing.box]), boxes)[0][0] >= SAME_THING
        evidence = np.log(scores[on_box].max(axis=0, initial=0) + 0.003) + SIGLIP_WEIGHT * in_crop
        evidence[[_share_a_box(thing.name, name) for name in names]] = -np.inf
        return names[evidence.argmax()]

    def _colour(self, image: Image.Image, vector: np.ndarray | None) -> str | None:
        evidence = np.log(colour_shares(image) + 0.03)
        if vector is not None:
            evidence += self._siglip.logits(self._colours @ vector)
        return COLOURS[evidence.argmax()] if softmax(evidence).max() >= 0.45 else None

    def _vectors(self, names: list[str]) -> np.ndarray:
        extra = [PROMPT.format(name) for name in names[len(KINDS) :]]
        return np.concatenate([self._vocabulary, self._siglip.embed_texts(extra)]) if extra else self._vocabulary

    @cached_property
    def _vocabulary(self) -> np.ndarray:
        return self._siglip.embed_texts(PROMPTS)

    @cached_property
    def _colours(self) -> np.ndarray:
        return self._siglip.embed_texts(COLOUR_PROMPTS)


def _area(box: Box) -> float:
    return (box[2] - box[0]) * (box[3] - box[1])


def _needed(name: str, logit_in_photo: float) -> float:
    """The less the whole photo looks like a thing, the surer the detector has to be."""
    return PERSON if is_person(name) else float(np.interp(logit_in_photo, [DOUBTED, SUPPORTED], [SURE, FAINT]))


def _one_name_a_thing(found: Sequence[Thing]) -> list[Thing]:
    """Of two names for one thing, the better stays."""
    kept: list[Thing] = []
    for each in found:
        if not any(_same_thing(each, other) for other in kept):
            kept.append(each)
    return kept


def _same_thing(weaker: Thing, stronger: Thing) -> bool:
    same, inside = (share.item() for share in overlaps(np.array([weaker.box]), np.array([stronger.box])))
    kinds = {KINDS.get(weaker.name), KINDS.get(stronger.name)}
    if _share_a_box(weaker.name, stronger.name):
        return False
    return same > SAME_THING or ((kinds == {"person"} or weaker.name == stronger.name) and same > 0.4 and inside > 0.85)


def _share_a_box(name: str, other: str) -> bool:
    """Clothes and food fill the box of their wearer or dish, and are still other things."""
    return {KINDS.get(name), KINDS.get(other)} in ({"person", "clothing"}, {"food", "portable"})


def _most_striking(things: Sequence[Thing]) -> list[Thing]:
    def weight(thing: Thing) -> float:
        return thing.score * _area(thing.box) ** 0.25

    seen: Counter[str] = Counter()
    kept = []
    for thing in sorted(things, key=weight, reverse=True):
        seen[thing.name] += 1
        if seen[thing.name] <= MOST_OF_A_NAME:
            kept.append(thing)
    return kept[:MOST_THINGS]


def _worth_a_close_look(things: Sequence[Thing]) -> list[Thing]:
    """The first thing of each name, and the first two people."""
    seen: Counter[str] = Counter()
    chosen = []
    for thing in things:
        name = "person" if is_person(thing.name) else thing.name
        seen[name] += 1
        if seen[name] <= (2 if name == "person" else 1):
            chosen.append(thing)
    return chosen[:CLOSE_LOOKS]
