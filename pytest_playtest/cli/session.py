"""`playtest session` and `playtest mcp`, which pass commands on to the session's own process."""

import io
import sys
from pathlib import Path
from typing import Any

import click

from pytest_playtest.cli import shared
from pytest_playtest.cli.session_client import Answer, ask
from pytest_playtest.core.errors import SetupError

_game_options = shared.with_options(
    *("adapter", *shared.ENGINE, "display", "seed", "hang_seconds", "language"),
    *("allow_errors", "env", "network"),
)


@click.group()
def session() -> None:
    """Keep a game open, play it a line at a time, and save that as a test.

    The game stands still between commands. The session is found by the current folder.
    """


@session.command("open")
@shared.game_argument
@click.option("--from", "source", metavar="WALKTHROUGH", help="begin by playing this one")
@_game_options
def open_(game: Path | None, source: str | None, **typed: Any) -> None:
    """Start GAME. If this folder has a session, start its game anew and play its lines again."""
    _tell(ask("open", game=game and str(game.resolve()), source=source, typed=typed))


@session.command()
@click.option("--json", "as_json", is_flag=True, help="print one JSON object")
@click.option("--picture", type=shared.path_argument, metavar="FILE", help="write a .jpg or .png")
@click.option("--find", metavar="TEXT", default="", help="list the variables and nodes so named")
def look(as_json: bool, picture: Path | None, find: str) -> None:
    """Say what shows, and what can be pressed or walked to, under the names that `do` takes."""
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
    _tell(answer)


@session.command()
@click.argument("lines", metavar="LINE...", nargs=-1, required=True)
def do(lines: tuple[str, ...]) -> None:
    """Play lines of a walkthrough, each in quotes. With "-", they are read from standard input.

    A line that misses is undone, the later ones are not played, and the exit status is 1.
    """
    _tell(ask("do", lines=[sys.stdin.read() if it == "-" else it for it in lines]))


@session.command()
@click.argument("count", metavar="[N]", type=click.IntRange(min=1), default=1)
def undo(count: int) -> None:
    """Take back the last line, or the last N."""
    _tell(ask("undo", count=count))


@session.command()
@click.argument("name")
@click.option("--into", type=shared.path_argument, metavar="DIR", help="(default: playthroughs)")
@click.option("--force", is_flag=True, help="replace the files that have that name")
def save(name: str, into: Path | None, force: bool) -> None:
    """Write the kept lines as a walkthrough with its test, and run that test."""
    _tell(ask("save", name=name, into=into and str(into.resolve()), force=force))


@session.command()
def close() -> None:
    """End the game and the session."""
    _tell(ask("close"))


@click.command()
@_game_options
def mcp(**typed: Any) -> None:
    """Serve this folder's session to a coding agent, over MCP on standard input and output."""
    try:
        from pytest_playtest.cli.mcp_server import serve
    except ImportError as error:
        if not str(error.name).startswith("mcp"):
            raise
        raise SetupError(
            'This needs the extra "mcp". Install it with: pip install "mcp>=2.4,<3"'
        ) from None
    serve(typed)


def _tell(answer: Answer) -> None:
    shared.say(answer.text, err=answer.status == 2)
    click.get_current_context().exit(answer.status)
