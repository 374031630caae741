"""Lists the actions that are possible now, whether or not a rule would take them."""

from pytest_playtest.agent.actions import (
    ADVANCE,
    CANCEL,
    ROAM,
    drags_on,
    label_of,
    may_page,
    may_press_blindly,
    other_clicks,
    taking,
    typing,
    waiting,
)
from pytest_playtest.agent.memory.memory import Memory
from pytest_playtest.agent.planning.pursuit import SKILL_FOR, Move, pursue
from pytest_playtest.core.observation import Mode, Observation, Sense, Thing
from pytest_playtest.core.skills import PLAYER_NAME
from pytest_playtest.core.steps import Action, choosing

_MOST_ALTERNATIVES = 24
_NEAREST_TARGETS = 3


def alternatives_to(action: Action, seen: Observation) -> list[str]:
    """Returns the ids of the other buttons and of the nearest other objects, for the trace."""
    ids = [choosing(option).id for option in seen.usable if option.sense is not Sense.HARMFUL]
    if seen.mode is Mode.WORLD:
        ids += [f"{thing.do}:{label_of(thing)}" for thing in _at_hand(seen)]
    return [name for name in dict.fromkeys(ids) if name != action.id][:_MOST_ALTERNATIVES]


def on_offer(seen: Observation, memory: Memory) -> dict[str, Action]:
    """Returns the possible actions by their ids, the likeliest first."""
    offered: dict[str, Action] = {}
    for action in _in_the_world(seen, memory) if seen.mode is Mode.WORLD else _on_screen(seen):
        if not memory.choices.is_passed_over_by(seen, action):
            offered.setdefault(action.id, action)
    return offered or {"wait": waiting(3)}


def _at_hand(seen: Observation) -> list[Thing]:
    things = [thing for thing in seen.things if thing.present and not thing.avoid]
    return sorted(things, key=lambda thing: thing.distance)


def _in_the_world(seen: Observation, memory: Memory) -> list[Action]:
    actions = []
    for goal in seen.goals:
        if isinstance(answer := pursue(goal, seen, memory), Move):
            actions.append(answer.action)
        as_asked = {"do": SKILL_FOR.get(goal.kind, "use")}
        nearest = goal.targets[:_NEAREST_TARGETS]
        actions += [taking(target.but(**as_asked), memory) for target in nearest]
    hud = [choosing(o) for o in seen.options if not o.disabled and o.sense is not Sense.HARMFUL]
    uses = [taking(thing, memory) for thing in _at_hand(seen)]
    clicks = other_clicks([use for use in uses if use.arguments.click])
    roam = [ROAM] * (seen.position is not None)
    return [*actions, waiting(10), *roam, *uses, *hud, *clicks, *drags_on(seen)]


def _on_screen(seen: Observation) -> list[Action]:
    actions = [
        typing(option, PLAYER_NAME) if option.kind == "field" else choosing(option)
        for option in seen.usable
        if option.sense is not Sense.HARMFUL
    ]
    if seen.mode is Mode.DIALOGUE:
        return actions or [ADVANCE if may_page(seen) else waiting(3)]
    return [*actions, CANCEL] if actions else [waiting(3), *[ADVANCE] * may_press_blindly(seen)]
