"""The rule for buttons that stay on screen: press each, and swing it at what ignored the bot."""

from pytest_playtest.agent.actions import taking
from pytest_playtest.agent.chooser import Proposals, propose
from pytest_playtest.agent.memory.memory import Memory
from pytest_playtest.agent.rules.screens import times_chosen
from pytest_playtest.core.lexicon import plain
from pytest_playtest.core.observation import Observation, Option, Sense
from pytest_playtest.core.skills import Arguments
from pytest_playtest.core.steps import Attempt, Purpose, Result, choosing

_KINDS_PER_TOOL = 3
_NEAR_SECONDS = 3
_MOST_BLOWS = 8


def take_tool(seen: Observation, memory: Memory) -> Proposals:
    """Press a button of the HUD that an explorer has never tried."""
    for option in _untried_hud(seen, memory, Sense.OTHER) if memory.roaming else ():
        if plain(option.label):
            yield propose(choosing(option), "it stays on screen, and may be a tool", Purpose.TOOL)


def press_hud(seen: Observation, memory: Memory) -> Proposals:
    """A button beside the world may be the way on, as in a shop that opens on approach."""
    for option in _untried_hud(seen, memory, Sense.START, Sense.CONFIRM, Sense.OTHER, Sense.ATTACK):
        yield propose(choosing(option), "it is on screen, and has not been tried")


def strike(seen: Observation, memory: Memory) -> Proposals:
    """Swing the tool last taken at a few kinds of thing nearby, and again while that tells."""
    blows = _blows_with_this_tool(memory)
    if blows is None:
        return
    targets = [blow.action.target for blow in blows]
    kinds = {thing.kind for blow in blows for thing in blow.offers}
    things = [t for t in seen.things if t.discovered and t.to is None and not t.avoid]
    yielded = blows and blows[-1].outcome.result is Result.DONE
    if yielded and targets.count(targets[-1]) < _MOST_BLOWS:
        for thing in things:
            if thing.id == targets[-1]:
                action = taking(thing, memory).given(Arguments(strike=True))
                yield propose(action, "the last blow did something")
    used = [thing for thing in things if memory.tally.of(thing).ever]
    silent = {t.kind for t in used if (seen.area, t.id) not in memory.encounters.responsive} - kinds
    for thing in sorted(things, key=lambda thing: thing.distance):
        if thing.kind in silent and thing.distance < _NEAR_SECONDS and len(kinds) < _KINDS_PER_TOOL:
            action = taking(thing, memory).given(Arguments(strike=True))
            yield propose(action, "its kind may answer to this tool")


def _untried_hud(seen: Observation, memory: Memory, *senses: Sense) -> list[Option]:
    buttons = (it for it in seen.options if it.hud and it.kind == "button" and not it.disabled)
    return [it for it in buttons if it.sense in senses and not times_chosen(seen, memory, it)]


def _blows_with_this_tool(memory: Memory) -> list[Attempt] | None:
    """Oldest first. None if no tool was taken lately."""
    blows: list[Attempt] = []
    for attempt in reversed(memory.recent):
        if attempt.decision.purpose is Purpose.TOOL:
            return blows[::-1]
        if attempt.action.arguments.strike:
            blows.append(attempt)
    return None
