"""The built-in rules in their order. The first that answers decides."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from pytest_playtest.model import Decision, Goal, Mode, Observation, Result
from pytest_playtest.policy import explore, menus
from pytest_playtest.policy.actions import (
    ADVANCE,
    CANCEL,
    PROBE,
    SURVEY,
    may_press_blindly,
    taking,
    waiting,
)
from pytest_playtest.policy.memory import Memory, Rule
from pytest_playtest.policy.pursuit import Hindrance, Move, pursue, shut_doors

RECOVERY_SECONDS = 180

# Each is (seconds, at real speed). A game may be waiting on the wall clock, so before a wait is
# called endless some real time passes too.
_WAITS_WHILE_HELD = (
    *((seconds, False) for seconds in (0.5, 1, 2, 4, 8, 15, 30, 60, 120)),
    *((seconds, True) for seconds in (1, 2, 2, 3)),
)
_WAITS_WHILE_FREE = (*((seconds, False) for seconds in (2, 30, 30, 45, 45, 45, 45)), (2, True))
_SHORT_WAITS = 3


def decide(observation: Observation, memory: Memory, rules: Sequence[Rule]) -> Decision | None:
    """The first answer, with the name of the rule that gave it."""
    for rule in rules:
        if decision := rule(observation, memory):
            name = getattr(rule, "__name__", type(rule).__name__)
            return decision if decision.rule else decision.model_copy(update={"rule": name})
    return None


def world_goals(observation: Observation, memory: Memory) -> list[Goal]:
    """The goals that are met by walking somewhere, in the order of the play style."""
    goals = [goal for goal in observation.goals if goal.kind not in ("choose", "press")]
    return [] if memory.roaming else memory.in_style(goals, observation.stage, len(goals))


def hindrances(observation: Observation, memory: Memory) -> list[Hindrance]:
    """What stands in the way of each goal that has no next action."""
    answers = [pursue(goal, observation, memory) for goal in world_goals(observation, memory)]
    found = [answer for answer in answers if isinstance(answer, Hindrance)]
    # An area that was never found may well lie beyond a door that stayed shut.
    if any(it.kind == "no way" for it in found) and (doors := shut_doors(observation, memory)):
        return [
            replace(doors[0], chain=it.chain + doors[0].chain) if it.kind == "no way" else it
            for it in found
        ]
    return found


def try_the_controls(observation: Observation, memory: Memory) -> Decision | None:
    """A walk that failed on the spot may have failed only because the player is frozen."""
    last = memory.recent[-1] if memory.recent else None
    if last is None or observation.mode is not Mode.WORLD or memory.tries(observation, PROBE):
        return None
    if last.outcome.result is Result.UNREACHABLE and last.before.position == observation.position:
        return Decision(action=PROBE, rationale="the player has not moved at all")
    return None


def follow_goal(observation: Observation, memory: Memory) -> Decision | None:
    """Take the next step toward the first goal that has one, or look for what it lacks."""
    free = observation.mode is Mode.WORLD and not memory.immobile
    unknown: Hindrance | None = None
    for goal in world_goals(observation, memory):
        # A game's own skill may play a screen that is not the world, such as a fishing bar.
        if not (free or (goal.kind == "skill" and not goal.targets)):
            continue
        answer = pursue(goal, observation, memory)
        if isinstance(answer, Move):
            return Decision(action=answer.action, rationale=" <- ".join(answer.chain), rule="goal")
        if answer and answer.kind in ("missing", "no way", "cycle"):
            unknown = unknown or answer
    if unknown is None or not free:
        return None
    decision = explore.search_room(observation, memory) if unknown.kind == "missing" else None
    decision = decision or explore.try_new_door(observation, memory)
    if decision is None and not observation.surveyed:
        decision = Decision(action=SURVEY, rationale="look for doors that are not listed")
    reason = " <- ".join((*unknown.chain, decision.rationale)) if decision else ""
    return decision and decision.model_copy(update={"rationale": reason, "rule": "search"})


def click_goal(observation: Observation, memory: Memory) -> Decision | None:
    """In a game that has never shown a player, a thing is used by clicking on it."""
    if observation.mode is not Mode.BUSY or memory.atlas.visited or not memory.waits:
        return None
    for goal in observation.goals:
        for target in goal.targets if goal.kind == "use" else ():
            action = taking(target, memory, click=True)
            if memory.tries(observation, action) < 1:
                return Decision(action=action, rationale="there is no player to walk", rule="goal")
    return None


def wait_out(observation: Observation, memory: Memory) -> Decision | None:
    """While the game holds the controls: wait, and now and then try the keys that move it on."""
    if not _is_held(observation, memory):
        return None
    last = memory.recent[-1].decision.action if memory.recent else None
    just_waited = last is not None and last.skill == "wait"
    if memory.immobile and observation.mode is Mode.WORLD and (just_waited or last == _LEARN):
        return Decision(action=PROBE, rationale="control may be back")
    if observation.mode is Mode.BUSY and just_waited and _wants_confirming(memory):
        return Decision(action=ADVANCE, rationale="an earlier choice here waited for a key too")
    unexplained = observation.mode in (Mode.BUSY, Mode.WORLD)
    if unexplained and (memory.waits >= _SHORT_WAITS or memory.immobile):
        presses = 1 + (memory.waits > 2 * _SHORT_WAITS)
        if memory.tries(observation, ADVANCE) < presses and may_press_blindly(observation):
            return Decision(action=_LEARN, rationale="the game may be waiting for a key")
        if _is_left_open(observation, memory) and memory.tries(observation, CANCEL) < 1:
            return Decision(action=CANCEL, rationale="what was opened may need closing")
    return _be_patient(memory, _WAITS_WHILE_HELD[:_SHORT_WAITS], "the game has the controls")


def explore_freely(observation: Observation, memory: Memory) -> Decision | None:
    """With no goal to follow, explore. A game between two quests is given a moment first."""
    if memory.roaming:
        return explore.explore(observation, memory)
    if observation.goals or _is_held(observation, memory):
        return None
    had_goals = any(attempt.before.goals for attempt in list(memory.recent)[-_SHORT_WAITS:])
    pause = had_goals and _be_patient(memory, _WAITS_WHILE_HELD[:2], "nothing is asked for yet")
    return pause or explore.explore(observation, memory)


def wait_longer(observation: Observation, memory: Memory) -> Decision | None:
    """Give a cutscene, a timer or a slow opponent all the time that it could want."""
    if _is_held(observation, memory):
        return _be_patient(memory, _WAITS_WHILE_HELD, "the game still has the controls")
    return None


def look_elsewhere(observation: Observation, memory: Memory) -> Decision | None:
    """The goals cannot be met as things stand, so try what else is about, for a while."""
    since = memory.stuck_since
    if since is not None and observation.elapsed - since > RECOVERY_SECONDS:
        return None
    return explore.explore(observation, memory)


def wait_and_retry(observation: Observation, memory: Memory) -> Decision | None:
    """Something may be in the way, or not ready, only for now."""
    if _is_held(observation, memory):
        return None
    waits = _WAITS_WHILE_FREE if observation.goals else _WAITS_WHILE_HELD
    return _be_patient(memory, waits, "the game may need time")


def _wants_confirming(memory: Memory) -> bool:
    """Whether the last act was a choice on a menu that has asked for a target before."""
    acts = [attempt for attempt in memory.recent if attempt.decision.action.skill != "wait"]
    if not acts or acts[-1].decision.action.skill != "choose":
        return False
    return any(
        (one.decision.action.skill, one.before.interface) == ("choose", acts[-1].before.interface)
        and (other.decision.action.skill, other.before.mode) == ("advance", Mode.BUSY)
        and not other.outcome.result.failed
        for one, other in pairwise(acts)
    )


def _is_held(observation: Observation, memory: Memory) -> bool:
    return observation.mode is not Mode.WORLD or memory.immobile


def _is_left_open(observation: Observation, memory: Memory) -> bool:
    """Whether what the last thing put on screen, such as a letter, is still there."""
    cause = memory.interaction
    if cause is not None and observation.picture not in ("", cause.before.picture):
        return True
    if cause is None or memory.reply or cause.decision.action.skill != "use":
        return False
    return bool(cause.outcome.said) and (
        observation.mode is Mode.WORLD or any(t in observation.text for t in cause.outcome.said)
    )


def _be_patient(
    memory: Memory, waits: Sequence[tuple[float, bool]], reason: str
) -> Decision | None:
    if memory.waits >= len(waits):
        return None
    seconds, real = waits[memory.waits]
    action = waiting(seconds, real=real)
    return Decision(action=action, rationale=reason + " (at real speed)" * real, rule="patience")


_LEARN = ADVANCE.model_copy(update={"options": {"learn": True}})

RULES: tuple[Rule, ...] = (
    menus.follow_routine,
    menus.pick_language,
    menus.start_new_game,
    menus.take_wanted_option,
    menus.press_wanted_key,
    try_the_controls,
    explore.take_detour,
    follow_goal,
    click_goal,
    menus.page_dialogue,
    menus.work_menu,
    wait_out,
    explore_freely,
    wait_longer,
)
RECOVERY: tuple[Rule, ...] = (look_elsewhere, wait_and_retry)
"""For when the rules are stuck, before anyone is asked."""
