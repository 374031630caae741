"""`playtest record`."""

from pathlib import Path
from typing import Any

import click

from pytest_playtest.cli import shared


@click.command("record")
@click.argument("game", required=False, type=shared.path_argument)
@click.option("--name", metavar="NAME", help="of the walkthrough and its test (default: story)")
@click.option(
    "--into", type=shared.path_argument, metavar="DIR", help="their folder (default: playthroughs)"
)
@shared.force_option
@click.option(
    *("--from", "source"),
    type=shared.path_argument,
    metavar="RUN",
    help="take the input of an earlier run, and its stages' names",
)
@shared.with_options(
    "adapter",
    *shared.ENGINE,
    "output",
    "seed",
    "hang_seconds",
    "allow_errors",
    "stand_ins",
    "env",
    "network",
)
def command(
    game: Path | None,
    name: str | None,
    into: Path | None,
    force: bool,
    source: Path | None,
    **typed: Any,
) -> None:
    """Play GAME once, and get a test that plays it again.

    F7 marks a milestone, and F8 ends the recording. Exit status 0 means that the test passes.
    """
    from pytest_playtest.cli.recording import record_a_person, record_a_run

    if source:
        record_a_run(source, game, typed, name, into, force=force)
    else:
        record_a_person(shared.settings_for(game, typed), typed, name, into, force=force)
