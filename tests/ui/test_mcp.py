"""With the SDK's own client."""

import asyncio
import base64
import io

import pytest
from mcp import Client
from PIL import Image

from pretrained.errors import LookbackError
from tests.scripted import names
from ui.mcp import server_for


@pytest.fixture
def call(scripted):
    server = server_for(scripted)

    async def call(tool, arguments):
        async with Client(server) as client:
            return await (client.call_tool(tool, arguments) if tool else client.list_tools())

    return lambda tool=None, **arguments: asyncio.run(call(tool, arguments))


def test_the_tools_say_that_they_only_read_and_take_typed_arguments(call):
    tools = {tool.name: tool for tool in call().tools}
    assert set(tools) == {"ask", "search", "view"} and all(tool.annotations.read_only_hint for tool in tools.values())
    assert "country" in str(tools["search"].input_schema["properties"]["group_by"])


def test_ask_converses_and_stores_nothing(scripted, call):
    def ask(message):
        return call("ask", question=scripted.models.teach(message)).structured_content

    assert ask("when | When did we see [see the fox]?")["value"] == "2019-07-14"
    assert ask("where | where was [ref that]?")["value"].startswith("Paris")
    scripted.library.corrections.add("person", [1], "Tom")
    for message in ("correct | [ref it] was in [place Rome]", "drop | not [ref this one]", "undo | undo correction 1"):
        assert "only read" in ask(message)["text"]
    assert len(scripted.library.corrections.all()) == 1


def test_search_pages_and_groups(call):
    first = call("search", place="Paris", limit=2, descending=True).structured_content
    second = call("search", place="Paris", limit=2, descending=True, offset=first["next_offset"]).structured_content
    assert [each["taken"][:4] for each in first["photos"] + second["photos"]] == ["2021", "2019", "2018"]
    assert (first["total"], second["next_offset"]) == (3, None)
    groups = call("search", shows="dog", group_by="country", order_by="count", descending=True).structured_content
    assert [(each["name"], each["count"]) for each in groups["groups"]] == [("France", 2), ("Australia", 1)]
    assert call("search", start="2019-13").is_error and call("search", limit=0).is_error
    assert call("search", country="France").is_error and call("search", order_by="count").is_error


def test_view_gives_bare_pixels_and_keeps_to_exclusions(scripted, call):
    (content,) = call("view", id=1).content
    assert not Image.open(io.BytesIO(base64.b64decode(content.data))).getexif()
    scripted.library.exclude(scripted.folder)
    assert call("view", id=1).is_error and call("search").structured_content["total"] == 0


def test_the_python_api_has_the_same_search(scripted):
    assert names(scripted.search(people=["Anna"], start="2021", weekdays=["Saturday"]).photos) == ["dog2.jpg"]
    with pytest.raises(LookbackError, match="colour"):
        scripted.search(colour="red")
