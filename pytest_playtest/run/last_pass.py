"""Finds the last passed run of a test, so that a failed run's report can be compared with it."""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from pytest_playtest.core import events
from pytest_playtest.core.errors import SetupError
from pytest_playtest.report import RunRecord, read_run
from pytest_playtest.report.entries import is_a_screenshot
from pytest_playtest.report.steps import StepRow
from pytest_playtest.run.folders import opening_of, runs_in
from pytest_playtest.run.replay.screenshots import add_to_run

_PICTURE_FILE = "last_passed.jpg"


def last_passed_run(parent: Path, name: str) -> tuple[Path, RunRecord] | None:
    """Returns the folder and the record of the newest passed run of this name under `parent`."""
    if opening_of(parent):  # `parent` is itself a run folder, so it is used even if it failed.
        return parent, read_run(parent)
    for folder, started in runs_in(parent):
        if started.name == name and (earlier := read_run(folder)).summary().passed:
            return folder, earlier
    return None


def add_last_pass(folder: Path, run: RunRecord, parents: Iterable[Path]) -> None:
    """Copies into a failed run how its failed step went in the last run that passed."""
    with suppress(SetupError, OSError):
        found = filter(None, (last_passed_run(parent, run.started.name) for parent in parents))
        source, passed = max(found, key=lambda it: it[1].started.started, default=(folder, run))
        rows = passed.steps.rows()
        if not (passed.summary().passed and (same := _same_step(run, rows))):
            return
        # A passed run has few screenshots, so that of a later step may have to be used.
        later = ((it.number, it.after.file) for it in rows[rows.index(same) :] if it.after)
        number, file = next((it for it in later if is_a_screenshot(source, it[1])), (0, ""))
        event = events.LastPassed(
            run_id=passed.started.run_id,
            facts=same.facts,
            file=file and _PICTURE_FILE,
            steps_later=max(number - same.number, 0),
        )
        add_to_run(folder, [event], {_PICTURE_FILE: source / file} if file else {})


def _same_step(run: RunRecord, passed: list[StepRow]) -> StepRow | None:
    """Finds the failed step in a passed run: by title and occurrence, or by title and stage."""
    failed = run.steps.failed
    if failed is None:
        return None
    alike = [row for row in passed if row.title == failed.title and row.passed]
    if failed.line:
        occurrence = [row for row in run.steps.rows() if row.title == failed.title].index(failed)
        return next(iter(alike[occurrence:]), None)
    return next((row for row in alike if row.stage == failed.stage), None)
