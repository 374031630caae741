"""Names what is wrong with a story that cannot be played on, from the evidence of the run."""

import math
from collections.abc import Callable
from typing import NamedTuple

from pytest_playtest.agent.beliefs.buttons import find
from pytest_playtest.agent.memory.tally import key_for, key_of
from pytest_playtest.agent.planning.pursuit import Hindrance, shut_doors
from pytest_playtest.core.observation import FPS, Mode, Thing
from pytest_playtest.core.skills import WORLD_SKILLS
from pytest_playtest.core.steps import Attempt, Result
from pytest_playtest.core.text import clock, counted
from pytest_playtest.diagnosis.case import (
    Case,
    arrival,
    last_interaction,
    on_screen,
    place,
    quote,
    timed,
)

_REPEATS = 3
_A_MOMENT = 5
_A_FEW_STEPS = {2: 100, 3: 3}
"""In pixels and in metres."""
_MOST_DOORS = 4


class Finding(NamedTuple):
    """A kind of fault, and the facts that show it."""

    kind: str
    cause: str


def diagnose(case: Case) -> Finding:
    """The first explanation that the evidence bears out."""
    for explain in _EXPLANATIONS:
        if finding := explain(case):
            return finding
    cause = "the bot found no way on, which does not prove that there is none"
    atlas = case.memory.atlas
    dead = [t.name for t in atlas.things() if _is_dead_door(case, t)]
    exits = f"\nthese exits were entered and led nowhere: {', '.join(dead[:_MOST_DOORS])}"
    return Finding("no way found", cause + (exits if dead else ""))


def _is_dead_door(case: Case, thing: Thing) -> bool:
    last = case.memory.tally.last.get(key_for(thing))
    led = (thing.area, thing.id) in case.memory.atlas.leads_to
    unanswered = last is not None and last.outcome.result is Result.NO_EFFECT
    return thing.to is not None and unanswered and not led


def _fell_off(case: Case) -> Finding | None:
    """Unlike a player who was put over a void, this one walked to an edge."""
    walk = case.history.lost_footing
    if walk is None or not case.evidence.falling or walk.effect.put_at:
        return None
    start, end = walk.before.position, walk.outcome.found.footing
    below = walk.outcome.found.closest
    if not (start and end and below):
        return None
    # Every other axis is a level one: x in 2D, and x and z in 3D.
    if math.dist(start[::2], below[::2]) < _A_FEW_STEPS[len(start)]:
        return None
    cause = (
        f"the player fell out of the world near {place(end)} during "
        f"{timed(walk)}, and the game does not bring it back\nnothing is reachable any more"
    )
    return Finding("trap", cause)


def _bad_placement(case: Case) -> Finding | None:
    inside, falling = case.evidence.inside, case.evidence.falling
    # A body that is wedged may still tremble when a key is pressed.
    wedged = inside and (case.history.lost_footing or not case.evidence.moves)
    if not (falling or wedged):
        return None
    cause = f"the player is inside {inside}" if inside else "the player is falling, with no floor"
    cause += f"; {arrival(case)}"
    if inside and case.now.position != case.history.arrival:
        cause += f", and is now at {place(case.now.position)}"
    if (last := case.memory.encounters.interaction) and not case.history.transition:
        cause += f"\nthe last interaction was {timed(last)}"
    return Finding("bad placement", cause)


def _endless_animation(case: Case) -> Finding | None:
    if not case.evidence.loops or (case.evidence.moves and case.hindrance):
        return None
    loops = ", ".join(case.evidence.loops)
    cause = f"a script awaits the end of the looping animation {loops}\n{on_screen(case)}"
    return Finding("endless wait", cause)


