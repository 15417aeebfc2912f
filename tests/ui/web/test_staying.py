"""What must outlast a reload, a restart, a slip of the finger and a small screen."""

import threading
import time

from playwright.sync_api import expect

from pretrained.steps import announce
from tests.ui.serving import answer, ask, open_tab, serving

DOG = "when | When did we see [see a dog]?"


def test_the_conversation_the_view_and_the_photo_survive_a_reload_and_back_closes_the_viewer(scripted, tabs):
    with serving(scripted) as door:
        tab = tabs(door)
        ask(tab, scripted.models.teach(DOG))
        answer(tab, 0).locator(".frame").click()
        expect(tab.get_by_role("dialog", name="Photo")).to_contain_text("dog1.jpg")
        tab.reload()
        expect(tab.get_by_role("dialog", name="Photo")).to_contain_text("dog1.jpg", timeout=30_000)
        tab.go_back()
        expect(tab.get_by_role("dialog", name="Photo")).to_be_hidden()
        ask(tab, scripted.models.teach("where | and where was [ref that]?"))
        expect(answer(tab, 1)).to_contain_text("In Paris")
        tab.get_by_role("tab", name="Library").click()
        expect(tab.locator("#library")).to_contain_text("Folders")
        tab.reload()
        expect(tab.locator("#library")).to_be_visible(timeout=30_000)


def test_a_stopped_server_gives_one_message_and_keeps_the_question(scripted, tabs):
    with serving(scripted) as door:
        tab = tabs(door)
    ask(tab, "where is the fox")
    expect(tab.locator("#notice")).to_contain_text("Open the address that it printed last")
    expect(tab.get_by_placeholder("Ask about your photos")).to_have_value("where is the fox")


def test_a_double_click_acts_once(scripted, tabs):
    for name in ("Tom", "Eva"):
        scripted.library.corrections.add("person", [1], name)
    with serving(scripted) as door:
        tab = tabs(door)
        tab.get_by_placeholder("Ask about your photos").fill(scripted.models.teach(DOG))
        tab.get_by_role("button", name="Ask", exact=True).dblclick()
        answer(tab, 0)
        tab.get_by_role("button", name="That's wrong").dblclick(delay=100)
        answer(tab, 1)
        tab.get_by_role("tab", name="Library").click()
        tab.get_by_role("button", name="Undo").first.dblclick(delay=150)
        expect(tab.locator("#notice")).to_contain_text("Undone: Eva")
        expect(tab.locator(".exchange")).to_have_count(2)
    assert len(scripted.library.corrections.all()) == 1


def test_thats_wrong_after_a_stopped_question_leaves_the_answer_before_it(scripted, tabs):
    def read_for_ever(question, photo, rejected=None):
        while True:
            announce("Looking at the photo")
            time.sleep(0.01)

    scripted.models.read = read_for_ever
    with serving(scripted) as door:
        ask(tab := tabs(door), scripted.models.teach(DOG))
        answer(tab, 0)
        ask(tab, scripted.models.teach("look | [ask what colour is] [see the fox]"))
        tab.get_by_role("button", name="Stop").click()
        expect(tab.locator(".exchange").last).to_contain_text("Stopped.")
        tab.get_by_role("button", name="That's wrong").click()
        expect(answer(tab, 1)).to_contain_text("no answer to that")
        expect(tab.locator(".rejected")).to_have_count(0)


def test_an_arriving_answer_leaves_the_timeline_open(scripted, tabs):
    may_answer, read = threading.Event(), scripted.models.read
    scripted.models.read = lambda *arguments: may_answer.wait(60) and read(*arguments)
    with serving(scripted) as door:
        ask(tab := tabs(door), scripted.models.teach("look | [ask what colour is] [see the fox]"))
        expect(tab.locator(".waiting")).to_be_visible()
        tab.get_by_role("tab", name="Timeline").click()
        may_answer.set()
        expect(tab.locator(".answer")).to_be_attached()
        expect(tab.locator("#timeline")).to_be_visible()


def test_nothing_scrolls_sideways_on_a_small_phone(scripted, tabs):
    with serving(scripted) as door:
        (tab := tabs(door)).set_viewport_size({"width": 320, "height": 640})
        ask(tab, scripted.models.teach("show | all my photos"))
        answer(tab, 0)
        for view in ("Timeline", "Map", "People", "Library", "Chat"):
            tab.get_by_role("tab", name=view).click()
            expect(tab.locator("#transcript" if view == "Chat" else f"#{view.lower()}")).not_to_be_empty()
            assert tab.evaluate("document.documentElement.scrollWidth") <= 320, view
        assert tab.get_by_placeholder("Ask about your photos").bounding_box()["width"] > 250


def test_password_mode(scripted, context):
    with serving(scripted, password="a long phrase") as door:
        assert context.request.get(door.address).status == 401
        knowing = context.browser.new_context(http_credentials={"username": "", "password": "a long phrase"})
        ask(tab := open_tab(knowing, door.address), scripted.models.teach(DOG))
        expect(answer(tab, 0).locator("img")).to_have_js_property("naturalWidth", 48)
        knowing.close()
