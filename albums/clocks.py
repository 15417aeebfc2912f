"""Times that one photo takes from another: a copy from its original, and a video or a camera from the phone."""

import sqlite3
from bisect import bisect
from datetime import datetime, timedelta
from operator import itemgetter

from albums.files.dates import ZONE_STEP
from albums.merge import merge_photos

REACH = 12 * 3600  # seconds within which another photo tells the local time
_NEIGHBOURS = 8  # on each side
_EPOCH = datetime(1970, 1, 1)


def lend_times(db: sqlite3.Connection) -> None:
    lent = _local_times(db)
    for id, source, time in db.execute(
        """SELECT copy.id, other.id, other.tagged_time FROM photos AS link
           JOIN photos AS copy ON copy.id IN (link.id, link.copy_of) AND copy.tagged_time IS NULL
           JOIN photos AS other ON other.id IN (link.id, link.copy_of) AND other.tagged_time NOT NULL
           WHERE link.copy_of NOT NULL"""
    ):
        lent[id] = lent.get(source, time)
    before = dict(db.execute("SELECT id, lent_time FROM photos WHERE lent_time NOT NULL").fetchall())
    changed = [id for id in lent.keys() | before.keys() if lent.get(id) != before.get(id)]
    db.executemany("UPDATE photos SET lent_time = ? WHERE id = ?", [(lent.get(id), id) for id in changed])
    merge_photos(db, changed)


def _local_times(db: sqlite3.Connection) -> dict[int, str]:
    """For the photos whose instant is known, but not their place."""
    rows = db.execute(
        """SELECT id, moment, camera, near_lat NOT NULL AS is_located,
               iif(tagged_time LIKE '%T%', strftime('%s', tagged_time) - moment, NULL) AS offset
           FROM photos WHERE moment NOT NULL AND gone IS NULL ORDER BY moment"""
    ).fetchall()
    with_offset = [row for row in rows if row["offset"] is not None]
    located = [row for row in with_offset if row["is_located"]]
    # A video's name has its start and its tags have its end, so their difference need be no zone's offset.
    zoned = [row for row in with_offset if row["offset"] % ZONE_STEP == 0]
    times = {}
    for row in (row for row in rows if not row["is_located"]):
        near = _around(row, located)
        if not near and row["offset"] is None:  # a neighbour's clock may be on home time, but it has none of its own
            near = _around(row, zoned)
        offsets = {other["offset"] for other in near}
        # On a day of travel either zone may be right, and a device that has a position sets its own clock.
        sets_itself = row["offset"] is not None and row["camera"] and row["camera"] in [each["camera"] for each in near]
        if len(offsets) == 1 and offsets != {row["offset"]} and not sets_itself:
            times[row["id"]] = (_EPOCH + timedelta(seconds=row["moment"] + offsets.pop())).isoformat()
    return times


def _around(row: sqlite3.Row, in_time_order: list[sqlite3.Row]) -> list[sqlite3.Row]:
    at = bisect(in_time_order, row["moment"], key=itemgetter("moment"))
    around = in_time_order[max(0, at - _NEIGHBOURS) : at + _NEIGHBOURS]
    return [other for other in around if abs(other["moment"] - row["moment"]) <= REACH]
