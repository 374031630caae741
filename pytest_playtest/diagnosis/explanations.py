"""Names what is wrong with a story that cannot be played on, from the evidence of the run."""

import difflib
import math
from collections.abc import Callable
from typing import NamedTuple

from pytest_playtest.agent.beliefs.buttons import find
from pytest_playtest.agent.memory.tally import key_for, key_of
from pytest_playtest.agent.planning.pursuit import Hindrance, shut_doors
from pytest_playtest.core.observation import FPS, Mode, Sense, Thing
from pytest_playtest.core.skills import WORLD_SKILLS
from pytest_playtest.core.steps import Attempt, Purpose, Result
from pytest_playtest.core.text import clock, counted
from pytest_playtest.diagnosis import doubts
from pytest_playtest.diagnosis.case import (
    Case,
    arrival,
    last_interaction,
    on_screen,
    place,
    quote,
    timed,
)
from pytest_playtest.diagnosis.doubts import Doubt

_REPEATS = 3
_A_MOMENT = 5
_A_FEW_STEPS = {2: 100, 3: 3}
"""In pixels and in metres."""
_MOST_DOORS = 4
_NO_WAY_ON = (Sense.HARMFUL, Sense.ASIDE, Sense.CLOSE)


class Finding(NamedTuple):
    """A kind of fault, and the facts that point to it. With no doubt, it is the game's."""

    kind: str
    cause: str
    doubt: Doubt | None
    is_plain: bool = False
    """Whether it can be seen in the game as it stands, with no need to wait or to try more."""


def diagnose(case: Case) -> Finding:
    """The first explanation that the evidence bears out."""
    for explain in _EXPLANATIONS:
        if finding := explain(case):
            return finding
    cause = "the bot found no way on, which does not prove that there is none"
    atlas = case.memory.atlas
    dead = [t.name for t in atlas.things() if _is_dead_door(case, t)]
    exits = f"\nthese exits were entered and led nowhere: {', '.join(dead[:_MOST_DOORS])}"
    return Finding("no way found", cause + (exits if dead else ""), doubts.about_the_way_on(case))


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
    by_chance = walk.decision.purpose is not Purpose.GOAL or walk.outcome.found.leaps
    return Finding("trap", cause, doubts.HARD_WALK if by_chance else None, is_plain=True)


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
    was_put_there = falling or case.now.position == case.history.arrival or case.history.transition
    return Finding("bad placement", cause, None if was_put_there else doubts.HARD_WALK)


def _sent_straight_back(case: Case) -> Finding | None:
    if len(case.history.bounces) < _REPEATS:
        return None
    bounce, beyond = case.history.bounces[-1]
    cause = (
        f"{bounce.action.label} was entered {counted(len(case.history.bounces), 'time')}, and each "
        f"time the player was sent straight back to {bounce.before.area}\n"
        f"it arrives in {beyond} on the way out of there"
    )
    return Finding("bad placement", cause, None, is_plain=True)


def _covered_thing(case: Case) -> Finding | None:
    wanted = {target.id for goal in case.now.goals for target in goal.targets}
    for attempt in case.memory.tally.last.values():
        if attempt.action.target in wanted and attempt.outcome.result is Result.COVERED:
            cause = f"{attempt.action.label} cannot be clicked: {attempt.outcome.detail}"
            doubt = doubts.UNKNOWN_SCREEN if case.now.options else None
            return Finding("interface cannot be used", cause, doubt)
    return None


