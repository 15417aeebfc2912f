"""A second opinion on a page's likeliest answers. SmolVLM rates them and writes none, so nothing is made up."""

from collections.abc import Sequence

import numpy as np
from scipy.special import log_softmax, logsumexp

from pretrained.smolvlm import SmolVLM

MOST_CHARACTERS = 1000  # about what fits in its prompt, where each digit is a token


def reread(smolvlm: SmolVLM, question: str, page: str, spans: Sequence[tuple[int, int]]) -> list[dict[str, float]]:
    """The features of each span of the page as the answer, and last those of there being none."""
    prompt = f"{_excerpt(page, spans)}\nQuestion: {question}\nGive a very brief answer."
    likelihoods = [sum(tokens) for tokens in smolvlm.likelihoods(None, prompt, [f"{page[a:b]}." for a, b in spans])]
    rated = [{"second": max(share, -12), "second's chance": np.exp(share)} for share in log_softmax(likelihoods)]
    return [*rated, {"none": 1.0, "none: second": max(logsumexp(likelihoods), -15)}]


def _excerpt(page: str, spans: Sequence[tuple[int, int]]) -> str:
    """Of a long page, the words around the spans."""
    if len(page) <= MOST_CHARACTERS:
        return page
    reach = MOST_CHARACTERS // (2 * len(spans))
    kept = {at for start, end in spans for at in range(start - reach, end + reach // 2)}
    return "".join(letter if at in kept else " " * (at - 1 in kept) for at, letter in enumerate(page))
