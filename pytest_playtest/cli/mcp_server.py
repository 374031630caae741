"""The commands of `playtest session` as the tools of an MCP server."""

import base64
from pathlib import Path
from typing import Any

from mcp.server.mcpserver import MCPServer
from mcp.types import CallToolResult, ContentBlock, ImageContent, TextContent
from pydantic import PositiveInt

from pytest_playtest.cli.session_client import Answer, ask
from pytest_playtest.core.errors import SetupError
from pytest_playtest.core.text import terminal_safe

_INSTRUCTIONS = Path(__file__).with_name("starter") / "AGENTS.md.jinja"


def serve(typed: dict[str, Any]) -> None:
    """Serve until standard input ends. The options in `typed` apply to every game opened."""
    server = MCPServer("playtest", instructions=_INSTRUCTIONS.read_text("utf-8"))

    @server.tool("open")
    def open_(
        game: str | None = None, walkthrough: str | None = None, allow_errors: str | None = None
    ) -> CallToolResult:
        """Start the Godot project in the folder `game`. The game is paused between calls.

        If `walkthrough` is given, it is played first. A session that is already open restarts and
        replays its lines. Script errors that match the regular expression `allow_errors` pass.
        """
        given = typed | ({"allow_errors": [allow_errors]} if allow_errors else {})
        folder = game and str(Path(game).resolve())
        return _result("open", game=folder, source=walkthrough, typed=given)

    @server.tool()
    def look(picture: bool = False, find: str = "") -> CallToolResult:
        """List what is on the screen and what can be used, under the names that `do` takes.

        With `find`, it lists the variables and nodes that have that text in their names.
        """
        return _result("look", picture=picture, find=find)

    @server.tool()
    def do(lines: list[str]) -> CallToolResult:
        """Play lines of a walkthrough. A line that fails is undone, and ends the call.

        Examples: `choose "Play"`, `use Door => scene cave`, `go to (120, 80)`, `click Drawer`,
        `press jump`, `hold left and jump for 30 frames`, `wait => the screen says "The end"`.
        """
        return _result("do", lines=lines)

    @server.tool()
    def undo(count: PositiveInt = 1) -> CallToolResult:
        """Undo the last `count` lines."""
        return _result("undo", count=count)

    @server.tool()
    def save(name: str, into: str | None = None, force: bool = False) -> CallToolResult:
        """Save the lines so far as a walkthrough with its pytest test, and run that test.

        The last line needs a check that shows the ending. `force` replaces files of that name.
        """
        return _result("save", name=name, into=into and str(Path(into).resolve()), force=force)

    @server.tool()
    def close() -> CallToolResult:
        """End the game and the session."""
        return _result("close")

    server.run()


def _result(command: str, **arguments: Any) -> CallToolResult:
    try:
        answer = ask(command, **arguments)
    except SetupError as error:
        answer = Answer(f"Error: {error}", 2)
    content: list[ContentBlock] = [TextContent(type="text", text=terminal_safe(answer.text))]
    if answer.picture:
        data = base64.b64encode(Path(answer.picture).read_bytes()).decode()
        content.append(ImageContent(type="image", data=data, mime_type="image/jpeg"))
    return CallToolResult(content=content, is_error=answer.status != 0)
