"""The rules for finding things out: each distinct thing and each door, the new before the known."""

import math
from collections import Counter
from collections.abc import Callable, Container, Iterator

from pytest_playtest.agent.actions import ROAM, SURVEY, taking
from pytest_playtest.agent.chooser import Proposals, propose
from pytest_playtest.agent.memory.atlas import lies_on
from pytest_playtest.agent.memory.memory import Memory
from pytest_playtest.agent.memory.tally import key_for, key_of
from pytest_playtest.agent.planning.pursuit import Move, approach
from pytest_playtest.agent.rules.screens import hand_in, try_drags
from pytest_playtest.agent.rules.toolbar import press_hud, strike, take_tool
from pytest_playtest.core.observation import Observation, Thing
from pytest_playtest.core.steps import Action, Purpose

_SMALL_ROOM = 3
_DETOURS_PER_STAGE = 2
_DETOUR_SECONDS = 12
# After this many of a kind did nothing, the rest of that kind are scenery.
_DULL_COPIES = 3
_THREAT, _NEW_KIND, _NEW_REPLIES, _UNTRIED, _TRIED_BEFORE = range(5)
_DOOR_TRIES = 2
_MOST_KNOCKS = 6
# A door that is at hand is worth trying before one that is so many areas nearer the goal.
_WHILE_HERE = 2
_PATIENCE_SECONDS = 25
_DETOUR_FACTOR = 3
_THREAT_SECONDS = 3
_MOST_BOUTS = 6


def try_new_door(seen: Observation, memory: Memory) -> Proposals:
    """Head for the nearest door that leads somewhere not yet seen."""
    tally, atlas = memory.tally, memory.atlas
    yield from _toward_new_areas(seen, memory, _is_promising)
    for door in atlas.things():
        is_untried = not (door.avoid or tally.times(key_for(door)))
        if (door.area, door.id) in atlas.leads_back and is_untried:
            answer = approach(door, seen, memory)
            if isinstance(answer, Move):
                yield propose(answer.action, f"{door.name} may not lead back after all")


def seek_way_round(area: str, seen: Observation, memory: Memory) -> Proposals:
    """Another way into an area is likelier near it than far off, so the search widens from it."""
    hops = memory.atlas.hops(area)
    for radius in sorted(set(hops.values())):
        near = {name for name in hops if hops[name] <= radius + _WHILE_HERE * (name == seen.area)}
        yield from _toward_new_areas(seen, memory, _is_promising, within=near)


def _is_promising(door: Thing, memory: Memory) -> bool:
    """What is called a door may only swing open, and is not worth a walk after each small gain."""
    key = key_for(door)
    return memory.tally.is_fresh(key) and memory.tally.times_lately(key) < _DOOR_TRIES


def _may_have_opened(door: Thing, memory: Memory) -> bool:
    key = key_for(door)
    return memory.tally.tries(key) < 1 and memory.tally.times_lately(key) < _MOST_KNOCKS


def _toward_new_areas(
    seen: Observation,
    memory: Memory,
    is_worth_a_walk: Callable[[Thing, Memory], bool],
    *,
    minds_parts: bool = True,
    within: Container[str] | None = None,
) -> Proposals:
    atlas = memory.atlas
    shunned: list[Thing] = []

    def is_new(area: str) -> bool:
        return area not in atlas.visited

    def is_usable(door: Thing) -> bool:
        is_known = not is_new(atlas.destination(door) or "")
        is_near = within is None or door.area in within
        is_wanted = is_known or (is_near and is_worth_a_walk(door, memory))
        return not door.avoid and door not in shunned and is_wanted

    def is_open(door: Thing) -> bool:
        return is_usable(door) and _can_afford(door, seen)

    for will_do in (is_open, is_usable):
        while doors := atlas.route(is_new, will_do, minds_parts=minds_parts):
            answer = approach(door := doors[-1], seen, memory)
            if isinstance(answer, Move):
                reason = " <- ".join((f"see what lies beyond {door.name}", *answer.chain))
                yield propose(answer.action, reason, plan=answer.plan)
            shunned.append(door)


def search_room(seen: Observation, memory: Memory) -> Proposals:
    """Before leaving a small area in search of something, try what states no offer there."""
    things = [t for t in seen.things if t.present and not (t.discovered or t.avoid)]
    mute = [t for t in things if t.to is None and not (t.gives or t.needs or t.costs)]
    for thing in mute if len(mute) <= _SMALL_ROOM else ():
        if not memory.tally.times(key_for(thing)):
            yield propose(taking(thing, memory), f"{thing.name} may have it")


def explore(seen: Observation, memory: Memory) -> Proposals:
    """With nothing asked for, or no way to it: try things, doors and ground, here and elsewhere."""
    if memory.is_held(seen):
        return
    if not seen.surveyed:
        yield propose(SURVEY, "something that is not listed may help")
    here = sorted(_worth_trying(seen.area, seen, memory), key=lambda entry: entry[0])

    def visits(best: float, worst: float) -> Proposals:
        ranked = ((thing, why) for rank, thing, why in here if best <= rank <= worst)
        return (propose(_visit(thing, memory), why) for thing, why in ranked)

    yield from hand_in(seen, memory)
    yield from visits(_THREAT, _THREAT)
    yield from strike(seen, memory)
    yield from visits(_NEW_KIND, _NEW_REPLIES)
    yield from try_new_door(seen, memory)
    yield from take_tool(seen, memory)
    yield from visits(_UNTRIED, _UNTRIED)
    yield from press_hud(seen, memory)
    yield from try_drags(seen, memory)
    aimless = memory.roaming or not seen.goals
    may_roam = aimless and seen.position is not None and memory.tries(seen, ROAM) < 1
    last_roam = memory.tally.last.get(key_of(seen, ROAM))
    roams_first = memory.roaming and not (last_roam and last_roam.outcome.result.failed)
    roam = [propose(ROAM, "there may be ground not yet walked")] * may_roam
    yield from roam if roams_first else ()
    yield from visits(_TRIED_BEFORE, _TRIED_BEFORE + 1)
    # A door that was shut promises more than what has been tried twice, or never answered.
    yield from _toward_new_areas(seen, memory, _may_have_opened, minds_parts=False)
    yield from visits(_TRIED_BEFORE + 2, math.inf)
    yield from roam
    yield from _go_elsewhere(seen, memory, aimless=aimless)


