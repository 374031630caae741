"""`playtest mcp`, with the official client over standard input and output."""

import asyncio
import base64
import io
import sys

from click.testing import CliRunner
from mcp import Client, StdioServerParameters
from PIL import Image

from pytest_playtest.cli import main

SHOOT = "hold ui_up for 1 frame"


async def play_to_the_ending(gallery):
    arguments = ["-m", "pytest_playtest.cli", "mcp"]
    how = {"command": sys.executable, "args": arguments, "cwd": gallery.path, "env": gallery.env}
    async with Client(StdioServerParameters(**how)) as client:

        async def call(tool, is_error=False, **arguments):
            result = await client.call_tool(tool, arguments)
            assert result.is_error == is_error, result.content
            return result.content[0].text

        tools = [it.name for it in (await client.list_tools()).tools]
        assert tools == ["open", "look", "do", "undo", "save", "close"]
        assert '"Start"' in await call("open")
        assert "0 lines to undo" in await call("undo", is_error=True)
        aim = "repeat wait 1 frame until Gallery._flight = 40"
        assert "Take aim" in await call("do", lines=['choose "Start"', aim])
        picture = (await client.call_tool("look", {"picture": True})).content[1]
        image = Image.open(io.BytesIO(base64.b64decode(picture.data)))
        assert (image.size, len(image.getcolors(10**6)) > 1) == ((320, 200), True)
        await call("do", lines=[f'{SHOOT} => the screen says "The duck is yours"'])
        assert (await call("save", name="story")).endswith("The test passes.")
        await call("close")


def test_a_client_plays_a_game_to_its_ending(gallery):
    asyncio.run(play_to_the_ending(gallery))
    assert gallery.fails_with_a_fault_planted()


def test_without_the_extra_it_says_how_to_install_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "mcp.server.mcpserver", None)
    result = CliRunner().invoke(main, ["mcp"])
    assert (result.exit_code, "pip install" in result.output) == (2, True)
