"""`playtest record`, `promote` and `saves`, which keep a play for later tests."""

from pathlib import Path
from typing import Any

import click

from pytest_playtest.cli import shared
from pytest_playtest.cli.shared import say
from pytest_playtest.core.errors import SetupError
from pytest_playtest.core.observation import FPS
from pytest_playtest.run.options import PLAYTHROUGHS


@click.command()
@shared.game_argument
@shared.naming_options("story")
@click.option(
    *("--from", "source"),
    type=shared.path_argument,
    metavar="RUN",
    help="take the input of an earlier run, and its stages' names",
)
@click.option(
    "--resume",
    metavar="MILESTONE",
    help="play the walkthrough to this milestone, or to its start or end, and record on from there",
)
@shared.with_options(
    *("adapter", *shared.ENGINE, "output", "seed", "hang_seconds"),
    *("allow_errors", "stand_ins", "env", "network"),
)
def record(game: Path | None, source: Path | None, **typed: Any) -> None:
    """Play GAME once, and get a test that plays it again.

    F2 takes steps back, F3 and F4 add checks, F7 marks a milestone, and F8 ends the recording.
    Exit status 0 means that the test passes.
    """
    from pytest_playtest.cli.recording import record_a_person, record_a_run

    if source:
        record_a_run(source, game, typed)
    else:
        # A recording counts in sixtieths, so a person's input is exact only at that rate.
        record_a_person(shared.settings_for(game, typed | {"fps": FPS}), typed)


@click.command()
@shared.run_argument
@shared.with_options("learned")
def promote(run: Path, learned: str | None) -> None:
    """Keep what helped in an earlier run: a model's plans, and what a person played after F7."""
    from pytest_playtest.assist.learned import PLANS_FILE, load, promote
    from pytest_playtest.cli.pytest_config import tests_of
    from pytest_playtest.report import read_run
    from pytest_playtest.run.folders import opening_of
    from pytest_playtest.workflows.recording.leftovers import keep_plans

    plans = load(run / PLANS_FILE)
    record = read_run(run) if opening_of(run) else None
    by_hand = record if record and record.manual.count else None
    if not (plans or by_hand):
        raise SetupError(
            f"{run} has no {PLANS_FILE}. Name the folder of a run that a model or a person helped."
        )
    root, chosen = Path.cwd(), shared.checked_options({"learned": learned or None})
    if not chosen:
        root, chosen = tests_of(None, root)
    path = chosen.get("learned", root / PLAYTHROUGHS / "learned.json")
    if plans:
        promote(path, plans)
        say(f"Plans promoted to {path}: {len(plans)}. Read the file, then commit it.")
    if by_hand:
        settings = shared.settings_like(run.resolve(), by_hand, None, {"learned": str(path)})
        for text in keep_plans(run, settings, say):
            say(text)


@click.command()
@shared.run_argument
@click.argument("folder", metavar="DIR", type=shared.path_argument)
@click.option("--force", is_flag=True, help="replace the files of the same names in DIR")
@shared.with_options("game", "adapter", *shared.ENGINE)
def saves(run: Path, folder: Path, game: str | None, *, force: bool, **typed: Any) -> None:
    """Keep what the game saved in a run as DIR, for tests with the option `saves` to start from."""
    from pytest_playtest.run.replay.locate import settings_of
    from pytest_playtest.workflows.keeping_saves import keep_saves

    run, record = shared.open_run(run)
    settings = shared.settings_like(run, record, game, typed)
    if not typed["adapter"]:
        settings = settings.but(adapter=settings_of(run, record, {"game": settings.game}).adapter)
    keep_saves(run, record, settings, folder, say, force=force)
