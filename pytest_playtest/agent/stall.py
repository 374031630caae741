"""Says when and why the rules are getting nowhere."""

from typing import NamedTuple

from pytest_playtest.agent.memory.memory import Memory
from pytest_playtest.agent.rules.goals import hindrances
from pytest_playtest.core.observation import Mode, Observation
from pytest_playtest.core.steps import Result

# Backstops for a loop of actions that each succeed, and for small gains that lead nowhere.
MOST_IDLE_DECISIONS = 400
LONGEST_IDLE_SECONDS = 600
LONGEST_STAGNATION_SECONDS = 1200
_HELD_SECONDS = 10
_LONG_HELD_SECONDS = 60


class Stall(NamedTuple):
    """A signal, and the reason for it in words."""

    signal: str
    reason: str


def overdue(seen: Observation, memory: Memory) -> Stall | None:
    """Whether the rules have gone on answering for too long without progress."""
    if memory.progress.idle_decisions > MOST_IDLE_DECISIONS:
        return Stall("loop", f"{memory.progress.idle_decisions} actions brought nothing new")
    idle = seen.elapsed - memory.progress.progress_at
    stagnant = seen.elapsed - memory.progress.story_at
    waits_for_a_time = memory.last and memory.last.action.arguments.until
    if idle > LONGEST_IDLE_SECONDS:
        return Stall("no progress", f"nothing new happened for {idle:.0f} s")
    if seen.goals and stagnant > LONGEST_STAGNATION_SECONDS and not waits_for_a_time:
        return Stall("no progress", f"the story did not move for {stagnant:.0f} s")
    return None


def is_stalled(seen: Observation, memory: Memory) -> bool:
    """Whether the run is stuck, or has been held up for long enough to look so."""
    idle = seen.elapsed - memory.progress.progress_at
    return memory.progress.stuck_since is not None or (
        memory.is_held(seen) and idle > _HELD_SECONDS
    )


def doubt_about_exploring(seen: Observation, memory: Memory) -> str | None:
    """Why a spell of exploring that met no error may have seen little."""
    if not memory.atlas.visited:
        return "No player was found. If the game has one, return it from the adapter's player()."
    held_for = seen.elapsed - memory.progress.free_at
    held = seen.mode is not Mode.WORLD or any(
        attempt.outcome.result is Result.IMMOBILE and attempt.ended > memory.progress.free_at
        for attempt in memory.recent
    )
    if held and held_for > _LONG_HELD_SECONDS:
        return f"The player could not move for the last {held_for:.0f} s of exploring."
    return None


def why_no_answer(seen: Observation, memory: Memory) -> Stall:
    """Why no rule has anything to do."""
    if memory.immobile and seen.mode is Mode.WORLD:
        return Stall("immobile", "no direction moves the player")
    if seen.mode is not Mode.WORLD:
        return Stall("no progress", f"nothing leads on from this {seen.mode} screen")
    for hindrance in hindrances(seen, memory):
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