def _unusable_interface(case: Case) -> Finding | None:
    now = case.now
    focus = f"the focus is on {case.evidence.focus or 'nothing'}"
    wishes = [goal.text for goal in now.goals if goal.kind == "choose"]
    wishes += case.memory.agenda.replies[:1]
    wanted = [option for wish in wishes if (option := find(now.options, wish))]
    if now.mode is Mode.WORLD and not wanted:
        return None
    attempts = {a.action.target: a for a in case.memory.tally.last.values()}
    for option in wanted or now.options:
        name = f'the button "{option.label}" ({option.id})'
        attempt = attempts.get(option.id)
        if attempt and attempt.outcome.result is Result.COVERED:
            cause = f"{name} cannot be pressed: {attempt.outcome.detail}; {focus}"
        elif option.disabled:
            cause = f"{name} is disabled; {focus}"
        elif wanted and attempt and attempt.outcome.result is Result.NO_EFFECT:
            cause = f"{name} took the click, and nothing changed; {focus}"
        else:
            continue
        return Finding("interface cannot be used", cause)
    if now.mode is Mode.MENU and (wishes or not now.paused):
        shown = ", ".join(f'"{option.label}"' for option in now.options[:8])
        lacking = f'"{wishes[0]}" is not on screen, and ' if wishes and not wanted else ""
        cause = f"{lacking}nothing on {now.interface} ({shown}) leads on; {focus}"
        return Finding("interface cannot be used", cause)
    return None


def _endless_dialogue(case: Case) -> Finding | None:
    if case.now.mode is not Mode.DIALOGUE:
        return None
    lines: list[str] = []
    for attempt in reversed(case.memory.recent):
        if attempt.before.mode is not Mode.DIALOGUE:
            break
        lines.append(attempt.before.text)
    distinct = list(dict.fromkeys(reversed(lines)))
    since = clock(case.memory.headway.progress_at)
    if len(distinct) > 1 and lines.count(lines[0]) >= _REPEATS and _pages(case):
        quoted = ", ".join(map(quote, distinct[-4:]))
        return Finding("endless wait", f"these lines have been repeating since {since}: {quoted}")
    cause = f"{quote(case.now.text)} has been on screen since {since}, and no key moves it on"
    return Finding("endless wait", f"{cause}\n{last_interaction(case)}")


def _left_paused(case: Case) -> Finding | None:
    if not case.now.paused:
        return None
    cause = "the tree is paused, and nothing on screen unpauses it"
    if pauser := case.history.paused_by:
        cause += f"\nit was paused by {timed(pauser)}"
    if closer := case.history.closed_paused or case.memory.encounters.reply:
        cause += f"{', and' if pauser else '; it'} stayed paused after {timed(closer)}"
    if case.memory.encounters.reply:
        cause += f"\n{last_interaction(case)}"
    return Finding("left paused", cause)


def _control_not_returned(case: Case) -> Finding | None:
    if not case.memory.immobile if case.evidence.moves is None else case.evidence.moves:
        return None
    # The last try at something else may have just opened a line of dialogue.
    walks = [a for a in case.memory.recent if a.action.skill in WORLD_SKILLS]
    if case.hindrance and walks and not case.memory.immobile and _has_just_moved(case, walks[-1]):
        return None
    cause = f"no direction moves the player\n{last_interaction(case)}"
    if case.evidence.time_scale == 0:
        cause += "\nEngine.time_scale is 0"
    return Finding("control not returned", f"{cause}\n{on_screen(case)}")


def _has_just_moved(case: Case, walk: Attempt) -> bool:
    moved = walk.before.position != case.now.position
    return moved and case.now.elapsed - walk.ended < _A_MOMENT


def _endless_wait(case: Case) -> Finding | None:
    if case.now.mode is not Mode.BUSY:
        return None
    lacking = (
        "\nno player was found; if there is one, return it from the adapter's player()"
        if case.now.position is None
        else ""
    )
    cause = f"the game has been busy since {clock(case.memory.headway.progress_at)}"
    return Finding("endless wait", f"{cause}\n{on_screen(case)}{lacking}")


