"""The models' word on whether a photo shows a thing, as log-odds."""

import math
from collections.abc import Sequence

import numpy as np

from albums.library import Library
from albums.photo import Photo
from assistant.looking import shot_of
from assistant.toolbox import Toolbox
from assistant.top_five import TopFive


class Witnesses:
    def __init__(self, library: Library, toolbox: Toolbox, top_five: TopFive) -> None:
        self._library = library
        self._toolbox = toolbox
        self._top_five = top_five
