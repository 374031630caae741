"""What changed between a baseline run and a later one."""

import re
from dataclasses import dataclass

from pytest_playtest.core.failure import ScriptError
from pytest_playtest.core.text import clock, one_line
from pytest_playtest.report.record import RunRecord, where

_SLOWER_TIMES = 1.5
_SLOWER_SECONDS = 10
_MOST_LINES = 20


@dataclass(frozen=True)
class Comparison:
    """The differences, each as a line of text that is safe to print."""

    before: str
    after: str
    lost: tuple[str, ...]
    gained: tuple[str, ...]
    slower: tuple[str, ...]
    new_stuck_points: tuple[str, ...]
    new_errors: tuple[str, ...]
    lost_endings: tuple[str, ...]

    @property
    def losses(self) -> dict[str, tuple[str, ...]]:
        """The differences that fail a run, under their titles."""
        lost = {"stages lost": self.lost, "endings lost": self.lost_endings}
        return lost | {"new errors": self.new_errors}

    @property
    def failed(self) -> bool:
        """Whether a stage or an ending was lost, or a new script error appeared."""
        return any(self.losses.values())

    @property
    def changed(self) -> bool:
        """Whether there is any difference to show."""
        return self.failed or bool(self.gained or self.slower or self.new_stuck_points)

    @property
    def text(self) -> str:
        """The comparison for a terminal."""
        lines = [f"before  {self.before}", f"after   {self.after}"]
        for title, items in (
            *self.losses.items(),
            ("stages gained", self.gained),
            ("much slower stages", self.slower),
            ("new stuck points", self.new_stuck_points),
        ):
            if items:
                lines += [f"{title}:", *(f"  {item}" for item in items[:_MOST_LINES])]
            if len(items) > _MOST_LINES:
                lines.append(f"  and {len(items) - _MOST_LINES} more")
        if not self.changed:
            lines.append("same stages at much the same pace; no new stuck point or error")
        return "\n".join(lines)


def compare(before: RunRecord, after: RunRecord) -> Comparison:
    """Compare a run with its baseline, which comes first."""
    known = {_identity(errored.error) for errored in (*before.errors, *before.allowed_errors)}
    was, now = (run.coverage.endings if run.coverage else () for run in (before, after))
    return Comparison(
        lost_endings=tuple(one_line(name) for name in was if name not in now),
        before=_describe(before),
        after=_describe(after),
        lost=tuple(one_line(name) for name in before.stages if name not in after.stages),
        gained=tuple(one_line(name) for name in after.stages if name not in before.stages),
        slower=_slower(before, after),
        new_stuck_points=tuple(
            f"{clock(stuck.elapsed)} at {stuck.stage}: {stuck.signal}: {stuck.reason}"
            for kind, stuck in after.stuck_kinds.items()
            if stuck and kind not in before.stuck_kinds
        ),
        new_errors=tuple(
            one_line(f"{where(errored.error)}: {errored.error.message}")
            for errored in after.errors
            if _identity(errored.error) not in known
        ),
    )


def _describe(record: RunRecord) -> str:
    from pytest_playtest.report.sections import furthest, verdict

    run = record.summary()
    return one_line(
        f"{run.run_id}: {verdict(run).lower()} ({run.stop}), seed {run.seed}, "
        f"got to {furthest(record)} in {clock(run.gameplay_seconds)}"
    )


def _identity(error: ScriptError) -> tuple[str, str]:
    # Lines move when a script is edited, and the engine numbers its objects anew in each run.
    return error.file, re.sub(r"(?<=[#@])-?\d+", "", error.message)


def _slower(before: RunRecord, after: RunRecord) -> tuple[str, ...]:
    # The baseline was cut off in its last stage, so its time there is no measure.
    pairs = (
        (name, stage.seconds, after.stages[name].seconds)
        for name, stage in before.stages.items()
        if name in after.stages and stage is not before.stage
    )
    return tuple(
        f"{one_line(name)}: {was:,.1f} s -> {now:,.1f} s"
        for name, was, now in pairs
        if now >= max(was * _SLOWER_TIMES, was + _SLOWER_SECONDS)
    )
