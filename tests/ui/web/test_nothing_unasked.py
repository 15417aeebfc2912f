"""The page stores nothing that was not meant, and shows nothing that has been erased."""

import shutil

import pytest
from playwright.sync_api import expect

from albums import face_editing
from albums.library import Library
from tests.albums.making import by_name, index, photo
from tests.painted_faces import index_faces, portrait
from tests.scripted import ScriptedAssistant
from tests.ui.serving import answer, ask, serving

DOG = "when | When did we see [see a dog]?"
SLOW = 30_000


@pytest.fixture
def family(tmp_path):
    """Anna is in three photos and Tom in two. Each was named by one face."""
    scripted = ScriptedAssistant(tmp_path, {"x.jpg": (None, None, {})})
    for day, people in enumerate("rrrgg", 1):
        portrait(scripted.folder / f"{day}.jpg", people, f"2020-01-0{day}T10:00:00")
    index_faces(library := scripted.library, scripted.folder)
    for file, name in (("1.jpg", "Anna"), ("4.jpg", "Tom")):
        face_editing.name_faces(library, [library.faces.in_photos([by_name(library)[file].id])[0].id], name)
    return scripted


def test_a_duplicated_tab_has_a_conversation_of_its_own(scripted, tabs, context):
    with serving(scripted) as door:
        ask(tab := tabs(door), scripted.models.teach(DOG))
        answer(tab, 0)
        with context.expect_page() as opened:
            tab.evaluate("void window.open(location.href)")  # which copies the tab's storage, as duplicating does
        twin = opened.value
        expect(twin.locator("#notice")).to_contain_text("new conversation", timeout=SLOW)
        ask(twin, scripted.models.teach("show | [see fox]"))
        expect(twin.locator(".message")).to_have_text(["fox"])
        for each, photo_taken in ((tab, "March 2018"), (twin, "July 2019")):
            each.reload()
            expect(answer(each, 0)).to_contain_text(photo_taken)
            expect(each.locator(".exchange")).to_have_count(1)


@pytest.mark.parametrize("way", ["Enter", "Tab", "in the large view"])
def test_another_persons_name_asks_before_it_merges(family, tabs, way):
    with serving(family) as door:
        (tab := tabs(door)).get_by_role("tab", name="People").click()
        asking, field = tab.get_by_role("dialog", name="Are you sure?"), tab.get_by_placeholder("Who is this?").last
        if way == "in the large view":
            tab.goto(f"{door.address}#view=people&photo={by_name(family.library)['4.jpg'].id}")
            field = tab.get_by_label("Name of face 1")
        for button, name in (("Cancel", "Tom"), ("Merge", "Anna")):
            assert family.library.people() == ["Anna", "Tom"]
            field.fill("anna")
            tab.keyboard.press("Tab" if way == "Tab" else "Enter")
            expect(asking).to_contain_text("Are Tom and Anna the same person?")
            asking.get_by_role("button", name=button).click()
            expect(field).to_have_value(name)
        expect(tab.get_by_role("button", name="See Tom", include_hidden=True)).to_have_count(0)
    assert len(family.library.labelled("Anna")) == 5


def test_esc_drops_a_half_typed_name(family, tabs):
    with serving(family) as door:
        (tab := tabs(door)).get_by_role("tab", name="People").click()
        (field := tab.get_by_placeholder("Who is this?").last).fill("Thom")
        tab.keyboard.press("Escape")
        expect(field).to_have_value("Tom")
        tab.get_by_role("tab", name="Library").click()
        expect(tab.locator("#library")).to_contain_text("Corrections")
    assert len(family.library.corrections.all()) == 2


def test_every_undo_can_be_redone_even_after_a_restart(family, tabs):
    before = family.library.corrections.all()
    with serving(family) as door:
        (tab := tabs(door)).get_by_role("tab", name="Library").click()
        for name in ("Anna", "Tom"):
            tab.locator("#library li", has_text=name).get_by_role("button", name="Undo").click()
            expect(tab.locator("#notice")).to_contain_text(f"Undone: {name}")
    with serving(family) as door:
        (tab := tabs(door)).get_by_role("tab", name="Library").click()
        for name in ("Anna", "Tom"):
            tab.locator("#library li", has_text=name).get_by_role("button", name="Redo").click()
            expect(tab.locator("#notice")).to_contain_text(f"Stored again: {name}")
    assert family.library.corrections.all() == before


def test_an_open_rename_box_keeps_no_excluded_photo_on_the_timeline(scripted, tabs):
    photo(scripted.folder / "Rendezvous/scan.jpg", "2022-02-02T10:00:00")
    index(scripted.library, scripted.folder, scripted.models)
    with serving(scripted) as door:
        (tab := tabs(door)).get_by_role("tab", name="Timeline").click()
        tab.locator(".event", has_text="June 2020").get_by_label("Rename").click()
        tab.keyboard.type("Anna's wed")
        expect(tab.locator("#timeline")).to_contain_text("Rendezvous")
        Library(scripted.library.home).exclude(scripted.folder / "Rendezvous")
        expect(tab.locator("#timeline")).not_to_contain_text("Rendezvous")
    assert scripted.library.corrections.all() == []


def test_an_erasure_saves_no_half_typed_name(family, tabs):
    portrait(family.folder / "Private/6.jpg", "g")
    index_faces(family.library, family.folder)
    with serving(family) as door:
        (tab := tabs(door)).get_by_role("tab", name="People").click()
        tab.get_by_placeholder("Who is this?").last.fill("Thom")
        Library(family.library.home).exclude(family.folder / "Private")
        expect(tab.get_by_role("button", name="See Tom")).to_have_text("2")
    assert family.library.people() == ["Anna", "Tom"]


def test_excluding_offers_to_take_out_the_copies_elsewhere(scripted, tabs):
    (scripted.folder / "Private").mkdir()
    shutil.copy(scripted.folder / "fox.jpg", scripted.folder / "Private/a.jpg")
    with serving(scripted) as door:
        (tab := tabs(door)).get_by_role("tab", name="Library").click()
        asking = tab.get_by_role("dialog", name="Are you sure?")
        tab.get_by_label("Folder to exclude").fill(str(scripted.folder / "Private"))
        tab.keyboard.press("Enter")
        asking.get_by_role("button", name="Exclude").click()
        expect(asking).to_contain_text("Other folders have 1 photo of this one too")
        asking.get_by_role("button", name="Cancel").click()
        tab.locator("#library li", has_text="1 photo still shown").get_by_role("button", name="Take out").click()
        asking.get_by_role("button", name="Take out the copies").click()
        expect(tab.locator("#library")).to_contain_text("1 excluded photo left out", timeout=SLOW)
        assert "fox.jpg" not in by_name(scripted.library)
        tab.locator("#library li", has_text="1 excluded photo").get_by_role("button", name="Include").click()
        asking.get_by_role("button", name="Include").click()
        expect(tab.locator("#status")).to_contain_text("9 photos", timeout=SLOW)


def test_after_a_repair_the_page_shows_and_serves_nothing(scripted, tabs):
    with serving(scripted) as door:
        ask(tab := tabs(door), scripted.models.teach(DOG))
        thumbnail = answer(tab, 0).locator("img").evaluate("image => image.src")
        scripted.library.store.file.rename(scripted.library.home / "library.sqlite.damaged")
        expect(tab.get_by_role("alert")).to_contain_text("Start Lookback again")
        assert not tab.locator("img").count() and not tab.request.get(thumbnail).ok
