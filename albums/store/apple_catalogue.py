"""Reads the database of an Apple Photos library, from macOS 10.15 on. Names that differ by release are looked up."""

import re
import shutil
import sqlite3
import tempfile
from collections import defaultdict
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

from pretrained.errors import LookbackError

ATTEMPTS = 3  # Photos may be writing while it is copied
_USER_ALBUM = 2


class CatalogueError(LookbackError):
    pass


def read_catalogue(database: Path) -> list[dict[str, Any]]:
    """A row for each asset. It works on a copy, since even reading would write beside the file."""
    fault: Exception | None = None
    for _ in range(ATTEMPTS):
        with tempfile.TemporaryDirectory() as folder:
            try:
                copy = shutil.copyfile(database, Path(folder, "copy"))
                with suppress(FileNotFoundError):
                    shutil.copyfile(f"{database}-wal", f"{copy}-wal")
                with closing(sqlite3.connect(copy)) as db:
                    db.row_factory = sqlite3.Row
                    return _assets(db)
            except (sqlite3.Error, StopIteration, FileNotFoundError) as error:
                fault = error
    cause = getattr(fault, "strerror", None) or str(fault) or "its layout is unknown"
    raise CatalogueError(f"its database could not be read ({cause})")


def _assets(db: sqlite3.Connection) -> list[dict[str, Any]]:
    tables = [name for (name,) in db.execute("SELECT name FROM sqlite_master WHERE type = 'table'")]

    def named(pattern: str, table: str = "") -> str:
        names = [name for (name,) in db.execute("SELECT name FROM pragma_table_info(?)", (table,))] if table else tables
        return next(name for name in names if re.fullmatch(pattern, name))

    def if_any(column: str, table: str) -> str:
        with suppress(StopIteration):
            return f"asset.{named(column, table)}"
        return "NULL"

    def by_asset(query: str) -> dict[int, list[Any]]:
        found = defaultdict(list)
        for asset, *values in db.execute(query):
            found[asset].append(values if values[1:] else values[0])
        return found

    assets, in_albums = named("Z(GENERIC)?ASSET"), named(r"Z_\d+ASSETS")
    albums = by_asset(
        f"""SELECT {named("Z_[0-9]+ASSETS", in_albums)}, ZTITLE FROM {in_albums}
            JOIN ZGENERICALBUM ON Z_PK = {named("Z_[0-9]+ALBUMS", in_albums)}
            WHERE ZKIND = {_USER_ALBUM} AND NOT ifnull(ZTRASHEDSTATE, 0) AND ZTITLE NOT NULL ORDER BY Z_PK"""
    )
    keywords = by_asset(
        f"""SELECT Z_1ASSETATTRIBUTES, ZTITLE FROM Z_1KEYWORDS
            JOIN ZKEYWORD ON Z_PK = {named("Z_[0-9]+KEYWORDS", "Z_1KEYWORDS")} WHERE ZTITLE NOT NULL"""
    )
    faces = by_asset(
        f"""SELECT face.{named("ZASSET(FORFACE)?", "ZDETECTEDFACE")}, ZFULLNAME, ZCENTERX, ZCENTERY
            FROM ZDETECTEDFACE AS face JOIN ZPERSON ON ZPERSON.Z_PK = face.{named("ZPERSON(FORFACE)?", "ZDETECTEDFACE")}
            WHERE ZFULLNAME != ''"""
    )
    rows = db.execute(
        f"""SELECT asset.Z_PK AS id, more.Z_PK AS attributes, asset.ZUUID AS uuid, ZDIRECTORY AS folder,
                ZFILENAME AS file, ZORIGINALFILENAME AS name, ZDATECREATED AS time, ZTIMEZONEOFFSET AS offset,
                ZLATITUDE AS lat, ZLONGITUDE AS lon, ZFAVORITE AS favourite, ZTITLE AS title,
                ZLONGDESCRIPTION AS caption, ZSAVEDASSETTYPE AS source,
                {if_any("ZKIND", assets)} AS kind, {if_any("ZDURATION", assets)} AS duration, ZHIDDEN AS is_hidden,
                NOT (ifnull(ZTRASHEDSTATE, 0) OR ifnull(ZVISIBILITYSTATE, 0)) AS is_shown,
                ZORIENTATION = 1 AND NOT asset.{named("ZHASADJUSTMENTS|ZADJUSTMENTSSTATE", assets)} AS is_as_stored
            FROM {assets} AS asset LEFT JOIN ZADDITIONALASSETATTRIBUTES AS more ON more.ZASSET = asset.Z_PK
            LEFT JOIN ZASSETDESCRIPTION AS said ON said.Z_PK = more.ZASSETDESCRIPTION"""
    )
    return [
        {**row, "albums": albums[row["id"]], "keywords": keywords[row["attributes"]], "faces": faces[row["id"]]}
        for row in rows
    ]
