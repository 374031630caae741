"""The commands that work on earlier runs: reading, replaying, reusing and deleting them."""

import json
import time
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from pytest_playtest.cli import parameters
from pytest_playtest.cli.parameters import path_type, run_argument
from pytest_playtest.cli.terminal import say, say_rows
from pytest_playtest.core.errors import SetupError
from pytest_playtest.core.text import clock, counted, one_line
from pytest_playtest.run.options import OUTPUT, PLAYTHROUGHS

if TYPE_CHECKING:
    from pytest_playtest.core.settings import Settings
    from pytest_playtest.report import RunRecord

_SECONDS_BEFORE_FAILURE = 10
_RUNS_TO_KEEP = 20
_DAY_SECONDS = 86_400


@click.command()
@run_argument
@click.option("--all", "everything", is_flag=True, help="also show waits, warnings and variables")
def log(run: Path, everything: bool) -> None:
    """Show what happened in RUN, step by step."""
    from pytest_playtest.report.reader import read_events
    from pytest_playtest.report.timeline import timeline

    for line in timeline(filter(None, read_events(run)), everything=everything):
        say(line)


@click.command()
@run_argument
def report(run: Path) -> None:
    """Rebuild RUN's summary and reports from its event log."""
    from pytest_playtest.report import read_run, writer

    record = read_run(run)
    folder = run.parent if run.is_file() else run
    writer.write_reports(record, folder, final=True)
    summary = record.summary()
    say(summary.diagnosis or f"{'passed' if summary.passed else 'unfinished'}: {summary.stop}")
    if record.damaged_lines:
        say(f"Damaged lines of the log were left out: {record.damaged_lines}")
    for name in (writer.PAGE_FILE, writer.REPORT_FILE, writer.SUMMARY_FILE):
        say(f"Wrote {folder / name}")


@click.command()
@click.argument("baseline", type=path_type)
@run_argument
def compare(baseline: Path, run: Path) -> None:
    """Show what changed between two runs, BASELINE and RUN.

    The exit status is 1 if RUN has a new error, or did not reach a stage that BASELINE reached.
    """
    from pytest_playtest.report import Comparison, read_run

    comparison = Comparison(read_run(baseline), read_run(run))
    say(comparison.text)
    click.get_current_context().exit(int(comparison.failed))


@click.command()
@run_argument
@click.option("--watch", is_flag=True, help="show the game, from shortly before any failure")
@click.option(
    "--from",
    "since",
    type=click.FloatRange(min=0, max=1e9),
    metavar="S",
    help="show the game from this game second on",
)
@parameters.with_options(
    "game", "adapter", *parameters.ENGINE, "display", "hang_seconds", "env", "network"
)
def replay(run: Path, watch: bool, since: float | None, **typed: Any) -> None:
    """Replay RUN's recorded input in a fresh game, without the bot.

    The exit status is 0 if the game behaves as it did in RUN, even if that means failing again.
    """
    from pytest_playtest.run.replay.recorded_settings import settings_of
    from pytest_playtest.run.replay.rerun import rerun

    folder, record = parameters.open_run(run)
    if watch and since is None:
        since = 0 if record.summary().passed else max(0, record.elapsed - _SECONDS_BEFORE_FAILURE)
    shown = {} if since is None else {"display": "window"}
    settings = settings_of(folder, record, shown | parameters.checked_options(typed))
    say(f"Replaying {record.started.name} in {settings.game}")
    if settings.adapter is None and record.started.settings.get("adapter"):
        say("Without the run's adapter, stages are not compared. Name it with --adapter.")
    if since:
        say(f"Fast-forwarding to {clock(since)}")
    result = rerun(folder, record, settings, say, watch_from=since)
    if result.difference:
        say("The replay differs from the run.")
        say_rows([("first", result.difference.describe()), *result.reasons, *result.failure])
        click.get_current_context().exit(1)
    say(f"The replay is the same as the run, over {counted(result.frames, 'frame')}.")
    say_rows([("stages", ", ".join(map(one_line, result.stages)))])
    if record.ended and record.ended.diagnosis:
        say(f"It ends as the run did: {record.ended.diagnosis.text.splitlines()[0]}")
        say_rows(result.failure)
    if result.pictures:
        say(f"Added {counted(result.pictures, 'screenshot')} to {folder}")


