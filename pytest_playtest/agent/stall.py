"""Detects that the rules are making no progress, and says why."""

from typing import NamedTuple

from pytest_playtest.agent.memory.memory import Memory
from pytest_playtest.agent.rules.goals import obstacles
from pytest_playtest.core.decisions import Result
from pytest_playtest.core.observation import Mode, Observation

# These limits stop loops of actions that each succeed, and small gains that lead nowhere.
MOST_IDLE_DECISIONS = 400
LONGEST_IDLE_SECONDS = 600
LONGEST_CIRCLING_SECONDS = 300
LONGEST_STAGNATION_SECONDS = 1200
_HELD_SECONDS = 10  # Controls that are locked for less than this are not worth reporting.


class Stall(NamedTuple):
    """A kind of stall, and the reason for it in words."""

    signal: str
    reason: str


def overdue(seen: Observation, memory: Memory) -> Stall | None:
    """Returns a stall if the rules have kept proposing actions for too long without progress."""
    progress, last = memory.progress, memory.last
    if progress.idle_decisions > MOST_IDLE_DECISIONS:
        return Stall("loop", f"{progress.idle_decisions} actions brought nothing new")
    idle, stagnant = seen.elapsed - progress.progress_at, seen.elapsed - progress.story_at
    waits_for_a_time = last and last.action.arguments.until
    # Waits, trials and recoveries end by themselves, and replaying after a death is slow.
    has_worked = last and not (last.outcome.result.failed or last.action.skill == "wait")
    is_excused = progress.is_replaying or progress.stuck_since or (last and last.action.is_trial)
    is_circling = has_worked and not is_excused
    if idle > (LONGEST_CIRCLING_SECONDS if is_circling else LONGEST_IDLE_SECONDS):
        return Stall("no progress", f"nothing new happened for {idle:.0f} s")
    if seen.goals and stagnant > LONGEST_STAGNATION_SECONDS and not waits_for_a_time:
        return Stall("no progress", f"the story did not move for {stagnant:.0f} s")
    return None


def has_entered(memory: Memory) -> bool:
    """Whether the bot has seen a player, a clickable object or a line of dialogue."""
    return memory.history.has_talked_or_started or bool(memory.areas.visited)


def held_for(seen: Observation, memory: Memory) -> float:
    """Returns how long the controls have been locked with nothing new shown, or 0 if briefly."""
    since = memory.progress.free_at
    lately = (it.outcome.result for it in memory.recent if it.ended > since)
    is_played_by_buttons = seen.position is None and seen.usable and has_entered(memory)
    is_held = (Result.IMMOBILE in lately or memory.is_held(seen)) and not is_played_by_buttons
    return seen.elapsed - since if is_held and seen.elapsed - since > _HELD_SECONDS else 0


def why_no_answer(seen: Observation, memory: Memory) -> Stall:
    """Returns the stall that explains why no rule proposes anything."""
    if memory.immobile and seen.mode is Mode.WORLD:
        return Stall("immobile", "no direction moves the player")
    if seen.mode is not Mode.WORLD:
        return Stall("no progress", f"nothing leads on from this {seen.mode} screen")
    for obstacle in obstacles(seen, memory):
        chain = " <- ".join(obstacle.chain)
        if obstacle.attempt is None:
            return Stall("no way", chain)
        outcome = obstacle.attempt.outcome
        if outcome.result.failed:
            signal = "unreachable" if outcome.result is Result.UNREACHABLE else "no progress"
            return Stall(signal, f"{chain}: {outcome.detail or outcome.result}")
        return Stall("loop", f"{chain}: doing it again brings nothing new")
    return Stall("no rule", "everything in reach has been tried")
