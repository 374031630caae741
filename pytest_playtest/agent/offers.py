"""Lists the actions that are possible now, whether or not a rule would take them."""

from pytest_playtest.agent import actions
from pytest_playtest.agent.actions import ADVANCE, CANCEL, ROAM, taking, waiting
from pytest_playtest.agent.memory.memory import Memory
from pytest_playtest.agent.planning.goal_solver import SKILL_FOR, NextAction, pursue
from pytest_playtest.core.decisions import Action, choosing
from pytest_playtest.core.observation import Mode, Observation, Sense, Thing
from pytest_playtest.core.skills import PLAYER_NAME

_MOST_ALTERNATIVES = 24
_NEAREST_TARGETS = 3


def alternatives_to(action: Action, seen: Observation) -> list[str]:
    """Returns the ids of the other buttons and of the nearest other objects, for the trace."""
    ids = [choosing(option).id for option in seen.usable if option.sense is not Sense.HARMFUL]
    if seen.mode is Mode.WORLD:
        ids += [f"{thing.do}:{actions.label_of(thing)}" for thing in _nearest_first(seen)]
    return [name for name in dict.fromkeys(ids) if name != action.id][:_MOST_ALTERNATIVES]


def on_offer(seen: Observation, memory: Memory) -> dict[str, Action]:
    """Returns the possible actions by their ids, the likeliest first."""
    offered: dict[str, Action] = {}
    for action in _in_the_world(seen, memory) if seen.mode is Mode.WORLD else _on_screen(seen):
        if not memory.choices.is_passed_over_by(seen, action):
            offered.setdefault(action.id, action)
    return offered or {"wait": waiting(3)}


def _nearest_first(seen: Observation) -> list[Thing]:
    things = [thing for thing in seen.things if thing.present and not thing.avoid]
    return sorted(things, key=lambda thing: thing.distance)


def _in_the_world(seen: Observation, memory: Memory) -> list[Action]:
    found = []
    for goal in seen.goals:
        if isinstance(answer := pursue(goal, seen, memory), NextAction):
            found.append(answer.action)
        as_asked = {"do": SKILL_FOR.get(goal.kind, "use")}
        nearest = goal.targets[:_NEAREST_TARGETS]
        found += [taking(target.but(**as_asked), memory) for target in nearest]
    hud = [choosing(o) for o in seen.options if not o.disabled and o.sense is not Sense.HARMFUL]
    uses = [taking(thing, memory) for thing in _nearest_first(seen)]
    clicks = actions.other_clicks([use for use in uses if use.arguments.click])
    roam = [ROAM] * (seen.position is not None)
    return [*found, waiting(10), *roam, *uses, *hud, *clicks, *actions.drags_on(seen)]


def _on_screen(seen: Observation) -> list[Action]:
    found = [
        actions.typing(option, PLAYER_NAME) if option.kind == "field" else choosing(option)
        for option in seen.usable
        if option.sense is not Sense.HARMFUL
    ]
    if seen.mode is Mode.DIALOGUE:
        return found or [ADVANCE if actions.may_page(seen) else waiting(3)]
    blind_press = [ADVANCE] * actions.may_press_blindly(seen)
    return [*found, CANCEL] if found else [waiting(3), *blind_press]
