"""Compares a playthrough with the last green run of the same test."""

from functools import cache
from pathlib import Path

from pytest_playtest.errors import PlaythroughFailed
from pytest_playtest.events import Started
from pytest_playtest.model import Category, Diagnosis
from pytest_playtest.report import Comparison, RunRecord, compare, read_run
from pytest_playtest.runs import opening_of, runs_in


def check_against(baseline: Path, record: RunRecord) -> str | None:
    """Return a remark on what changed, if anything did. Raise PlaythroughFailed if it is worse."""
    name = record.started.name
    for folder, started in _candidates(baseline):
        # A run that is named outright is taken as it is.
        named = folder == baseline
        if not named and (started.name != name or started.run_id == record.started.run_id):
            continue
        earlier = read_run(folder)
        if named or (earlier.ended and earlier.ended.passed):
            change = compare(earlier, record)
            if change.failed:
                raise PlaythroughFailed(_diagnosis(change, folder))
            return f"{name}, since {folder.name}:\n{change.text}" if change.changed else None
    return f"{name} has no green run in {baseline} to be compared with."


def _diagnosis(change: Comparison, baseline: Path) -> Diagnosis:
    found = (("stages lost", change.lost), ("new errors", change.new_errors))
    lines = [("worse", f"{title}: {', '.join(items)}") for title, items in found if items]
    return Diagnosis(
        category=Category.SCRIPT if change.new_errors else Category.STORY,
        kind="worse than the baseline",
        headline="the run is worse than the last green one",
        lines=(*lines, ("before", str(baseline))),
    )


@cache
def _candidates(baseline: Path) -> list[tuple[Path, Started]]:
    single = opening_of(baseline)
    return [(baseline, single)] if single else runs_in(baseline)
