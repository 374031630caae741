"""Compares a run with an earlier baseline run."""

import re
from collections.abc import Iterable, Iterator
from textwrap import indent

from pytest_playtest.core.failure import ScriptError
from pytest_playtest.core.text import clock, listed, one_line
from pytest_playtest.report.record import RunRecord, where

_SLOWER_TIMES = 1.5
_SLOWER_SECONDS = 10
_MOST_LINES = 20


class Comparison:
    """The differences of a run from its baseline, each as a line of text that is safe to print."""

    def __init__(self, before: RunRecord, after: RunRecord) -> None:
        self._before, self._after = before, after
        self.new_errors = _lines(_new_errors(before, after))
        self.gained = _lines(name for name in after.stages if name not in before.stages)
        self.slower = _lines(_slower(before, after))
        self.new_stuck_points = _lines(
            f"{clock(stuck.elapsed)} at {stuck.stage}: {stuck.signal}: {stuck.reason}"
            for kind, stuck in after.stuck_kinds.items()
            if kind not in before.stuck_kinds
        )
        was, now = (run.coverage.endings if run.coverage else () for run in (before, after))
        self.losses = {
            "stages lost": _lines(name for name in before.stages if name not in after.stages),
            "endings lost": _lines(name for name in was if name not in now),
            "new errors": self.new_errors,
        }
        """The differences that fail a run, under their titles."""
        self.failed = any(self.losses.values())
        self.changed = self.failed or bool(self.gained or self.slower or self.new_stuck_points)

    @property
    def text(self) -> str:
        """The comparison for a terminal."""
        lines = [f"before  {_describe(self._before)}", f"after   {_describe(self._after)}"]
        for title, items in (
            *self.losses.items(),
            ("stages gained", self.gained),
            ("much slower stages", self.slower),
            ("new stuck points", self.new_stuck_points),
        ):
            if items:
                lines += [f"{title}:", indent(listed(items, _MOST_LINES), "  ")]
        if not self.changed:
            lines.append("same stages at about the same pace; no new stuck point or error")
        return "\n".join(lines)


def _lines(texts: Iterable[str]) -> tuple[str, ...]:
    return tuple(map(one_line, texts))


def _describe(record: RunRecord) -> str:
    from pytest_playtest.report.sections import furthest, verdict

    run = record.summary()
    return one_line(
        f"{run.run_id}: {verdict(run).lower()} ({run.stop}), seed {run.seed}, "
        f"got to {furthest(record)} in {clock(run.game_seconds)}"
    )


def _new_errors(before: RunRecord, after: RunRecord) -> Iterator[str]:
    known = {_identity(errored.error) for errored in (*before.errors, *before.allowed_errors)}
    for errored in after.errors:
        if _identity(errored.error) not in known:
            yield f"{where(errored.error)}: {errored.error.message}"


def _identity(error: ScriptError) -> tuple[str, str]:
    # Lines move when a script is edited, and the engine numbers its objects anew in each run.
    return error.file, re.sub(r"(?<=[#@])-?\d+", "", error.message)


def _slower(before: RunRecord, after: RunRecord) -> Iterator[str]:
    for name, stage in before.stages.items():
        # The baseline was cut off in its last stage, so its time there cannot be compared.
        if name in after.stages and stage is not before.stage:
            was, now = stage.seconds, after.stages[name].seconds
            if now >= max(was * _SLOWER_TIMES, was + _SLOWER_SECONDS):
                yield f"{name}: {was:,.1f} s -> {now:,.1f} s"
