import random
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from datetime import date, datetime, timedelta
from pathlib import Path

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from albums.events import regroup
from albums.library import Library
from albums.photo import Limits, Period, Place
from pretrained.errors import LookbackError
from tests.albums.making import (
    LISBON,
    PARIS,
    SYDNEY,
    Encoder,
    by_name,
    dng,
    index,
    listing,
    names,
    photo,
    read_as,
    xmp_of,
)


@pytest.fixture
def photos(folder, indexed):
    anna = xmp_of(listing("ext:PersonInImage", "Anna"))
    photo(folder / "concert", "2019-07-14T23:00:00", PARIS, ImageDescription="Dancing in Tromsø".encode(), xmp=anna)
    photo(folder / "encore", "2019-07-15T01:30:00")
    photo(folder / "breakfast", "2019-07-15T09:00:00", PARIS)
    photo(folder / "landed", "2019-07-15T12:00:00", LISBON, xmp=anna)
    photo(folder / "opera", "2020-07-01T12:00:00", SYDNEY)
    photo(folder / "Skiing 2021" / "scan")
    photo(folder / "undated")
    return indexed()


def selected(library, **limits):
    return names(library, library.select(Limits(**limits)))


def test_selection_by_time_place_and_person(library, photos):
    july_15, year = Period(date(2019, 7, 15), date(2019, 7, 15)), Period(date(2021, 1, 1), date(2021, 12, 31))
    assert selected(library) == ["concert", "encore", "breakfast", "landed", "opera", "scan", "undated"]
    assert selected(library, periods=(july_15, year)) == ["encore", "breakfast", "landed", "scan"]
    assert selected(library, periods=(Period(date(2021, 1, 1), date(2021, 6, 30)),)) == []
    assert selected(library, places=("europe", "paris")) == ["concert", "encore", "breakfast"]
    assert selected(library, places=("europe",), people=("Anna",), periods=(july_15,)) == ["landed"]
    assert selected(library, places=("par",)) == selected(library, people=("Anna", "Ben")) == []
    assert (library.years(), library.people()) == ([2019, 2020, 2021], ["Anna"])
    assert library.place_names() >= {"paris", "portugal", "oceania"}


def test_a_hemisphere_limits_a_period(library, photos):
    span = date(2020, 1, 1), date(2021, 12, 31)
    assert selected(library, periods=(Period(*span, "south"),)) == ["opera"]
    assert selected(library, periods=(Period(*span, "north"),)) == ["scan"]  # unlocated, in a northern library


def test_an_event_runs_past_midnight_and_ends_at_a_gap_or_a_jump(library, photos):
    events = [names(library, library.event_photos(photos[name].event)) for name in ("concert", "breakfast", "landed")]
    assert events == [["concert", "encore"], ["breakfast"], ["landed"]]
    assert photos["encore"].place == Place("Paris", "Île-de-France", "France", "event")
    assert (photos["encore"].lat, photos["scan"].event, photos["undated"].event) == (None, None, None)


def test_words(library, photos):
    read_as(library, photos["opera"], "STAGE DOOR\nCafé")
    assert names(library, library.with_words("dance tromso", ["caption"])) == ["concert"]
    assert names(library, library.with_words("anna dances", ["caption", "people"])) == ["concert"]
    assert names(library, library.with_words("doors, cafe", ["read_text"])) == ["opera"]
    assert names(library, library.with_words("skiing", ["album"])) == ["scan"]
    assert library.with_words("dance", ["keywords"]) == library.with_words("dance OR door", ["caption"]) == set()
    assert set(library.unread(10)) == set(library.select()) - {photos["opera"].id}


@settings(derandomize=True, deadline=None, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.text() | st.text("\"'*^:(){}-+\0 ANDORNEAR"))
def test_any_text_is_only_text_in_a_search(library, photos, text):
    assert library.with_words(f"{text} dancing", ["caption"]) <= {photos["concert"].id}


