"""Stands before the page: who gets in, which routes exist, and what the browser may load."""

import base64
import ipaddress
import re
import secrets
import socket
from dataclasses import dataclass, field
from urllib.parse import urlsplit

from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import PlainTextResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from albums.file_transfer import MAX_DROPPED_BYTES

MAX_REQUEST_BYTES = 64 * 1024

# Gradio has many more routes, among them uploads, a file server and a fetcher. The page needs only these.
_ROUTES = re.compile(
    r"/(config|theme\.css|favicon\.ico|(assets|static|svelte)/[\w-][\w.-]*(/[\w-][\w.-]*)*"
    r"|outlines\.svg|(thumbnails|large|faces|play|view/photo|view/graph)/\d{1,18}"
    r"|view/(status|welcome|timeline|map|people|library)"
    r"|change/(missing|undo|redo|rename|people|drop|suggest|add|remove|exclude|copies|include)"
    r"|gradio_api/(info|queue/join|queue/data|run/predict|cancel|reset))?"
)
_HEADERS = {
    # Gradio needs inline scripts. What matters here is that nothing can be loaded from, or sent to, another site.
    "Content-Security-Policy": (
        "default-src 'self'; script-src 'self' 'unsafe-inline' 'unsafe-eval'; style-src 'self' 'unsafe-inline'; "
        "media-src blob:; "
        "img-src 'self' data:; font-src 'self' data:; form-action 'self'; base-uri 'self'; frame-ancestors 'none'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


@dataclass(frozen=True)
class Door:
    """How to get in: with the password if there is one, and otherwise with the key in the printed address."""

    host: str
    port: int
    password: str = ""
    key: str = field(default_factory=lambda: secrets.token_hex(16))

    @property
    def address(self) -> str:
        host = socket.gethostname() if self.host in ("0.0.0.0", "::") else self.host
        return f"http://{f'[{host}]' if ':' in host else host}:{self.port}{self.path}/"

    @property
    def path(self) -> str:
        """The key is a path, and no cookie: a browser would send that to every other server on this host."""
        return "" if self.password else f"/{self.key}"

    def is_own_name(self, name: str) -> bool:
        """Another name that resolves to this machine is how a web page would reach it (DNS rebinding)."""
        if is_loopback(self.host):
            return is_loopback(name)
        machine = socket.gethostname().lower()
        return name in ("localhost", self.host.lower(), machine, f"{machine}.local") or _address(name) is not None


class Guard:
    def __init__(self, app: ASGIApp, door: Door) -> None:
        self._app = app
        self._door = door

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        if scope["type"] == "lifespan":
            await self._app(scope, receive, send)
        elif scope["type"] == "http":
            # No proxy stands in front, and Gradio would build its addresses from what these claim.
            scope["headers"] = [(name, value) for name, value in scope["headers"] if not name.startswith(b"x-")]
            await (self._turned_away(Request(scope)) or self._app)(scope, receive, send_with_headers)

    def _turned_away(self, request: Request) -> Response | None:
        host = request.headers.get("host", "")
        if not self._door.is_own_name(_name_in(host)):
            return PlainTextResponse("Lookback does not answer to that host name.", 403)
        if request.headers.get("origin", f"http://{host}") != f"http://{host}":
            return PlainTextResponse("Lookback does not answer other sites.", 403)
        if stopped := (self._check_password if self._door.password else self._check_key)(request):
            return stopped
        if not (route := request.scope["path"].removeprefix(self._door.path)):
            return RedirectResponse(f"{self._door.path}/", 303)
        if not _ROUTES.fullmatch(route):
            return PlainTextResponse("Not found.", 404)
        limit = MAX_DROPPED_BYTES if route == "/change/drop" else MAX_REQUEST_BYTES
        if "transfer-encoding" in request.headers or int(request.headers.get("content-length", 0)) > limit:
            return PlainTextResponse(f"That is over the limit of {limit:,} bytes.", 413)
        return None

    def _check_key(self, request: Request) -> Response | None:
        if _same(request.scope["path"].removeprefix("/").partition("/")[0], self._door.key):
            return None
        return PlainTextResponse("This address is out of date. Open the one that “lookback serve” printed last.", 401)

    def _check_password(self, request: Request) -> Response | None:
        try:
            given = base64.b64decode(request.headers.get("authorization", "").removeprefix("Basic ")).decode()
        except ValueError:
            given = ""
        if _same(given.partition(":")[2], self._door.password):
            return None
        challenge = {"WWW-Authenticate": 'Basic realm="Lookback", charset="UTF-8"'}
        return PlainTextResponse("Give Lookback's password, with any user name.", 401, challenge)


def is_loopback(name: str) -> bool:
    address = _address(name)
    return name == "localhost" or (address is not None and address.is_loopback)


def _address(name: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(name)
    except ValueError:
        return None


def _name_in(host: str) -> str:
    try:
        return "" if "@" in host else urlsplit(f"//{host}").hostname or ""
    except ValueError:
        return ""


def _same(given: str, secret: str) -> bool:
    return secrets.compare_digest(given.encode(errors="replace"), secret.encode(errors="replace"))
