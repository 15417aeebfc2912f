"""Who is in a photo: what its files say, what the user has said, and its named faces."""

import json
import sqlite3
from collections.abc import Callable, Iterable

from albums.files.captions import distinct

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
        for kind, value, made, number, is_of_face in db.execute(
            """SELECT kind, value, made, id, x NOT NULL FROM corrected JOIN corrections ON id = correction
               WHERE photo = ? AND kind IN ('person', 'not_person') ORDER BY made, id""",
            (id,),
        ):
            name = renames.of(value, (made, number))
            names = [each for each in names if each != name] + [name] * (
                kind == "person" and not (is_of_face and faces)
            )
        people = distinct([*names, *filter(None, faces)])
        listed = json.dumps(people, ensure_ascii=False)
        db.execute("UPDATE photos SET people = ?1 WHERE id = ?2 AND people != ?1", (listed, id))
        db.execute("DELETE FROM labels WHERE photo = ?", (id,))
        for (keywords,) in db.execute("SELECT keywords FROM photos WHERE id = ? AND gone IS NULL", (id,)).fetchall():
            labels = dict.fromkeys(json.loads(keywords), False) | dict.fromkeys(people, True)
            db.executemany("INSERT INTO labels VALUES (?, ?, ?)", [(name, id, kind) for name, kind in labels.items()])