def _endless_animation(case: Case) -> Finding | None:
    if not case.evidence.loops or (case.evidence.moves and case.hindrance):
        return None
    loops = ", ".join(case.evidence.loops)
    cause = f"a script awaits the end of the looping animation {loops}\n{on_screen(case)}"
    is_all = not (case.now.usable or (case.evidence.moves and not case.now.goals))
    return Finding("endless wait", cause, None if is_all else doubts.about_the_way_on(case))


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
        others = [it for it in now.usable if it is not option and it.sense not in _NO_WAY_ON]
        doubt = doubts.UNKNOWN_SCREEN if others or option.hud or case.evidence.hotspots else None
        name = f'the button "{option.label}" ({option.id})'
        attempt = attempts.get(option.id)
        if attempt and attempt.outcome.result is Result.COVERED:
            cause = f"{name} cannot be pressed: {attempt.outcome.detail}; {focus}"
            is_all_covered = all(
                it.id in attempts and attempts[it.id].outcome.found.taken_by for it in others
            )
            is_shown = attempt.outcome.found.taken_by and (wanted or is_all_covered)
            doubt = None if is_shown else doubts.UNKNOWN_SCREEN
        elif option.disabled:
            cause = f"{name} is disabled; {focus}"
            doubt = doubt if wanted or option.sense is Sense.START else doubts.UNKNOWN_SCREEN
        elif wanted and attempt and attempt.outcome.result is Result.NO_EFFECT:
            cause = f"{name} took the click, and nothing changed; {focus}"
            doubt = None if attempt.outcome.found.unwired else doubt
        else:
            continue
        return Finding("interface cannot be used", cause, doubt)
    if now.mode is Mode.MENU and (wishes or not now.paused):
        shown = ", ".join(f'"{option.label}"' for option in now.options[:8])
        lacking = f'"{wishes[0]}" is not on screen, and ' if wishes and not wanted else ""
        cause = f"{lacking}nothing on {now.interface or 'this screen'} ({shown}) leads on; {focus}"
        return Finding("no way found", cause, doubts.UNKNOWN_SCREEN)
    return None


def _absent_button(case: Case) -> Finding | None:
    goals = [goal for goal in case.now.goals if goal.kind == "choose"]
    if case.hindrance or not goals or any(find(case.now.options, it.text) for it in goals):
        return None
    ids = [option.id for option in case.now.options]
    alike = difflib.get_close_matches(
        goals[0].text, [*ids, *(o.label for o in case.now.options)], n=1
    )
    cause = f"{quote(goals[0].text)} is not on screen" + "".join(
        f"; {quote(it)} is" for it in alike
    )
    doubt = Doubt(
        "the goal names a button that never came up", "correct it, or add the step that opens it"
    )
    return Finding("no way found", cause, doubt)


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
        cause = f"these lines have been repeating since {since}: {quoted}"
        has_replies = any(
            attempt.before.usable for attempt in list(case.memory.recent)[-len(lines) :]
        )
        return Finding("endless wait", cause, doubts.WRONG_REPLIES if has_replies else None)
    cause = f"{quote(case.now.text)} has been on screen since {since}, and no key moves it on"
    return Finding("endless wait", f"{cause}\n{last_interaction(case)}", doubts.UNKNOWN_SCREEN)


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
    was_closed = closer and not case.now.usable
    by_a_guess = pauser is not None and pauser.action.skill in ("press", "advance")
    return Finding(
        "left paused", cause, None if was_closed and not by_a_guess else doubts.UNKNOWN_SCREEN
    )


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
    doubt = next(doubts.about_a_hold(case), None)
    return Finding("control not returned", f"{cause}\n{on_screen(case)}", doubt)


def _has_just_moved(case: Case, walk: Attempt) -> bool:
    moved = walk.before.position != case.now.position
    return moved and case.now.elapsed - walk.ended < _A_MOMENT


def _endless_wait(case: Case) -> Finding | None:
    if case.now.mode is not Mode.BUSY:
        return None
    clicked = [a for a in case.memory.tally.last.values() if a.action.skill == "use"]
    if clicked and case.now.position is None:
        cause = f"{counted(len(clicked), 'thing')} took clicks, and the story did not move"
        return Finding("no way found", f"{cause}\n{on_screen(case)}", doubts.about_the_way_on(case))
    cause = f"the game has been busy since {clock(case.memory.headway.progress_at)}"
    return Finding(
        "endless wait",
        f"{cause}\n{on_screen(case)}",
        None if case.evidence.is_deaf and not case.evidence.texts else doubts.UNKNOWN_SCREEN,
    )


