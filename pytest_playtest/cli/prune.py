"""`playtest prune`."""

import json
import time
from pathlib import Path

import click

from pytest_playtest.cli.shared import path_argument, say
from pytest_playtest.core.errors import SetupError
from pytest_playtest.core.text import counted
from pytest_playtest.run.options import OUTPUT

_KEEP = 20
_DAY_SECONDS = 86_400


@click.command()
@click.argument("output", required=False, type=path_argument)
@click.option(
    "--keep",
    type=click.IntRange(min=0),
    metavar="N",
    help=f"spare the N newest runs (default: {_KEEP}, or none with --older-than)",
)
@click.option(
    "--older-than", type=click.IntRange(min=0), metavar="DAYS", help="spare the younger runs"
)
@click.option("--cache", is_flag=True, help="delete games from the cache instead of run folders")
@click.option("--dry-run", is_flag=True, help="only list what would be deleted")
def prune(
    output: Path | None, keep: int | None, older_than: int | None, cache: bool, dry_run: bool
) -> None:
    """Delete old run folders from OUTPUT. Files of your own in them stay.

    With --cache, delete the cached copies and checkpoints of every game that is not being played,
    or only of those last played --older-than so many days ago. The engine stays.
    """
    if cache and not (output is None and keep is None):
        raise click.UsageError("OUTPUT and --keep are about run folders. Drop them, or --cache.")
    try:
        if cache:
            outcome = _prune_cache(older_than or 0, dry_run)
        else:
            usual = _KEEP if older_than is None else 0
            outcome = _prune_runs(output, usual if keep is None else keep, older_than or 0, dry_run)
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
    from pytest_playtest.cli.pytest_config import tests_of
    from pytest_playtest.run.folders import runs_in
    from pytest_playtest.run.own_files import delete_run

    if output is None:
        root, configured = tests_of(None, Path.cwd())
        output = Path(configured.get("output", root / OUTPUT))
    if not output.is_dir():
        raise SetupError(f"There is no folder {output}. Name the one that holds the run folders.")
    runs = [folder for folder, _ in runs_in(output)]
    old = [folder for folder in runs[keep:] if _may_go(folder, days)]
    for folder in old:
        say(str(folder))
        if not (dry_run or delete_run(folder)):
            say("  Files that the run did not make, or that were changed since, are left there.")
    return f"{counted(len(old), 'run')}, leaving {len(runs) - len(old)}"


def _may_go(folder: Path, days: int) -> bool:
    """A run with no verdict may be going on still, so it gets a day's grace."""
    from pytest_playtest.core.log import EVENTS_FILE
    from pytest_playtest.report.record import RUNNING
    from pytest_playtest.report.writer import SUMMARY_FILE

    try:
        ended = json.loads((folder / SUMMARY_FILE).read_bytes())["stop"] != RUNNING
    except (OSError, ValueError, LookupError, TypeError):
        ended = False
    idle = time.time() - (folder / EVENTS_FILE).stat().st_mtime
    return max(idle, 0) >= max(days, 0 if ended else 1) * _DAY_SECONDS
