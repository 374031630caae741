"""What the rules for menus and for dialogue both ask about the options on screen."""

from pytest_playtest.agent.actions import PROBE, typing
from pytest_playtest.agent.chooser import Proposals, propose
from pytest_playtest.agent.memory.memory import Memory
from pytest_playtest.agent.memory.tally import key_of
from pytest_playtest.core.observation import Mode, Observation, Option, Sense
from pytest_playtest.core.skills import PLAYER_NAME
from pytest_playtest.core.steps import choosing


def worth_choosing(seen: Observation, memory: Memory, *, hud: bool = False) -> list[Option]:
    """The buttons that do no harm, and that have not been worn out."""
    return [
        option
        for option in seen.options
        if not (option.disabled or (option.hud and not hud) or option.kind == "field")
        and option.sense is not Sense.HARMFUL
        and memory.may_try(seen, choosing(option), limit=1)
    ]


def times_chosen(seen: Observation, memory: Memory, option: Option) -> int:
    """How often it was ever chosen on this screen."""
    return memory.tally.times(key_of(seen, choosing(option)))


def fields_on(seen: Observation) -> list[Option]:
    """The text fields that wait for an answer."""
    return [option for option in seen.usable if option.kind == "field"]


def fill_in(seen: Observation, memory: Memory) -> Proposals:
    """Type a name into each empty field."""
    for option in fields_on(seen):
        action = typing(option, PLAYER_NAME)
        if not option.value.strip() and memory.may_try(seen, action, limit=1):
            yield propose(action, "the field is empty")


def submit(seen: Observation, memory: Memory) -> Proposals:
    """Press Enter in each field."""
    for option in fields_on(seen):
        action = typing(option, "", submit=True)
        if memory.may_try(seen, action, limit=1):
            yield propose(action, "the field is filled in")


def may_probe(seen: Observation, memory: Memory) -> bool:
    """Direction keys would type into a field, and a menu that held the player once will again."""
    if seen.paused or (seen.position is None and not _may_be_over_hotspots(seen, memory)):
        return False
    if any(option.kind == "field" and option.focused for option in seen.options):
        return False
    last = memory.tally.last.get(key_of(seen, PROBE))
    held_before = last is not None and last.outcome.result.failed and not memory.tally.waits
    return not held_before and memory.may_try(seen, PROBE, limit=1)


def _may_be_over_hotspots(seen: Observation, memory: Memory) -> bool:
    """With no player, buttons are a menu until a goal, or having tried them all, says otherwise."""
    if seen.mode is not Mode.MENU:
        return False
    if any(target.clickable for goal in seen.goals for target in goal.targets):
        return True
    harmless = (option for option in seen.usable if option.sense is not Sense.HARMFUL)
    return all(times_chosen(seen, memory, option) for option in harmless)
