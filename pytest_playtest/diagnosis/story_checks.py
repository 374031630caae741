"""Checks made along the way that need no goal: gates, endings and the clock."""

from collections.abc import Iterator, Sequence

from pytest_playtest.core.observation import Mode, Observation, Story

_STOPPED_CLOCK_SECONDS = 120


class StoryChecks:
    """Follows one run."""

    def __init__(self, story: Story, first: Observation) -> None:
        self.endings = story.endings or story.stages[-1:]
        self._stages = story.stages
        self._clock = first.clock
        self._clock_still = 0.0
        self._last = first

    def skipped_gate(self, seen: Sequence[str]) -> str | None:
        """Words for a stage that came before the one that every player must pass first."""
        passed = [stage for stage in seen if stage in self._stages]
        for index, stage in enumerate(passed):
            place = self._stages.index(stage)
            # The first stages may be over before the first frame is.
            if index and place and self._stages[place - 1] not in passed[:index]:
                before = self._stages[place - 1]
                if place > self._stages.index(passed[0]):
                    return f'"{stage}" came early: "{before}" had not been reached'
        return None

    def ending(self, now: Observation) -> str | None:
        """The ending that the game is at, if it has nothing more to ask."""
        return now.stage if now.stage in self.endings and not now.goals else None

    def findings(self, now: Observation) -> Iterator[str]:
        """What is worth telling, though it fails nothing."""
        last, self._last = self._last, now
        if now.clock != self._clock:
            self._clock, self._clock_still = now.clock, 0
        elif now.clock and last.mode is Mode.WORLD:
            was = self._clock_still
            self._clock_still += now.elapsed - last.elapsed
            if was < _STOPPED_CLOCK_SECONDS <= self._clock_still:
                time = ", ".join(f"{unit} {value:g}" for unit, value in now.clock.items())
                yield f"The clock stood at {time} for {self._clock_still:.0f} s of play."
