"""Finds the files that are one shot: RAW and JPEG, their edits, a Live Photo's clip, and smaller copies."""

import re
import sqlite3
from collections.abc import Iterator
from datetime import datetime
from itertools import groupby
from pathlib import PurePath

SMALLER = 0.9  # of the original's pixels
_LIVE_PAIRS = """SELECT clip.id, still.id FROM photos AS clip JOIN photos AS still USING (pairing)
    WHERE pairing NOT NULL AND clip.duration NOT NULL AND still.duration IS NULL
    AND coalesce(clip.gone, still.gone) IS NULL"""


def link_copies(db: sqlite3.Connection) -> None:
    """Points each other version of a shot at the one that answers show: one that was corrected, else the original."""
    groups: dict[int, set[int]] = {}
    for one, other in (*_namesakes(db), *_lookalikes(db), *db.execute(_LIVE_PAIRS)):
        larger, smaller = sorted((groups.setdefault(id, {id}) for id in (one, other)), key=len, reverse=True)
        larger |= smaller
        groups.update(dict.fromkeys(smaller, larger))
    query = """SELECT duration IS NULL, id IN (SELECT photo FROM corrected), -version,
                   tagged_time NOT NULL, width * height, size
               FROM photos WHERE id = ?"""
    links: dict[int, int] = {}
    for group in {min(group): group for group in groups.values()}.values():
        shown = max(sorted(group), key=lambda id: [value or 0 for value in db.execute(query, (id,)).fetchone()])
        links |= dict.fromkeys(group - {shown}, shown)
    before = dict(db.execute("SELECT id, copy_of FROM photos WHERE copy_of IS NOT NULL").fetchall())
    changed = [(links.get(id), id) for id in links.keys() | before.keys() if links.get(id) != before.get(id)]
    db.executemany("UPDATE photos SET copy_of = ? WHERE id = ?", changed)
    has_still = "EXISTS (SELECT 1 FROM photos AS still WHERE still.id = photos.copy_of AND still.duration IS NULL)"
    db.execute(
        f"UPDATE photos SET is_live = NOT is_live WHERE kind != 'photo' AND kind = 'video' AND is_live != {has_still}"
    )


def _namesakes(db: sqlite3.Connection) -> Iterator[tuple[int, int]]:
    """Cameras reuse names, so a name needs the same second too, or the same folder and no sign against it."""
    rows = db.execute(
        """SELECT id, shot, version, shot_time, path, duration, taken FROM photos
           WHERE gone IS NULL AND shot IN (SELECT shot FROM photos GROUP BY shot HAVING count(*) > 1)
           ORDER BY shot, version, path"""
    ).fetchall()
    for _, namesakes in groupby(rows, key=lambda row: row["shot"]):
        by_time: dict[str, int] = {}
        by_folder: dict[PurePath, sqlite3.Row] = {}
        for row in namesakes:
            if row["shot_time"] and by_time.setdefault(row["shot_time"], row["id"]) != row["id"]:
                yield by_time[row["shot_time"]], row["id"]
            beside = by_folder.setdefault(PurePath(row["path"].decode("latin-1")).parent, row)
            if beside["version"] != row["version"] and not _days_apart(_time_of(beside), _time_of(row)):
                yield beside["id"], row["id"]


def _lookalikes(db: sqlite3.Connection) -> Iterator[tuple[int, int]]:
    """A burst's frames look alike too. So a copy must be smaller or have lost its tags, and has only one original."""
    query = "SELECT id, tagged_time, width * height AS pixels, shot, duration FROM photos WHERE id = ? AND gone IS NULL"
    originals: dict[int, int] = {}
    pairs = db.execute("SELECT * FROM alike ORDER BY is_identical DESC, photo, other").fetchall()
    for one, other, is_identical in pairs:
        if not all(rows := [db.execute(query, (id,)).fetchone() for id in (one, other)]):
            continue
        copy, original = sorted(rows, key=lambda row: (bool(row["tagged_time"]), row["pixels"], -row["id"]))
        is_lesser = copy["pixels"] < SMALLER * original["pixels"] or _unnumbered(copy) == _unnumbered(original)
        if copy["duration"] is not None:  # an export gives a video a new time
            copy, original = sorted(rows, key=lambda row: row["pixels"])
            is_copy = copy["pixels"] < SMALLER * original["pixels"] or (
                is_identical and _unnumbered(copy) == _unnumbered(original)
            )
        elif copy["tagged_time"]:
            is_copy = copy["tagged_time"] == original["tagged_time"] and (is_lesser or is_identical)
        else:
            is_copy = is_lesser or original["tagged_time"]
        if is_copy:
            originals.setdefault(copy["id"], original["id"])
    yield from originals.items()


def _time_of(row: sqlite3.Row) -> str | None:
    """Of a video with no place, only the day is known."""
    return row["shot_time"] or (row["taken"] if row["duration"] and len(row["taken"] or "") == 10 else None)


def _unnumbered(row: sqlite3.Row) -> str:
    return re.sub(r" ?\(\d+\)$", "", row["shot"])


def _days_apart(one: str | None, other: str | None) -> bool:
    """Mending a time zone may have shifted only one version of a shot."""
    if not one or not other:
        return False
    apart = abs(datetime.fromisoformat(one) - datetime.fromisoformat(other))
    return apart.days >= (1 if "T" in one and "T" in other else 2)
