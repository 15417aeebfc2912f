"""A server on loopback, and a browser for it."""

import shutil
import threading
import time
from contextlib import contextmanager

import pytest
import uvicorn
from playwright.sync_api import sync_playwright

from ui.web.background import BackgroundWork
from ui.web.server import listen, web_app


@contextmanager
def serving(assistant, folder=None, password=""):
    listener, door = listen("127.0.0.1", 0, password)
    background = BackgroundWork(assistant, folder, lambda progress: None, lambda problem: None)
    config = uvicorn.Config(
        web_app(assistant, background, door, lambda: None), log_level="error", timeout_graceful_shutdown=1
    )
    server = uvicorn.Server(config)
    thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
    thread.start()
    while thread.is_alive() and not server.started:
        time.sleep(0.02)
    try:
        yield door
    finally:
        server.should_exit = True
        thread.join()


@contextmanager
def browser_context():
    path = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    if not path:
        pytest.skip("Chromium is not on the PATH")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path)
        yield browser.new_context(viewport={"width": 1100, "height": 800})
        browser.close()


def open_tab(context, address):
    tab = context.new_page()
    tab.goto(address)
    tab.get_by_role("status").filter(has_text="photo").wait_for()
    return tab


def ask(tab, message):
    tab.get_by_placeholder("Ask about your photos").fill(message)
    tab.keyboard.press("Enter")


def answer(tab, number, timeout=30_000):
    """The page's answer with that number, from 0, once it is there."""
    found = tab.locator(".answer").nth(number)
    found.wait_for(timeout=timeout)
    return found
