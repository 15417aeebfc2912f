"""Whatever happens to the store or to told.json, the latest word holds."""

import gc
import json
import shutil

import pytest

from albums.library import Library
from pretrained.errors import LookbackError
from tests.albums.making import by_name, index, photo, traces


def closed(library):
    library.store.rows("PRAGMA wal_checkpoint(TRUNCATE)")
    library.store.close()
    gc.collect()  # the connections of threads that have ended
    return library.store.file


def spoil(file, start=0):
    with file.open("r+b") as opened:
        opened.seek(start)
        opened.write(b"junk" * 50_000)


@pytest.fixture
def told(library, folder, indexed):
    photo(folder / "open.jpg", "2020-01-01T10:00:00")
    photo(folder / "Private/secret.jpg", ImageDescription="zeppelin")
    library.corrections.add("person", [indexed()["open.jpg"].id], "Anna")
    library.corrections.add("person", [indexed()["secret.jpg"].id], "Quentin")
    return library.home / "told.json"


def test_an_older_store_is_brought_up_to_date(library, folder, told, tmp_path, caplog):
    index(library, other := photo(tmp_path / "other/a.jpg", ImageDescription="walrus").parent)
    mistake = library.corrections.add("date", [by_name(library)["open.jpg"].id], "1999")
    shutil.copy(closed(library), tmp_path / "older")
    library.exclude(folder / "Private")
    library.forget(other)
    library.corrections.undo(mistake.id)
    library.corrections.add("rename", [], "Anna: Annie")
    latest = library.corrections.all(), library.corrections.undone()
    shutil.copy(tmp_path / "older", closed(library))

    opened = Library(library.home)
    assert {name: (it.people, it.taken[:4]) for name, it in by_name(opened).items()} == {
        "open.jpg": (("Annie",), "2020")
    }
    assert (opened.corrections.all(), opened.corrections.undone()) == latest
    assert (opened.folders(), opened.excluded()) == ([folder], [folder / "Private"])
    assert not traces(opened, "zeppelin", "Quentin", "walrus") and "out of date" in caplog.text
    assert opened.corrections.add("relation", [], "me: Tom").id == 5


def test_an_older_store_costs_no_correction_of_a_folder_that_has_moved_since(library, folder, told, tmp_path):
    shutil.copy(closed(library), tmp_path / "older")
    index(library, moved := folder.rename(tmp_path / "moved"))
    shutil.copy(tmp_path / "older", closed(library))
    index(opened := Library(library.home), moved)
    assert by_name(opened)["open.jpg"].people == ("Anna",)


def test_a_store_put_into_a_new_library_loses_nothing_and_obeys_it(library, folder, told, tmp_path):
    new = Library(tmp_path / "new")
    for _ in range(10):
        new.exclude(folder / "Private")
    shutil.copy(closed(library), closed(new))
    opened = Library(new.home)
    assert {name: each.people for name, each in by_name(opened).items()} == {"open.jpg": ("Anna",)}


def test_an_older_told_file_ends_no_exclusion(library, folder, told, caplog):
    older = told.read_bytes()
    library.exclude(folder / "Private")
    told.write_bytes(older)
    assert Library(library.home).excluded() == [folder / "Private"] and "not the latest" in caplog.text
    assert json.loads(told.read_bytes())["excluded"] and told.with_name("told.json.old").read_bytes() == older


def test_a_change_that_reached_only_the_file_is_completed(library, folder, told, monkeypatch):
    save = library.store.before_commit
    monkeypatch.setattr(library.store, "before_commit", lambda db: save(db) or 1 / 0)
    with pytest.raises(ZeroDivisionError):
        library.exclude(folder / "Private")
    assert list(by_name(Library(library.home))) == ["open.jpg"]


@pytest.mark.parametrize("is_lost", [False, True])
def test_a_process_whose_store_was_replaced_neither_serves_nor_writes(library, folder, told, is_lost):
    secret = by_name(library)["secret.jpg"]
    library.store.rows("PRAGMA wal_checkpoint(TRUNCATE)")
    if is_lost:
        for file in library.home.glob("library.sqlite*"):
            file.unlink()
    else:
        spoil(library.store.file, 100_000)
    (Library(library.home) if is_lost else Library.repaired(library.home)).exclude(folder / "Private")
    for attempt in (lambda: library.photos([secret.id]), lambda: library.corrections.add("relation", [], "me: Tom")):
        with pytest.raises(LookbackError, match="Start Lookback again"):
            attempt()
    closed_since = Library(library.home)
    library.store.close()
    index(closed_since, folder)
    assert list(by_name(Library(library.home))) == ["open.jpg"] and json.loads(told.read_bytes())["excluded"]


@pytest.mark.parametrize("damage", [lambda text: text[:99], lambda text: "", lambda text: text.replace("Anna", "Anma")])
def test_a_damaged_told_file_is_noticed_and_written_again(library, told, damage, caplog):
    told.write_text(damage(told.read_text()))
    Library(library.home)
    assert "written again from the store" in caplog.text
    closed(library).unlink()
    assert [each.value for each in Library(library.home).corrections.all()] == ["Anna", "Quentin"]


def test_repair_saves_what_a_damaged_store_still_holds(library, folder, told):
    query = "SELECT rootpage * (SELECT page_size FROM pragma_page_size) FROM sqlite_master WHERE name = 'vectors'"
    end_of_a_page = library.store.value(query)
    with closed(library).open("r+b") as file:
        file.seek(end_of_a_page - 16384)
        file.write(b"junk" * 4096)
    told.write_text("{")
    index(repaired := Library.repaired(library.home), folder)
    assert by_name(repaired)["open.jpg"].people == ("Anna",)


@pytest.mark.parametrize("damage", [lambda file: file.write_text("{"), lambda file: file.unlink()])
def test_with_both_damaged_repair_touches_neither(library, told, damage):
    spoil(closed(library))
    damage(told)
    before = {file: file.read_bytes() for file in library.home.iterdir() if file.is_file()}
    with pytest.raises(LookbackError, match="Nothing was changed"):
        Library.repaired(library.home)
    assert {file: file.read_bytes() for file in before} == before


def test_a_newer_told_file_is_left_as_it_is(library, told):
    told.write_text('{"lookback": 99}')
    with pytest.raises(LookbackError, match="newer Lookback"):
        Library(library.home)
    assert told.read_text() == '{"lookback": 99}'
