"""Weighs a recollection's details, apart and as one message, to find the one photo that it describes.

`lookback train recollection` fits the weights.
"""

import json
import math
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from albums.library import Library
from assistant.plan import Shows
from assistant.search.membership import SURE
from assistant.search.subject_odds import SubjectOdds, odds_by
from pretrained.text.english import head_noun, holds_a_name

WEIGHTS = Path(__file__).parents[1] / "weights" / "recollection.json"
CANDIDATES, RIVALS, MOST_LEAD = 200, 5, 8.0
FAVOUR, REACH = 1.5, 12.0  # of the whole message's logit in a photo's rank, and how far behind the best it counts
OWN_DETAIL, EVENT_DETAIL = 0.3, 0.3  # weights of a detail, in the photo itself and elsewhere in its event
MEANT = 1.5  # log-odds


class Recollection:
    def __init__(self, library: Library, subject_odds: SubjectOdds) -> None:
        self._library = library
        self._subject_odds = subject_odds
        self._weights: dict[str, float] = json.loads(WEIGHTS.read_bytes())

    def support(self, shows: Shows, among: Sequence[int], screenshots: bool) -> dict[int, float]:
        """What the details add to each photo's rank. An event's photos speak for each other."""
        total: dict[int, float] = defaultdict(float)
        events = self._library.facet("event", among) if shows.extras else {}
        for extra in shows.extras:
            glances = self._subject_odds.glance(extra, among, -2 * SURE, screenshots)
            own = {id: min(odds, SURE) + 2 * SURE for id, odds in glances.items()}
            by_event = {events.get(id, -id): own[id] for id in sorted(own, key=own.__getitem__)}
            for id in (id for id in among if events.get(id, -id) in by_event):
                total[id] += OWN_DETAIL * own.get(id, 0) + EVENT_DETAIL * by_event[events.get(id, -id)]
        return total

    def favour(self, shows: Shows, among: Sequence[int]) -> dict[int, float]:
        """What the message adds to the rank of the photos that suit it best."""
        logits = self._subject_odds.likeliest(shows.told, among, CANDIDATES) if among else {}
        floor = max(logits.values(), default=0.0) - REACH
        return {id: FAVOUR * (logit - floor) for id, logit in logits.items() if logit > floor}

    def odds(self, shows: Shows, id: int) -> float | None:
        """That this is the photo meant. None unless it is likely, and shows at least the kind of thing asked about."""
        if holds_a_name(shows.phrase):  # any sports car has all of a Ferrari's setting
            return None
        if (odds := odds_by(self._weights, self.signs(shows, id))) < MEANT:
            return None
        (photo,) = self._library.photos([id])
        return odds if self._subject_odds.is_seen(head_noun(shows.phrase), photo) else None

    def signs(self, shows: Shows, id: int) -> dict[str, float]:
        """The lead is over the whole library, in which a larger one has more chance likenesses."""
        (told,), (details,) = (
            self._subject_odds.fits(text, [id]) for text in (shows.told, ", ".join([shows.phrase, *shows.extras]))
        )
        leaders = self._subject_odds.likeliest(shows.told, self._library.select(), 1 + RIVALS)
        rival = min(leaders.values(), default=told)
        length = math.log(len(shows.told.split()))
        return {"told": told, "details": details, "lead": min(told - rival, MOST_LEAD), "length": length}
