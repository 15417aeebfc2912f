import json
import time
from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from albums import corrections
from albums.corrections import checked
from albums.library import Library
from pretrained.errors import LookbackError
from tests.albums.making import by_name, photo


@pytest.fixture
def ids(folder, indexed):
    photo(folder / "a.jpg", "2020-01-01T10:00:00")
    return [indexed()["a.jpg"].id]


def test_several_are_stored_together_or_not_at_all(library, ids):
    with pytest.raises(LookbackError), library.corrections.together():
        library.corrections.add("person", ids, "Anna")
        assert library.people() == ["Anna"]
        library.corrections.add("date", ids, "someday")
    assert library.corrections.all() == library.people() == [] and b"Anna" not in library.export()
    revision = library.store.revision()
    with library.corrections.together():
        library.corrections.add("person", ids, "Anna")
        library.corrections.add("date", ids, "1999")
    assert (len(library.corrections.all()), library.store.revision()) == (2, revision + 1)


def test_every_undo_can_be_redone_in_any_order_and_after_a_lost_store(library, folder, ids):
    add = library.corrections.add
    made = [add("date", ids, "1999"), add("date", ids, "2001"), add("relation", [], "me: Tom")]
    assert [library.corrections.undo(each.id) for each in made] == made == library.corrections.undone()
    assert b"Tom" not in library.export()
    library.store.close()
    for file in library.home.glob("library.sqlite*"):
        file.unlink()
    later = Library(library.home)
    assert [later.corrections.redo(each.id) for each in made[::-1]] == made[::-1]
    assert (later.corrections.all(), later.corrections.undone()) == (made, [])
    with pytest.raises(LookbackError, match="no undone correction"):
        later.corrections.redo(made[0].id)


def test_restoring_is_redoing(library, ids):
    library.corrections.restore(library.corrections.undo(library.corrections.add("date", ids, "1999").id))
    assert (by_name(library)["a.jpg"].taken, library.corrections.undone()) == ("1999", [])


def test_what_was_undone_long_ago_is_erased(library, ids, indexed, monkeypatch):
    library.corrections.undo(library.corrections.add("relation", [], "me: Quentin").id)
    later = time.time() + (corrections.REDO_DAYS + 1) * 86400
    monkeypatch.setattr(time, "time", lambda: later)
    indexed()
    assert library.corrections.undone() == [] and b"Quentin" not in (library.home / "told.json").read_bytes()


def export_of(file, kind, value):
    said = [{"kind": kind, "value": value, "made": "2024-01-01T10:00:00", "photos": []}]
    file.write_text(json.dumps({"lookback": 1, "folders": [], "excluded": [], "corrections": said}))
    return file


@pytest.mark.parametrize(
    ("typed", "stored"),
    [("4 May", "--05-04"), ("May 4th, 1985", "1985-05-04"), ("29 Feb", "--02-29"), ("--05-04", "--05-04")],
)
def test_an_imported_birthday_is_stored_as_a_day(library, tmp_path, typed, stored):
    library.take_in(export_of(tmp_path / "export.json", "birthday", f"Anna: {typed}"))
    assert library.corrections.facts("birthday") == [("Anna", stored)]


@pytest.mark.parametrize(
    ("kind", "value"),
    [
        *(("birthday", f"Anna: {day}") for day in ("4/5", "May", "31 April", "--13-01", "4 May 45", "Monday", "soon")),
        ("home", "2020-13-45/2021-01-01: Oslo"),
    ],
)
def test_one_that_cannot_be_used_is_refused_by_name(library, tmp_path, kind, value):
    with pytest.raises(LookbackError, match=f"correction 1 .*{value}"):
        library.take_in(export_of(tmp_path / "export.json", kind, value))
    assert library.corrections.all() == []


@settings(derandomize=True)
@given(st.text("0123456789-/ ,.MayJunFebth"))
def test_any_birthday_is_refused_or_a_day(text):
    try:
        day = checked("birthday", f"Anna: {text}").removeprefix("Anna: ")
    except LookbackError:
        return
    assert date.fromisoformat(day.replace("--", "2004-")).isoformat()[4:] == day[-6:]
