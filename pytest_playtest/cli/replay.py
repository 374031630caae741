"""`playtest replay`."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from pytest_playtest.cli import shared
from pytest_playtest.run.options import OPTIONS, checked

if TYPE_CHECKING:
    from pytest_playtest.report import RunRecord
    from pytest_playtest.run.replay.rerun import Rerun

_LEAD_SECONDS = 10


@click.command("replay")
@click.argument("run", type=shared.path_argument)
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
def command(run: Path, watch: bool, since: float | None, **typed: Any) -> None:
    """Give RUN's input to a fresh game, with no bot, and see whether it does the same.

    Exit status 0 means that it did, even if that was to fail again.
    """
    from pytest_playtest.report import clock, read_run
    from pytest_playtest.run.replay.locate import settings_of
    from pytest_playtest.run.replay.rerun import rerun

    record = read_run(run)
    folder = (run.parent if run.is_file() else run).resolve()
    if watch and since is None:
        since = 0 if record.summary().passed else max(0, record.elapsed - _LEAD_SECONDS)
    chosen = {
        name: checked(name, value, f"--{OPTIONS[name].dashed}", Path.cwd())
        for name, value in typed.items()
        if value not in (None, ())
    }
    shown = {} if since is None else {"display": "window"}
    settings = settings_of(folder, record, shown | chosen)
    shared.say(f"Replaying {record.started.name} in {settings.game}")
    if settings.adapter is None and record.started.settings.get("adapter"):
        shared.say("Without the run's adapter, stages are not compared. Name it with --adapter.")
    if since:
        shared.say(f"Fast-forwarding to {clock(since)}")
    result = rerun(folder, record, settings, shared.say, watch_from=since)
    if result.difference:
        shared.say("The replay differs from the run.")
        _show([("first", result.difference.told()), *result.reasons, *result.failure])
        click.get_current_context().exit(1)
    _show_sameness(result, record, folder)


def _show_sameness(result: Rerun, record: RunRecord, folder: Path) -> None:
    from pytest_playtest.core.text import counted, one_line

    shared.say(f"The replay is the same as the run, over {counted(result.frames, 'frame')}.")
    _show([("stages", ", ".join(map(one_line, result.stages)))])
    if record.ended and record.ended.diagnosis:
        shared.say(f"It ends as the run did: {record.ended.diagnosis.text.splitlines()[0]}")
        _show(result.failure)
    if result.pictures:
        shared.say(f"Added {counted(result.pictures, 'screenshot')} to {folder}")


def _show(lines: Iterable[tuple[str, str]]) -> None:
    for label, text in lines:
        if text:
            shared.say(f"  {label:<7} " + ("\n" + " " * 10).join(text.splitlines()))
