import threading
import time

from playwright.sync_api import expect

from pretrained.steps import announce
from tests.albums.making import photo
from tests.scripted import PHOTOS, ScriptedAssistant
from tests.ui.serving import answer, ask, serving

DOG = "when | When did we see [see a dog]?"
MARKUP = "<img src=/leak> ![x](/leak) **b** ${6*7} {{value}} end"


def test_asking_and_rejecting(scripted, tabs):
    with serving(scripted) as door:
        tab = tabs(door)
        ask(tab, scripted.models.teach(DOG))
        expect(answer(tab, 0).locator("figcaption")).to_contain_text(["4 March 2018 Paris"])
        expect(answer(tab, 0).locator("img")).to_have_js_property("naturalWidth", 48)
        expect(tab.get_by_placeholder("Ask about your photos")).to_have_value("")

        tab.get_by_role("button", name="That's wrong").click()
        expect(answer(tab, 1)).to_contain_text("3 April 2021")
        expect(answer(tab, 1).locator(".box")).to_have_text("animal")
        expect(answer(tab, 1).locator(".reasons")).to_have_text("a dog or a fox on grass")
        expect(tab.locator(".rejected")).to_contain_text("4 March 2018")

        tab.get_by_role("button", name="New conversation").click()
        expect(tab.locator(".exchange")).to_have_count(0)


def test_evidence_comes_before_a_slow_answer_which_can_be_stopped(scripted, tabs):
    def read_for_ever(question, photo, rejected=None):
        while True:
            announce("Looking at the photo")
            time.sleep(0.01)

    scripted.models.read = read_for_ever
    with serving(scripted) as door:
        tab = tabs(door)
        ask(tab, scripted.models.teach("look | [ask what colour is] [see the fox]"))
        expect(tab.locator(".waiting")).to_contain_text("Looking at the photo")
        expect(tab.locator("figcaption")).to_contain_text("14 July 2019")
        tab.get_by_role("button", name="Stop").click()
        expect(tab.locator(".exchange")).to_contain_text("Stopped.")

        ask(tab, scripted.models.teach(DOG))
        answer(tab, 0)
        tab.keyboard.press("Alt+w")
        expect(answer(tab, 1)).to_contain_text("3 April 2021")
    assert scripted.prepared


def test_the_viewer(tmp_path, tabs):
    scripted = ScriptedAssistant(tmp_path, PHOTOS | {"fox.jpg": (*PHOTOS["fox.jpg"], {"scene": "dog2.jpg"})})
    with serving(scripted) as door:
        tab = tabs(door)
        viewer = tab.get_by_role("dialog")
        ask(tab, scripted.models.teach(DOG))
        answer(tab, 0).locator(".frame").click()
        expect(viewer).to_contain_text(str(scripted.folder / "dog1.jpg"))
        viewer.get_by_role("button", name="Show what Lookback sees").click()
        expect(viewer.locator(".box")).to_have_text(["animal", "grass"])
        expect(viewer.locator("svg text")).to_have_text(["red animal", "grass", "sitting on"])
        tab.keyboard.press("ArrowRight")
        expect(viewer.locator(".caption")).to_have_text("A walk")
        expect(viewer.get_by_role("button", name="Not this one")).to_be_hidden()
        tab.keyboard.press("ArrowLeft")
        viewer.get_by_role("button", name="Not this one").click()
        expect(answer(tab, 1)).to_contain_text("3 April 2021")

        answer(tab, 1).locator(".frame").click()
        viewer.get_by_role("button", name="More like this").click()
        expect(answer(tab, 2).locator("figcaption b")).to_have_text(["14 July 2019"])
        answer(tab, 2).locator(".frame").click()
        viewer.get_by_role("button", name="Ask about this photo").click()
        answer(tab, 3)
        ask(tab, scripted.models.teach("look | [ask what colour is] [see the tail]"))
        expect(answer(tab, 4).locator(".text")).to_contain_text("Red.")


def test_an_event_is_renamed_and_asked_about_and_the_name_undone(scripted, tabs):
    with serving(scripted) as door:
        tab = tabs(door)
        tab.get_by_role("tab", name="Timeline").click()
        expect(tab.locator("#timeline h2")).to_have_text(["2023", "2021", "2020", "2019", "2018"])
        wedding = tab.locator(".event", has_text="June 2020")
        wedding.get_by_label("Rename").click()
        expect(wedding.get_by_label("Event name")).to_be_focused()
        tab.keyboard.type("Anna's wedding")
        tab.keyboard.press("Enter")
        expect(wedding.locator("h3")).to_have_text("Anna's wedding")
        wedding.locator(".cover").click()
        expect(answer(tab, 0).locator("figure")).to_have_count(3)
        ask(tab, scripted.models.teach("who | who was [ref there]"))
        expect(answer(tab, 1).locator(".text")).to_have_text("Anna Berg.")

        tab.get_by_role("tab", name="Library").click()
        tab.locator("#library li", has_text="Anna's wedding").get_by_role("button", name="Undo").click()
        expect(tab.locator("#library")).to_contain_text("None yet")
        tab.locator("#notice").get_by_role("button", name="Redo").click()
        expect(tab.locator("#library li", has_text="Anna's wedding").locator("img")).to_be_visible()


