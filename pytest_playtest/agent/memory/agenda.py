"""What the bot is in the middle of: a routine, or the replies that a thing was used for."""

from pytest_playtest.agent.beliefs.buttons import find
from pytest_playtest.core.observation import Mode, Observation
from pytest_playtest.core.skills import WORLD_SKILLS, RoutineStep
from pytest_playtest.core.steps import Attempt, Purpose, Result


class Agenda:
    """What is left of the current routine, and of the replies that an object was used for."""

    def __init__(self) -> None:
        self.routine: tuple[RoutineStep, ...] = ()
        self.replies: tuple[str, ...] = ()

    def follow(self, attempt: Attempt, now: Observation, last_reply: Attempt | None) -> None:
        """Updates the routine and the replies after an attempt."""
        action, result = attempt.action, attempt.outcome.result
        arguments, in_the_world = action.arguments, action.skill in WORLD_SKILLS
        if arguments.then is not None:
            # A step may work and show nothing, as picking a tool often does.
            broke_off = result.failed and result is not Result.NO_EFFECT
            self.routine = () if broke_off else arguments.then
        elif in_the_world:
            self.routine = ()
        if in_the_world or arguments.via:
            self.replies = arguments.via
        elif self.replies and (chosen := attempt.chosen):
            was_given = find([chosen], self.replies[0]) and result is not Result.COVERED
            self.replies = self.replies[1:] if was_given else self.replies
        talks_again = attempt.decision.purpose is Purpose.BLIND_PRESS and now.mode is Mode.DIALOGUE
        if talks_again and last_reply:
            # The player is frozen. A different reply might free it, and so hide the fault.
            self.replies = (last_reply.action.label,)
