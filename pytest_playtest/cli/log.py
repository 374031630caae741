"""`playtest log`."""

from pathlib import Path

import click

from pytest_playtest.cli.shared import path_argument, say


@click.command("log")
@click.argument("run", type=path_argument)
@click.option("--all", "everything", is_flag=True, help="also waits, warnings and variables")
def command(run: Path, everything: bool) -> None:
    """Show what happened in a run, step by step."""
    from pytest_playtest.report.reader import read_events
    from pytest_playtest.report.timeline import timeline

    for line in timeline(filter(None, read_events(run)), everything=everything):
        say(line)
