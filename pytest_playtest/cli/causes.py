"""`playtest replay`, `shrink` and `bisect`, which lead from a red run to its cause."""

from functools import cache
from pathlib import Path
from typing import Any

import click

from pytest_playtest.cli import shared
from pytest_playtest.core.text import clock, counted, one_line

_LEAD_SECONDS = 10


@click.command()
@shared.run_argument
@click.option(
    "--watch", is_flag=True, help="show it in a window, from shortly before the failure if any"
)
@click.option(
    "--from",
    "since",
    type=click.FloatRange(min=0, max=1e9),
    metavar="S",
    help="watch from this game second instead",
)
@shared.with_options("game", "adapter", *shared.ENGINE, "display", "hang_seconds", "env", "network")
def replay(run: Path, watch: bool, since: float | None, **typed: Any) -> None:
    """Give RUN's input to a fresh game, with no bot, and see whether it does the same.

    Exit status 0 means that it did, even if that was to fail again.
    """
    from pytest_playtest.run.replay.locate import settings_of
    from pytest_playtest.run.replay.rerun import rerun

    folder, record = shared.open_run(run)
    if watch and since is None:
        since = 0 if record.summary().passed else max(0, record.elapsed - _LEAD_SECONDS)
    shown = {} if since is None else {"display": "window"}
    settings = settings_of(folder, record, shown | shared.checked_options(typed))
    shared.say(f"Replaying {record.started.name} in {settings.game}")
    if settings.adapter is None and record.started.settings.get("adapter"):
        shared.say("Without the run's adapter, stages are not compared. Name it with --adapter.")
    if since:
        shared.say(f"Fast-forwarding to {clock(since)}")
    result = rerun(folder, record, settings, shared.say, watch_from=since)
    if result.difference:
        shared.say("The replay differs from the run.")
        shared.say_rows([("first", result.difference.told()), *result.reasons, *result.failure])
        click.get_current_context().exit(1)
    shared.say(f"The replay is the same as the run, over {counted(result.frames, 'frame')}.")
    shared.say_rows([("stages", ", ".join(map(one_line, result.stages)))])
    if record.ended and record.ended.diagnosis:
        shared.say(f"It ends as the run did: {record.ended.diagnosis.text.splitlines()[0]}")
        shared.say_rows(result.failure)
    if result.pictures:
        shared.say(f"Added {counted(result.pictures, 'screenshot')} to {folder}")


@click.command()
@shared.run_argument
@shared.naming_options("shrunk")
@shared.with_options("game", "adapter", *shared.ENGINE)
def shrink(run: Path, game: str | None, **typed: Any) -> None:
    """Cut a failed RUN down to the fewest steps that give the same failure.

    Writes them as a walkthrough, as a test, and as numbered steps for a bug report.
    """
    from pytest_playtest.cli.destination import destination
    from pytest_playtest.run.replay.locate import settings_of
    from pytest_playtest.workflows.shrinking import shrink

    folder, record = shared.open_run(run)
    settings = shared.settings_like(folder, record, game, typed)
    if not typed["adapter"]:
        played = settings_of(folder, record, {"game": settings.game})
        settings = settings.model_copy(update={"adapter": played.adapter})
    to, say = destination(settings, typed, "shrunk", with_report=True), cache(shared.say)
    shrink(folder, record, settings, to.name, to.folder, say, to.options, force=to.force)


@click.command(context_settings={"ignore_unknown_options": True})
@click.option("--good", required=True, metavar="REV", help="a commit at which the test passes")
@click.option("--bad", default="HEAD", metavar="REV", help="one at which it fails (default: HEAD)")
@click.argument("test", nargs=-1, required=True, type=click.UNPROCESSED)
def bisect(good: str, bad: str, test: tuple[str, ...]) -> None:
    """Find the commit that broke TEST, which is whatever pytest takes.

    Each commit's game is played with today's test and adapter, in a clone. Your checkout is only
    read. The last line has the first bad commit's hash.
    """
    from pytest_playtest.workflows.bisecting.bisection import bisect

    shared.say(f"The first bad commit is {bisect(good, bad, test, shared.say)}")
