"""`playtest compare`."""

from pathlib import Path

import click

from pytest_playtest.cli.shared import path_argument, say


@click.command("compare")
@click.argument("baseline", type=path_argument)
@click.argument("run", type=path_argument)
def command(baseline: Path, run: Path) -> None:
    """Show what changed from the run BASELINE to RUN.

    A lost stage or a new error exits 1.
    """
    from pytest_playtest.report import compare, read_run

    comparison = compare(read_run(baseline), read_run(run))
    say(comparison.text)
    click.get_current_context().exit(int(comparison.failed))
