"""Trips, the map, tables, people, videos and the Library tab."""

import shutil

import pytest
from playwright.sync_api import expect

from albums.library import Library
from tests.albums.making import clip, index, photo
from tests.assistant.answers.test_plans import LIFE
from tests.painted_faces import index_faces, portrait
from tests.scripted import ScriptedAssistant
from tests.ui.serving import answer, ask, serving
from ui.web import timeline

SLOW = 30_000


@pytest.fixture
def life(tmp_path):
    return ScriptedAssistant(tmp_path, LIFE)


def test_a_trip_holds_its_days_and_its_recap_shows_the_route(life, tabs, monkeypatch):
    monkeypatch.setattr(timeline, "AT_FIRST", 2)
    with serving(life) as door:
        (tab := tabs(door)).get_by_role("tab", name="Timeline").click()
        expect(tab.locator("#timeline h2")).to_have_text(["2020"])
        tab.get_by_role("button", name="2018", exact=True).click()
        expect(tab.locator("#timeline h2")).to_have_text(["2020", "2019", "2018"])
        trip = tab.locator(".trip", has_text="May 2018")
        expect(trip.locator("h3")).to_contain_text(["Lisbon and Porto", "Lisbon", "Lisbon", "Porto"])
        trip.locator(".cover").first.click()
        expect(answer(tab, 0).locator(".stops h3")).to_contain_text(["Lisbon", "Porto"])
        assert len(answer(tab, 0).locator("polyline").get_attribute("points").split()) == 2


def test_the_map_asks_about_a_dot_or_an_area(life, tabs):
    with serving(life) as door:
        (tab := tabs(door)).get_by_role("tab", name="Map").click()
        sydney = tab.get_by_role("button", name="Sydney: 2 photos")
        sydney.click()
        expect(answer(tab, 0).locator("figure")).to_have_count(2)
        answer(tab, 0).get_by_role("button", name="Map").click()
        expect(answer(tab, 0).locator(".dot")).to_have_count(1)
        tab.get_by_role("tab", name="Map").click()
        expect(tab.locator("#map")).to_be_visible()
        box = tab.locator("#map svg").bounding_box()
        tab.mouse.move(box["x"] + 5, box["y"] + 5)
        tab.mouse.down()
        tab.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
        tab.mouse.up()
        expect(answer(tab, 1)).to_contain_text("19 photos in that area")


def test_every_suggestion_works_and_a_table_has_its_chart(life, tabs):
    with serving(life) as door:
        chips = (tab := tabs(door)).locator("#welcome button")
        expect(chips.last).to_have_text("Show me photos from 2020")
        for text in chips.all_inner_texts():
            tab.get_by_role("button", name=text).click()
            expect(answer(tab, 0).locator("img, .chart").first).to_be_visible()
            if text == "Photos per year":
                expect(answer(tab, 0).locator("td")).to_have_text(["2018", "8", "2019", "6", "2020", "7"])
            tab.get_by_role("button", name="New conversation").click()


def test_a_part_of_the_reading_is_taken_off_with_a_click(life, tabs):
    with serving(life) as door:
        ask(tab := tabs(door), life.models.teach("count | how many photos from [place Portugal] in [time 2018]"))
        answer(tab, 0).get_by_role("button", name="dates: 2018").click()
        expect(answer(tab, 1).locator(".text")).to_have_text("5 photos in Portugal.")


def test_a_group_is_named_and_asked_about_after_a_restart(tmp_path, tabs):
    scripted = ScriptedAssistant(tmp_path, {"x.jpg": (None, None, {})})
    for day, people in enumerate(["r", "rg", "r", "g", "o"], 1):
        portrait(scripted.folder / f"{day}.jpg", people, f"2020-01-0{day}T10:00:00")
    index_faces(scripted.library, scripted.folder)
    with serving(scripted) as door:
        (tab := tabs(door)).get_by_role("tab", name="People").click()
        tab.get_by_placeholder("Who is this?").first.fill("Anna")
        tab.get_by_placeholder("Who is this?").last.fill("Tom")  # leaving a field saves it
        tab.keyboard.press("Enter")
        expect(tab.get_by_role("button", name="See Tom")).to_be_visible()
        tab.get_by_role("button", name="See Anna").click()
        tab.get_by_role("button", name="Tick all").click()
        tab.get_by_role("button", name="Yes, the ticked ones").click()
        expect(tab.locator("#people h2")).to_have_text("Anna 4 photos")
        tab.get_by_role("button", name="Open the photo").first.click()
        expect(tab.locator("#viewer .box").first).to_have_text("Anna")
    restarted = ScriptedAssistant(tmp_path, {"x.jpg": (None, None, {})})
    with serving(restarted) as door:
        ask(tab := tabs(door), restarted.models.teach("when | when did I [rank last] see [person Anna]"))
        expect(answer(tab, 0)).to_contain_text("5 January 2020")