def _go_elsewhere(seen: Observation, memory: Memory, *, aimless: bool) -> Proposals:
    def has_more(area: str) -> bool:
        has_roamed = memory.tally.times(key_of(Observation(area=area), ROAM))
        unwalked = aimless and not (seen.pointing or has_roamed)
        return area in memory.atlas.visited and (unwalked or any(_worth_trying(area, seen, memory)))

    doors = memory.atlas.route(has_more, lambda door: _can_afford(door, seen))
    if doors and isinstance(answer := approach(doors[-1], seen, memory), Move):
        yield propose(answer.action, "another area has things left to try", plan=answer.plan)


def take_detour(seen: Observation, memory: Memory) -> Proposals:
    """A wanderer now and then tries something nearby before doing what is asked."""
    taken = memory.style.detours[seen.stage]
    may_stray = memory.style.wanders and seen.goals and taken < _DETOURS_PER_STAGE
    if memory.is_held(seen) or not may_stray:
        return
    if not seen.surveyed:
        yield propose(SURVEY, "a wanderer looks round")
    near = [
        thing
        for rank, thing, _ in _worth_trying(seen.area, seen, memory)
        if rank <= _UNTRIED and thing.distance < _DETOUR_SECONDS
    ]
    if near:
        thing = memory.style.dice(seen.stage, taken).choice(sorted(near, key=key_for))
        yield propose(taking(thing, memory), "a wanderer strays", Purpose.DETOUR)


def _visit(thing: Thing, memory: Memory) -> Action:
    """One thing that is fenced off must not take up an explorer's whole time."""
    action = taking(thing, memory)
    patience = min(action.seconds, _PATIENCE_SECONDS + _DETOUR_FACTOR * thing.distance)
    hurried = memory.roaming and thing.do != "fight"
    return action.but(seconds=patience) if hurried else action


def _worth_trying(area: str, seen: Observation, memory: Memory) -> Iterator[tuple[int, Thing, str]]:
    """An area's things, nearest first, each with a rank (the lowest is best) and a reason."""
    things = [t for t in memory.atlas.visited.get(area, []) if memory.atlas.destination(t) is None]
    tried = [thing for thing in things if memory.tally.times(key_for(thing))]
    known = Counter(thing.kind for thing in tried)
    dull = Counter(t.kind for t in tried if (area, t.id) not in memory.encounters.responsive)
    walks = (it.outcome.found for it in memory.tally.last.values() if it.before.area == area)
    paths = [found.blocker for found in walks if found.blocker]
    in_the_way = {it.id for it in things if any(lies_on(it.id, path) for path in paths)}
    for thing in things:
        key = key_for(thing)
        # Spending is left to the planner, which knows what the story will need.
        spends = thing.costs and not memory.roaming
        if thing.avoid or spends or not _can_afford(thing, seen):
            continue
        if memory.tally.is_fresh(key) and memory.scores.is_scored_by((area, thing.id)):
            yield _NEW_REPLIES, thing, "its questions may go better now"
        elif thing.id in in_the_way and not memory.tally.times_lately(key):
            yield _THREAT, thing, "it stands in the way"
        elif _is_a_threat(thing, seen, memory):
            yield _THREAT, thing, "an enemy is near"
        elif not memory.tally.times(key):
            if thing.kind not in known:
                yield _NEW_KIND, thing, "nothing of its kind has been tried"
            elif dull[thing.kind] < _DULL_COPIES:
                yield _UNTRIED, thing, "it has not been tried"
            elif dull[thing.kind] < known[thing.kind]:
                yield _TRIED_BEFORE, thing, "one of its kind did answer"
        elif memory.tally.is_fresh(key) and memory.encounters.unasked.get((area, thing.id)):
            yield _NEW_REPLIES, thing, "it has replies that were never given"
        elif memory.tally.is_fresh(key) and not memory.tally.times_lately(key) > _DULL_COPIES:
            dormant = (area, thing.id) not in memory.encounters.responsive
            rank = _TRIED_BEFORE + dormant + memory.tally.times(key)
            yield rank, thing, "things have changed since it was tried"


def _is_a_threat(thing: Thing, seen: Observation, memory: Memory) -> bool:
    """Whether it is an enemy close by, that blows have not been seen to be wasted on."""
    last = memory.tally.last.get(key_for(thing))
    futile = last is not None and last.outcome.result.failed
    near = thing.area == seen.area and thing.distance < _THREAT_SECONDS
    worn_out = memory.tally.times_lately(key_for(thing)) >= _MOST_BOUTS
    return thing.discovered and thing.do == "fight" and near and not (futile or worn_out)


def _can_afford(thing: Thing, seen: Observation) -> bool:
    stock = seen.stock
    wanted = (*thing.needs.items(), *thing.costs.items())
    return all(stock.get(name, 0) >= amount for name, amount in wanted)
