"""What the library and the models warn of, such as a restored store or a GPU that was left, kept for the page."""

import logging
from typing import TYPE_CHECKING

from assistant.wording import plural
from pretrained.faces import VARIABLE, faces_are_off

if TYPE_CHECKING:
    from albums.library import Library


class _Notices(logging.Handler):
    def __init__(self) -> None:
        super().__init__(logging.WARNING)
        self.heard: list[str] = []

    def emit(self, record: logging.LogRecord) -> None:
        if record.levelno == logging.WARNING and record.getMessage() not in self.heard:
            self.heard.append(record.getMessage())


NOTICES = _Notices()
for package in ("albums", "pretrained"):
    logging.getLogger(package).addHandler(NOTICES)


def say_faces(library: "Library") -> str:
    """How many people there are, or why there are none."""
    if faces_are_off():
        return f"turned off by {VARIABLE}."
    if problem := library.faces.problem():
        return f"not looked for. {problem} Or set {VARIABLE} to a folder of face models."
    people = [person for person in library.faces.people() if not person.is_hidden]
    return f"{plural(len(people), 'person')}, of whom {sum(bool(person.name) for person in people):,} named."
