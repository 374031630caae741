"""The rules for finding things out: each distinct thing and each door, the new before the known."""

from collections import Counter
from collections.abc import Iterator

from pytest_playtest.model import Action, Decision, Mode, Observation, Thing
from pytest_playtest.policy.actions import ROAM, SURVEY, taking
from pytest_playtest.policy.memory import Memory, key_for, key_of
from pytest_playtest.policy.pursuit import Move, approach
from pytest_playtest.policy.toolbar import strike, take_tool

_SMALL_ROOM = 3
_DETOURS_PER_STAGE = 2
_DETOUR_SECONDS = 12
# After this many of a kind did nothing, the rest of that kind are scenery.
_DULL_COPIES = 3
_TRIED_BEFORE = 3
_DOOR_TRIES = 2
_PATIENCE_SECONDS = 25
_DETOUR_FACTOR = 3
_THREAT_SECONDS = 3
_MOST_BOUTS = 6


def try_new_door(observation: Observation, memory: Memory) -> Decision | None:
    """Head for the nearest door that leads somewhere not yet seen."""
    atlas = memory.atlas

    def is_new(area: str) -> bool:
        return area not in atlas.visited

    def is_usable(door: Thing) -> bool:
        known = not is_new(atlas.destination(door) or "")
        key = key_for(door)
        # What is called a door may only swing open, and is not worth a walk after each small gain.
        promising = memory.is_fresh(key) and memory.times_lately(key) < _DOOR_TRIES
        return not door.avoid and door not in shunned and (known or promising)

    def is_open(door: Thing) -> bool:
        return is_usable(door) and _can_afford(door, observation)

    shunned: list[Thing] = []
    for will_do in (is_open, is_usable):
        while door := atlas.last_door(is_new, will_do):
            answer = approach(door, observation, memory)
            if isinstance(answer, Move):
                reason = " <- ".join((f"see what lies beyond {door.name}", *answer.chain))
                return Decision(action=answer.action, rationale=reason)
            shunned.append(door)
    return None


def search_room(observation: Observation, memory: Memory) -> Decision | None:
    """Before leaving a small area in search of something, try what states no offer there."""
    things = [t for t in observation.things if t.present and not (t.discovered or t.avoid)]
    mute = [t for t in things if t.to is None and not (t.gives or t.needs or t.costs)]
    for thing in mute if len(mute) <= _SMALL_ROOM else ():
        if not memory.times(key_for(thing)):
            return Decision(action=taking(thing, memory), rationale=f"{thing.name} may have it")
    return None


def explore(observation: Observation, memory: Memory) -> Decision | None:
    """With nothing asked for, or no way to it: try things, doors and ground, here and elsewhere."""
    if observation.mode is not Mode.WORLD or memory.immobile:
        return None
    if not observation.surveyed:
        return Decision(action=SURVEY, rationale="something that is not listed may help")
    aimless = memory.roaming or not observation.goals
    here = list(_worth_trying(observation.area, observation, memory))
    first = min(here, key=lambda entry: entry[0], default=None)
    if not (first and first[0] < 0) and (decision := strike(observation, memory)):
        return decision
    if first and first[0] <= 1:
        return Decision(action=_visit(first[1], memory), rationale=first[2])
    if decision := try_new_door(observation, memory) or take_tool(observation, memory):
        return decision
    may_roam = aimless and memory.tries(observation, ROAM) < 1
    last_roam = memory.last.get(key_of(observation, ROAM))
    has_new_ground = may_roam and not (last_roam and last_roam.outcome.result.failed)
    if first and not (memory.roaming and has_new_ground and first[0] >= _TRIED_BEFORE):
        return Decision(action=_visit(first[1], memory), rationale=first[2])
    if may_roam:
        return Decision(action=ROAM, rationale="there may be ground not yet walked")

    def has_more(area: str) -> bool:
        unwalked = aimless and not memory.times(key_of(Observation(area=area), ROAM))
        return area in memory.atlas.visited and (
            unwalked or any(_worth_trying(area, observation, memory))
        )

    door = memory.atlas.last_door(has_more, lambda d: _can_afford(d, observation))
    if door and isinstance(answer := approach(door, observation, memory), Move):
        return Decision(action=answer.action, rationale="another area has things left to try")
    return None


def take_detour(observation: Observation, memory: Memory) -> Decision | None:
    """A wanderer now and then tries something nearby before doing what is asked."""
    if memory.settings.style != "wanderer" or observation.mode is not Mode.WORLD:
        return None
    taken = memory.detours[observation.stage]
    if memory.immobile or taken >= _DETOURS_PER_STAGE or not observation.goals:
        return None
    if not observation.surveyed:
        return Decision(action=SURVEY, rationale="a wanderer looks round")
    near = [
        thing
        for rank, thing, _ in _worth_trying(observation.area, observation, memory)
        if rank <= 2 and thing.distance < _DETOUR_SECONDS
    ]
    if not near:
        return None
    thing = memory.dice(observation.stage, taken).choice(sorted(near, key=key_for))
    return Decision(action=taking(thing, memory), rationale="a wanderer strays", rule="detour")


def _visit(thing: Thing, memory: Memory) -> Action:
    """One thing that is fenced off must not take up an explorer's whole time."""
    action = taking(thing, memory)
    patience = min(action.seconds, _PATIENCE_SECONDS + _DETOUR_FACTOR * thing.distance)
    hurried = memory.roaming and thing.do != "fight"
    return action.model_copy(update={"seconds": patience}) if hurried else action


def _worth_trying(
    area: str, observation: Observation, memory: Memory
) -> Iterator[tuple[int, Thing, str]]:
    """An area's things, nearest first, each with a rank (0 is best) and a reason."""
    things = [t for t in memory.atlas.visited.get(area, []) if memory.atlas.destination(t) is None]
    tried = [thing for thing in things if memory.times(key_for(thing))]
    known = {thing.kind for thing in tried}
    dull = Counter(t.kind for t in tried if (area, t.id) not in memory.responsive)
    for thing in things:
        key = key_for(thing)
        # Spending is left to the planner, which knows what the story will need.
        spends = thing.costs and not memory.roaming
        if thing.avoid or spends or not _can_afford(thing, observation):
            continue
        if _is_a_threat(thing, observation, memory):
            yield -1, thing, "an enemy is near"
        elif not memory.times(key):
            if thing.kind not in known:
                yield 0, thing, "nothing of its kind has been tried"
            elif dull[thing.kind] < _DULL_COPIES:
                yield 2, thing, "it has not been tried"
        elif memory.is_fresh(key) and memory.unasked.get((area, thing.id)):
            yield 1, thing, "it has replies that were never given"
        elif memory.is_fresh(key) and not memory.times_lately(key) > _DULL_COPIES:
            dormant = (area, thing.id) not in memory.responsive
            rank = _TRIED_BEFORE + dormant + memory.times(key)
            yield rank, thing, "things have changed since it was tried"


def _is_a_threat(thing: Thing, observation: Observation, memory: Memory) -> bool:
    """Whether it is an enemy close by, that blows have not been seen to be wasted on."""
    last = memory.last.get(key_for(thing))
    futile = last is not None and last.outcome.result.failed
    near = thing.area == observation.area and thing.distance < _THREAT_SECONDS
    worn_out = memory.times_lately(key_for(thing)) >= _MOST_BOUTS
    return thing.discovered and thing.do == "fight" and near and not (futile or worn_out)


def _can_afford(thing: Thing, observation: Observation) -> bool:
    stock = observation.stock
    wanted = (*thing.needs.items(), *thing.costs.items())
    return all(stock.get(name, 0) >= amount for name, amount in wanted)
