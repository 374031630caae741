"""`playtest demo`."""

import shutil
from pathlib import Path

import click

from pytest_playtest.cli.shared import path_argument, say
from pytest_playtest.core import assets
from pytest_playtest.core.errors import SetupError
from pytest_playtest.core.shell import quoted
from pytest_playtest.run.options import PLAYTHROUGHS

_LEFT_OUT = shutil.ignore_patterns(".godot", "__pycache__", ".env*", "playtest-runs")


@click.command("demo")
@click.argument("folder", metavar="DIR", type=path_argument)
def command(folder: Path) -> None:
    """Write the example game and its playthroughs into DIR."""
    game = assets.example_folder()
    for name in (game.name, PLAYTHROUGHS, "pytest.ini"):
        if (folder / name).exists() or (folder / name).is_symlink():
            raise SetupError(f"{folder / name} is in the way. Choose a new or empty folder.")
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for source in (game, assets.playthroughs_folder()):
            # Not copy2: the copy is for editing, even if the package was installed read-only.
            target = folder / source.name
            shutil.copytree(source, target, ignore=_LEFT_OUT, copy_function=shutil.copyfile)
            for parent in (target, *filter(Path.is_dir, target.rglob("*"))):
                parent.chmod(parent.stat().st_mode | 0o700)
        settings = f"[pytest]\ntestpaths = {PLAYTHROUGHS}\nplaytest_game = {game.name}\n"
        (folder / "pytest.ini").write_text(settings, encoding="utf-8")
    except OSError as error:
        raise SetupError(f"Cannot write the demo: {error}. Choose another folder.") from None
    say(f"The game is in {folder / game.name}, and its tests in {folder / PLAYTHROUGHS}. Next:")
    say(f"  cd {quoted(str(folder))}\n  pytest {PLAYTHROUGHS}/")
