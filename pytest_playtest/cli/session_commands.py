"""The commands `session` and `mcp`, which pass their work on to the session's server."""

import io
import sys
from pathlib import Path
from typing import Any

import click

from pytest_playtest.cli import parameters
from pytest_playtest.cli.session_client import Answer, ask
from pytest_playtest.cli.terminal import say
from pytest_playtest.core.errors import SetupError

_game_options = parameters.with_options(
    *("adapter", *parameters.ENGINE, "display", "seed", "hang_seconds", "language"),
    *("allow_errors", "env", "network"),
)


@click.group()
def session() -> None:
    """Play a game step by step from the shell, and save that as a test.

    The game is paused between commands. A session belongs to the folder in which it was opened.
    """


@session.command("open")
@parameters.game_argument
@click.option("--from", "source", metavar="WALKTHROUGH", help="play this walkthrough first")
@_game_options
def open_(game: Path | None, source: str | None, **typed: Any) -> None:
    """Start GAME, or restart this folder's session and replay its lines."""
    _print_and_exit(ask("open", game=game and str(game.resolve()), source=source, typed=typed))


@session.command()
@click.option("--json", "as_json", is_flag=True, help="print the answer as a JSON object")
@click.option("--picture", type=parameters.path_type, metavar="FILE", help="save a screenshot")
@click.option("--find", metavar="TEXT", default="", help="search variables and nodes by name")
def look(as_json: bool, picture: Path | None, find: str) -> None:
    """List what is on the screen, under the names that `do` takes."""
    if picture and picture.suffix.lower() not in (".jpg", ".jpeg", ".png"):
        raise SetupError(f"--picture cannot be {picture}. It takes a .jpg or a .png file.")
    answer = ask("look", as_json=as_json, picture=bool(picture), find=find)
    if picture and answer.picture:
        from pytest_playtest.core.user_files import write_files

        content = Path(answer.picture).read_bytes()
        if picture.suffix.lower() == ".png":
            from PIL import Image

            Image.open(io.BytesIO(content)).save(png := io.BytesIO(), "PNG", compress_level=1)
            content = png.getvalue()
        write_files({picture: content}, force=True)
    _print_and_exit(answer)


@session.command()
@click.argument("lines", metavar="LINE...", nargs=-1, required=True)
def do(lines: tuple[str, ...]) -> None:
    """Play lines of a walkthrough, such as 'choose "Play"' 'use Door'.

    Put each line in quotes, or give "-" to read lines from standard input. A line that fails is
    undone, the lines after it are not played, and the exit status is 1.
    """
    _print_and_exit(ask("do", lines=[sys.stdin.read() if it == "-" else it for it in lines]))


@session.command()
@click.argument("count", metavar="[N]", type=click.IntRange(min=1), default=1)
def undo(count: int) -> None:
    """Undo the last line, or the last N lines."""
    _print_and_exit(ask("undo", count=count))


@session.command()
@click.argument("name")
@parameters.into_option
@parameters.force_option
def save(name: str, into: Path | None, force: bool) -> None:
    """Save the lines so far as a walkthrough and a test, and run it."""
    _print_and_exit(ask("save", name=name, into=into and str(into.resolve()), force=force))


@session.command()
def close() -> None:
    """End the game and the session."""
    _print_and_exit(ask("close"))


@click.command()
@_game_options
def mcp(**typed: Any) -> None:
    """Offer the session commands to a coding agent, as an MCP server."""
    try:
        from pytest_playtest.cli.mcp_server import serve
    except ImportError as error:
        if not str(error.name).startswith("mcp"):
            raise
        raise SetupError(
            'This needs the extra "mcp". Install it with: pip install "mcp>=2.4,<3"'
        ) from None
    serve(typed)


def _print_and_exit(answer: Answer) -> None:
    say(answer.text, err=answer.status == 2)
    click.get_current_context().exit(answer.status)
