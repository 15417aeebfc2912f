"""Readers that the user names. Every server here is started by the test, on loopback."""

import json
import socket
import subprocess
import sys
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import httpx
import pytest
from PIL import Image, ImageDraw

from assistant.reader import Exhibit
from assistant.readers.chat import choice_in
from assistant.readers.choice import choose
from pretrained import names
from pretrained.chat.server import ServerChat
from pretrained.errors import LookbackError
from pretrained.lazy_image import LazyImage
from pretrained.runtime import hub
from tests.colour_models import colour_toolbox, picture

SAYS_B = json.dumps({"choices": [{"message": {"content": "B."}}]})


class Scripted(BaseHTTPRequestHandler):
    def do_GET(self):
        self.reply(200, json.dumps({"data": [{"id": name} for name in self.server.models]}))

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.heard.append((self.path, self.headers["Authorization"], body))
        self.server.may_answer.wait(10)
        self.reply(*(self.server.first.pop(0) if self.server.first else self.server.answer))

    def reply(self, status, text):
        self.send_response(status)
        self.send_header("Location", "/elsewhere")
        self.end_headers()
        self.wfile.write(text.encode())


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setattr("pretrained.chat.server.PAUSES", (0, 0))
    with ThreadingHTTPServer(("127.0.0.1", 0), Scripted) as server:
        server.models, server.heard, server.answer, server.may_answer = ["only"], [], (200, SAYS_B), threading.Event()
        server.first = []
        server.address = f"http://127.0.0.1:{server.server_port}"
        server.may_answer.set()
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.may_answer.set()
        server.shutdown()


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


@pytest.mark.parametrize(
    ("reply", "position"),
    [("B", 1), ("Answer: (c)", 2), ("The answer is A.", 0), ("A red bus.", 2), ("It is a car", 1), ("Z", None)],
)
def test_a_choice_is_read_from_a_letter_or_from_words(reply, position):
    assert choice_in(reply, ["A dog.", "A car.", "A red bus."]) == position


def test_a_server_gets_the_photo_its_notes_and_the_key_once(server, tmp_path, monkeypatch):
    monkeypatch.setenv("LOOKBACK_READER_KEY", "secret")
    reader = choose(server.address, colour_toolbox(tmp_path), tmp_path).reader

    for _ in range(2):
        guesses = reader.score("Colour?", [Exhibit(picture("red"), ("A wall",))], ["blue", "red"])

    assert guesses[1].score > guesses[0].score
    ((path, key, body),) = server.heard
    image, text = body["messages"][0]["content"]
    assert (path, key, body["model"]) == ("/v1/chat/completions", "Bearer secret", "only")
    assert image["image_url"]["url"].startswith("data:image/jpeg") and "A wall" in text["text"]


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        ((401, "no"), "LOOKBACK_READER_KEY"),
        ((500, "out of memory"), "out of memory"),
        ((307, ""), "307"),
        ((200, "<p>"), "OpenAI"),
    ],
)
def test_a_servers_failure_is_explained(server, answer, message):
    server.answer = answer

    with pytest.raises(LookbackError, match=message):
        ServerChat(f"{server.address}/v1#named").reply([], "Hello")
    assert len(server.heard) == (3 if answer[0] == 500 else 1)


def completion(content, finish_reason="stop"):
    return 200, json.dumps({"choices": [{"message": {"content": content}, "finish_reason": finish_reason}]})


@pytest.mark.parametrize(
    "first",
    [
        [completion("<think>The wall is", "length")],
        [completion(None, "length")],
        [completion("Okay, the user asks", "length")],
        [completion("<think>")],
        [(503, "loading"), (429, "busy")],
    ],
)
def test_a_thinking_or_busy_model_is_waited_for(server, tmp_path, first):
    server.first, server.answer = list(first), completion("<think>Blue?\nNo.</think>\n\nRed.")
    reader = choose(server.address, colour_toolbox(tmp_path), tmp_path).reader

    assert reader.propose("Colour?", [Exhibit(picture("red"))])[0].answer == "Red"
    assert (server.heard[-1][2]["max_tokens"] > 1000) == (first[0][0] == 200)


def test_a_thought_that_never_ends_is_not_cached(server, tmp_path):
    server.answer = completion("<think>Hm", "length")
    reader = choose(server.address, colour_toolbox(tmp_path), tmp_path).reader

    with pytest.raises(LookbackError, match="thinks less"):
        reader.propose("Colour?", [Exhibit(picture("red"))])
    server.answer = completion("Red")
    assert reader.propose("Colour?", [Exhibit(picture("red"))])[0].answer == "Red"


def test_a_silent_absent_or_ambiguous_server_is_explained(server):
    server.models = ["one", "two"]
    server.may_answer.clear()

    with pytest.raises(LookbackError, match="one, two"):
        ServerChat(server.address).reply([], "Hello")
    with pytest.raises(LookbackError, match="did not answer"):
        ServerChat(f"{server.address}#one", patience=0.05).reply([], "Hello")
    with socket.socket() as unlistening, pytest.raises(LookbackError, match="Is it running"):
        unlistening.bind(("127.0.0.1", 0))
        ServerChat(f"http://127.0.0.1:{unlistening.getsockname()[1]}#one").reply([], "Hello")


def test_what_is_no_reader_is_explained(tmp_path):
    toolbox = colour_toolbox(tmp_path / "cache")
    (tmp_path / "notes.txt").write_text("no weights")

    with pytest.raises(LookbackError, match="Choose from"):
        choose("oracle", toolbox, tmp_path)
    with pytest.raises(LookbackError, match="not a reader"):
        choose(str(tmp_path / "notes.txt"), toolbox, tmp_path)
    with pytest.raises(LookbackError, match="image-text-to-text"):
        choose(str(tmp_path), toolbox, tmp_path).reader.propose("What?", [Exhibit(picture("red"))])


def circle():
    image = Image.new("RGB", (400, 300), "white")
    ImageDraw.Draw(image).ellipse((100, 50, 300, 250), fill="red")
    return Exhibit(LazyImage("circle", lambda: image), ("A caption with <image> in it",))


@pytest.mark.models
def test_a_transformers_model_by_name(tmp_path):
    reader = choose(names.SMOLVLM, colour_toolbox(tmp_path), tmp_path).reader

    assert "red" in reader.propose("What color is the circle?", [circle()])[0].answer.lower()


@pytest.mark.models
def test_a_real_server(tmp_path):
    model, port = tmp_path / "model", free_port()
    model.mkdir()
    for file in hub.fetch(names.SMOLVLM).glob("*.*"):
        if file.name == "preprocessor_config.json":  # one tile, not seventeen
            (model / file.name).write_text(json.dumps(json.loads(file.read_bytes()) | {"do_image_splitting": False}))
        else:
            (model / file.name).symlink_to(file)
    command = [sys.executable, "-m", "transformers.cli.transformers", "serve", model, "--dtype", "float32"]
    with subprocess.Popen([*command, "--host", "127.0.0.1", "--port", str(port)]) as process:
        try:
            while not _is_up(port):
                assert process.poll() is None
                time.sleep(0.5)
            reader = choose(f"http://127.0.0.1:{port}/v1#{model}", colour_toolbox(tmp_path), tmp_path).reader
            exhibit = Exhibit(circle().picture)
            guesses = reader.score("What color is the circle?", [exhibit], ["Blue", "Red", "Green"])
        finally:
            process.kill()
    assert max(guesses, key=lambda guess: guess.score).answer == "Red"


def _is_up(port):
    try:
        return httpx.get(f"http://127.0.0.1:{port}/health", trust_env=False).is_success
    except httpx.TransportError:
        return False
