import gc
import json
import os
import sqlite3

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from albums.library import Library
from pretrained.errors import LookbackError
from tests.albums.making import by_name, index, photo, traces


@pytest.fixture
def told(library, folder, indexed):
    photo(folder / os.fsdecode(b"caf\xe9.jpg"), "2020-01-01T10:00:00")
    photo(folder / "Private/b.jpg")
    library.exclude(folder / "Private")
    library.corrections.add("person", [each.id for each in indexed().values()], "Zoë")
    library.store.close()
    gc.collect()  # the connections of threads that have ended


def is_whole(library, folder):
    index(library, folder)
    return [each.people for each in by_name(library).values()] == [("Zoë",)]


@pytest.mark.parametrize("loss", [os.unlink, lambda file: file.write_bytes(b"")])
def test_a_lost_store_is_restored_and_says_so(library, folder, told, loss, caplog):
    loss(library.store.file)
    restored = Library(library.home)
    assert "made anew from told.json" in caplog.text and restored.folders() == [folder]
    assert is_whole(restored, folder)


@pytest.mark.parametrize("start", [0, 40_000])
def test_a_damaged_store_is_repaired(library, folder, told, start):
    assert Library.repaired(library.home) is None
    with library.store.file.open("r+b") as file:
        file.seek(start)
        file.write(b"junk" * 50_000)
    repaired = Library.repaired(library.home)
    assert is_whole(repaired, folder)
    repaired.forget(folder)
    assert not traces(repaired, "Zoë", "Zo\\u00eb")


def test_the_backup_follows_a_tag_editor(library, folder, told):
    (path,) = folder.glob("*.jpg")
    photo(path, "2020-01-01T10:00:00", ImageDescription="Pier")
    index(library, folder)
    library.store.close()
    gc.collect()  # the connections of threads that have ended
    path.rename(folder / "moved.jpg")
    library.store.file.unlink()
    assert is_whole(Library(library.home), folder)


def test_an_export_can_be_imported_before_or_after_indexing_and_twice(library, folder, told, tmp_path):
    (export := tmp_path / "export.json").write_bytes(b"\xef\xbb\xbf" + library.export().replace(b"\n", b"\r\n"))
    early, late = Library(tmp_path / "early"), Library(tmp_path / "late")
    index(late, folder)
    for other in (early, late):
        assert (other.take_in(export), other.take_in(export)) == ((1, 1), (0, 0))
        assert is_whole(other, folder)


JSON = st.recursive(st.none() | st.integers() | st.text(), lambda inner: st.lists(inner, max_size=2), max_leaves=3)


@settings(derandomize=True, deadline=None, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(key=st.sampled_from(["kind", "value", "made", "photos"]), value=JSON)
def test_a_spoilt_export_is_refused_or_read(library, told, tmp_path, key, value):
    record, before = json.loads(library.export()), library.corrections.all()
    record["corrections"][0][key] = value
    (export := tmp_path / "export.json").write_text(json.dumps(record))
    try:
        library.take_in(export)
    except LookbackError:
        assert library.corrections.all() == before
    assert set(before) <= set(library.corrections.all())


def test_an_old_sqlite_gets_a_message(tmp_path, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 31, 1))
    with pytest.raises(LookbackError, match=r"SQLite 3\.35"):
        Library(tmp_path)


def test_an_import_after_indexing_finds_the_private_folder_at_its_new_path(library, folder, tmp_path):
    photo(folder / "a.jpg")
    photo(folder / "Private/b.jpg")
    library.exclude(folder / "Private")
    (tmp_path / "export.json").write_bytes(library.export())
    index(other := Library(tmp_path / "other"), folder.rename(tmp_path / "on the new machine"))
    other.take_in(tmp_path / "export.json")
    assert list(by_name(other)) == ["a.jpg"]
