"""The real models, through the command line and through the page."""

import asyncio
import importlib.util
import json
import os
import re
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from huggingface_hub.constants import HF_HUB_CACHE
from mcp import Client, StdioServerParameters
from PIL import Image, ImageDraw, ImageFont
from playwright.sync_api import expect
from sklearn.datasets import load_sample_image

from pretrained import names
from pretrained.runtime import hub
from tests.albums.making import LISBON, PARIS, SYDNEY, exif_of
from tests.ui.serving import answer, ask, browser_context, open_tab

pytestmark = pytest.mark.models

PATIENCE_MS = 300_000
DLIB_MODELS = Path(importlib.util.find_spec("face_recognition_models").origin).parent / "models"
# Starts Lookback, and ends it at once if anything looks up or connects to another machine.
OFFLINE = """
import os, sys
def watch(event, arguments):
    address = {"socket.connect": lambda: arguments[1], "socket.getaddrinfo": lambda: arguments}.get(event, tuple)()
    if isinstance(address, tuple) and address and address[0] not in ("127.0.0.1", "::1", "localhost", None):
        os.write(2, f"outside connection: {address}".encode())
        os._exit(99)
sys.addaudithook(watch)
from app import main
main()
"""


def sign(text):
    image = Image.new("RGB", (640, 480), "skyblue")
    draw = ImageDraw.Draw(image)
    draw.rectangle((305, 250, 335, 480), "gray")
    draw.rectangle((90, 90, 550, 270), "darkgreen", "white", 8)
    draw.text((320, 180), text, "white", ImageFont.load_default(80), "mm")
    return image


@pytest.fixture(scope="module")
def start(tmp_path_factory):
    """Indexes two of scikit-learn's sample photos, a variant of one, and a drawn sign."""
    root = tmp_path_factory.mktemp("real")
    folder = root / "My photos"
    folder.mkdir()
    flower, pagoda = (Image.fromarray(load_sample_image(name)) for name in ("flower.jpg", "china.jpg"))
    flower.save(folder / "a.jpg", exif=exif_of("2019-07-14T10:00:00", PARIS))
    flower.crop((140, 70, 490, 372)).rotate(90).save(folder / "b.jpg", exif=exif_of("2021-05-02T10:00:00", LISBON))
    pagoda.save(folder / "c.webp", exif=exif_of("2016-10-03T12:00:00", (39.99, 116.27)))
    sign("HARBOUR").save(folder / "d.png", exif=exif_of("2023-01-10T09:00:00", SYDNEY))
    (folder / "broken.jpg").write_bytes(b"not a photo")
    for name in names.USES:
        hub.fetch(name)

    own = {"LOOKBACK_HOME": str(root / "home"), "LOOKBACK_FACE_MODEL": str(DLIB_MODELS)}

    def start(*arguments, under=(), **variables):
        return subprocess.Popen(
            [*under, sys.executable, "-c", OFFLINE, *(folder if each == "FOLDER" else each for each in arguments)],
            cwd=Path(__file__).parents[1],
            env=os.environ | own | variables,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            encoding="utf-8",
        )

    assert start("index", "FOLDER").communicate()[0].startswith("4 photos")
    start.variables = os.environ | own
    return start


def test_a_conversation_on_standard_input(start):
    expected = [
        ("\ufeffthat's wrong", None, []),
        ("When did I last photograph a flower?", "2021-05-02", ["b.jpg"]),
        ("and where was that?", "Lisbon, Portugal", ["b.jpg"]),
        ("What colour was the flower in Paris?", "orange|peach", ["a.jpg"]),
        ("\nWhen did we see the pagoda?", "2016-10-03", ["c.webp"]),
        ("When did we see the elephants?", None, []),
        ("What does the green sign say?", "harbour", ["d.png"]),
        ("How many flower photos do I have?", "2", ["a.jpg", "b.jpg"]),
        ("How many flowers are in the photo from May 2021?", "1", ["b.jpg"]),
        ("Have I ever been to Japan?", "no", []),
        ("Show me everything from Australia", "1", ["d.png"]),
    ]
    output, _ = start("ask", "--json").communicate("".join(f"{message}\r\n" for message, _, _ in expected))
    replies = [json.loads(line) for line in output.splitlines()]
    for reply, (message, value, photos) in zip(replies, expected, strict=True):
        assert re.fullmatch(str(value), str(reply["value"]), re.IGNORECASE), (message, reply)
        assert sorted(Path(path).name for path in reply["photos"]) == photos, message


def test_no_model_or_pass_touches_the_network(start, tmp_path):
    """Native code escapes Python's hooks, so this watches the system calls, in a namespace with no network."""
    log, user = tmp_path / "calls", tmp_path / "user"
    under = ["unshare", "-rn", "strace", "-f", "--seccomp-bpf", "-e", "connect,sendto,sendmsg,sendmmsg", "-Ao", log]
    if not shutil.which("strace") or subprocess.call([*under, "true"]):
        pytest.skip("It needs strace and network namespaces")
    user.mkdir()
    variables = {"LOOKBACK_HOME": tmp_path / "home", "HF_HUB_CACHE": HF_HUB_CACHE, "HOME": user, "XDG_CACHE_HOME": user}
    assert start("index", "FOLDER", under=under, **variables).communicate()[0].startswith("4 photos")
    messages = "What does the green sign say?\nWhat colour was the flower in Paris?\nThat's wrong\n"
    output, _ = start("ask", "--json", under=under, **variables).communicate(messages)
    replies = [json.loads(line) for line in output.splitlines()]
    assert replies[0]["value"].lower() == "harbour" and replies[2]["look"] == 2
    assert "AF_INET" not in log.read_text() and not [path for path in user.rglob("*") if path.is_file()]


def test_an_mcp_client_starts_the_command(start):
    async def ask():
        command = StdioServerParameters(
            command=sys.executable, args=["app.py", "mcp"], env=start.variables, cwd=Path(__file__).parents[1]
        )
        async with Client(command) as client:
            return await client.call_tool("ask", {"question": "When was I in Australia?"})

    assert asyncio.run(ask()).structured_content["value"] == "2023-01-10"


def test_status_lists_the_unreadable_file(start):
    assert "broken.jpg" in start("status").communicate()[0]


def test_the_button_brings_a_different_answer(start):
    server = start("serve", "FOLDER", "--port", "0")
    try:
        address = re.search(r"http://\S+", server.stdout.readline())[0]
        with browser_context() as context:
            tab = open_tab(context, address)
            ask(tab, "When did I photograph the flower?")
            first = answer(tab, 0, PATIENCE_MS).locator("figcaption b").inner_text()
            expect(answer(tab, 0).locator("img")).not_to_have_js_property("naturalWidth", 0)
            tab.get_by_role("button", name="That's wrong").click()
            second = answer(tab, 1, PATIENCE_MS).locator("figcaption b").inner_text()
            assert {first, second} == {"14 July 2019", "2 May 2021"}
            expect(answer(tab, 1).locator(".reasons")).to_contain_text("flower")
            expect(answer(tab, 1).locator(".box").first).to_be_visible()
    finally:
        server.send_signal(signal.SIGINT)
        server.communicate(timeout=60)
    assert server.returncode == 0
