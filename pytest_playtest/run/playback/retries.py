"""Retries a failed recorded step: goes back, and plays the last steps again with other timing.

After an edit, a press may come while the game is still busy, or adapting a walk may spoil a jump. A
playback that kept time with the recording is not retried, since timing cannot be the cause.

Invariants:
- Each retry must pass every check of every step that it plays.
- If no retry passes, the game is left as the first failure left it, and the verdict is about that.
"""

from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import NamedTuple

from pytest_playtest.core.observation import FPS
from pytest_playtest.core.trace import Trace
from pytest_playtest.engine.session import DoesNotRepeat
from pytest_playtest.model.parts import Constants
from pytest_playtest.run.loop import Loop, Objective
from pytest_playtest.run.playback.progress import StepProgress
from pytest_playtest.run.playback.recorded_steps import Timing, play_recorded

# Each try starts the game anew, so all of a run's tries together replay at most this much.
_MOST_FRAMES = 40 * 60 * FPS
_BUSY_FRAMES = 300
_STEPS_BACK = (2, 6)


class _PlayedStep(NamedTuple):
    progress: StepProgress
    before: Trace

    @property
    def delay(self) -> int:
        """How many frames later than in the recording the step began."""
        assert self.progress.step.recorded is not None
        began = self.before[-1].frame if self.before else 0
        return began - self.progress.step.recorded.parts[0].frame


class Retries:
    """Remembers the latest unbroken series of recorded steps, and retries it after a failure."""

    def __init__(self, loop: Loop, constants: Constants) -> None:
        self._loop, self._constants = loop, constants
        self.timing = Timing()
        """How steps are played now. A timing that has once helped is kept."""
        self._series: list[_PlayedStep] = []
        self._end: Trace = ()
        self._frames_left = _MOST_FRAMES

    def note(self, progress: StepProgress, before: Trace) -> None:
        """Remembers a step that has just been played, and the trace from before it."""
        # Going back would undo whatever else was done between two recorded steps.
        if progress.step.recorded is None or len(before) != len(self._end):
            self._series = []
        if progress.step.recorded:
            self._series.append(_PlayedStep(progress, before))
        self._end = self._loop.session.trace

    def retry(
        self, renew: Callable[[StepProgress], StepProgress], has_drifted: bool
    ) -> Objective[list[StepProgress]]:
        """Retries the last noted step. Returns the steps of a retry that passed, if any."""
        session, failed = self._loop.session, self._end
        if not self._series or session.has_ended or self._loop.settings.fail_fast:
            return []
        stage, stages, passed = session.stage, session.stages, list[StepProgress]()
        with suppress(DoesNotRepeat):
            for start, timing in self._tries(has_drifted):
                self._frames_left -= failed[-1].frame
                if self._frames_left < 0 or passed or session.has_ended:
                    break
                passed = yield from self._play_from(start, timing, renew)
            if not (passed or session.has_ended) and session.trace is not failed:
                self._loop.restore(failed)
        # Milestones count as stages, and only the walkthrough's player knows them.
        session.stage = stage
        session.stages = list(dict.fromkeys(stages + session.stages))
        self._end = session.trace
        return passed

    def _tries(self, has_drifted: bool) -> Iterator[tuple[int, Timing]]:
        """Yields the index to restart from and the timing of each retry, the likeliest first."""
        series, last = self._series, len(self._series) - 1
        differing = [n for n, it in enumerate(series) if it.progress.differences]
        strayed = [n for n in range(last) if series[n].delay != series[n + 1].delay]
        first = [*strayed, last][0]
        waited = [n for n, it in enumerate(series) if it.progress.has_waited_out]
        if waited:
            yield waited[0], Timing(may_be_early=True)
        if has_drifted or series[last].delay:
            other_timing = Timing(is_verbatim=not self.timing.is_verbatim)
            for start in dict.fromkeys([last, first, *(max(last - n, first) for n in _STEPS_BACK)]):
                yield start, other_timing
        if has_drifted or series[last].delay or series[last].progress.has_strayed:
            yield max([*differing, last][0] - 1, 0), self.timing._replace(rest=_BUSY_FRAMES)

    def _play_from(
        self, start: int, timing: Timing, renew: Callable[[StepProgress], StepProgress]
    ) -> Objective[list[StepProgress]]:
        session, again = self._loop.session, []
        self._loop.restore(self._series[start].before)
        for played in self._series[start:]:
            again.append(_PlayedStep(renew(played.progress), session.trace))
            yield from play_recorded(again[-1].progress, self._constants, timing=timing)
            if again[-1].progress.miss:
                return []
        self._series[start:], self.timing = again, timing._replace(rest=0)
        return [it.progress for it in again]
