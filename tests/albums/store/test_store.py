import errno
import random
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pytest

from albums.library import Library
from albums.store.database import Store
from albums.store.migrations import MIGRATIONS
from pretrained.errors import LookbackError
from tests.albums.making import LISBON, PARIS, index, listing, photo, xmp_of

# Indexes a folder. With a number, a fork is killed at that SQL statement; the forks share the imports.
INDEXER = """
import itertools, os, pathlib, signal, sqlite3, sys
sys.path.insert(0, "tests/albums")
import albums.indexing.passes, albums.indexing.intake, albums.library, albums.places.locations, making
albums.indexing.intake.BATCH = albums.indexing.passes.Pass.batch = 4
albums.places.locations.locate(making.PARIS)

def run(home, fatal):
    statements, connect = itertools.count(1), sqlite3.connect
    def traced(*args, **options):
        db = connect(*args, **options)
        db.set_trace_callback(lambda _: next(statements) == fatal and os.kill(os.getpid(), signal.SIGKILL))
        return db
    sqlite3.connect = traced
    making.index(albums.library.Library(pathlib.Path(home)), pathlib.Path(sys.argv[1]))
    print(next(statements), flush=True)

if len(sys.argv) == 3:
    run(sys.argv[2], None)
for fatal in sys.argv[3:]:
    if not os.fork():
        run(sys.argv[2] + fatal, int(fatal))
        os._exit(0)
    print(os.waitstatus_to_exitcode(os.wait()[1]), flush=True)
"""


def start_indexer(*arguments):
    command = [sys.executable, "-c", INDEXER, *map(str, arguments)]
    return subprocess.Popen(command, cwd=Path(__file__).parents[3], stdout=subprocess.PIPE, text=True)


def contents(library):
    photos = list(library.all_photos())
    ids = [found.id for found in photos]
    vectors = [library.vectors(channel, "fake", ids) for channel in ("pixels", "text")]
    return (
        photos,
        [{id: vector.tolist() for id, vector in channel.items()} for channel in vectors],
        {path.name: path.read_bytes() for path in library.thumbnails.rglob("*") if path.is_file()},
        (library.skipped(), library.counts(), library.place_names(), library.with_words("trip", ["album"])),
    )


@pytest.fixture
def clean(library, folder):
    for number in range(14):
        photo(folder / f"Trip/{number}.jpg", f"2020-05-01T{number:02}:00:00", [PARIS, None, None, LISBON][number % 4])
    photo(folder / "Trip/1-edited.jpg", xmp=xmp_of(listing("dc:subject", *(f"word{n}" for n in range(2000)))))
    photo(folder / "copy.jpg", "2020-05-01T01:00:00", scene="1.jpg")
    (folder / "cut.jpg").write_bytes(photo(folder / "cut.jpg").read_bytes()[:-90])
    index(library, folder)
    return contents(library)


def test_indexing_killed_at_twenty_points_ends_as_a_clean_run(folder, tmp_path, clean):
    statements = int(start_indexer(folder, tmp_path / "counted").communicate()[0])
    points = random.Random(0).sample(range(1, statements * 9 // 10), 20)
    assert start_indexer(folder, tmp_path / "killed", *points).communicate()[0].split() == [str(-signal.SIGKILL)] * 20
    for point in points:
        library = Library(tmp_path / f"killed{point}")
        index(library, folder)
        assert contents(library) == clean, point


def test_three_processes_index_into_one_new_library(folder, tmp_path, clean):
    processes = [start_indexer(folder, tmp_path / "shared") for _ in range(3)]
    assert all(process.communicate()[0] and process.returncode == 0 for process in processes)
    photos, *_, (skipped, counts, _, _) = contents(Library(tmp_path / "shared"))
    assert [replace(found, id=0, event=0) for found in photos] == [replace(found, id=0, event=0) for found in clean[0]]
    assert (skipped, counts) == clean[3][:2]


def test_a_full_disk_under_the_store_loses_nothing(folder, tmp_path, clean):
    library = Library(tmp_path / "small")
    library.store.rows("PRAGMA max_page_count = 1")  # SQLite raises it to the present size
    with pytest.raises(LookbackError, match="is full"):
        index(library, folder)
    library = Library(library.home)
    index(library, folder)
    assert contents(library) == clean


def test_a_full_disk_under_the_thumbnails_loses_nothing(folder, tmp_path, clean, monkeypatch):
    library, write, room = Library(tmp_path / "small"), Path.write_bytes, iter(range(5))

    def write_until_full(path, data):
        if next(room, None) is None:
            write(path, data[:10])
            raise OSError(errno.ENOSPC, "No space left on device")
        return write(path, data)

    with monkeypatch.context() as patch, pytest.raises(LookbackError, match="is full"):
        patch.setattr(Path, "write_bytes", write_until_full)
        index(library, folder)
    index(library, folder)
    assert contents(library) == clean


def pragma(file, query):
    with closing(sqlite3.connect(file)) as db:
        return db.execute(query).fetchone()[0]


def test_a_migration_follows_a_backup_and_keeps_the_photos(library, clean):
    newer = Store(library.store.file, [*MIGRATIONS, "ALTER TABLE photos ADD COLUMN mood DEFAULT 3;"])
    backup = library.home / f"library.sqlite.v{len(MIGRATIONS)}.backup"
    assert newer.value("SELECT count(*) FROM photos WHERE mood = 3 AND gone IS NULL") == len(clean[0])
    assert pragma(backup, "PRAGMA user_version") == len(MIGRATIONS)
    assert pragma(backup, "SELECT count(*) FROM photos WHERE gone IS NULL") == len(clean[0])


def test_a_failed_migration_changes_nothing(library, clean):
    with pytest.raises(sqlite3.OperationalError):
        Store(library.store.file, [*MIGRATIONS, "DELETE FROM vectors; DROP TABLE missing;"])
    assert contents(Library(library.home)) == clean


def test_a_newer_store_is_refused_untouched(library):
    Store(library.store.file, [*MIGRATIONS, "CREATE TABLE future (x);"])
    with pytest.raises(LookbackError, match="newer Lookback"):
        Library(library.home)
    assert pragma(library.store.file, "PRAGMA user_version") == len(MIGRATIONS) + 1


def test_a_damaged_store_gets_a_message(tmp_path):
    (tmp_path / "library.sqlite").write_text("not a database" * 100)
    with pytest.raises(LookbackError, match="is damaged"):
        Library(tmp_path)
