"""What a question and its options add to the graph's fixed vocabulary, and which things they are about."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from pretrained.text.english import singular, words_of
from scene_graph.attributes import new_attributes
from scene_graph.vocabulary import KINDS, is_person, new_nouns


@dataclass(frozen=True)
class Focus:
    nouns: list[str] = field(default_factory=list)
    attributes: dict[str, list[str]] = field(default_factory=dict)
    asked: list[str] = field(default_factory=list)  # the things that the question names

    @classmethod
    def on(cls, texts: Sequence[str]) -> "Focus":
        """The first text is the question."""
        nouns, words = new_nouns(texts), map(singular, words_of(" ".join(texts[:1])))
        asked = sorted({word for word in words if word in KINDS or word in nouns})
        return cls(nouns, {aspect: new for aspect, new in new_attributes(texts).items() if new}, asked)

    def names(self, name: str) -> bool:
        return name.rpartition(" ")[2] in self.asked or (is_person(name) and any(map(is_person, self.asked)))
