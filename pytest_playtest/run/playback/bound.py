"""What happens round a step that says exactly where it can be done."""

from collections.abc import Sequence
from itertools import takewhile

from pytest_playtest.agent import stall
from pytest_playtest.agent.actions import SURVEY
from pytest_playtest.core.observation import Mode, has_a_choice
from pytest_playtest.core.steps import Action, Decision
from pytest_playtest.model.steps import Step
from pytest_playtest.run.loop import Loop
from pytest_playtest.run.playback.aiming import can_be_seen_to_fit
from pytest_playtest.run.playback.waiting import Waiting

_SECONDS_FOR_A_TALK_TO_OPEN = 3


def between_bound_steps(step: Step, loop: Loop, wait: Waiting) -> Action | Decision | None:
    """The rules see to any screen but the step's own. None when that is not going to come."""
    now = loop.now
    if now.mode is Mode.WORLD:
        if step.is_for(now) and not (now.surveyed or loop.memory.tries(now, SURVEY)):
            return SURVEY
        patience = step.within * 2 + _SECONDS_FOR_A_TALK_TO_OPEN * (step.screen is not Mode.WORLD)
        return wait.move(now) if wait.waited < patience else None
    if not stall.overdue(now, loop.memory) and (decision := loop.by_rule()):
        return decision
    return None if has_a_choice(now) else wait.move(now)


def is_a_later_ones_turn(ahead: Sequence[Step], loop: Loop) -> bool:
    """Whether the talk has come to one of these, with no effect to be had on the way there."""
    for step in takewhile(lambda it: it.prompt is not None, ahead):
        if can_be_seen_to_fit(step, loop.now, loop.memory):
            return True
        if step.checks:
            break
    return False
