"""Diagnoses of movement: the player is in a bad place, or no route leads to the goal."""

import math

from pytest_playtest.agent.memory.atlas import lies_on
from pytest_playtest.core.observation import FPS
from pytest_playtest.core.steps import Purpose, Result
from pytest_playtest.core.text import clock, counted, place
from pytest_playtest.diagnosis import doubts
from pytest_playtest.diagnosis.case import Case, Doubt, Finding, quote, timed

_LEAST_BOUNCES = 3
_A_FEW_STEPS = {2: 100, 3: 3}
"""A short distance, by the number of dimensions: pixels in 2D, and metres in 3D."""


def fell_off(case: Case) -> Finding | None:
    """Explains a player who walked off an edge and fell out of the world."""
    walk = case.memory.history.lost_footing
    if walk is None or not case.evidence.falling or walk.effect.put_at:
        return None
    start, end = walk.before.position, walk.outcome.found.footing
    below = walk.outcome.found.closest
    if not (start and end and below):
        return None
    # `[::2]` picks the horizontal axes: x in 2D, and x and z in 3D.
    if math.dist(start[::2], below[::2]) < _A_FEW_STEPS[len(start)]:
        return None
    cause = (
        f"the player fell out of the world near {place(end)} during "
        f"{timed(walk)}, and the game does not bring it back\nnothing is reachable any more"
    )
    by_chance = walk.decision.purpose is not Purpose.GOAL or walk.outcome.found.leaps
    return Finding("trap", cause, doubts.HARD_WALK if by_chance else None, is_plain=True)


def bad_placement(case: Case) -> Finding | None:
    """Explains a player who was placed inside a wall, or where there is no floor."""
    history = case.memory.history
    inside, falling = case.evidence.inside, case.evidence.falling
    # A body that is stuck in a wall may still move a little when a key is pressed.
    wedged = inside and (history.lost_footing or not case.evidence.moves)
    if not (falling or wedged):
        return None
    cause = f"the player is inside {inside}" if inside else "the player is falling, with no floor"
    cause += f"; it was put at {place(history.arrival)} when {_arrival(case)}"
    if inside and case.now.position != history.arrival:
        cause += f", and is now at {place(case.now.position)}"
    if (last := case.memory.encounters.interaction) and not history.transition:
        cause += f"\nthe last interaction was {timed(last)}"
    was_put_there = falling or case.now.position == history.arrival or history.transition
    return Finding("bad placement", cause, None if was_put_there else doubts.HARD_WALK)


def _arrival(case: Case) -> str:
    """Returns the event that put the player in this area."""
    if case.memory.history.transition is None:
        encounters = case.memory.encounters
        chosen = None if encounters.interaction else encounters.reply
        return f"{case.now.area} began" + (f", after {timed(chosen)}" if chosen else "")
    attempt, area = case.memory.history.transition
    where = "there" if area == attempt.before.area else f"from {attempt.before.area} to {area}"
    return f"{attempt.action.id} led {where}"


def sent_straight_back(case: Case) -> Finding | None:
    """Explains a door that places the player on the exit which leads back."""
    history = case.memory.history
    if len(history.bounces) < _LEAST_BOUNCES:
        return None
    bounce, beyond = history.bounces[-1]
    cause = (
        f"{bounce.action.label} was entered {counted(len(history.bounces), 'time')}, and each "
        f"time the player was sent straight back to {bounce.before.area}\n"
        f"the player arrives in {beyond} on top of the exit that leads back"
    )
    return Finding("bad placement", cause, None, is_plain=True)


def wrong_destination(case: Case) -> Finding | None:
    """Explains an exit that leads to the wrong area."""
    if case.memory.history.wrong_exit is None:
        return None
    door, reached = case.memory.history.wrong_exit
    if door.to in case.memory.atlas.visited:
        return None
    cause = f'the exit {door.name} was entered: expected "{door.to}", reached "{reached}"'
    guessed = Doubt("the bot only guessed where it leads", "list it in things(), with its `to`")
    return Finding("broken exit", cause, guessed if door.discovered else None, is_plain=True)


def no_route(case: Case) -> Finding | None:
    """Explains a goal that the player cannot walk to."""
    trapped = (a for a in case.attempts if a.outcome.found.trap)
    attempt = case.hindrance.attempt if case.hindrance else next(trapped, None)
    if attempt is None or attempt.outcome.result is not Result.UNREACHABLE:
        return None
    facts, target = attempt.outcome.found, attempt.action.label
    doubt = next(doubts.about_a_walk(case, attempt), None)
    closest = f"the closest approach was {place(facts.closest)}"
    closest += f", {facts.gap:.3g} away" if facts.gap is not None else ""
    if trap := facts.trap:
        cause = (
            f"the player dropped in at {place(trap.position)} at "
            f"{clock(trap.frame / FPS)}, and the bot found no way back out\n"
            f"still reachable: {trap.reachable}; {target} is not"
        )
        return Finding("trap", cause, doubt)
    if ability := facts.ability:
        cause = (
            f"the {ability.what} at {ability.obstacle} takes {ability.takes} "
            f"{'degrees' if ability.what == 'slope' else 'units'}, "
            f"and the best measured is {ability.best}\n{closest} from {target}"
        )
        return Finding("beyond movement ability", cause, doubt)
    blocker = f": {facts.blocker} is in the way" if facts.blocker else ""
    cause = f"the bot found no way to {target}{blocker}\n{closest}"
    for use in case.attempts:
        if use.outcome.said and use.action.target and lies_on(use.action.target, facts.blocker):
            cause += f"\nwhen used, {use.action.label} said {quote(use.outcome.said[-1])}"
    return Finding("route blocked", cause, doubt)
