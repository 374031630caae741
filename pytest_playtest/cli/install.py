"""`playtest install`."""

from contextlib import suppress
from pathlib import Path

import click

from pytest_playtest.cli.shared import path_argument, say


@click.command("install")
@click.argument("game", required=False, type=path_argument)
@click.option("--with-deps", is_flag=True, help="also get Xvfb, Weston, OpenGL and fonts by apt")
def command(game: Path | None, with_deps: bool) -> None:
    """Put the Godot that GAME declares in the cache, unless this machine has that version."""
    from pytest_playtest.engine.install.finder import find_engine
    from pytest_playtest.engine.install.installer import install_system_packages
    from pytest_playtest.engine.project.project import Project, ProjectError, find_project

    with suppress(ProjectError):  # Outside a game, any engine will do.
        game = game or find_project(Path.cwd())
    project = Project.open(game) if game else None
    if with_deps:
        install_system_packages(say)
    engine = find_engine(None, install=True, say=say, project=project, retry=True)
    say(f"Godot {engine.version} is ready: {engine.path}")
