"""A model behind an OpenAI-compatible server that the user names."""

import base64
import functools
import io
import time
from collections.abc import Sequence
from contextlib import suppress
from typing import Any, TypeVar

import httpx
from PIL import Image
from pydantic import BaseModel, Field, ValidationError

from pretrained.chat.thinking import BRIEF_TOKENS, THINKING_TOKENS, after_thought
from pretrained.errors import LookbackError
from pretrained.steps import announce

T = TypeVar("T", bound=BaseModel)

CONNECT_SECONDS, REPLY_SECONDS = 5, 120
PAUSES = (1.0, 4.0)  # seconds before each further try
_PASSING = {408, 429, 500, 502, 503, 504}


class _Message(BaseModel):
    content: str | None = None


class _Choice(BaseModel):
    message: _Message
    finish_reason: str | None = None


class _Completion(BaseModel):
    choices: list[_Choice] = Field(min_length=1)


class _Model(BaseModel):
    id: str


class _Models(BaseModel):
    data: list[_Model]


class ServerChat:
    def __init__(self, address: str, key: str = "", patience: float = REPLY_SECONDS) -> None:
        """`address` is like http://localhost:11434/v1#MODEL. A server with one model needs no `#MODEL`."""
        base, _, self._named = address.partition("#")
        try:
            url = httpx.URL(base)
        except httpx.InvalidURL as error:
            raise LookbackError(f"The reader's address is not valid: {error}.") from error
        if not url.host or not key.isascii():
            raise LookbackError("The reader's address has no host, or its key is not plain ASCII.")
        self.host, self._patience = url.host, patience
        self._budgets = [BRIEF_TOKENS, THINKING_TOKENS]
        self._server = f"{url.scheme}://{url.netloc.decode()}"  # without any password
        self._client = httpx.Client(
            base_url=url.copy_with(path=url.path.rstrip("/").removesuffix("/chat/completions") or "/v1"),
            headers={"Authorization": f"Bearer {key}"} if key else {},
            timeout=httpx.Timeout(patience, connect=CONNECT_SECONDS),
            trust_env=False,  # photos go to the named server only: through no proxy, and after no redirect
        )

    @functools.cached_property
    def _model(self) -> str:
        offered = [self._named] if self._named else [model.id for model in self._ask("models", _Models).data]
        if len(offered) != 1:
            listing = ", ".join(offered[:10]) or "none"
            raise LookbackError(f"Name the model by ending the reader's address with #MODEL. It offers: {listing}.")
        return offered[0]

    @property
    def name(self) -> str:
        return f"{self._server}#{self._model}"

    def reply(self, images: Sequence[Image.Image], prompt: str) -> str:
        announce(f"Asking {self.host}")
        content = [{"type": "image_url", "image_url": {"url": _as_address(image)}} for image in images]
        messages = [{"role": "user", "content": [*content, {"type": "text", "text": prompt}]}]
        for budget in self._budgets:
            body = {"model": self._model, "messages": messages, "max_tokens": budget, "temperature": 0}
            choice = self._ask("chat/completions", _Completion, body).choices[0]
            if choice.finish_reason == "content_filter":
                raise LookbackError(f"{self.name} refused to answer.")
            if choice.finish_reason != "length" and (answer := after_thought(choice.message.content or "")):
                return answer
            self._budgets = [THINKING_TOKENS]  # what was cut off may be a thought with no mark on it
        raise LookbackError(f"{self.name} gave no answer in {THINKING_TOKENS} tokens. Choose a model that thinks less.")

    def _request(self, path: str, body: Any) -> httpx.Response:
        """A server that is loading its model, or is busy, is given a little time."""
        send = functools.partial(self._client.request, "POST" if body else "GET", path, json=body)
        for pause in PAUSES:
            with suppress(httpx.ReadError, httpx.WriteError, httpx.RemoteProtocolError):
                if (response := send()).status_code not in _PASSING:
                    return response
            time.sleep(pause)
            announce(f"Asking {self.host} again")
        return send()

    def _ask(self, path: str, shape: type[T], body: Any = None) -> T:
        try:
            response = self._request(path, body)
            return shape.model_validate_json(response.raise_for_status().content)
        except httpx.HTTPStatusError as error:
            advice = " Set LOOKBACK_READER_KEY." if response.status_code in (401, 403) else ""
            said = f"{response.status_code} {response.reason_phrase}: {' '.join(response.text[:200].split())}"
            raise LookbackError(f"The reader at {self._server} answered {said}.{advice}") from error
        except httpx.ReadTimeout as error:
            raise LookbackError(f"The reader at {self._server} did not answer in {self._patience:g} s.") from error
        except httpx.HTTPError as error:
            raise LookbackError(f"Could not reach the reader at {self._server} ({error}). Is it running?") from error
        except ValidationError as error:
            raise LookbackError(f"{self._server} does not answer like an OpenAI-compatible server.") from error


def _as_address(image: Image.Image) -> str:
    jpeg = io.BytesIO()
    image.save(jpeg, "JPEG", quality=90)
    return f"data:image/jpeg;base64,{base64.b64encode(jpeg.getvalue()).decode()}"
