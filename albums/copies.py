"""Finds the files that are one shot: a RAW file, its JPEG and their edited copies."""

import re
import sqlite3
import unicodedata
from datetime import datetime
from itertools import groupby
from pathlib import PurePath

ORIGINAL, EDITED, RAW = range(3)  # in the order in which they are shown for the shot

_EDITED_IN_MANY_LANGUAGES = (
    "edit|edited|effects|bearbeitet|modifié|editado|ha editado|editada|modificato|bewerkt|edytowane|redigeret|"
    "redigert|redigerad|muokattu|upraveno|編集済み|copy|kopie|copie"
)
_EDIT_MARK = re.compile(rf"(?:[-_ ]+\(?(?:{_EDITED_IN_MANY_LANGUAGES})\)?(?:[- ]?\d)?|~\d|_v\d)(?=(?:\(\d+\))?$)", re.I)
_APPLE_EDIT = re.compile(r"^(IMG_)E(?=\d{4}$)", re.IGNORECASE)


def unedited(stem: str) -> str:
    """The name of the file that an edited copy was made from."""
    return _APPLE_EDIT.sub(r"\1", _EDIT_MARK.sub("", unicodedata.normalize("NFC", stem)))


def shared_name(stem: str, raw: bool) -> tuple[str, int]:
    """The name that a shot's files share, and this file's version."""
    original = unedited(stem)
    version = RAW if raw else ORIGINAL if original == unicodedata.normalize("NFC", stem) else EDITED
    return original.casefold().encode(errors="replace").decode(), version


def link_copies(db: sqlite3.Connection) -> None:
    """Points each other version of a shot at the one that answers show: one that was corrected, else the original."""
    rows = db.execute(
        """SELECT id, shot, version, shot_time, path, copy_of FROM photos
           WHERE gone IS NULL AND shot IN (SELECT shot FROM photos GROUP BY shot HAVING count(*) > 1)
           ORDER BY shot, id NOT IN (SELECT photo FROM corrected), version, path"""
    ).fetchall()
    links: dict[int, int] = {}
    for _, namesakes in groupby(rows, key=lambda row: row["shot"]):
        by_time: dict[str, int] = {}
        by_folder: dict[PurePath, sqlite3.Row] = {}
        for row in namesakes:
            # Cameras reuse names, so a name needs the same second too, or the same folder and no sign against it.
            shown = by_time.setdefault(row["shot_time"], row["id"]) if row["shot_time"] else row["id"]
            beside = by_folder.setdefault(PurePath(row["path"].decode("latin-1")).parent, row)
            if beside["version"] != row["version"] and not _days_apart(beside["shot_time"], row["shot_time"]):
                shown = links.get(beside["id"], beside["id"])
            if shown != row["id"]:
                links[row["id"]] = links.get(shown, shown)
    before = dict(db.execute("SELECT id, copy_of FROM photos WHERE copy_of IS NOT NULL").fetchall())
    changed = [(links.get(id), id) for id in links.keys() | before.keys() if links.get(id) != before.get(id)]
    db.executemany("UPDATE photos SET copy_of = ? WHERE id = ?", changed)


def _days_apart(one: str | None, other: str | None) -> bool:
    """Mending a time zone may have shifted only one version of a shot."""
    return bool(one and other and abs(datetime.fromisoformat(one) - datetime.fromisoformat(other)).days)
