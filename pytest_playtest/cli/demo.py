"""`playtest demo`."""

import re
from pathlib import Path

import click

from pytest_playtest.cli.shared import path_argument, say
from pytest_playtest.core import assets
from pytest_playtest.core.errors import SetupError
from pytest_playtest.core.shell import quoted
from pytest_playtest.core.user_files import write_files
from pytest_playtest.run.options import PLAYTHROUGHS

_LEFT_OUT = re.compile(r"\.godot|__pycache__|\.env.*|playtest-runs")


@click.command("demo")
@click.argument("folder", metavar="DIR", type=path_argument)
def command(folder: Path) -> None:
    """Write the example game and its playthroughs into DIR."""
    game = assets.example_folder()
    for name in (game.name, PLAYTHROUGHS, "pytest.ini"):
        if (folder / name).exists() or (folder / name).is_symlink():
            raise SetupError(f"{folder / name} is in the way. Choose a new or empty folder.")
    settings = f"[pytest]\ntestpaths = {PLAYTHROUGHS}\nplaytest_game = {game.name}\n"
    files = {folder / "pytest.ini": settings.encode()}
    for source in (game, assets.playthroughs_folder()):
        for file in filter(Path.is_file, source.rglob("*")):
            inner = file.relative_to(source.parent)
            if not any(map(_LEFT_OUT.fullmatch, inner.parts)):
                files[folder / inner] = file.read_bytes()
    write_files(files)
    say(f"The game is in {folder / game.name}, and its tests in {folder / PLAYTHROUGHS}. Next:")
    say(f"  cd {quoted(str(folder))}\n  pytest {PLAYTHROUGHS}/")
