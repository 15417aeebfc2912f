"""The first start, against a made hub on loopback."""

import functools
import hashlib
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import huggingface_hub
from playwright.sync_api import expect

from pretrained import names
from pretrained.runtime import hub
from tests.ui.serving import serving
from ui.web import background

MODEL, COMMIT, WEIGHTS = "made/model", "0" * 40, b"weights"


class Hub(BaseHTTPRequestHandler):
    def do_HEAD(self):
        listed = {
            "type": "file",
            "path": "model.safetensors",
            "rfilename": "model.safetensors",
            "oid": COMMIT,
            "size": 7,
        }
        listing = [listed] if "/tree/" in self.path else {"id": MODEL, "sha": COMMIT, "siblings": [listed]}
        content = json.dumps(listing).encode() if self.path.startswith("/api/") else WEIGHTS
        self.send_response(200 if self.server.is_up else 403)
        for name, value in {
            "X-Repo-Commit": COMMIT,
            "ETag": hashlib.sha1(content).hexdigest(),
            "Content-Length": len(content),
        }.items():
            self.send_header(name, value)
        self.end_headers()
        return content

    def do_GET(self):
        if "/resolve/" in self.path:
            self.server.may_finish.wait(60)
        self.wfile.write(self.do_HEAD())

    def log_message(self, *arguments):
        pass


def test_a_failed_download_is_said_and_tried_again_with_its_progress(scripted, tmp_path, tabs, monkeypatch):
    server = ThreadingHTTPServer(("127.0.0.1", 0), Hub)
    server.is_up, server.may_finish = False, threading.Event()
    threading.Thread(target=server.serve_forever, daemon=True).start()
    from_here = functools.partial(huggingface_hub.snapshot_download, endpoint=f"http://127.0.0.1:{server.server_port}")
    monkeypatch.setattr(huggingface_hub, "snapshot_download", from_here)
    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_CACHE", str(tmp_path / "hub"))
    monkeypatch.setitem(names.USES, MODEL, "testing")
    monkeypatch.setattr(background, "RETRY_SECONDS", 1)
    scripted.model_names = (MODEL,)
    with serving(scripted) as door:
        header = tabs(door).locator("header")
        expect(header).to_contain_text("Could not download the model made/model")
        server.is_up = True
        expect(header).to_contain_text("Downloading model 1 of 1, for testing", timeout=30_000)
        server.may_finish.set()
        expect(header).not_to_contain_text("ownload", timeout=30_000)
    server.shutdown()
    assert (hub.downloaded(MODEL) / "model.safetensors").read_bytes() == WEIGHTS
