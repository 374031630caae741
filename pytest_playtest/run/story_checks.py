"""Checks that are made after each action: invariants, the order of stages, and the clock."""

from collections.abc import Callable, Sequence

from pytest_playtest.core.failure import Category, Failure, Stop
from pytest_playtest.core.log import EventLog
from pytest_playtest.core.observation import Mode, Observation, Story

Predicate = Callable[[Observation], object]

_STOPPED_CLOCK_SECONDS = 120


class StoryChecks:
    """Checks one run's story as it is played, and knows which stages are endings."""

    def __init__(self, story: Story, first: Observation, log: EventLog) -> None:
        self.invariants: list[tuple[str, Predicate]] = []
        self._log = log
        self.endings = story.endings or story.stages[-1:]
        self._stages = story.stages
        self._clock = first.clock
        self._clock_still = 0.0
        self._last = first

    def broken_invariant(self, now: Observation) -> Failure | None:
        """Return a failure for the first of the test's invariants that is false."""
        for name, predicate in self.invariants:
            if not predicate(now):
                kind, cause = "invariant broken", ("cause", f'"{name}" no longer holds')
                return Failure.of(Stop.CHECK_FAILED, Category.STORY, kind, cause, subject=name)
        return None

    def skipped_stage(self, seen: Sequence[str]) -> Failure | None:
        """Return a failure if a stage was seen before the stage that must precede it."""
        order = [self._stages.index(stage) for stage in seen if stage in self._stages]
        for index, number in enumerate(order):
            # The first stages may already be over on the first frame, so they are not required.
            if number > order[0] and number - 1 not in order[:index]:
                before, stage = self._stages[number - 1 : number + 1]
                cause = f'"{stage}" came early: "{before}" had not been reached'
                kind, line = "gate does not hold", ("cause", cause)
                return Failure.of(Stop.BLOCKED, Category.STORY, kind, line, subject=cause)
        return None

    def ending(self, now: Observation) -> str | None:
        """Return the current stage if it is an ending with no goals left."""
        return now.stage if now.stage in self.endings and not now.goals else None

    def watch_the_clock(self, now: Observation) -> None:
        """Log a finding if the game's clock has stopped. Call it after each action."""
        last, self._last = self._last, now
        if now.clock != self._clock:
            self._clock, self._clock_still = now.clock, 0
        elif now.clock and last.mode is Mode.WORLD:
            was = self._clock_still
            self._clock_still += now.elapsed - last.elapsed
            if was < _STOPPED_CLOCK_SECONDS <= self._clock_still:
                time = ", ".join(f"{unit} {value:g}" for unit, value in now.clock.items())
                text = f"The clock stood at {time} for {self._clock_still:.0f} s of play."
                self._log.note("finding", text)
