"""The libraries that earlier releases made."""

import gzip
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

from albums.indexing.scan import scan

PATHS = [("folders", "path"), ("files", "path"), ("photos", "path"), ("skipped", "path"), ("skipped", "file")]


def released_library(version, root):
    """Returns its home. Its paths and signatures are as they would be had it been made under `root`."""
    released, home = Path(__file__).with_name(f"format{version}"), root / "home"
    shutil.copytree(released / "photos", root / "photos")
    shutil.copytree(released / "thumbnails", home / "thumbnails")
    for told in released.glob("told.json"):
        (home / told.name).write_text(told.read_text().replace('"/photos', f'"{root}/photos'))
    (home / "library.sqlite").write_bytes(gzip.decompress((released / "library.sqlite.gz").read_bytes()))
    with closing(sqlite3.connect(home / "library.sqlite")) as db, db:
        assert db.execute("PRAGMA user_version").fetchone() == (version,)
        for table, column in PATHS:
            db.execute(f"UPDATE {table} SET {column} = CAST(? || {column} AS BLOB)", (str(root),))
        for path, signature in scan(root / "photos", []).signatures.items():
            db.execute("UPDATE files SET signature = ? WHERE path = ?", (signature, path.encode()))
    return home
