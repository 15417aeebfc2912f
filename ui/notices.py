"""What the library and the models warn of, such as a restored store or a GPU that was left, kept for the page."""

import logging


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
