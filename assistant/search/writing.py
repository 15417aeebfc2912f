"""Finds photos by the words that are written in them. OCR slips by a letter or two, and drops spaces."""

import math
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from rapidfuzz.distance import OSA
from rapidfuzz.process import extract

from albums.indexing.embedding import TextEncoder
from albums.indexing.passes import Pass, run_pass
from albums.library import Library
from assistant.documents.extraction import fitted
from assistant.documents.topics import is_about
from assistant.readers.words import keywords
from pretrained.text.english import gist, is_ordinary, singular
from pretrained.text.words import fold, spaced

CANDIDATES = 30  # by their meaning, and as many by their words


@dataclass(frozen=True)
class Writing:
    library: Library
    minilm: TextEncoder
    passes: Sequence[Pass]
    looks_like: Callable[[str, Sequence[int]], list[float]]  # SigLIP's logits

    def read(self, ids: Sequence[int]) -> None:
        """Runs OCR on those that it has not seen. They are searchable from then on."""
        for each in self.passes:
            run_pass(self.library, each, lambda progress: None, ids)

    def saying(self, words: str) -> set[int]:
        """The photos that hold every word."""
        found = [self._having(word) for word in spaced(words).split()]
        return set.intersection(*found) | self._having(fold(words).replace(" ", "")) if found else set()

    def echo(self, question: str, among: Sequence[int]) -> bool:
        return any(not having.isdisjoint(among) for having in self._by_word(question).values())

    def odds(self, question: str, among: Sequence[int]) -> dict[int, float]:
        """The log-odds that each of the likeliest is the document which a question is about."""
        weights = fitted("documents")
        return {
            id: sum(weights[name] * value for name, value in features.items()) - weights["none"]
            for id, features in self.described(question, among).items()
        }

    def is_about(self, phrase: str, id: int) -> bool:
        """A photo in which nothing was read may be about anything."""
        text, place = (self.library.facet(name, [id]).get(id, "") for name in ("read_text", "town"))
        return not text or is_about(phrase, f"{text}\n{place}", self.minilm)

    def described(self, question: str, among: Sequence[int]) -> dict[int, dict[str, float]]:
        texts = self.library.facet("read_text")
        if not (ids := [id for id in among if id in texts]):
            return {}
        words = self._by_word(question)
        rarity: dict[int, list[float]] = defaultdict(list)
        for word, having in words.items():
            for id in having:  # a name tells more than an ordinary word that is as rare here
                rarity[id].append(math.log(1 + 40 / len(having)) / 4 * (1 if is_ordinary(word) else 1.5))
        vector = self.minilm.embed_texts([question])[0]
        meanings = dict(self.library.similar("written", self.minilm.weights, vector, ids, len(ids)))
        by_words = sorted(filter(rarity.__contains__, ids), key=lambda id: -sum(rarity[id]))
        best = list(dict.fromkeys([*list(meanings)[:CANDIDATES], *by_words[:CANDIDATES]]))
        return {
            id: {
                "meaning": meanings.get(id, 0.0),
                "words": math.log1p(sum(rarity[id])),
                "rarest word": max(rarity[id], default=0.0),
                "share of words": len(rarity[id]) / max(len(words), 1),
                "in its heading": min(2, len(keywords(question) & keywords(texts[id].partition("\n")[0]))),
                "length": math.log(len(texts[id])),
                "looks": looks,
            }
            for id, looks in zip(best, self.looks_like(question, best), strict=True)
        }

    def moments(self, words: str, videos: Sequence[int]) -> dict[int, float]:
        """For each, the frame that holds most of the words."""
        found = {}
        for video in self.library.photos(videos):
            texts = {
                second: " ".join(line.text for line in lines) for second, lines in self.library.lines(video).items()
            }
            if shared := {second: len(gist(words) & gist(text)) + len(text) / 1e4 for second, text in texts.items()}:
                found[video.id] = max(shared, key=shared.__getitem__)
        return found

    def _by_word(self, question: str) -> dict[str, set[int]]:
        return {word: self._having(word) for word in fold(question).split() if len(word) > 1 and keywords(word)}

    def _having(self, word: str) -> set[int]:
        """A real word is never taken for a slip: a house is no horse."""
        index = self.library.store.remember("written words", self._index)
        forms = [word, singular(word), f"{word}s"]
        if len(word) >= 5 and not word.isdigit():
            near = extract(word, list(index), scorer=OSA.distance, score_cutoff=1 + (len(word) >= 9), limit=20)
            slips = [*(other for other, _, _ in near), *(other for other in index if word in other)]
            forms += [other for other in slips if not is_ordinary(other) or not is_ordinary(word)]
        return set().union(*(index.get(form, ()) for form in forms))

    def _index(self) -> dict[str, set[int]]:
        index = defaultdict(set)
        for id, text in self.library.facet("read_text").items():
            for word in spaced(text).split():
                index[word].add(id)
        return dict(index)
