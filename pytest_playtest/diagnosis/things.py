"""Diagnoses of objects and items: one cannot be obtained, does not respond or leads nowhere."""

from pytest_playtest.agent.planning.pursuit import LONGEST_GOAL_WAIT, Hindrance, shut_doors
from pytest_playtest.core.observation import Thing
from pytest_playtest.core.steps import Result
from pytest_playtest.core.text import counted
from pytest_playtest.diagnosis import doubts
from pytest_playtest.diagnosis.case import Case, Doubt, Finding, quote, timed

_MOST_DOORS = 4
_MISSED_EXIT = Doubt("an exit may have been missed", doubts.LIST_THE_EXITS)
_TIME_MAY_NEED_A_USE = Doubt(
    "time may pass only when an object is used",
    "list that object in things(), with the hours that it `gives`",
)


def unobtainable(case: Case) -> Finding | None:
    """Explains a prerequisite of the goal that the bot could not obtain."""
    hindrance = case.hindrance
    if hindrance is None or hindrance.attempt:
        return None
    areas = ", ".join(case.memory.atlas.visited)
    name = hindrance.name
    if lost := case.memory.history.lost_items.get(name):
        cause = f'{lost.action.label} vanished at {timed(lost)}, and gave no "{name}"'
        said = f"; the game said {quote(lost.outcome.said[-1])}" if lost.outcome.said else ""
        return Finding("prerequisite unobtainable", cause + said, None)
    doubt = next(doubts.about_a_missing_item(case), None)
    match hindrance.kind:
        case "missing":
            cause = f'nothing that the bot saw in {areas} gives enough "{name}"'
        case "cycle":
            cause = f"{_cycle(case, hindrance)}, as far as the bot saw in {areas}"
        case "no routine":
            cause = f'"{name}" could not be equipped; check hand() and the equip routine'
            doubt = Doubt(f'the bot cannot equip "{name}"', "add `equip` to routines()")
        case "clock":
            cause = f"the clock stands still at {case.now.clock}"
            return Finding("endless wait", cause, _TIME_MAY_NEED_A_USE)
        case "waited":
            cause = f"the bot waited {LONGEST_GOAL_WAIT} s for {name}"
            return Finding("endless wait", cause, doubts.SLOW)
        case "no way":
            cause = f'no door that the bot tried in {areas} leads to "{name}"'
            return Finding("no way found", cause, _MISSED_EXIT)
        case _:
            return None
    return Finding("prerequisite unobtainable", cause + _other_closed_doors(case, name), doubt)


def no_response(case: Case) -> Finding | None:
    """Explains an object that the bot reached and used, without the story moving."""
    if case.hindrance is None or case.hindrance.attempt is None or case.hindrance.thing is None:
        return None
    attempt, thing = case.hindrance.attempt, case.hindrance.thing
    times = counted(case.memory.tally.at(attempt.before, attempt.action).lately, "time")
    has_dead_trigger = case.evidence.trigger and not _has_no_destination(case)
    if attempt.outcome.result is Result.TIMED_OUT:
        cause = f"{attempt.action.id} ran out of time {times}"
        return Finding("no way found", cause, doubts.HARD_WALK)
    doubt = next(doubts.about_a_use(case, thing, attempt), None)
    if not has_dead_trigger and (exit_fault := _bad_exit(case, thing, times, doubt)):
        return exit_fault
    verb = "stood there" if thing.do == "goto" else "acted"
    done = f"the player was in range of {thing.name} and {verb}"
    cause = f"{done} {times}" if thing.name else f"{attempt.action.id} was tried {times}"
    has_answered = attempt.outcome.said or attempt.outcome.changes
    cause += ", and the story did not move" if has_answered else ", and nothing changed"
    cause += f"; it said {quote(attempt.outcome.said[-1])}" if attempt.outcome.said else ""
    if gives := [name for name in thing.gives if not case.now.stock.get(name)]:
        return Finding("prerequisite unobtainable", f'{cause}\nit should give "{gives[0]}"', doubt)
    extra = attempt.outcome.detail if attempt.outcome.found.focus else case.evidence.trigger
    cause += f"\n{extra}" if extra else ""
    return Finding("dead trigger", cause, doubt, is_plain=bool(case.evidence.trigger))


def _other_closed_doors(case: Case, named: str) -> str:
    """Returns a line for each other closed door, since the missing item may lie behind one."""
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
    return f'"{hindrance.name}" is needed in order to obtain itself'


def _bad_exit(case: Case, thing: Thing, times: str, doubt: Doubt | None) -> Finding | None:
    destinations = case.evidence.destinations
    empty = [name for name, value in destinations.items() if not value]
    # A door that answers "It is locked" is not a broken exit, unless its destination is empty.
    silent = not any(it.outcome.said for it in case.memory.recent if it.action.target == thing.id)
    is_exit = thing.to is not None or (case.is_exit and silent)
    if not (is_exit or _has_no_destination(case)):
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
    is_proven = _has_no_destination(case) and silent
    return Finding("broken exit", cause, None if is_proven else doubt, is_plain=is_proven)


def _has_no_destination(case: Case) -> bool:
    destinations = case.evidence.destinations
    return bool(destinations) and not any(destinations.values())
