"""Goes back when a recorded step has missed, and plays the last steps again with other timing.

After an edit, a press may come while the game is still busy, or adapting a walk may spoil a jump.
A person would try again. A play that kept time with the recording until the miss is not tried
again, since its timing cannot be the cause.

Invariants:
- Each try must pass every check of every step that it plays.
- If no try passes, the game is left as the first miss left it, and the verdict is about that.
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


class _Played(NamedTuple):
    progress: StepProgress
    before: Trace

    @property
    def delay(self) -> int:
        """How many frames later than in the recording it began."""
        assert self.progress.step.recorded is not None
        began = self.before[-1].frame if self.before else 0
        return began - self.progress.step.recorded.parts[0].frame


class Retries:
    """Knows the recorded steps that were played in a row, and the trace before each."""

    def __init__(self, loop: Loop, constants: Constants) -> None:
        self._loop, self._constants = loop, constants
        self.timing = Timing()
        """How steps are played now. A way that has once helped is kept."""
        self._row: list[_Played] = []
        self._end: Trace = ()
        self._frames_left = _MOST_FRAMES

    def note(self, progress: StepProgress, before: Trace) -> None:
        """Take in a step that has just been played."""
        # Going back would undo whatever else was done between two recorded steps.
        if progress.step.recorded is None or len(before) != len(self._end):
            self._row = []
        if progress.step.recorded:
            self._row.append(_Played(progress, before))
        self._end = self._loop.session.trace

    def mend(
        self, renew: Callable[[StepProgress], StepProgress], has_drifted: bool
    ) -> Objective[list[StepProgress]]:
        """For a miss of the step that was last noted. Returns the steps of a try that passed."""
        session, missed = self._loop.session, self._end
        if not self._row or session.has_ended or self._loop.settings.fail_fast:
            return []
        stage, stages, passed = session.stage, session.stages, list[StepProgress]()
        with suppress(DoesNotRepeat):
            for start, timing in self._tries(has_drifted):
                self._frames_left -= missed[-1].frame
                if self._frames_left < 0 or passed or session.has_ended:
                    break
                passed = yield from self._play_from(start, timing, renew)
            if not (passed or session.has_ended) and session.trace is not missed:
                self._loop.restore(missed)
        # Milestones count as stages, and only the walkthrough's player knows them.
        session.stage = stage
        session.stages = list(dict.fromkeys(stages + session.stages))
        self._end = session.trace
        return passed

    def _tries(self, has_drifted: bool) -> Iterator[tuple[int, Timing]]:
        """Where in the row to begin and how to play, the likeliest first."""
        row, last = self._row, len(self._row) - 1
        differing = [n for n, it in enumerate(row) if it.progress.differences]
        strayed = [n for n in range(last) if row[n].delay != row[n + 1].delay]
        first = [*strayed, last][0]
        waited = [n for n, it in enumerate(row) if it.progress.has_waited_out]
        if waited:
            yield waited[0], Timing(may_be_early=True)
        if has_drifted or row[last].delay:
            other_way = Timing(is_verbatim=not self.timing.is_verbatim)
            for start in dict.fromkeys([last, first, *(max(last - n, first) for n in _STEPS_BACK)]):
                yield start, other_way
        if has_drifted or row[last].delay or row[last].progress.has_strayed:
            yield max([*differing, last][0] - 1, 0), self.timing._replace(rest=_BUSY_FRAMES)

    def _play_from(
        self, start: int, timing: Timing, renew: Callable[[StepProgress], StepProgress]
    ) -> Objective[list[StepProgress]]:
        session, again = self._loop.session, []
        self._loop.restore(self._row[start].before)
        for played in self._row[start:]:
            again.append(_Played(renew(played.progress), session.trace))
            yield from play_recorded(again[-1].progress, self._constants, timing=timing)
            if again[-1].progress.miss:
                return []
        self._row[start:], self.timing = again, timing._replace(rest=0)
        return [it.progress for it in again]
