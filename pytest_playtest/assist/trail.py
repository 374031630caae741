"""Remembers what was done since a stuck point, in case it turns out to be worth keeping."""

from pytest_playtest.assist.learned import Lesson, Step, without_wrong_tries
from pytest_playtest.core.observation import Mode, Observation, has_a_choice
from pytest_playtest.core.steps import Attempt, Decision, Situation


class Trail:
    """The choices that led up to now."""

    def __init__(self, situation: Situation) -> None:
        self._wanted = situation.wanted
        self._taken: list[tuple[Observation, Decision]] = []
        if situation.observation.mode is Mode.WORLD:
            return
        # The answers that the rules gave earlier in this conversation count towards its result.
        for attempt in reversed(situation.recent):
            if attempt.before.stage != situation.observation.stage:
                break
            if not (attempt.outcome.result.failed or _only_passed_the_time(attempt)):
                self._taken.insert(0, (attempt.before, attempt.decision))
            if attempt.before.mode is Mode.WORLD:
                break

    def add(self, seen: Observation, decision: Decision) -> None:
        """Note a decision that is about to be carried out."""
        self._taken.append((seen, decision))

    def forget_failure(self, situation: Situation) -> bool:
        """Take the latest decision off again if it came to nothing, and say whether it did."""
        if not self._taken:
            return False
        seen, decision = self._taken[-1]
        for attempt in reversed(situation.recent):
            if (attempt.before.frame, attempt.action) == (seen.frame, decision.action):
                if attempt.outcome.result.failed:
                    self._taken.pop()
                return attempt.outcome.result.failed
        return False

    def lesson(self, led_to: str) -> Lesson | None:
        """The trail as a plan, less the paging that the rules do anyway."""
        taken = [
            (seen, decision.action)
            for seen, decision in self._taken
            if has_a_choice(seen) or decision.action.skill not in ("advance", "wait", "choose")
        ]
        if not taken:
            return None
        steps = without_wrong_tries([Step.of(seen, action) for seen, action in taken])
        start = taken[0][0]
        return Lesson(
            wanted=self._wanted, stage=start.stage, area=start.area, steps=steps, led_to=led_to
        )


def _only_passed_the_time(attempt: Attempt) -> bool:
    """At a question nothing but its replies is on offer, so no plan could do the same."""
    is_idle = attempt.action.skill in ("advance", "probe", "survey", "wait")
    return is_idle and attempt.before.mode is not Mode.WORLD
