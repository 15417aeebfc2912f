import threading

import pytest
from playwright.sync_api import expect

from tests.albums.making import photo
from tests.scripted import PHOTOS, ScriptedAssistant
from tests.ui.serving import answer, ask, browser_context, open_tab, serving

DOG = "when: When did we see [subject a dog]?"
FOX = "when: When did we see [subject the fox]?"
MARKUP = "<img src=/leak> ![x](/leak) **b** ${6*7} {{value}} end"


@pytest.fixture(scope="module")
def context():
    with browser_context() as context:
        yield context


@pytest.fixture
def tabs(context):
    yield lambda door: open_tab(context, door.address)
    for tab in context.pages:
        tab.close()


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
        expect(answer(tab, 1).locator(".reasons")).to_have_text("an animal on grass")
        expect(tab.locator(".rejected")).to_contain_text("4 March 2018")

        tab.get_by_role("button", name="New conversation").click()
        expect(tab.locator(".exchange")).to_have_count(0)


def test_eight_tabs_keep_their_own_conversations_while_indexing(tmp_path, tabs):
    years = range(2001, 2009)
    scripted = ScriptedAssistant(tmp_path, {f"{year}.jpg": (f"{year}-05-05T10:00:00", None, {}) for year in years})
    photo(scripted.folder / "new.jpg", "2020-01-01T10:00:00")
    may_finish, embed = threading.Event(), scripted.models.embed_images
    scripted.models.embed_images = lambda images: may_finish.wait(120) and embed(images)
    with serving(scripted, scripted.folder) as door:
        opened = {year: tabs(door) for year in years}
        for year, tab in opened.items():
            ask(tab, scripted.models.teach(f"show: Photos from [time {year}]"))
        for tab in opened.values():
            answer(tab, 0)
            ask(tab, scripted.models.teach("when: #refers when was that"))
        for year, tab in opened.items():
            expect(answer(tab, 1).locator(".text")).to_have_text(f"On 5 May {year}.")
        expect(tab.locator("header progress")).to_be_visible()
        may_finish.set()
        expect(tab.locator("header")).to_contain_text("9 photos · Ready")


def test_users_text_stays_text_and_nothing_is_requested_from_outside(tmp_path, context, tabs):
    name = '"><b onmouseover=x>.jpg'
    scripted = ScriptedAssistant(tmp_path, PHOTOS | {name: (None, None, {"fox": 4})}, MARKUP.replace("<", "&lt;"))
    requested = []
    context.on("request", lambda request: requested.append(request.url))
    with serving(scripted) as door:
        tab = tabs(door)
        ask(tab, scripted.models.teach("show: [subject fox]"))
        expect(answer(tab, 0).locator("figcaption i")).to_have_text(MARKUP)
        expect(answer(tab, 0).locator("img").last).to_have_attribute("alt", name)
        ask(tab, MARKUP)
        expect(tab.locator(".message").last).to_have_text(MARKUP)
        answer(tab, 1)
    assert requested
    assert [url for url in requested if not url.startswith(f"http://127.0.0.1:{door.port}/") or "leak" in url] == []
