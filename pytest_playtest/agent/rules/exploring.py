"""The rules for exploring: try each kind of object and each door, the new before the known."""

import math
from collections import Counter
from collections.abc import Callable, Container, Iterator
from itertools import takewhile

from pytest_playtest.agent.actions import ROAM, SURVEY, taking
from pytest_playtest.agent.chooser import Proposals, propose
from pytest_playtest.agent.memory.areas import lies_on
from pytest_playtest.agent.memory.memory import Memory
from pytest_playtest.agent.memory.stats import Record, key_for
from pytest_playtest.agent.planning.goal_solver import NextAction, approach
from pytest_playtest.agent.planning.recipes import lacking, price_of
from pytest_playtest.agent.rules.screens import hand_in, times_chosen, try_drags
from pytest_playtest.core.decisions import Action, Purpose, choosing
from pytest_playtest.core.observation import Observation, Sense, Thing
from pytest_playtest.core.skills import Arguments

_SMALL_ROOM = 3  # An area with at most this many objects that state no offer is searched in full.
_DETOURS_PER_STAGE = 2
_DETOUR_SECONDS = 12
# After this many objects of a kind did nothing, the rest of that kind count as scenery.
_SILENT_COPIES = 3
_THREAT, _NEW_KIND, _NEW_REPLIES, _UNTRIED, _TRIED_BEFORE = range(5)  # These are the ranks.
_DOOR_TRIES = 2
_MOST_DOOR_RETRIES = 6
# A door in this area is tried before one that is up to this many areas nearer the goal.
_HERE_BONUS = 2
_VISIT_SECONDS = 25  # A visit gets this long, plus a multiple of the straight walking time.
_WALK_FACTOR = 3
_THREAT_SECONDS = 3  # An object within this many seconds of walking is near enough to attack.
_MOST_FIGHTS = 6
_MOST_ATTACKS = 8
_WORTH_A_PRESS = (Sense.START, Sense.CONFIRM, Sense.OTHER, Sense.ATTACK)


def head_for(door: Thing, why: str, seen: Observation, memory: Memory) -> Proposals:
    """Proposes the next action toward going through a door, if there is one."""
    if isinstance(move := approach(door, why, seen, memory), NextAction):
        yield propose(move.action, " <- ".join(move.chain), plan=move.plan)


def try_new_door(seen: Observation, memory: Memory) -> Proposals:
    """Heads for the nearest door that leads somewhere not yet seen."""
    yield from _toward_new_areas(seen, memory, _is_promising)
    for door in memory.areas.things():
        is_guessed = (door.area, door.id) in memory.areas.leads_back
        if is_guessed and not (door.avoid or memory.stats.of(door).ever):
            yield from head_for(door, f"{door.name} may not lead back after all", seen, memory)


def seek_way_round(area: str, seen: Observation, memory: Memory) -> Proposals:
    """Looks for another entrance to an area, trying the doors nearest to that area first."""
    hops = memory.areas.hops(area)
    for radius in sorted(set(hops.values())):
        near = {name for name in hops if hops[name] <= radius + _HERE_BONUS * (name == seen.area)}
        yield from _toward_new_areas(seen, memory, _is_promising, within=near)


def _is_promising(door: Record) -> bool:
    """Whether a door is worth a walk. It may only swing open, so it gets few tries."""
    return door.is_fresh and door.lately < _DOOR_TRIES


def _may_have_opened(door: Record) -> bool:
    return door.tries < 1 and door.lately < _MOST_DOOR_RETRIES


