"""Every message gets its one reply, so that a failure does not end the conversation."""

import logging
from collections.abc import Callable

from assistant.answer import Answer
from pretrained.errors import LookbackError


def surely(reply: Callable[[], Answer]) -> Answer:
    try:
        return reply()
    except LookbackError as error:
        return Answer(str(error))
    except Exception:
        logging.getLogger(__name__).exception("Could not answer")
        return Answer("Something went wrong. The terminal has the details.")
