"""A chat model as a reader. It gives no likelihoods, so its choice ranks first and the other options tie."""

import json
import re
from collections.abc import Sequence
from typing import Protocol

from PIL import Image

from assistant.reader import Exhibit, Guess
from assistant.readers.pooling import pictures
from assistant.readers.smolvlm import BRIEFLY, by_letter, letters
from assistant.readers.words import mentioned
from pretrained.runtime.cache import SHARED, FeatureCache
from pretrained.text.english import gist

PASSED_OVER = -4.0  # the log-probability of an option that it did not choose
LARGEST_SIDE = 1024
MOST_NOTES = 4000  # characters


class ChatModel(Protocol):
    @property
    def name(self) -> str: ...

    def reply(self, images: Sequence[Image.Image], prompt: str) -> str: ...


class ChatReader:
    name = "chat-model"

    def __init__(self, model: ChatModel, cache: FeatureCache) -> None:
        self._model = model
        self._cache = cache

    def propose(self, question: str, exhibits: Sequence[Exhibit]) -> list[Guess]:
        answer = self._reply(BRIEFLY.format(question), exhibits).partition("\n")[0].strip(' ."*')
        return [Guess(answer, 0.0, next(iter(pictures(exhibits)), 0))] if answer else []

    def score(self, question: str, exhibits: Sequence[Exhibit], options: Sequence[str]) -> list[Guess]:
        chosen = choice_in(self._reply(by_letter(question, options), exhibits), options) if len(options) > 1 else 0
        exhibit = next(iter(pictures(exhibits)), 0)
        return [Guess(option, 0.0 if at == chosen else PASSED_OVER, exhibit) for at, option in enumerate(options)]

    def _reply(self, prompt: str, exhibits: Sequence[Exhibit]) -> str:
        seen = list(pictures(exhibits).values())
        if notes := "\n".join(dict.fromkeys(text for exhibit in exhibits for text in exhibit.texts))[:MOST_NOTES]:
            prompt = f"Notes that came with the photos:\n{notes}\n\n{prompt}"

        def ask() -> str:
            images = [picture.load().copy() for picture in seen]
            for image in images:
                image.thumbnail((LARGEST_SIDE, LARGEST_SIDE))
            return self._model.reply(images, prompt)

        digests = [picture.digest for picture in seen] or [SHARED]
        return self._cache.remember(digests[0], json.dumps([self._model.name, prompt, digests]), ask)


def choice_in(reply: str, options: Sequence[str]) -> int | None:
    """The option that a reply such as "B", "Answer: (b)" or "A red bus." means."""
    if gist(reply) in (gists := [gist(option) for option in options]) and len(reply.strip(" .")) > 1:
        return gists.index(gist(reply))
    marked = re.match(r"\W*(?:(?:the )?(?:correct )?(?:answer|option)(?: is)?\W*)?([a-z])(?:[^\w ']|$)", reply, re.I)
    if marked and marked[1].upper() in letters(options):
        return letters(options).index(marked[1].upper())
    shares = [mentioned(option, [reply]) for option in options]
    return shares.index(max(shares)) if any(shares) else None
