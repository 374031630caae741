"""Checks made along the way that need no goal: invariants, gates, endings and the clock."""

from collections.abc import Callable, Sequence

from pytest_playtest.core.failure import Category, Failure, Stop
from pytest_playtest.core.log import EventLog
from pytest_playtest.core.observation import Mode, Observation, Story

Predicate = Callable[[Observation], object]

_STOPPED_CLOCK_SECONDS = 120


class StoryChecks:
    """Follows one run."""

    def __init__(self, story: Story, first: Observation, log: EventLog) -> None:
        self.invariants: list[tuple[str, Predicate]] = []
        self._log = log
        self.endings = story.endings or story.stages[-1:]
        self._stages = story.stages
        self._clock = first.clock
        self._clock_still = 0.0
        self._last = first

    def broken_invariant(self, now: Observation) -> Failure | None:
        """The first of the test's invariants that does not hold."""
        for name, holds in self.invariants:
            if not holds(now):
                kind, cause = "invariant broken", ("cause", f'"{name}" no longer holds')
                return Failure.of(Stop.CHECK_FAILED, Category.STORY, kind, cause, subject=name)
        return None

    def skipped_gate(self, seen: Sequence[str]) -> Failure | None:
        """A stage that came before the one that every player must pass first."""
        places = [self._stages.index(stage) for stage in seen if stage in self._stages]
        for index, place in enumerate(places):
            # The first stages may be over before the first frame is.
            if place > places[0] and place - 1 not in places[:index]:
                before, stage = self._stages[place - 1 : place + 1]
                cause = f'"{stage}" came early: "{before}" had not been reached'
                kind = "gate does not hold"
                return Failure.of(
                    Stop.BLOCKED, Category.STORY, kind, ("cause", cause), subject=cause
                )
        return None

    def ending(self, now: Observation) -> str | None:
        """The ending that the game is at, if it has nothing more to ask."""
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