def test_a_long_result_is_paged_by_date_and_can_be_copied_out(tmp_path, tabs):
    days = range(1, 31)
    many = {f"{day}.jpg": (f"2020-01-{day:02}T10:00:00", None, {"dog": 5 + day % 7}) for day in days}
    scripted = ScriptedAssistant(tmp_path, many)
    with serving(scripted) as door:
        tab = tabs(door)
        ask(tab, scripted.models.teach("show | [see dog]"))
        expect(answer(tab, 0).locator("figcaption b")).to_have_text([f"{day} January 2020" for day in days[:24]])
        tab.get_by_role("button", name="Next page").click()
        expect(answer(tab, 0).locator("figcaption b")).to_have_text([f"{day} January 2020" for day in days[24:]])
        tab.get_by_text("Copy to a folder").click()
        tab.get_by_label("Folder to copy to").fill("out")
        tab.keyboard.press("Enter")
        expect(tab.locator(".note")).to_contain_text("whole path")
        expect(tab.get_by_label("Folder to copy to")).to_have_value("out")
        tab.get_by_label("Folder to copy to").fill(str(tmp_path / "out"))
        tab.get_by_role("button", name="Copy 30 photos").click()
        expect(tab.locator(".note")).to_contain_text("Copied 30 of 30")
    assert {path.name for path in (tmp_path / "out").iterdir()} == many.keys()


def test_the_first_run_takes_a_folder_or_dropped_photos(scripted, tmp_path, tabs):
    scripted.library.forget(scripted.folder)
    (scripted.folder / "broken.jpg").write_bytes(b"no photo")
    with serving(scripted) as door:
        tab = tabs(door)
        tab.get_by_label("Folder of photos").fill(str(tmp_path / "nowhere"))
        tab.keyboard.press("Enter")
        expect(tab.locator("#notice")).to_contain_text("There is no folder")
        tab.get_by_label("Choose photos").set_input_files([scripted.folder / "fox.jpg", scripted.folder / "broken.jpg"])
        expect(tab.locator("#notice")).to_contain_text("Added 1 of 2. broken.jpg: not an image")
        expect(tab.get_by_role("button", name="When was I last in Paris?")).to_be_visible(timeout=30_000)

        tab.get_by_role("tab", name="Library").click()
        tab.locator("#library").get_by_label("Folder of photos").fill(f'"{scripted.folder}"')
        tab.keyboard.press("Enter")
        expect(tab.locator("#library")).to_contain_text("9 of 9 photos looked at", timeout=30_000)
        expect(tab.locator("#library li", has_text="broken.jpg")).to_contain_text("not an image")


def test_eight_tabs_keep_their_own_conversations_while_indexing(tmp_path, tabs):
    years = range(2001, 2009)
    scripted = ScriptedAssistant(tmp_path, {f"{year}.jpg": (f"{year}-05-05T10:00:00", None, {}) for year in years})
    photo(scripted.folder / "new.jpg", "2020-01-01T10:00:00")
    may_finish, embed = threading.Event(), scripted.models.embed_images
    scripted.models.embed_images = lambda images: may_finish.wait(120) and embed(images)
    with serving(scripted, scripted.folder) as door:
        opened = {year: tabs(door) for year in years}
        for year, tab in opened.items():
            ask(tab, scripted.models.teach(f"show | Photos from [time {year}]"))
        for tab in opened.values():
            answer(tab, 0)
            ask(tab, scripted.models.teach("when | when was [ref that]"))
        for year, tab in opened.items():
            expect(answer(tab, 1).locator(".text")).to_have_text(f"On 5 May {year}.")
        expect(tab.locator("header progress")).to_be_visible()
        may_finish.set()
        expect(tab.locator("header")).to_contain_text("9 photos · Ready")


def test_users_text_stays_text_and_nothing_is_requested_from_outside(tmp_path, context, tabs):
    name = '"><b onmouseover=x>.jpg'
    scripted = ScriptedAssistant(tmp_path, PHOTOS | {name: (None, None, {"fox": 5})}, MARKUP.replace("<", "&lt;"))
    requested = []
    context.on("request", lambda request: requested.append(request.url))
    with serving(scripted) as door:
        tab = tabs(door)
        ask(tab, scripted.models.teach("show | [see fox]"))
        expect(answer(tab, 0).locator("figcaption i")).to_have_text(MARKUP)
        expect(answer(tab, 0).get_by_alt_text(name)).to_be_visible()
        ask(tab, MARKUP)
        expect(tab.locator(".message").last).to_have_text(MARKUP)
        answer(tab, 1)
        scripted.library.corrections.add("event_name", [each.id for each in scripted.library.all_photos()], MARKUP)
        answer(tab, 0).locator(".frame").first.click()
        expect(tab.locator("#viewer .caption")).to_have_text(MARKUP)
        tab.keyboard.press("Escape")
        for view in ("Timeline", "Library"):
            tab.get_by_role("tab", name=view).click()
            expect(tab.get_by_role("tabpanel", name=view)).to_contain_text(MARKUP)
    assert requested
    assert [url for url in requested if not url.startswith(f"http://127.0.0.1:{door.port}/") or "leak" in url] == []


def test_an_open_chat_lets_go_of_excluded_photos(scripted, tabs):
    with serving(scripted) as door:
        tab = tabs(door)
        ask(tab, scripted.models.teach(DOG))
        answer(tab, 0).locator(".frame").click()
        expect(tab.get_by_role("dialog")).to_be_visible()
        scripted.library.exclude(scripted.folder)
        expect(answer(tab, 0)).to_contain_text("have left the library")
        expect(tab.get_by_role("dialog")).to_be_hidden()
        assert "2018" not in answer(tab, 0).inner_text() and not answer(tab, 0).locator("img").count()


def test_the_browser_holds_nothing_that_another_local_server_would_get(scripted, tabs, context):
    with serving(scripted) as door:
        ask(tab := tabs(door), scripted.models.teach(DOG))
        answer(tab, 0)
        assert context.cookies() == []