@click.command()
@run_argument
@parameters.destination_options("shrunk")
@parameters.with_options("game", "adapter", *parameters.ENGINE)
def shrink(run: Path, **typed: Any) -> None:
    """Reduce a failed RUN to the fewest steps that still fail.

    The steps are written as a walkthrough, as a test, and as a numbered list for a bug report.
    """
    from pytest_playtest.cli.destination import destination
    from pytest_playtest.workflows.shrinking import shrink

    folder, record, settings = _open_with_settings(run, typed)
    to = destination(settings, typed, "shrunk", with_report=True)
    shrink(folder, record, settings, to.name, to.folder, cache(say), to.options, force=to.force)


@click.command(context_settings={"ignore_unknown_options": True})
@click.option("--good", required=True, metavar="REV", help="a commit at which the test passes")
@click.option(
    "--bad", default="HEAD", metavar="REV", help="a commit where it fails (default: HEAD)"
)
@click.argument("test", nargs=-1, required=True, type=click.UNPROCESSED)
def bisect(good: str, bad: str, test: tuple[str, ...]) -> None:
    """Find the Git commit that broke TEST.

    TEST is anything that pytest takes, such as playthroughs/test_story.py. Each commit's game is
    played in a clone, with your present test and adapter. Your checkout is not changed.
    """
    from pytest_playtest.workflows.bisecting.bisection import bisect

    say(f"The first bad commit is {bisect(good, bad, test, say)}")


@click.command()
@run_argument
@parameters.with_options("learned")
def promote(run: Path, learned: str | None) -> None:
    """Keep the help that RUN had from a model or a person, for reuse."""
    from pytest_playtest.assist.learned import PLANS_FILE, load, promote
    from pytest_playtest.cli.pytest_config import find_tests
    from pytest_playtest.report import read_run
    from pytest_playtest.run.folders import opening_of
    from pytest_playtest.workflows.recording.after_run import keep_plans

    plans = load(run / PLANS_FILE)
    record = read_run(run) if opening_of(run) else None
    by_hand = record if record and record.manual.count else None
    if not (plans or by_hand):
        raise SetupError(
            f"{run} has no {PLANS_FILE}. Name the folder of a run that a model or a person helped."
        )
    root, chosen = Path.cwd(), parameters.checked_options({"learned": learned or None})
    if not chosen:
        root, chosen = find_tests(None, root)
    path = chosen.get("learned", root / PLAYTHROUGHS / "learned.json")
    if plans:
        promote(path, plans)
        say(f"Plans promoted to {path}: {len(plans)}. Read the file, then commit it.")
    if by_hand:
        settings = parameters.settings_like(run.resolve(), by_hand, None, {"learned": str(path)})
        for text in keep_plans(run, settings, say):
            say(text)


@click.command()
@run_argument
@click.argument("folder", metavar="DIR", type=parameters.path_type)
@parameters.force_option
@parameters.with_options("game", "adapter", *parameters.ENGINE)
def saves(run: Path, folder: Path, *, force: bool, **typed: Any) -> None:
    """Copy RUN's save files into DIR, for the `saves` option to use."""
    from pytest_playtest.workflows.keeping_saves import keep_saves

    keep_saves(*_open_with_settings(run, typed), folder, say, force=force)


