"""`playtest promote`."""

from pathlib import Path

import click

from pytest_playtest.cli.shared import path_argument, say, settings_like, with_options
from pytest_playtest.core.errors import SetupError
from pytest_playtest.run.options import PLAYTHROUGHS, checked


@click.command("promote")
@click.argument("run", type=path_argument)
@with_options("learned")
def command(run: Path, learned: str | None) -> None:
    """Keep what helped in an earlier run: a model's plans, and what a person played after F7."""
    from pytest_playtest.assist.learned import PLANS_FILE, load, promote
    from pytest_playtest.cli.pytest_config import tests_of
    from pytest_playtest.report import read_run
    from pytest_playtest.run.folders import opening_of
    from pytest_playtest.workflows.recording.leftovers import keep_stretches

    plans = load(run / PLANS_FILE)
    record = read_run(run) if opening_of(run) else None
    by_hand = record if record and record.manual.count else None
    if not (plans or by_hand):
        raise SetupError(
            f"{run} has no {PLANS_FILE}. Name the folder of a run that a model or a person helped."
        )
    here = Path.cwd()
    if learned:
        path = checked("learned", learned, "--learned", here)
    else:
        root, configured = tests_of(None, here)
        path = configured.get("learned", root / PLAYTHROUGHS / "learned.json")
    if plans:
        promote(path, plans)
        say(f"Plans promoted to {path}: {len(plans)}. Read the file, then commit it.")
    if by_hand:
        settings = settings_like(run.resolve(), by_hand, None, {"learned": str(path)})
        for text in keep_stretches(run, settings, say):
            say(text)
