"""Compares a playthrough with the last green run of the same test."""

from functools import cache
from pathlib import Path

from pytest_playtest.events import Started
from pytest_playtest.model import Category
from pytest_playtest.report import RunRecord, compare, read_run
from pytest_playtest.runs import opening_of, runs_in


def against_baseline(baseline: Path, record: RunRecord) -> tuple[str, str | None]:
    """A remark on what changed, if anything did; and a diagnosis if it is for the worse."""
    name = record.started.name
    for folder, started in _candidates(baseline):
        # A run that is named outright is taken as it is.
        named = folder == baseline
        if not named and (started.name != name or started.run_id == record.started.run_id):
            continue
        earlier = read_run(folder)
        if named or (earlier.ended and earlier.ended.passed):
            change = compare(earlier, record)
            category = Category.SCRIPT if change.new_errors else Category.STORY
            worse = f"{category}: worse than the baseline {folder}\n{change.text}"
            remark = f"{name}, since {folder.name}:\n{change.text}" if change.changed else ""
            return remark, worse if change.failed else None
    return f"{name} has no green run in {baseline} to be compared with.", None


@cache
def _candidates(baseline: Path) -> list[tuple[Path, Started]]:
    single = opening_of(baseline)
    return [(baseline, single)] if single else runs_in(baseline)