def _open_with_settings(run: Path, typed: dict[str, Any]) -> tuple[Path, "RunRecord", "Settings"]:
    """Return a run's folder and record, and settings to play it again, with its own adapter."""
    from pytest_playtest.run.replay.recorded_settings import settings_of

    folder, record = parameters.open_run(run)
    settings = parameters.settings_like(folder, record, typed.pop("game"), typed)
    if not typed["adapter"]:
        played = settings_of(folder, record, {"game": settings.game})
        settings = settings.but(adapter=played.adapter)
    return folder, record, settings


@click.command()
@click.argument("output", required=False, type=path_type)
@click.option(
    "--keep",
    type=click.IntRange(min=0),
    metavar="N",
    help=f"keep the N newest runs (default: {_RUNS_TO_KEEP}, or none with --older-than)",
)
@click.option("--older-than", type=click.IntRange(min=0), metavar="DAYS", help="keep newer runs")
@click.option("--cache", is_flag=True, help="delete games from the cache instead of run folders")
@click.option("--dry-run", is_flag=True, help="only list what would be deleted")
def prune(
    output: Path | None, keep: int | None, older_than: int | None, cache: bool, dry_run: bool
) -> None:
    """Delete old run folders from OUTPUT (default: playtest-runs).

    Files that you added to them are kept. With --cache, delete the cached copies and checkpoints of
    all games that are not in use, or of those unused for --older-than DAYS. Godot itself is kept.
    """
    if cache and not (output is None and keep is None):
        raise click.UsageError("OUTPUT and --keep cannot be used with --cache.")
    try:
        if cache:
            outcome = _prune_cache(older_than or 0, dry_run)
        else:
            default = _RUNS_TO_KEEP if older_than is None else 0
            outcome = _prune_runs(
                output, default if keep is None else keep, older_than or 0, dry_run
            )
    except OSError as error:
        raise SetupError(f"Cannot prune: {error}. Check its permissions.") from None
    say(f"{'Would delete' if dry_run else 'Deleted'} {outcome}.")


def _prune_cache(days: int, dry_run: bool) -> str:
    from pytest_playtest.engine.cache_limit import limit, trim

    old, left = trim(limit(), played_before=time.time() - days * _DAY_SECONDS, dry_run=dry_run)
    for game in old:
        say(f"{game.folder} ({game.size / 1e6:.0f} MB)")
    size = sum(game.size for game in left)
    return f"{counted(len(old), 'game')}, leaving {len(left)} in {size / 1e6:.0f} MB"


def _prune_runs(output: Path | None, keep: int, days: int, dry_run: bool) -> str:
    from pytest_playtest.cli.pytest_config import find_tests
    from pytest_playtest.run.folders import runs_in
    from pytest_playtest.run.own_files import delete_run

    if output is None:
        root, configured = find_tests(None, Path.cwd())
        output = Path(configured.get("output", root / OUTPUT))
    if not output.is_dir():
        raise SetupError(f"There is no folder {output}. Name the one that holds the run folders.")
    runs = [folder for folder, _ in runs_in(output)]
    old = [folder for folder in runs[keep:] if _is_old_enough(folder, days)]
    for folder in old:
        say(str(folder))
        if not (dry_run or delete_run(folder)):
            say("  Files that the run did not make, or that were changed since, are left there.")
    return f"{counted(len(old), 'run')}, leaving {len(runs) - len(old)}"


def _is_old_enough(folder: Path, days: int) -> bool:
    """Whether a run may be deleted. An unfinished one may still be running, so it gets a day."""
    from pytest_playtest.core.log import EVENTS_FILE
    from pytest_playtest.report.record import RUNNING
    from pytest_playtest.report.writer import SUMMARY_FILE

    try:
        ended = json.loads((folder / SUMMARY_FILE).read_bytes())["stop"] != RUNNING
    except (OSError, ValueError, LookupError, TypeError):
        ended = False
    idle = time.time() - (folder / EVENTS_FILE).stat().st_mtime
    return max(idle, 0) >= max(days, 0 if ended else 1) * _DAY_SECONDS
