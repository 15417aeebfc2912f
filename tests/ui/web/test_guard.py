import io
import socket
from types import SimpleNamespace

import httpx
import pytest
from PIL import Image

from albums.file_transfer import MAX_DROPPED_BYTES
from pretrained.errors import LookbackError
from tests.scripted import ScriptedAssistant
from tests.ui.serving import serving
from ui.web.changes import changes
from ui.web.guard import MAX_REQUEST_BYTES, Door
from ui.web.server import listen


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    assistant = ScriptedAssistant(tmp_path_factory.mktemp("served"))
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("GRADIO_ALLOWED_PATHS", str(assistant.folder))
        patch.setenv("GRADIO_ANALYTICS_ENABLED", "True")
        with serving(assistant) as door:
            yield assistant, door


def client_for(door, path=None):
    return httpx.Client(
        base_url=f"http://127.0.0.1:{door.port}{door.path if path is None else path}",
        trust_env=False,
        follow_redirects=True,
    )


@pytest.fixture
def stranger(served):
    with client_for(served[1], "") as client:
        yield client


@pytest.fixture
def owner(served):
    with client_for(served[1]) as client:
        assert client.get(served[1].address).status_code == 200
        yield client


@pytest.mark.parametrize(
    "path",
    [
        "/",
        "/wrong/",
        "/ü/",
        "/config",
        "/thumbnails/1",
        "/large/1",
        "/view/library",
        "/change/add",
        "/gradio_api/queue/data",
    ],
)
def test_nobody_gets_in_without_the_key(stranger, path):
    assert stranger.get(path).status_code == 401


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "photos.example"},
        {"Origin": "http://photos.example"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
    ],
)
def test_a_foreign_host_or_origin_is_refused_even_with_the_key(owner, headers):
    assert owner.get("/config", headers=headers).status_code == 403


def test_only_thumbnails_are_served_and_without_exif(served, owner):
    assistant, _ = served
    original, store = assistant.folder / "fox.jpg", assistant.library.home / "library.sqlite"
    for path in (original, store):
        for route in ("/gradio_api/file={}", "/gradio_api/file/{}", "/static/%2e%2e/%2e%2e{}", "/thumbnails/%2e%2e{}"):
            assert owner.get(route.format(path)).status_code == 404
    located = next(photo for photo in assistant.library.all_photos() if photo.lat)
    for route in ("thumbnails", "large"):
        image = Image.open(io.BytesIO(owner.get(f"/{route}/{located.id}").content))
        assert Image.open(located.paths[0]).getexif() and not image.getexif() and "xmp" not in image.info
    assert owner.get("/thumbnails/99999").status_code == 404


def test_the_server_fetches_no_address_on_request(owner):
    with socket.create_server(("127.0.0.1", 0)) as own:
        own.setblocking(False)
        for route in ("file", "proxy"):
            assert owner.get(f"/gradio_api/{route}=http://127.0.0.1:{own.getsockname()[1]}/").status_code == 404
        with pytest.raises(BlockingIOError):
            own.accept()


def test_uploads_monitoring_history_and_analytics_are_off(owner):
    assert owner.post("/gradio_api/upload", files={"files": b"x"}).status_code == 404
    assert {owner.get(path).status_code for path in ("/monitoring", "/gradio_api/runs", "/openapi.json")} == {404}
    assert owner.get("/config").json()["analytics_enabled"] is False
    assert "default-src 'self'" in owner.get("/").headers["content-security-policy"]


def test_an_oversized_request_is_refused(owner):
    assert owner.post("/gradio_api/queue/join", content=b"x" * (MAX_REQUEST_BYTES + 1)).status_code == 413


def test_an_oversized_photo_is_refused_before_it_is_sent(served):
    door = served[1]
    request = f"POST {door.path}/change/drop?name=a HTTP/1.1\r\nHost: localhost\r\n"
    with socket.create_connection(("127.0.0.1", door.port)) as connection:
        connection.sendall(f"{request}Content-Length: {MAX_DROPPED_BYTES + 1}\r\n\r\n".encode())
        assert b" 413 " in connection.recv(100)


def test_beyond_loopback_the_page_cannot_name_folders(scripted):
    assert {route.path for route in changes(scripted.library, is_local=False).routes} == {
        f"/change/{name}" for name in ("missing", "undo", "redo", "rename", "people", "drop")
    }


@pytest.mark.parametrize(("host", "is_told"), [("reader.example", True), ("localhost", False)])
def test_the_page_says_when_photos_go_to_another_machine(scripted, host, is_told):
    scripted.lead = SimpleNamespace(host=host)
    with serving(scripted) as door, client_for(door) as client:
        client.get(door.address)
        assert (f"sent to {host}" in client.get("/view/status").text) == is_told


def test_listening_beyond_loopback_needs_a_password():
    with pytest.raises(LookbackError, match="password"):
        listen("0.0.0.0", 0, "")


def test_beyond_loopback_only_addresses_and_the_machines_name_are_answered():
    door = Door("0.0.0.0", 1, "long enough")
    assert door.is_own_name("127.0.0.2") and door.is_own_name(socket.gethostname().lower())
    assert not door.is_own_name("photos.example")


def test_a_password_replaces_the_key(scripted):
    with serving(scripted, password="sésame ouvre") as door, client_for(door) as client:
        assert client.get(f"/{door.key}/").status_code == 401
        assert client.get("/config", auth=("me", "wrong")).status_code == 401
        assert client.get("/config", auth=("me", "sésame ouvre")).status_code == 200
