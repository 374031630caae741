"""Compares a playthrough with the last green run of the same test."""

from pathlib import Path

from pytest_playtest.core.failure import Category, Failure, Stop
from pytest_playtest.report import compare
from pytest_playtest.run.last_green import last_green
from pytest_playtest.run.playthrough import Playthrough


def hold_to_baseline(run: Playthrough, baseline: Path) -> str | None:
    """Fail a run that is worse, so that it never becomes a baseline. Return any other remark."""
    name = run.record.started.name
    found = last_green(baseline, name)
    if found is None:
        return f"{name} has no green run in {baseline} to be compared with."
    folder, earlier = found
    change = compare(earlier, run.record)
    if not change.failed:
        return f"{name}, against its baseline:\n{change.text}" if change.changed else None
    losses = change.losses.items()
    cause = "\n".join(f"{title}: {', '.join(items)}" for title, items in losses if items)
    category = Category.SCRIPT if change.new_errors else Category.STORY
    lines = ("cause", cause), ("before", str(folder))
    run.verdict.fail(Failure.of(Stop.CHECK_FAILED, category, "worse than the baseline", *lines))
    return None