def test_similar_is_exact_within_the_subset(library, photos):
    ids = library.select()
    vectors = library.vectors("pixels", "fake", ids)
    query = vectors[ids[0]]
    wanted = sorted(ids[1:5], key=lambda id: -vectors[id] @ query)
    found = library.similar("pixels", "fake", query, [*ids[1:5], 999], 10)
    assert [id for id, _ in found] == wanted
    assert np.allclose([cosine for _, cosine in found], [vectors[id] @ query for id in wanted], atol=1e-3)
    assert library.similar("pixels", "fake", query, None, 1)[0][0] == ids[0]
    assert library.similar("pixels", "fake", query, [], 3) == library.similar("pixels", "other", query, None, 3) == []
    assert names(library, library.vectors("text", "fake", ids)) == ["scan", "concert"]


def test_an_open_library_follows_what_another_one_writes(library, folder, photos):
    query = Encoder().embed_texts(["Sailing"])[0]
    assert len(library.similar("text", "fake", query, None, 9)) == 2 and 2022 not in library.years()
    photo(folder / "new", "2022-01-01T10:00:00", (59.91, 10.75), ImageDescription="Sailing")
    photo(folder / "concert", "2019-07-14T23:00:00", PARIS)  # loses its caption
    index(Library(library.home), folder)
    assert names(library, dict(library.similar("text", "fake", query, None, 9))) == ["new", "scan"]
    assert 2022 in library.years() and "oslo" in library.place_names()


def test_threads_share_a_library(library, photos):
    def work(found):
        read_as(library, found, f"sign{found.id}")
        vector = library.vectors("pixels", "fake", [found.id])[found.id]
        return library.with_words(f"sign{found.id}", ["read_text"]), library.similar("pixels", "fake", vector, None, 1)

    with ThreadPoolExecutor(7) as pool:
        for found, (words, nearest) in zip(photos.values(), pool.map(work, photos.values()), strict=True):
            assert words == {found.id} == {nearest[0][0]}


def test_versions_of_a_shot_count_once(library, folder, indexed):
    taken = "2020-05-05T10:00:00"
    photo(folder / "a/IMG_1.jpg", taken)
    dng(folder / "a/raw/IMG_1.dng", taken).with_suffix(".xmp").write_bytes(xmp_of(listing("dc:subject", "heron")))
    photo(folder / "a/IMG_1-edited.jpg")
    photo(folder / "b/IMG_1.jpeg", "2023-05-05T10:00:00")  # the camera began to count again
    photo(folder / "b/IMG_1(1).jpeg", "2023-05-05T10:00:00")
    assert len(indexed()) == 5
    assert sorted(selected(library)) == ["IMG_1(1).jpeg", "IMG_1.jpeg", "IMG_1.jpg"]
    assert names(library, library.with_words("heron", ["keywords"])) == ["IMG_1.jpg"]
    assert len(library.similar("pixels", "fake", np.ones(48), None, 9)) == 3
    (folder / "a/IMG_1.jpg").unlink()
    indexed()
    assert "IMG_1-edited.jpg" in selected(library)


def test_corrections_apply_last_and_can_be_undone(library, photos):
    concert, encore = photos["concert"].id, photos["encore"].id
    made = [
        library.corrections.add("place", [concert], "oslo"),
        library.corrections.add("person", [encore], "anna"),
        library.corrections.add("event_name", [encore], "Bastille Day"),
        library.corrections.add("date", [photos["undated"].id], "1998-08"),
        library.corrections.add("not_subject", [concert], "a dog"),
    ]
    later = Library(library.home)
    now = by_name(later)
    assert later.corrections.all() == made
    assert (now["concert"].place, now["concert"].lat) == (Place("Oslo", "Oslo", "Norway", "correction"), None)
    assert selected(later, places=("norway",), people=("Anna",)) == ["concert", "encore"]
    assert later.with_words("bastille", ["event_name"]) == {concert, encore}
    assert (now["undated"].taken, selected(later)[0]) == ("1998-08", "undated")
    for correction in made:
        later.corrections.undo(correction.id)
    assert by_name(library) == photos and "oslo" not in library.place_names()