def _unobtainable(case: Case) -> Finding | None:
    hindrance = case.hindrance
    if hindrance is None or hindrance.attempt:
        return None
    areas = ", ".join(case.memory.atlas.visited)
    name = hindrance.name
    if lost := case.history.swallowed.get(name):
        cause = f'{lost.action.label} vanished at {timed(lost)}, and gave no "{name}"'
        said = f"; the game said {quote(lost.outcome.said[-1])}" if lost.outcome.said else ""
        return Finding("prerequisite unobtainable", cause + said, None)
    causes = {
        "missing": f'nothing that the bot saw in {areas} gives enough "{name}"',
        "cycle": f"{_cycle(case, hindrance)}, as far as the bot saw in {areas}",
        "no routine": f'"{name}" did not come to hand; check hand() and the equip routine',
    }
    if hindrance.kind in causes:
        doubt = next(doubts.about_a_lack(case), None)
        if hindrance.kind == "no routine":
            doubt = Doubt(
                f'the bot does not know how to hold "{name}"', "add `equip` to routines()"
            )
        cause = causes[hindrance.kind] + _unseen(case, name)
        return Finding("prerequisite unobtainable", cause, doubt)
    if hindrance.kind == "clock":
        return Finding(
            "endless wait",
            f"the clock stands still at {case.now.clock}",
            Doubt(
                "time may pass only when something is used",
                "list that in things(), with the hours that it `gives`",
            ),
        )
    if hindrance.kind == "no way":
        cause = f'no door that the bot tried in {areas} leads to "{name}"'
        doubt = Doubt(
            "an exit may have been missed", "list the exits in things(), each with its `to`"
        )
        return Finding("no way found", cause, doubt)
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
    guessed = Doubt("the bot only guessed where it leads", "list it in things(), with its `to`")
    return Finding("broken exit", cause, guessed if door.discovered else None, is_plain=True)


def _no_route(case: Case) -> Finding | None:
    trapped = (a for a in case.memory.tally.last.values() if a.outcome.found.trap)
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
    memory = case.memory
    for tried in memory.tally.last.values():
        action = tried.action
        blocks = action.target and f"/{action.target}/" in f"/{facts.blocker}/"
        if blocks and tried.outcome.said:
            cause += f"\nwhen used, {action.label} said {quote(tried.outcome.said[-1])}"
    return Finding("route blocked", cause, doubt)


def _no_answer(case: Case) -> Finding | None:
    if case.hindrance is None or case.hindrance.attempt is None or case.hindrance.thing is None:
        return None
    attempt, thing = case.hindrance.attempt, case.hindrance.thing
    times = counted(case.memory.tally.times_lately(key_of(attempt.before, attempt.action)), "time")
    is_deaf = case.evidence.trigger and not _has_nowhere_to_lead(case)
    if attempt.outcome.result is Result.TIMED_OUT:
        cause = f"{attempt.action.id} ran out of time {times}"
        return Finding("no way found", cause, doubts.HARD_WALK)
    doubt = next(doubts.about_a_use(case, thing, attempt), None)
    if not is_deaf and (exit_fault := _broken_exit(case, thing, times, doubt)):
        return exit_fault
    if lost := _lost_on_the_way(case, attempt):
        return lost
    verb = "stood there" if thing.do == "goto" else "acted"
    cause = (
        f"the player was in range of {thing.name} and {verb} {times}, and "
        if thing.name
        else f"{attempt.action.id} was tried {times}, and "
    )
    if attempt.outcome.said or attempt.outcome.changes:
        cause += "the story did not move"
        cause += f"; it said {quote(attempt.outcome.said[-1])}" if attempt.outcome.said else ""
    else:
        cause += "nothing changed"
    if gives := [name for name in thing.gives if not case.now.stock.get(name)]:
        return Finding("prerequisite unobtainable", f'{cause}\nit should give "{gives[0]}"', doubt)
    extra = case.evidence.trigger or attempt.outcome.found.focus
    if extra and attempt.outcome.found.focus:
        extra = attempt.outcome.detail
    return Finding(
        "dead trigger",
        f"{cause}\n{extra}" if extra else cause,
        doubt,
        is_plain=bool(case.evidence.trigger),
    )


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
        f"{place(death.outcome.found.lost_at)}, during {timed(death)}"
    )
    return Finding("no way found", cause, doubts.HARD_WALK)


def _broken_exit(case: Case, thing: Thing, times: str, doubt: Doubt | None) -> Finding | None:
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
    if reached == thing.to:
        cause = f'the exit {thing.name} does lead to "{reached}", but was tried {times}'
        return Finding("no way found", cause, doubts.DID_NOT_STAY)
    cause = f'the exit {thing.name} was tried {times}: expected {expected}, reached "{reached}"'
    cause += f"\nits {empty[0]} is empty" if empty else ""
    is_void = _has_nowhere_to_lead(case) and silent
    return Finding("broken exit", cause, None if is_void else doubt, is_plain=is_void)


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
    _sent_straight_back,
    _covered_thing,
    _endless_animation,
    _unusable_interface,
    _endless_dialogue,
    _left_paused,
    _control_not_returned,
    _absent_button,
    _endless_wait,
    _wrong_destination,
    _unobtainable,
    _no_route,
    _no_answer,
)
