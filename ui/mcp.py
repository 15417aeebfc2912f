"""The library as three tools of the Model Context Protocol. They only read."""

import inspect
import json
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Annotated, Any

from mcp.server.mcpserver import Image, MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations
from pydantic import Field

from albums.photo import Photo, at_moments
from albums.store.derived import as_jpeg
from assistant.assistant import Assistant
from assistant.query import Query
from pretrained.errors import LookbackError
from ui.replies import as_json

PHOTOS_A_REPLY = 20
PICTURE_SIDE = 1024
_READS = ToolAnnotations(read_only_hint=True, open_world_hint=False)


class _Server(MCPServer):
    async def call_tool(self, name: str, arguments: dict[str, Any], context: Any = None) -> Any:
        """The SDK drops an argument that it does not know, which would answer a wider question in silence."""
        if name == "search" and (unknown := arguments.keys() - Query.model_fields.keys()):
            raise ToolError(f"search has no argument {min(unknown)}. It takes {', '.join(Query.model_fields)}.")
        return await super().call_tool(name, arguments, context)


def server_for(assistant: Assistant) -> MCPServer:
    server = _Server("lookback", instructions="The user's own photos and videos. Quote dates and places as given.")
    library, conversation, one_at_a_time = assistant.library, assistant.conversation(may_store=False), threading.Lock()

    @server.tool(annotations=_READS)
    def ask(question: str) -> dict[str, Any]:
        """Ask about the photos in plain English. Follow-ups and "that's wrong" refer to the last answer.

        `value` is the bare answer, or null where the photos do not tell. `ids` are the photos' numbers, for `view`.
        """
        with _explained(), one_at_a_time:
            answer = conversation.say(question)
        first = replace(answer, photos=answer.photos[:PHOTOS_A_REPLY], near=answer.near[:PHOTOS_A_REPLY])
        return _encodable(as_json(first) | {"ids": [photo.id for photo in first.photos], "total": len(answer.photos)})

    def search(**arguments: Any) -> dict[str, Any]:
        """Find photos by exact filters, or count them in groups. Pass `next_offset` as `offset` for the next page."""
        with _explained():
            page = assistant.search(**arguments)
        groups = [{"name": row.name, "count": row.count, "photo": _described(row.photo)} for row in page.groups]
        return _encodable(vars(page) | {"photos": list(map(_described, page.photos)), "groups": groups})

    search.__signature__ = inspect.signature(search).replace(parameters=list(_parameters()))  # type: ignore[attr-defined]
    server.tool(annotations=_READS)(search)

    @server.tool(annotations=_READS)
    def view(id: Annotated[int, Field(ge=0, lt=2**62)], second: Annotated[float | None, Field(ge=0)] = None) -> Image:
        """One photo by its id, reduced and with no metadata. For a video, the frame at `second`."""
        for photo in at_moments(library.photos([id]), {} if second is None else {id: second}):
            if second and photo.kind == "video" and not photo.available:
                raise ToolError("That video's drive is not plugged in.")
            with _explained():
                return Image(data=as_jpeg(library.picture(photo, PICTURE_SIDE).load()), format="jpeg")
        raise ToolError(f"There is no photo {id}. Take an id from ask or search.")

    return server


def _parameters() -> Iterator[inspect.Parameter]:
    """A query's fields, so that a client sees them as the tool's own arguments."""
    for name, field in Query.model_fields.items():
        kind = Annotated[field.annotation, *field.metadata, Field(description=field.description)]  # type: ignore[name-defined]
        yield inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=field.default, annotation=kind)


def _described(photo: Photo) -> dict[str, Any]:
    known = {"id": photo.id, "path": str(photo.paths[0]), "kind": photo.kind, "taken": photo.taken}
    known |= {"place": photo.place and str(photo.place), "caption": photo.caption, "people": photo.people}
    return known | ({"second": photo.second, "duration": photo.duration} if photo.kind == "video" else {})


def _encodable(reply: dict[str, Any]) -> dict[str, Any]:
    """A file name that is not UTF-8 cannot be sent."""
    return json.loads(json.dumps(reply, ensure_ascii=False).encode(errors="replace"))


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except LookbackError as error:
        raise ToolError(str(error)) from error
