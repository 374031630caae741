"""Says when and why the rules are getting nowhere, and what a model could choose among then."""

from typing import NamedTuple

from pytest_playtest.model import Action, Mode, Observation, Result, Situation
from pytest_playtest.policy.actions import (
    ADVANCE,
    CANCEL,
    ROAM,
    may_page,
    may_press_blindly,
    taking,
    typing,
    waiting,
)
from pytest_playtest.policy.memory import Memory, choosing
from pytest_playtest.policy.menus import PLAYER_NAME
from pytest_playtest.policy.pursuit import Move, pursue
from pytest_playtest.policy.rules import hindrances
from pytest_playtest.policy.words import Sense, sense_of

# Backstops for a loop of actions that each succeed, and for small gains that lead nowhere.
MOST_IDLE_DECISIONS = 400
LONGEST_IDLE_SECONDS = 600
LONGEST_STAGNATION_SECONDS = 1200
_MOST_OFFERED = 40
_HELD_SECONDS = 10
_LONG_HELD_SECONDS = 60


class Stall(NamedTuple):
    """A signal, and the reason for it in words."""

    signal: str
    reason: str


def overdue(observation: Observation, memory: Memory) -> Stall | None:
    """Whether the rules have gone on answering for too long without progress."""
    if memory.idle_decisions > MOST_IDLE_DECISIONS:
        return Stall("loop", f"{memory.idle_decisions} actions brought nothing new")
    idle = observation.elapsed - memory.progress_at
    stagnant = observation.elapsed - memory.story_at
    waits_for_a_time = memory.recent and "until" in memory.recent[-1].decision.action.options
    if idle > LONGEST_IDLE_SECONDS:
        return Stall("no progress", f"nothing new happened for {idle:.0f} s")
    if observation.goals and stagnant > LONGEST_STAGNATION_SECONDS and not waits_for_a_time:
        return Stall("no progress", f"the story did not move for {stagnant:.0f} s")
    return None


def is_stalled(observation: Observation, memory: Memory) -> bool:
    """Whether the run is stuck, or has been held up for long enough to look so."""
    held = observation.mode is not Mode.WORLD or memory.immobile
    idle = observation.elapsed - memory.progress_at
    return memory.stuck_since is not None or (held and idle > _HELD_SECONDS)


def doubt_about_exploring(observation: Observation, memory: Memory) -> str | None:
    """Why a spell of exploring that met no error may have seen little."""
    if not memory.atlas.visited:
        return "No player was found. If the game has one, return it from the adapter's player()."
    held_for = observation.elapsed - memory.free_at
    held = observation.mode is not Mode.WORLD or any(
        attempt.outcome.result is Result.IMMOBILE and attempt.ended > memory.free_at
        for attempt in memory.recent
    )
    if held and held_for > _LONG_HELD_SECONDS:
        return f"The player could not move for the last {held_for:.0f} s of exploring."
    return None


def why_no_answer(observation: Observation, memory: Memory) -> Stall:
    """Why no rule has anything to do."""
    if memory.immobile and observation.mode is Mode.WORLD:
        return Stall("immobile", "no direction moves the player")
    if observation.mode is not Mode.WORLD:
        return Stall("no progress", f"nothing leads on from this {observation.mode} screen")
    for hindrance in hindrances(observation, memory):
        chain = " <- ".join(hindrance.chain)
        if hindrance.attempt is None:
            return Stall("no way", chain)
        outcome = hindrance.attempt.outcome
        if outcome.result is Result.UNREACHABLE:
            return Stall("unreachable", f"{chain}: {outcome.detail}")
        if outcome.result.failed:
            return Stall("no progress", f"{chain}: {outcome.detail or outcome.result}")
        return Stall("loop", f"{chain}: doing it again brings nothing new")
    return Stall("no rule", "everything in reach has been tried")


def situation(
    observation: Observation, memory: Memory, wanted: str, signals: tuple[str, ...]
) -> Situation:
    """The state of things, for a model."""
    actions = _in_the_world if observation.mode is Mode.WORLD else _on_screen
    offered: dict[str, Action] = {}
    for action in actions(observation, memory):
        offered.setdefault(action.id, action)
    return Situation(
        observation=observation,
        wanted=wanted,
        signals=signals,
        offered=tuple(offered.values())[:_MOST_OFFERED],
        recent=tuple(memory.recent),
    )


def _in_the_world(observation: Observation, memory: Memory) -> list[Action]:
    actions = []
    for goal in observation.goals:
        if isinstance(answer := pursue(goal, observation, memory), Move):
            actions.append(answer.action)
        skill = {"at": "goto", "follow": "follow", "defeat": "fight"}.get(goal.kind, "use")
        actions += [taking(t.model_copy(update={"do": skill}), memory) for t in goal.targets[:3]]
    things = [thing for thing in observation.things if thing.present and not thing.avoid]
    things.sort(key=lambda thing: thing.distance)
    return [*actions, waiting(10), ROAM, *(taking(thing, memory) for thing in things)]


def _on_screen(observation: Observation, _memory: Memory) -> list[Action]:
    actions = [
        typing(o.id, o.label, PLAYER_NAME) if o.kind == "field" else choosing(o.id, o.label)
        for o in observation.options
        if not (o.disabled or o.hud) and sense_of(o) is not Sense.HARMFUL
    ]
    if observation.mode is Mode.DIALOGUE:
        return actions or [ADVANCE if may_page(observation) else waiting(3)]
    return (
        [*actions, CANCEL] if actions else [waiting(3), *[ADVANCE] * may_press_blindly(observation)]
    )
