"""Finds the last green run of a test, and tells a red run how its failed step went there."""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from pytest_playtest.core import events
from pytest_playtest.core.errors import SetupError
from pytest_playtest.report import RunRecord, read_run
from pytest_playtest.report.rows import is_a_screenshot
from pytest_playtest.report.steps import StepRow
from pytest_playtest.run.folders import opening_of, runs_in
from pytest_playtest.run.replay.step_pictures import add_to_run

_PICTURE_FILE = "last_passed.jpg"


def last_green(parent: Path, name: str) -> tuple[Path, RunRecord] | None:
    """The newest run of this name under `parent` that passed."""
    if opening_of(parent):  # A run that is named outright is taken as it is.
        return parent, read_run(parent)
    for folder, started in runs_in(parent):
        if started.name == name and (earlier := read_run(folder)).summary().passed:
            return folder, earlier
    return None


def add_last_pass(folder: Path, run: RunRecord, parents: Iterable[Path]) -> None:
    """Log the same step of the last green run. The red run's reports then need no other folder."""
    with suppress(SetupError, OSError):
        found = filter(None, (last_green(parent, run.started.name) for parent in parents))
        source, green = max(found, key=lambda it: it[1].started.started, default=(folder, run))
        rows = green.steps.rows()
        if not (green.summary().passed and (same := _same_step(run, rows))):
            return
        # A green run has few pictures, so the next one may have to stand in.
        later = ((it.number, it.after.file) for it in rows[rows.index(same) :] if it.after)
        number, file = next((it for it in later if is_a_screenshot(source, it[1])), (0, ""))
        event = events.LastPassed(
            run_id=green.started.run_id,
            facts=same.facts,
            file=file and _PICTURE_FILE,
            steps_later=max(number - same.number, 0),
        )
        add_to_run(folder, [event], {_PICTURE_FILE: source / file} if file else {})


def _same_step(run: RunRecord, green: list[StepRow]) -> StepRow | None:
    """A line is known by its words and its turn. For the bot it is the same try in that stage."""
    failed = run.steps.failed
    if failed is None:
        return None
    alike = [row for row in green if row.title == failed.title and row.passed]
    if failed.line:
        turn = [row for row in run.steps.rows() if row.title == failed.title].index(failed)
        return next(iter(alike[turn:]), None)
    return next((row for row in alike if row.stage == failed.stage), None)
