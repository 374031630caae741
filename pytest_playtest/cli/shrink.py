"""`playtest shrink`."""

from functools import cache
from pathlib import Path
from typing import Any

import click

from pytest_playtest.cli import shared


@click.command("shrink")
@click.argument("run", type=shared.path_argument)
@click.option("--name", metavar="NAME", help="of the walkthrough and its test (default: shrunk)")
@click.option(
    "--into", type=shared.path_argument, metavar="DIR", help="their folder (default: playthroughs)"
)
@shared.force_option
@shared.with_options("game", "adapter", *shared.ENGINE)
def command(
    run: Path, name: str | None, into: Path | None, force: bool, game: str | None, **typed: Any
) -> None:
    """Cut a failed RUN down to the fewest steps that give the same failure.

    Writes them as a walkthrough, as a test, and as numbered steps for a bug report.
    """
    from pytest_playtest.cli.destination import destination
    from pytest_playtest.report import read_run
    from pytest_playtest.run.replay.locate import settings_of
    from pytest_playtest.workflows.shrinking import shrink

    record = read_run(run)
    folder = (run.parent if run.is_file() else run).resolve()
    settings = shared.settings_like(folder, record, Path(game) if game else None, typed)
    if not typed["adapter"]:
        played = settings_of(folder, record, {"game": settings.game})
        settings = settings.model_copy(update={"adapter": played.adapter})
    to = destination(settings, name, into, "shrunk", force=force, with_report=True)
    shrink(folder, record, settings, to.name, to.folder, cache(shared.say), to.options, force=force)
