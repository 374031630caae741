"""Plays the lines of a session in the same way as the saved test will."""

from collections.abc import Hashable, Sequence
from contextlib import suppress
from pathlib import Path

from pytest_playtest.core.decisions import Result
from pytest_playtest.core.text import without_digits
from pytest_playtest.model.parts import FailReason
from pytest_playtest.model.steps import Step, Verb, Walkthrough
from pytest_playtest.run.loop import Loop, Objective
from pytest_playtest.run.playback.player import WalkthroughPlayer
from pytest_playtest.run.playback.progress import StepProgress
from pytest_playtest.workflows.session.view import View

NEW_LINE_TIMEOUT_SECONDS = 10

_MISSES = {Result.IMMOBILE: FailReason.HELD, Result.COVERED: FailReason.COVERED}
_LONG_VERBS = (Verb.REPEAT, Verb.FIGHT, Verb.FOLLOW)


class LinePlayer(WalkthroughPlayer):
    """The player of a walkthrough that grows while it is played.

    It gives up on a new line sooner than a test would, but it shortens no action. So a line that
    passes here takes exactly the same actions in the test.
    """

    def __init__(self, loop: Loop, file: Path, walkthrough: Walkthrough) -> None:
        super().__init__(loop, file, walkthrough)
        self.count = 0
        """How many steps and milestones have passed."""
        self.latest: StepProgress | None = None
        self.before_the_last_input = View.of(loop.session, has_things=False)
        self.has_waited_at_buttons = False
        """Whether other buttons were showing while the latest step waited for its target."""
        self.has_timed_out = False
        self._last_input: Step | None = None
        self._is_new = False
        self._since_the_milestone: list[StepProgress] = []
        loop.begin("the session's lines")

    def add(self, steps: Sequence[Step], *, is_new: bool) -> None:
        """Make these steps the next to be played. All earlier steps must have passed."""
        self.walkthrough = self.walkthrough.but(steps=(*self.walkthrough.steps, *steps))
        self._steps, self._script, self.leads, self._is_new = (*steps,), self._play(), True, is_new
        inputs = [it for it in steps if it.verb not in (Verb.WAIT, Verb.MILESTONE)]
        self._last_input = inputs[-1] if inputs else None

    def _do(self, progress: StepProgress) -> Objective[None]:
        step, loop = progress.step, self._loop
        if step is self._last_input:
            self.before_the_last_input = View.of(loop.session, has_things=False)
        self.latest, self.has_waited_at_buttons = progress, False
        has_timeout = self._is_new and not step.within and step.verb not in _LONG_VERBS
        objective, waited, screens = super()._do(progress), 0.0, set[Hashable]()
        with suppress(StopIteration):
            decision = next(objective)
            while True:
                is_a_wait, began = decision.action.skill == "wait", loop.now
                if has_timeout and is_a_wait and waited >= NEW_LINE_TIMEOUT_SECONDS:
                    break
                self.has_waited_at_buttons |= is_a_wait and bool(began.usable) and not progress.aim
                attempt = yield decision
                screen = (loop.now.mode, loop.now.area, without_digits(loop.now.text))
                waited += is_a_wait * (loop.now.elapsed - began.elapsed)
                waited *= screen in screens  # A screen not seen before restarts the timeout.
                screens.add(screen)
                decision = objective.send(attempt)
            self.has_timed_out, progress.miss = True, self._why_not(progress)

    def _why_not(self, progress: StepProgress) -> FailReason:
        if progress.last and progress.troubles and not progress.done:
            return _MISSES.get(progress.last.outcome.result, FailReason.BLOCKED)
        is_done = progress.done > 0 or progress.step.verb is Verb.WAIT
        return self._bot.why_not(progress, is_done=is_done)

    def _verify_milestone(self, milestone: str, since: list[StepProgress]) -> Objective[None]:
        yield from super()._verify_milestone(milestone, self._since_the_milestone)

    def _log_healing(self, progress: StepProgress) -> None:
        super()._log_healing(progress)
        self._since_the_milestone.append(progress)
        self.count += 1

    def _pass(self, milestone: str) -> None:
        super()._pass(milestone)
        self._loop.begin(milestone)
        self._since_the_milestone = []
        self.count += 1
