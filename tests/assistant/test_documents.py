from types import SimpleNamespace

import pytest
from PIL import Image

from assistant.documents.signs import readings
from assistant.reader import Guess
from pretrained.lazy_image import LazyImage
from pretrained.ocr import Line

PICTURE = LazyImage("street", lambda: Image.new("RGB", (100, 100)))
LINES = [Line("OLD", (0.1, 0.1, 0.3, 0.2)), Line("HARBOUR", (0.1, 0.21, 0.4, 0.3)), Line("Exit", (0.8, 0.8, 0.9, 0.84))]


@pytest.mark.parametrize(
    ("whole", "close_up", "lines", "best"),
    [
        (("Exit.", -0.1), None, LINES, "Exit"),
        (("Old harbor.", -2.0), ("Old harbr.", -2.5), LINES, "OLD HARBOUR"),
        (("Odd arbor.", -2.0), ("Old Harbour.", -0.1), LINES, "Old Harbour"),
        (("Pier 39.", -0.1), None, LINES, "OLD HARBOUR"),
    ],
)
def test_the_reader_and_ocr_check_each_other(whole, close_up, lines, best):
    reader = SimpleNamespace(
        propose=lambda asked, exhibits: [Guess(*(whole if exhibits[0].picture is PICTURE else close_up))]
    )
    scores = readings("What does it say?", PICTURE, lines, reader, lambda close_up: [])
    assert max(scores, key=scores.get) == best