def _unobtainable(case: Case) -> Finding | None:
    hindrance = case.hindrance
    if hindrance is None or hindrance.attempt:
        return None
    areas = ", ".join(case.memory.atlas.visited)
    name = hindrance.name
    causes = {
        "missing": f'nothing that the bot saw in {areas} gives enough "{name}"',
        "cycle": f"{_cycle(case, hindrance)}, as far as the bot saw in {areas}",
        "no routine": f'"{name}" did not come to hand; check hand() and the equip routine',
    }
    if hindrance.kind in causes:
        return Finding("prerequisite unobtainable", causes[hindrance.kind] + _unseen(case, name))
    if hindrance.kind == "clock":
        return Finding("endless wait", f"the clock stands still at {case.now.clock}")
    if hindrance.kind == "no way":
        return Finding("no way found", f'no door that the bot tried in {areas} leads to "{name}"')
    return None


def _unseen(case: Case, named: str) -> str:
    """What is lacking may lie beyond a door, so each other reason for a shut one gets a line."""
    lines: dict[str, str] = {}
    for door in shut_doors(case.now, case.memory):
        why = f'nothing seen gives "{door.name}"' if door.kind == "missing" else door.kind
        if door.name != named:
            lines.setdefault(door.name, f"\nit could not {' <- '.join((*door.chain, why))}")
    return "".join(list(lines.values())[:_MOST_DOORS])


def _cycle(case: Case, hindrance: Hindrance) -> str:
    barrier = hindrance.thing
    needs = barrier.needs | barrier.costs if barrier else {}
    for item, amount in needs.items():
        have = case.now.stock.get(item, 0)
        sources = [thing.name for thing in case.memory.atlas.things() if item in thing.gives]
        if have < amount and sources:
            return (
                f'{hindrance.name} needs "{item}" ({have:g} of {amount:g}), and nothing on this '
                f"side gives it: {', '.join(sources[:3])} lies behind {hindrance.name}"
            )
    return f'"{hindrance.name}" can only be had by way of itself'


def _wrong_destination(case: Case) -> Finding | None:
    if case.history.misled is None:
        return None
    door, reached = case.history.misled
    if door.to in case.memory.atlas.visited:
        return None
    cause = f'the exit {door.name} was entered: expected "{door.to}", reached "{reached}"'
    return Finding("broken exit", cause)


def _no_route(case: Case) -> Finding | None:
    trapped = (a for a in case.memory.tally.last.values() if a.outcome.found.trap)
    attempt = case.hindrance.attempt if case.hindrance else next(trapped, None)
    if attempt is None or attempt.outcome.result is not Result.UNREACHABLE:
        return None
    facts, target = attempt.outcome.found, attempt.action.label
    closest = f"the closest approach was {place(facts.closest)}"
    closest += f", {facts.gap:.3g} away" if facts.gap is not None else ""
    if trap := facts.trap:
        cause = (
            f"the player dropped in at {place(trap.position)} at "
            f"{clock(trap.frame / FPS)}, and the bot found no way back out\n"
            f"still reachable: {trap.reachable}; {target} is not"
        )
        return Finding("trap", cause)
    if ability := facts.ability:
        cause = (
            f"the {ability.what} at {ability.obstacle} takes {ability.takes} "
            f"{'degrees' if ability.what == 'slope' else 'units'}, "
            f"and the best measured is {ability.best}\n{closest} from {target}"
        )
        return Finding("beyond movement ability", cause)
    blocker = f": {facts.blocker} is in the way" if facts.blocker else ""
    cause = f"the bot found no way to {target}{blocker}\n{closest}"
    memory = case.memory
    if (transition := case.history.transition) and transition[0] is memory.encounters.interaction:
        cause += f"\nthe player may be misplaced: {arrival(case)}"
    for tried in memory.tally.last.values():
        action = tried.action
        blocks = action.target and f"/{action.target}/" in f"/{facts.blocker}/"
        if blocks and tried.outcome.said:
            cause += f"\nwhen used, {action.label} said {quote(tried.outcome.said[-1])}"
    return Finding("route blocked", cause)