def test_a_correction_regroups_as_a_whole_pass_would(library, folder, indexed):
    rng = random.Random(0)
    for number in range(60):  # dense enough for events that run on for days
        taken = datetime(2020, 1, 1) + timedelta(hours=2.5 * number + 30 * (number > 40))
        photo(folder / f"{number}.jpg", taken.isoformat(), rng.choice([PARIS, None, None]))
    ids = [found.id for found in indexed().values()]
    changes = [("place", "Oslo"), ("date", "2020-01-03"), ("date", "2019"), ("event_name", "Fair")]
    for step in range(40):
        kind, value = rng.choice(changes)
        library.corrections.add(kind, rng.sample(ids, 2), value)
        if step % 3 == 2:
            library.corrections.undo(rng.choice(library.corrections.all()).id)
        quick = by_name(library)
        with library.store.writing() as db:
            regroup(db)
        assert by_name(library) == quick


def test_a_correction_that_agrees_loses_nothing(library, photos):
    library.corrections.add("date", [photos["landed"].id], "2019-07")
    library.corrections.add("place", [photos["landed"].id], "Portugal")
    library.corrections.add("place", [photos["opera"].id], "Gran's flat")
    landed, opera = by_name(library)["landed"], by_name(library)["opera"]
    assert (landed.taken, landed.place.town) == ("2019-07-15T12:00:00", "Lisbon")
    assert str(opera.place) == "Gran's flat, New South Wales, Australia"


def test_an_events_name_survives_regrouping(library, folder, photos, indexed):
    library.corrections.add("event_name", [photos["breakfast"].id], "The long night")
    photo(folder / "dawn", "2019-07-15T05:00:00")
    named = [name for name, found in indexed().items() if found.event_name == "The long night"]
    assert named == ["concert", "encore", "dawn", "breakfast"]


@pytest.mark.parametrize(
    ("kind", "id", "value"),
    [
        ("date", 1, "2019-02-30"),
        ("date", 1, "2999"),
        ("place", 1, " , "),
        ("person", 1, "x" * 201),
        ("place", 99, "Oslo"),
    ],
)
def test_bad_corrections_are_refused(library, photos, kind, id, value):
    with pytest.raises(LookbackError):
        library.corrections.add(kind, [id], value)
    with pytest.raises(LookbackError, match="no correction"):
        library.corrections.undo(1)


def test_the_library_is_private_and_serves_only_thumbnails(library, photos):
    assert library.home.stat().st_mode & 0o777 == 0o700
    assert library.store.file.stat().st_mode & 0o777 == 0o600
    served = {path for path in library.thumbnails.rglob("*") if path.is_file()}
    served.copy().pop().unlink()
    assert served == {library.thumbnail(found) for found in photos.values()}
    assert all(path.exists() for path in served)


def test_a_folder_shared_by_all_users_is_not_made_private(tmp_path):
    tmp_path.chmod(0o1777)
    with pytest.raises(LookbackError, match="shared by all users"):
        Library(tmp_path)
    assert tmp_path.stat().st_mode & 0o777 == 0o777


def test_listing_and_rescanning_import_no_model_library(library, folder, photos):
    script = """
import sys, pathlib, types, albums.indexing.indexer, albums.indexing.lineup, albums.library
library, encoder = albums.library.Library(pathlib.Path(sys.argv[1])), types.SimpleNamespace(weights="fake")
passes = albums.indexing.lineup.search_passes(encoder, encoder)
albums.indexing.indexer.index_folder(library, library.folders()[0], passes, lambda progress: None)
print(len(list(library.all_photos())), library.counts().searchable, *{"torch", "faiss"} & set(sys.modules))"""
    output = subprocess.check_output([sys.executable, "-c", script, library.home], cwd=Path(__file__).parents[2])
    assert output.split() == [b"7", b"7"]
