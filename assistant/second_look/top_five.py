"""The paper's second look: sort the photos' sentences, keep the best five, and match them with each option."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from assistant.reader import Clue, Exhibit, Guess
from assistant.second_look.matcher import SentenceScorer, with_option
from pretrained.text.english import content_words
from scene_graph.builder import SceneGraphs
from scene_graph.sentences import Sentence, sentences
from scene_graph.vocabulary import COLOURS

KEEP = 5
NOTHING_SAID = -10.0  # the relevance of an exhibit that has no sentence
MOST_TEXT_SENTENCES = 40  # of one exhibit
SHORT_TEXT = 140  # characters


@dataclass(frozen=True)
class _Said:
    exhibit: int
    sentence: Sentence

    @property
    def clue(self) -> Clue:
        return Clue(self.exhibit, self.sentence.text, self.sentence.boxes)


class TopFive:
    name = "graph"

    def __init__(self, graphs: SceneGraphs, matcher: SentenceScorer, keep: int = KEEP) -> None:
        self._graphs = graphs
        self._matcher = matcher
        self._keep = keep

    def propose(self, question: str, exhibits: Sequence[Exhibit]) -> list[Guess]:
        """What the best sentences name and the question does not."""
        best, asked = self._best(question, exhibits), content_words(question)
        wants_colour = bool(asked & {"colour", "color"})
        terms = dict.fromkeys(term for said in best for term in said.sentence.terms)
        options = [term for term in terms if (term in COLOURS) == wants_colour and not content_words(term) <= asked]
        return sorted(self._match(question, best, options), key=lambda guess: -guess.score)

    def score(self, question: str, exhibits: Sequence[Exhibit], options: Sequence[str]) -> list[Guess]:
        return self._match(question, self._best(question, exhibits, options), options)

    def clues(self, question: str, exhibits: Sequence[Exhibit]) -> list[Clue]:
        """The sentences that bear most on the question, best first."""
        return [said.clue for said in self._best(question, exhibits)]

    def relevance(self, phrase: str, exhibits: Sequence[Exhibit]) -> list[float]:
        """For each exhibit, the mean logit of its three sentences that best match a subject or a scene word."""
        relevances = []
        for exhibit in exhibits:
            logits = self._matcher.score(phrase, [sentence.text for sentence in self._sentences(exhibit, [phrase])])
            relevances.append(float(np.sort(logits)[-3:].mean()) if len(logits) else NOTHING_SAID)
        return relevances

    def _best(self, question: str, exhibits: Sequence[Exhibit], options: Sequence[str] = ()) -> list[_Said]:
        unique: dict[str, _Said] = {}  # a sentence that several exhibits share must not fill all five places
        for number, exhibit in enumerate(exhibits):
            for sentence in self._sentences(exhibit, [question, *sorted(options)]):
                unique.setdefault(sentence.text, _Said(number, sentence))
        logits = dict(zip(unique, self._matcher.score(question, list(unique)), strict=True))
        return [unique[text] for text in sorted(unique, key=logits.__getitem__, reverse=True)[: self._keep]]

    def _match(self, question: str, best: Sequence[_Said], options: Sequence[str]) -> list[Guess]:
        if not best or not options:
            return [Guess(option, -float(np.log(len(options)))) for option in options]
        texts = [said.sentence.text for said in best]
        queries = [(with_option(question, option), option) for option in options]  # a long question drowns an option
        logits = np.array([[self._matcher.score(query, texts) for query in both] for both in queries]).mean(axis=1)
        support = np.logaddexp.reduce(logits, axis=1)  # (options,)
        deciding = 2 * logits - logits.mean(axis=0)  # a sentence that suits every option alike decides nothing
        guesses = []
        for option, score, row in zip(options, support - np.logaddexp.reduce(support), deciding, strict=True):
            clues = tuple(best[index].clue for index in np.argsort(-row, kind="stable"))
            guesses.append(Guess(option, float(score), clues[0].exhibit, clues))
        return guesses

    def _sentences(self, exhibit: Exhibit, words: Sequence[str]) -> list[Sentence]:
        written = [part.strip() for text in exhibit.texts for part in re.split(r"(?<=\w{3}[.!?])\s+|\n", text)]
        written = list(filter(None, written))[:MOST_TEXT_SENTENCES]
        # A date or a title answers a question that only the caption matches, so short texts also count as one.
        together = " · ".join(sorted((text for text in exhibit.texts if 0 < len(text.strip()) <= SHORT_TEXT), key=len))
        seen = sentences(self._graphs.of(exhibit.picture, words)) if exhibit.picture else []
        return [*map(Sentence, dict.fromkeys(filter(None, [*written, together]))), *seen]
