"""The rules for menus: into the game, or back to it."""

from pytest_playtest.agent.actions import ADVANCE, CANCEL, PROBE, may_press_blindly, waiting
from pytest_playtest.agent.chooser import Proposals, propose
from pytest_playtest.agent.memory.memory import Memory
from pytest_playtest.agent.memory.tally import key_of
from pytest_playtest.agent.rules.dragging import hand_in, try_drags
from pytest_playtest.agent.rules.options import (
    fields_on,
    fill_in,
    may_probe,
    submit,
    times_chosen,
    worth_choosing,
)
from pytest_playtest.core.observation import Mode, Observation, Option, Sense
from pytest_playtest.core.steps import Purpose, choosing

# A button is tried once for each of these before a worse one is tried at all.
_ON_THE_WAY_IN = {
    Sense.START: 0.0,
    Sense.CONFIRM: 0.2,
    Sense.ATTACK: 0.2,
    Sense.RESUME: 0.3,
    Sense.OTHER: 0.5,
    Sense.SAVE: 0.6,
    Sense.CLOSE: 1.7,
    Sense.ASIDE: 2.8,
}
_LOADING = (0.5, 1, 2)
_OPPONENTS_TURN = (0.5, 1, 2, 4, 8)


def work_menu(seen: Observation, memory: Memory) -> Proposals:
    """Get through a menu that no goal speaks of."""
    if seen.mode is not Mode.MENU:
        return
    if memory.tally.waits < len(_LOADING) and _is_what_is_left(seen, memory):
        pause = waiting(_LOADING[memory.tally.waits])
        yield propose(pause, "the next screen may be on its way", Purpose.PATIENCE)
    if not memory.agenda.routine and may_probe(seen, memory):
        yield propose(PROBE, "these buttons may be there all the time")
    yield from _take_turns(seen, memory)
    yield from fill_in(seen, memory)
    if not seen.goals:
        yield from hand_in(seen, memory)
        yield from try_drags(seen, memory) if any(it.draggable for it in seen.options) else ()
    # A switch that has been flipped once has nothing more to show.
    options = [
        option
        for option in worth_choosing(seen, memory)
        if option.kind != "setting" or not times_chosen(seen, memory, option)
    ]
    if seen.position is not None:
        yield from _leave(seen, memory, options)
    options.sort(key=lambda option: _reluctance(seen, memory, option))
    if options and fields_on(seen) and options[0].sense in (Sense.CLOSE, Sense.ASIDE):
        yield from submit(seen, memory)
    yield from (propose(choosing(option), "it is the likeliest way on") for option in options)
    yield from submit(seen, memory)
    for key in (ADVANCE, CANCEL) if may_press_blindly(seen) else (CANCEL,):
        if seen.usable and memory.tries(seen, key) < 1:
            yield propose(key, "no button leads on")


def _is_what_is_left(seen: Observation, memory: Memory) -> bool:
    """Whether a choice led to another place, and these buttons merely outlasted its menu."""
    acts = (attempt for attempt in reversed(memory.recent) if attempt.action.skill != "wait")
    last = next(acts, None)
    if last is None or last.action.skill != "choose" or not (last.effect.stage or last.effect.area):
        return False
    return {option.name for option in seen.usable} < {option.name for option in last.before.usable}


def _take_turns(seen: Observation, memory: Memory) -> Proposals:
    """In a fight, keep attacking, and sit out the opponent's turn."""
    blow = next((o for o in seen.options if o.sense is Sense.ATTACK and not o.hud), None)
    usable, waits = worth_choosing(seen, memory), memory.tally.waits
    is_curious = memory.roaming and any(not times_chosen(seen, memory, o) for o in usable)
    if blow is None or is_curious:
        return
    if blow in usable:
        yield propose(choosing(blow), "a fight is won by attacking")
    elif waits < len(_OPPONENTS_TURN):
        pause = waiting(_OPPONENTS_TURN[waits])
        yield propose(pause, "it may be the opponent's turn", Purpose.PATIENCE)


def _leave(seen: Observation, memory: Memory, options: list[Option]) -> Proposals:
    """Close a screen that is open over the world. An explorer first tries all that is on it."""
    is_curious = memory.roaming or not seen.goals or memory.headway.stuck_since is not None
    for option in options if is_curious else ():
        is_dull = option.sense in (Sense.CLOSE, Sense.ASIDE, Sense.SAVE)
        if not (is_dull or times_chosen(seen, memory, option)):
            yield propose(choosing(option), "it has not been tried")
    for sense in (Sense.CLOSE, Sense.RESUME, Sense.CONFIRM):
        for option in options:
            if option.sense is sense:
                yield propose(choosing(option), "it leads back to the world")
    if options and memory.tries(seen, CANCEL) < 1:
        yield propose(CANCEL, "nothing on this screen is wanted")
    paged = memory.tally.last.get(key_of(seen, ADVANCE))
    untried = not (paged and paged.outcome.result.failed) and memory.tries(seen, ADVANCE) < 1
    unfocused = not any(option.focused for option in seen.options)
    if options and untried and unfocused and seen.goals and may_press_blindly(seen):
        yield propose(ADVANCE, "the buttons may be a toolbar beside some text")


def _reluctance(seen: Observation, memory: Memory, option: Option) -> float:
    penalty = _ON_THE_WAY_IN[Sense.ASIDE if option.kind == "setting" else option.sense]
    return times_chosen(seen, memory, option) + penalty - 0.05 * option.focused
