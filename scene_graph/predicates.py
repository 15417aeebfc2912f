"""How the relation network's predicates are said, and what each can be said of."""

import numpy as np

from pretrained.detector import overlaps
from scene_graph.objects import Thing
from scene_graph.vocabulary import KINDS

# A phrase pools the VRD predicates that mean it. Those that say next to nothing, such as "has", are left out.
PHRASES = {
    "on": ("on", "on the top of", "rest on", "park on", "drive on", "attach to"),
    "in": ("in", "inside"),
    "at": ("at",),
    "next to": (
        *("next to", "near", "beside", "by", "adjacent to", "on the left of", "on the right of"),
        *("sleep next to", "sit next to", "stand next to", "park next", "walk next to", "walk beside"),
    ),
    "above": ("above", "over"),
    "under": ("under", "below", "beneath", "stand under", "sit under"),
    "behind": ("behind", "stand behind", "sit behind", "park behind"),
    "in front of": ("in the front of",),
    "wearing": ("wear",),
    "holding": ("hold", "carry"),
    "sitting on": ("sit on",),
    "standing on": ("stand on", "skate on"),
    "lying on": ("lying on", "sleep on"),
    "leaning on": ("lean on", "against"),
    "walking on": ("walk",),
    "riding": ("ride",),
    "driving": ("drive",),
    "using": ("use",),
    "touching": ("touch",),
    "looking at": ("look", "watch", "face"),
    "talking to": ("talk",),
    "playing with": ("play with", "hit", "kick"),
    "eating": ("eat",),
    "feeding": ("feed",),
    "pulling": ("pull",),
    "flying": ("fly",),
}
AT_A_DISTANCE = (
    "next to",
    "above",
    "under",
    "behind",
    "in front of",
    "looking at",
    "talking to",
    "playing with",
    "flying",
)
SMALL = ("portable", "board", "food", "animal", "person", None)  # None: a noun from the question


def possible_phrases(subject: Thing, target: Thing) -> list[str]:
    """The network knows a hundred names, and its guesses for the others need this much common sense."""
    kind, target_kind = KINDS.get(subject.name), KINDS.get(target.name)
    covered = overlaps(np.array([target.box]), np.array([subject.box]))[1].item()  # of the target, by the subject
    if "clothing" in (kind, target_kind):
        return ["wearing"] if (kind, target_kind) == ("person", "clothing") and covered > 0.5 else []

    def possible(phrase: str) -> bool:
        if phrase == "wearing" or (phrase not in AT_A_DISTANCE and covered == 0):
            return False
        if phrase == "holding":
            return kind == "person" and target_kind in SMALL
        if kind == "person" and target_kind in ("portable", "food") and phrase.endswith(("on", "in", "riding")):
            return False
        if phrase in ("on", "in", "at"):
            return target_kind not in ("person", "animal") and covered < 0.9
        return kind in ("person", "animal") or not phrase.split()[0].endswith("ing")

    return list(filter(possible, PHRASES))
