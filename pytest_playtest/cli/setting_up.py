"""`playtest install` and `playtest demo`."""

import re
from contextlib import suppress
from pathlib import Path

import click

from pytest_playtest.cli.shared import game_argument, path_argument, say
from pytest_playtest.core import assets
from pytest_playtest.core.errors import SetupError
from pytest_playtest.core.shell import quoted
from pytest_playtest.core.user_files import write_files
from pytest_playtest.run.options import PLAYTHROUGHS

_LEFT_OUT = re.compile(r"\.godot|__pycache__|\.env.*|playtest-runs")


@click.command()
@game_argument
@click.option("--with-deps", is_flag=True, help="also get Xvfb, Weston, OpenGL and fonts by apt")
def install(game: Path | None, with_deps: bool) -> None:
    """Put the Godot that GAME declares in the cache, unless this machine has that version."""
    from pytest_playtest.engine.install.debian import install_system_packages
    from pytest_playtest.engine.install.finder import find_engine
    from pytest_playtest.engine.project.project import Project, find_project

    with suppress(SetupError):  # Outside a game, any engine will do.
        game = game or find_project(Path.cwd())
    project = Project.open(game) if game else None
    if with_deps:
        install_system_packages(say)
    engine = find_engine(None, install=True, say=say, project=project, retry=True)
    say(f"Godot {engine.version} is ready: {engine.path}")


@click.command()
@click.argument("folder", metavar="DIR", type=path_argument)
def demo(folder: Path) -> None:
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
