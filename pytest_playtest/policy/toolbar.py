"""The rule for buttons that stay on screen: press each, and swing it at what ignored the bot."""

from pytest_playtest.model import Attempt, Decision, Observation, Result
from pytest_playtest.policy.actions import taking
from pytest_playtest.policy.memory import Memory, choosing, key_for, key_of
from pytest_playtest.policy.words import Sense, plain, sense_of

_KINDS_PER_TOOL = 3
_NEAR_SECONDS = 3
_MOST_BLOWS = 8


def take_tool(observation: Observation, memory: Memory) -> Decision | None:
    """Press a button of the HUD that an explorer has never tried."""
    if not memory.roaming:
        return None
    for option in observation.options:
        action = choosing(option.id, option.label).model_copy(update={"options": {"tool": True}})
        is_tool = option.hud and option.kind == "button" and sense_of(option) is Sense.OTHER
        is_new = not memory.times(key_of(observation, action))
        if is_tool and is_new and plain(option.label) and not option.disabled:
            return Decision(action=action, rationale="it stays on screen, and may be a tool")
    return None


def strike(observation: Observation, memory: Memory) -> Decision | None:
    """Swing the tool last taken at a few kinds of thing nearby, and again while that tells."""
    blows = _blows_with_this_tool(memory)
    if blows is None:
        return None
    targets = [blow.decision.action.target for blow in blows]
    kinds = {t.kind for blow in blows for t in blow.before.things if t.id in targets}
    things = [t for t in observation.things if t.discovered and t.to is None and not t.avoid]
    yielded = blows and blows[-1].outcome.result is Result.DONE
    if yielded and targets.count(targets[-1]) < _MOST_BLOWS:
        for thing in things:
            if thing.id == targets[-1]:
                action = taking(thing, memory, strike=True)
                return Decision(action=action, rationale="the last blow did something")
    used = [thing for thing in things if memory.times(key_for(thing))]
    deaf = {t.kind for t in used if (observation.area, t.id) not in memory.responsive} - kinds
    for thing in sorted(things, key=lambda thing: thing.distance):
        if thing.kind in deaf and thing.distance < _NEAR_SECONDS and len(kinds) < _KINDS_PER_TOOL:
            action = taking(thing, memory, strike=True)
            return Decision(action=action, rationale="its kind may answer to this tool")
    return None


def _blows_with_this_tool(memory: Memory) -> list[Attempt] | None:
    """Oldest first. None if no tool was taken lately."""
    blows: list[Attempt] = []
    for attempt in reversed(memory.recent):
        if "tool" in attempt.decision.action.options:
            return blows[::-1]
        if "strike" in attempt.decision.action.options:
            blows.append(attempt)
    return None
