"""`playtest promote`."""

from pathlib import Path

import click

from pytest_playtest.cli.shared import path_argument, say, with_options
from pytest_playtest.core.errors import SetupError
from pytest_playtest.run.options import PLAYTHROUGHS, checked


@click.command("promote")
@click.argument("run", type=path_argument)
@with_options("learned")
def command(run: Path, learned: str | None) -> None:
    """Add the plans that helped in an earlier run to the file of promoted plans."""
    from pytest_playtest.assist.learned import PLANS_FILE, load, promote
    from pytest_playtest.cli.pytest_config import tests_of

    plans = load(run / PLANS_FILE)
    if not plans:
        raise SetupError(
            f"{run} has no {PLANS_FILE}. Name the folder of a run that a model helped."
        )
    here = Path.cwd()
    if learned:
        path = checked("learned", learned, "--learned", here)
    else:
        root, configured = tests_of(None, here)
        path = configured.get("learned", root / PLAYTHROUGHS / "learned.json")
    promote(path, plans)
    say(f"Plans promoted to {path}: {len(plans)}. Read the file, then commit it.")