def _toward_new_areas(
    seen: Observation,
    memory: Memory,
    is_worth_a_walk: Callable[[Record], bool],
    *,
    respects_parts: bool = True,
    within: Container[str] | None = None,
) -> Proposals:
    areas = memory.areas
    proposed: list[Thing] = []

    def is_new(area: str) -> bool:
        return area not in areas.visited

    def is_usable(door: Thing) -> bool:
        is_known = not is_new(areas.destination(door) or "")
        is_near = within is None or door.area in within
        is_wanted = is_known or (is_near and is_worth_a_walk(memory.stats.of(door)))
        return is_wanted and door not in proposed

    def is_open(door: Thing) -> bool:
        return is_usable(door) and _can_afford(door, seen)

    for is_allowed in (is_open, is_usable):
        while doors := areas.route(is_new, is_allowed, respects_parts=respects_parts):
            yield from head_for(doors[-1], f"see what lies beyond {doors[-1].name}", seen, memory)
            proposed.append(doors[-1])


def search_room(seen: Observation, memory: Memory) -> Proposals:
    """Tries the objects of a small area that state no offer, before searching elsewhere."""
    things = [t for t in seen.things if t.present and not (t.discovered or t.avoid)]
    plain = [t for t in things if t.to is None and not (t.gives or t.needs or t.costs)]
    for thing in plain if len(plain) <= _SMALL_ROOM else ():
        if not memory.stats.of(thing).ever:
            yield propose(taking(thing, memory), f"{thing.name} may have it")


def explore(seen: Observation, memory: Memory) -> Proposals:
    """Tries objects, doors and unwalked ground, first in this area and then in others."""
    if memory.is_held(seen):
        return
    if not seen.surveyed:
        yield propose(SURVEY, "something that is not listed may help")
    here = sorted(_worth_trying(seen.area, seen, memory), key=lambda entry: entry[0])

    def visits(best: float, worst: float) -> Proposals:
        ranked = ((thing, why) for rank, thing, why in here if best <= rank <= worst)
        return (propose(_visit(thing, memory), why) for thing, why in ranked)

    yield from hand_in(seen, memory)
    yield from _try_the_tool(seen, memory) if memory.roaming else ()
    yield from visits(_THREAT, _NEW_REPLIES)
    yield from try_new_door(seen, memory)
    yield from _press_hud(seen, memory) if memory.roaming else ()
    yield from visits(_UNTRIED, _UNTRIED)
    yield from _press_hud(seen, memory)
    yield from try_drags(seen, memory)
    aimless = memory.roaming or not seen.goals
    roamed = memory.stats.at(seen, ROAM)
    may_roam = aimless and seen.position is not None and roamed.tries < 1
    roam = [propose(ROAM, "there may be ground not yet walked")] * may_roam
    yield from roam if memory.roaming and not roamed.has_failed else ()
    yield from visits(_TRIED_BEFORE, _TRIED_BEFORE + 1)
    # A door that was shut is more promising than an object that was tried twice or never responded.
    yield from _toward_new_areas(seen, memory, _may_have_opened, respects_parts=False)
    yield from visits(_TRIED_BEFORE + 2, math.inf)
    yield from roam
    yield from _go_elsewhere(seen, memory, aimless=aimless)


def _press_hud(seen: Observation, memory: Memory) -> Proposals:
    """Presses each untried HUD button, which may select a tool or advance the story."""
    for option in seen.options:
        is_live = option.hud and option.kind == "button" and not option.disabled
        if is_live and option.sense in _WORTH_A_PRESS and not times_chosen(seen, memory, option):
            yield propose(choosing(option), "it is on screen, and has not been tried")


def _try_the_tool(seen: Observation, memory: Memory) -> Proposals:
    """After a HUD button, attacks nearby objects that never spoke, while that has an effect."""
    latest = list(reversed(memory.recent))
    attacks = list(takewhile(lambda it: it.action.arguments.role == "attack", latest))
    if any(it.chosen and it.chosen.hud for it in latest[len(attacks) : _MOST_ATTACKS][:1]):
        spared = memory.encounters.spoke | {it.place for it in attacks if it.outcome.result.failed}
        for thing in sorted(seen.things, key=lambda it: it.distance):
            is_near = thing.discovered and thing.to is None and thing.distance < _THREAT_SECONDS
            if is_near and memory.stats.of(thing).ever and (seen.area, thing.id) not in spared:
                attack = taking(thing, memory).given(Arguments(role="attack"))
                yield propose(attack, "it may answer to this tool")


