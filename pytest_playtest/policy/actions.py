"""Builds the actions that several rules take."""

from collections.abc import Sequence
from typing import Any

from pytest_playtest.model import Action, Observation, Thing
from pytest_playtest.policy.memory import Memory, choosing, key_for
from pytest_playtest.policy.words import Sense, find, sense_of

ADVANCE = Action(skill="advance", seconds=30)
CANCEL = Action(skill="press", label="cancel", options={"role": "cancel"})
PROBE = Action(skill="probe", seconds=10)
ROAM = Action(skill="roam", seconds=60)
SURVEY = Action(skill="survey")

_ATTEMPTS = 4
_MASHES = (4, 9)
_LONGEST_GAP_FRAMES = 6


def waiting(seconds: float, **options: Any) -> Action:
    """Let time pass."""
    return Action(skill="wait", seconds=seconds + 1, options={"seconds": seconds, **options})


def may_press_blindly(observation: Observation) -> bool:
    """Enter or a click could land on Quit."""
    live = [option for option in observation.options if not option.disabled]
    return all(sense_of(option) is not Sense.HARMFUL for option in live)


def may_page(observation: Observation) -> bool:
    """A key that pages a line also presses the button that has the focus."""
    return all(sense_of(o) is not Sense.HARMFUL for o in observation.options if o.focused)


def taking(thing: Thing, memory: Memory, **options: Any) -> Action:
    """Do to a thing what it is for. After a failure, the skill is told to go about it otherwise."""
    key = key_for(thing)
    last = memory.last.get(key)
    # An answer that brought nothing new may have come from a neighbour, so it counts as a failure.
    if last and (last.outcome.result.failed or (thing.to is None and not memory.is_fresh(key))):
        options["attempt"] = (last.decision.action.options.get("attempt", 0) + 1) % _ATTEMPTS
    if thing.via:
        options["via"] = list(thing.via)
    if thing.hand:
        options["hand"] = [thing.hand]
    if thing.action:
        options["action"] = thing.action
    idle = thing.discovered and bool(memory.stuck_since)
    # Hammering at a shop or a bench would buy and make things that nobody asked for.
    if memory.settings.style == "masher" and thing.do == "use" and not (thing.via or last or idle):
        dice = memory.dice(key, memory.times(key))
        presses = range(dice.randint(*_MASHES))
        options["mash"] = [dice.randint(0, _LONGEST_GAP_FRAMES) for _ in presses]
    label = " > ".join((thing.name or thing.id, *thing.via))
    return Action(
        skill=thing.do, target=thing.id, label=label, position=thing.position, options=options
    )


def step_of(observation: Observation, steps: Sequence[Sequence[str]]) -> Action | None:
    """The first step of a routine, carrying the rest. None if it cannot be done on this screen."""
    (kind, value), rest = steps[0], list(steps[1:])
    action: Action | None = None
    if kind == "press":
        action = Action(skill="press", target=value)
    elif kind == "wait":
        action = waiting(float(value))
    elif kind == "type":
        fields = [option for option in observation.options if option.kind == "field"]
        if field := next((f for f in fields if f.focused), next(iter(fields), None)):
            action = typing(field.id, field.label, value)
    elif (option := find(observation.options, value)) and not option.disabled:
        action = choosing(option.id, option.label)
    return action and action.model_copy(update={"options": action.options | {"then": rest}})


def typing(field_id: str, label: str, text: str, *, submit: bool = False) -> Action:
    """Fill in a text field."""
    label = f"submit {label}" if submit else label
    options = {"text": text, "submit": submit}
    return Action(skill="type", target=field_id, label=label, options=options, seconds=20)