def _no_answer(case: Case) -> Finding | None:
    if case.hindrance is None or case.hindrance.attempt is None or case.hindrance.thing is None:
        return None
    attempt, thing = case.hindrance.attempt, case.hindrance.thing
    times = counted(case.memory.tally.times_lately(key_of(attempt.before, attempt.action)), "time")
    is_deaf = case.evidence.trigger and not _has_nowhere_to_lead(case)
    if not is_deaf and (exit_fault := _broken_exit(case, thing, times)):
        return exit_fault
    if attempt.outcome.result is Result.TIMED_OUT:
        return Finding("no way found", f"{attempt.action.id} ran out of time {times}")
    if lost := _lost_on_the_way(case, attempt):
        return lost
    verb = "stood there" if thing.do == "goto" else "acted"
    cause = f"the player was in range of {thing.name} and {verb} {times}, and "
    if attempt.outcome.said or attempt.outcome.changes:
        cause += "the story did not move"
        cause += f"; it said {quote(attempt.outcome.said[-1])}" if attempt.outcome.said else ""
    else:
        cause += "nothing changed"
    if gives := [name for name in thing.gives if not case.now.stock.get(name)]:
        return Finding("prerequisite unobtainable", f'{cause}\nit should give "{gives[0]}"')
    extra = case.evidence.trigger or attempt.outcome.found.focus
    if extra and attempt.outcome.found.focus:
        extra = attempt.outcome.detail
    return Finding("dead trigger", f"{cause}\n{extra}" if extra else cause)


def _lost_on_the_way(case: Case, attempt: Attempt) -> Finding | None:
    """A player who dies on each walk was never in range."""
    cut_short = attempt.outcome.result is Result.INTERRUPTED or bool(attempt.outcome.found.lost_at)
    doors = {door.id for door in case.memory.atlas.things() if case.memory.atlas.destination(door)}
    deaths = [
        walk
        for walk in case.memory.tally.last.values()
        if walk.outcome.found.lost_at and walk.action.target not in doors
    ]
    if not (cut_short and deaths):
        return None
    death = max(deaths, key=lambda walk: walk.ended)
    cause = (
        f"the walk to {attempt.action.label} was cut short; the player last vanished near "
        f"{place(death.outcome.found.lost_at)}, during {timed(death)}\n"
        "if it dies there, the bot may lack the skill: mark the danger `avoid`, or add a skill"
    )
    return Finding("no way found", cause)


def _broken_exit(case: Case, thing: Thing, times: str) -> Finding | None:
    destinations = case.evidence.destinations
    empty = [name for name, value in destinations.items() if not value]
    # A door that answers "It is locked" is no broken exit, unless it has nowhere to lead.
    silent = not any(attempt.outcome.said for attempt in _attempts_at(case, thing))
    is_exit = thing.to is not None or (case.is_exit and silent)
    if not (is_exit or _has_nowhere_to_lead(case)):
        return None
    reached = case.memory.atlas.leads_to.get((thing.area, thing.id), thing.area)
    files = [value for value in destinations.values() if str(value).endswith("scn")]
    named = thing.to or next(iter(files), "")
    expected = f'"{named}"' if named else f'another area, on the way to "{case.wanted}"'
    cause = f'the exit {thing.name} was entered {times}: expected {expected}, reached "{reached}"'
    return Finding("broken exit", cause + (f"\nits {empty[0]} is empty" if empty else ""))


def _has_nowhere_to_lead(case: Case) -> bool:
    destinations = case.evidence.destinations
    return bool(destinations) and not any(destinations.values())


def _attempts_at(case: Case, thing: Thing) -> list[Attempt]:
    return [attempt for attempt in case.memory.recent if attempt.action.target == thing.id]


def _pages(case: Case) -> bool:
    recent = list(case.memory.recent)[-_REPEATS * 4 :]
    return any(
        attempt.action.skill in ("advance", "choose") and not attempt.outcome.result.failed
        for attempt in recent
    )


_EXPLANATIONS: tuple[Callable[[Case], Finding | None], ...] = (
    _fell_off,
    _bad_placement,
    _endless_animation,
    _unusable_interface,
    _endless_dialogue,
    _left_paused,
    _control_not_returned,
    _endless_wait,
    _wrong_destination,
    _unobtainable,
    _no_route,
    _no_answer,
)