def _go_elsewhere(seen: Observation, memory: Memory, *, aimless: bool) -> Proposals:
    def has_more(area: str) -> bool:
        has_roamed = memory.stats.at(Observation(area=area), ROAM).ever
        unwalked = aimless and not (seen.pointing or has_roamed)
        return area in memory.areas.visited and (unwalked or any(_worth_trying(area, seen, memory)))

    if doors := memory.areas.route(has_more, lambda door: _can_afford(door, seen)):
        yield from head_for(doors[-1], "another area has things left to try", seen, memory)


def take_detour(seen: Observation, memory: Memory) -> Proposals:
    """Makes a wanderer try something nearby, now and then, before doing what is asked."""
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
        thing = memory.style.rng(seen.stage, taken).choice(sorted(near, key=key_for))
        yield propose(taking(thing, memory), "a wanderer strays", Purpose.DETOUR)


def _visit(thing: Thing, memory: Memory) -> Action:
    """Returns the action that tries an object, with a time limit in case it is fenced off."""
    action = taking(thing, memory)
    limit = min(action.seconds, _VISIT_SECONDS + _WALK_FACTOR * thing.distance)
    hurried = memory.roaming and thing.do != "fight"
    return action.but(seconds=limit) if hurried else action


def _worth_trying(area: str, seen: Observation, memory: Memory) -> Iterator[tuple[int, Thing, str]]:
    """Yields an area's objects, nearest first, each with a rank (lowest is best) and a reason."""
    things = [t for t in memory.areas.visited.get(area, []) if memory.areas.destination(t) is None]
    tried = [thing for thing in things if memory.stats.of(thing).ever]
    known = Counter(thing.kind for thing in tried)
    silent = Counter(t.kind for t in tried if (area, t.id) not in memory.encounters.responsive)
    walks = (it.outcome.found for it in memory.stats.last.values() if it.before.area == area)
    paths = [found.blocker for found in walks if found.blocker]
    in_the_way = {it.id for it in things if any(lies_on(it.id, path) for path in paths)}
    for thing in things:
        record, place = memory.stats.of(thing), (area, thing.id)
        # Spending is left to the planner, which knows what the story will need.
        spends = thing.costs and not memory.roaming
        if thing.avoid or spends or not _can_afford(thing, seen):
            continue
        if record.is_fresh and memory.scores.is_scored_by(place):
            yield _NEW_REPLIES, thing, "its questions may go better now"
        elif thing.id in in_the_way and not record.lately:
            yield _THREAT, thing, "it stands in the way"
        elif _is_a_threat(thing, record, seen):
            yield _THREAT, thing, "an enemy is near"
        elif not record.ever:
            if thing.kind not in known:
                yield _NEW_KIND, thing, "nothing of its kind has been tried"
            elif silent[thing.kind] < _SILENT_COPIES:
                yield _UNTRIED, thing, "it has not been tried"
            elif silent[thing.kind] < known[thing.kind]:
                yield _TRIED_BEFORE, thing, "one of its kind did answer"
        elif record.is_fresh and memory.encounters.unasked.get(place):
            yield _NEW_REPLIES, thing, "it has replies that were never given"
        elif record.is_fresh and record.lately <= _SILENT_COPIES:
            rank = _TRIED_BEFORE + record.ever + (place not in memory.encounters.responsive)
            yield rank, thing, "things have changed since it was tried"


def _is_a_threat(thing: Thing, record: Record, seen: Observation) -> bool:
    """Whether the object is a nearby enemy on which attacks have not proved useless."""
    is_near = thing.area == seen.area and thing.distance < _THREAT_SECONDS
    is_futile = record.has_failed or record.lately >= _MOST_FIGHTS
    return thing.discovered and thing.do == "fight" and is_near and not is_futile


def _can_afford(thing: Thing, seen: Observation) -> bool:
    return not lacking(price_of(thing), seen.stock)
