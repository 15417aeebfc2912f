"""How indexing tells how far it is."""

from collections.abc import Callable
from dataclasses import dataclass

SCANNING = "Scanning"
SEALING = "Noting which photos are excluded"
READING = "Reading dates and places"
LOOKING = "Looking at photos"
CAPTIONS = "Reading captions"


@dataclass(frozen=True)
class Progress:
    stage: str
    done: int
    total: int  # 0 while it is not known


OnProgress = Callable[[Progress], None]