def test_a_video_plays_from_its_moment_and_seeks(scripted, tabs):
    clip(scripted.folder / "a.mov", [("red", 40), ("blue", 40)], codec="libx265", sound=True)
    index(scripted.library, scripted.folder, scripted.models)
    (id,) = scripted.library.of_kind("video")
    colour = """video => { const pen = new OffscreenCanvas(1, 1).getContext("2d");
        pen.drawImage(video, 30, 20, 1, 1, 0, 0, 1, 1); return [...pen.getImageData(0, 0, 1, 1).data] }"""
    with serving(scripted) as door:
        (tab := tabs(door)).goto(f"{door.address}#photo={id}&second=60")
        video = tab.locator("video")
        video.evaluate("video => { video.muted = true; video.play() }")
        tab.wait_for_function("document.querySelector('video').currentTime > 60.3")
        assert video.evaluate(colour)[2] > 200
        video.evaluate("video => video.currentTime = 5")
        tab.wait_for_function("Math.abs(document.querySelector('video').currentTime - 10) < 4.5")
        assert video.evaluate(colour)[0] > 200


def test_folders_are_excluded_included_and_removed_after_a_confirmation(scripted, tabs):
    photo(scripted.folder / "private" / "secret.jpg")
    with serving(scripted, scripted.folder) as door:
        (tab := tabs(door)).get_by_role("tab", name="Library").click()
        asking = tab.get_by_role("dialog", name="Are you sure?")
        expect(tab.locator("#library")).to_contain_text("10 of 10", timeout=SLOW)
        tab.get_by_label("Folder to exclude").fill(str(scripted.folder / "private"))
        tab.keyboard.press("Enter")
        expect(asking).to_contain_text("erase what it knows of 1 photo")
        asking.get_by_role("button", name="Exclude").click()
        expect(tab.locator("#library")).to_contain_text("9 of 9")
        tab.get_by_role("button", name="Include").click()
        asking.get_by_role("button", name="Include").click()
        expect(tab.locator("#library")).to_contain_text("10 of 10", timeout=SLOW)
        tab.get_by_role("button", name="Remove").click()
        asking.get_by_role("button", name="Cancel").click()
        assert Library(scripted.library.home).counts().photos == 10
        tab.locator("#library").get_by_role("button", name="Remove").click()
        asking.get_by_role("button", name="Remove").click()
        expect(tab.locator("#status")).to_contain_text("0 photos")


def test_the_library_tab_follows_the_disk_and_an_empty_folder_hides_no_missing_one(scripted, tmp_path, tabs):
    (tmp_path / "papers").mkdir()
    (tmp_path / "papers" / "a.txt").touch()
    with serving(scripted) as door:
        (tab := tabs(door)).get_by_role("tab", name="Library").click()
        (scripted.folder / "broken.jpg").write_bytes(b"no photo")
        expect(tab.locator("#library")).to_contain_text("broken.jpg", timeout=SLOW)
        shutil.move(scripted.folder, tmp_path / "away")
        expect(tab.locator("#library")).to_contain_text("Missing", timeout=SLOW)
        tab.locator("#library").get_by_label("Folder of photos").fill(str(tmp_path / "papers"))
        tab.keyboard.press("Enter")
        expect(tab.locator("#notice")).to_contain_text("Found no photos")
        expect(tab.locator("header .problem", has_text="folder")).to_contain_text("There is no folder")
    assert scripted.library.folders() == [scripted.folder]


def test_a_drop_names_what_it_refuses_and_the_form_outlasts_a_question(scripted, tmp_path, tabs, monkeypatch):
    monkeypatch.setattr("ui.web.views.MAX_DROPPED_BYTES", 2**20)
    scripted.library.forget(scripted.folder)
    whole = (scripted.folder / "fox.jpg").read_bytes()
    files = {"fox.jpg": whole, "again.jpg": whole, "cut.jpg": whole[:-200], "vast.jpg": bytes(2**21)}
    with serving(scripted) as door:
        ask(tab := tabs(door), scripted.models.teach("show | [see dog]"))
        expect(answer(tab, 0)).to_contain_text("Add a folder")
        expect(tab.get_by_label("Folder of photos")).to_be_visible()
        tab.get_by_role("tab", name="Library").click()
        for name, said in zip(
            files, ["Added 1 of 1", "already", "cut.jpg: damaged", "vast.jpg: it is over"], strict=True
        ):
            tab.locator("#library").get_by_label("Choose photos").set_input_files(
                {"name": name, "mimeType": "image/jpeg", "buffer": files[name]}
            )
            expect(tab.locator("#notice")).to_contain_text(said)
            expect(tab.locator("#status")).to_contain_text("1 photo ·", timeout=SLOW)
