"""Replies for programs. Every message gets one, so that a failure does not end the conversation."""

import logging
from collections.abc import Callable
from typing import Any

from albums.photo import paths_of
from assistant.answer import Answer
from pretrained.errors import LookbackError


def as_json(answer: Answer) -> dict[str, Any]:
    """The object that docs/guide.md describes."""
    return {
        "text": answer.text,
        "value": answer.value,
        "photos": paths_of(answer.photos),
        "moments": [{"path": str(path), "second": second} for path, second in answer.moments],
        "look": answer.look,
        "near": paths_of(answer.near),
        "reading": answer.reading,
        "reasons": [reason.sentence for reason in answer.reasons],
    }


def surely(reply: Callable[[], Answer]) -> Answer:
    try:
        return reply()
    except LookbackError as error:
        return Answer(str(error))
    except Exception:
        logging.getLogger(__name__).exception("Could not answer")
        return Answer("Something went wrong. The terminal has the details.")
