"""`playtest install`."""

import click

from pytest_playtest.cli.shared import say


@click.command("install")
@click.option("--with-deps", is_flag=True, help="also install Xvfb, OpenGL and fonts, with apt")
def command(with_deps: bool) -> None:
    """Put Godot in the cache, unless there is one already."""
    from pytest_playtest.engine.install.finder import find_engine
    from pytest_playtest.engine.install.installer import install_system_packages

    if with_deps:
        install_system_packages(say)
    engine = find_engine(None, install=True, say=say)
    say(f"Godot {engine.version} is ready: {engine.path}")
