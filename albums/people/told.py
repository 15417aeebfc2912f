"""Who is in a photo: what its files say, what the user has said, and its named faces."""

import json
import sqlite3
from collections.abc import Callable, Iterable, Sequence
from datetime import datetime

from albums.files.captions import distinct
from albums.store.database import AMONG, id_list

ANYONE = "anyone"  # the value of a "not_person" for a group with no name
When = tuple[str, int]  # of a correction: its time and its id
FROM_THE_START = ("", 0)


class Renames:
    def __init__(self, query: Callable[[str], Iterable]) -> None:
        rows = query("SELECT made, id, value FROM corrections WHERE kind = 'rename' ORDER BY made, id")
        self._renames = [((made, id), value.split(": ", 1)) for made, id, value in rows]

    def of(self, name: str, given: When = FROM_THE_START) -> str:
        """A name that was given after a renaming is someone else's."""
        for when, (old, new) in self._renames:
            name = new if name == old and when > given else name
        return name


def merge_people(db: sqlite3.Connection, ids: Iterable[int]) -> None:
    renames = Renames(db.execute)
    for id in ids:
        said = db.execute(
            """SELECT each.value FROM files, json_each(facts, '$.people') AS each
               WHERE photo = ? ORDER BY NOT available, files.path, each.key""",
            (id,),
        )
        faces = [name for (name,) in db.execute("SELECT name FROM faces WHERE photo = ? ORDER BY x0", (id,))]
        names = [renames.of(name) for (name,) in said]
        of_faces: dict[tuple, str] = {}  # by their spots: the latest word on each counts
        for kind, value, made, number, *spot in db.execute(
            """SELECT kind, value, made, id, x, y, second FROM corrected JOIN corrections ON id = correction
               WHERE photo = ? AND kind IN ('person', 'not_person') ORDER BY made, id""",
            (id,),
        ):
            name = renames.of(value, (made, number))
            names = [each for each in names if each != name]
            of_faces = {at: each for at, each in of_faces.items() if each != name}
            if kind == "person" and spot[0] is None:
                names.append(name)
            elif kind == "person":
                of_faces[tuple(spot)] = name
        if not faces:  # they are turned off, or have yet to be found again
            names += of_faces.values()
        people = distinct([*names, *filter(None, faces)])
        listed = json.dumps(people, ensure_ascii=False)
        db.execute("UPDATE photos SET people = ?1 WHERE id = ?2 AND people != ?1", (listed, id))
        db.execute("DELETE FROM labels WHERE photo = ?", (id,))
        for (keywords,) in db.execute("SELECT keywords FROM photos WHERE id = ? AND gone IS NULL", (id,)).fetchall():
            labels = dict.fromkeys(json.loads(keywords), False) | dict.fromkeys(people, True)
            db.executemany("INSERT INTO labels VALUES (?, ?, ?)", [(name, id, kind) for name, kind in labels.items()])


def named_faces(db: sqlite3.Connection, besides: Sequence[int] = ()) -> list[sqlite3.Row]:
    """For `keep_names`. `besides` are photos."""
    query = f"""SELECT name, photo, (x0 + x1) / 2, (y0 + y1) / 2, second FROM faces JOIN photos ON photos.id = photo
                WHERE name NOT NULL AND gone IS NULL AND NOT photo {AMONG}"""
    return db.execute(query, (id_list(besides),)).fetchall()


def keep_names(db: sqlite3.Connection, before: Sequence[sqlite3.Row]) -> bool:
    """Gives the faces back the names that they had by grouping, and have lost. Says whether there were any.

    They are added to the correction that gave the name, so that undoing it still takes the name from them all.
    """
    query = "SELECT 1 FROM labels WHERE name = ? AND photo = ?"
    lost = [face for face in before if not db.execute(query, face[:2]).fetchone()]
    givers = {name: _giver(db, name) for name in {face["name"] for face in lost}}
    rows = [(photo, givers[name], *spot) for name, photo, *spot in lost]
    db.executemany("INSERT OR IGNORE INTO corrected VALUES (?, ?, ?, ?, ?)", rows)
    merge_people(db, {face["photo"] for face in lost})
    return bool(lost)


def _giver(db: sqlite3.Connection, name: str) -> int:
    """The latest correction that gave a face this name, or a new one where a file's region did."""
    renames = Renames(db.execute)
    for id, value, made in db.execute(
        """SELECT id, value, made FROM corrections
           WHERE kind = 'person' AND id IN (SELECT correction FROM corrected WHERE x NOT NULL)
           ORDER BY made DESC, id DESC"""
    ).fetchall():
        if renames.of(value, (made, id)) == name:
            return id
    now = datetime.now().isoformat(timespec="seconds")
    return db.execute("INSERT INTO corrections VALUES (NULL, 'person', ?, ?)", (name, now)).lastrowid or 0
