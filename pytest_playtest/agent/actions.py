"""Builds the actions that several rules take."""

from collections.abc import Mapping, Sequence
from typing import Any

from pytest_playtest.agent.beliefs.buttons import find, find_item
from pytest_playtest.agent.memory.memory import Memory
from pytest_playtest.agent.memory.stats import key_for
from pytest_playtest.core.decisions import Action, choosing
from pytest_playtest.core.observation import Amounts, Observation, Option, Sense, Thing
from pytest_playtest.core.skills import Arguments, RoutineStep

ADVANCE = Action(skill="advance", seconds=30)
CANCEL = Action(skill="press", label="cancel").given(Arguments(role="cancel"))
IDENTIFY = Action(skill="identify", seconds=10)
PROBE = Action(skill="probe", seconds=10)
ROAM = Action(skill="roam", seconds=60)
SURVEY = Action(skill="survey")

_OTHER_CLICKS = {"double click": "double:1", "right click": "mouse:2"}
_ATTEMPTS = 4  # A skill knows this many ways to approach a target.
_MASHES = (4, 9)  # These are the fewest and the most presses that a masher adds.
_LONGEST_GAP_FRAMES = 6


def waiting(seconds: float, *, real: bool = False, until: Amounts | None = None) -> Action:
    """Returns the action that lets time pass."""
    arguments = Arguments(seconds=seconds, real=real, until=until or {})
    return Action(skill="wait", seconds=seconds + 1).given(arguments)


def may_press_blindly(observation: Observation) -> bool:
    """Whether Enter or a click cannot land on a button such as Quit."""
    return all(o.sense is not Sense.HARMFUL for o in observation.options if not o.disabled)


def may_page(observation: Observation) -> bool:
    """Whether the advance key is harmless. It also presses the button that has the focus."""
    return all(o.sense is not Sense.HARMFUL for o in observation.options if o.focused)


def is_typing(seen: Observation) -> bool:
    """Whether a text field has the focus, so that any key would type into it."""
    return any(option.kind == "field" and option.focused for option in seen.options)


def taking(thing: Thing, memory: Memory) -> Action:
    """Returns the action that takes an object's offer, varied if the last attempt failed."""
    record, attempt = memory.stats.of(thing), 0
    if last := record.last:
        # A response that brought no progress may be a neighbour's, so it counts as a failure.
        was_stale = thing.to is None and not record.is_fresh
        was_unseen = last.action.arguments.click and not last.effect.is_visible
        if record.has_failed or was_stale or was_unseen:
            attempt = (last.action.arguments.attempt + 1) % _ATTEMPTS
    mash: tuple[int, ...] = ()
    idle = thing.discovered and bool(memory.progress.stuck_since)
    # Mashing keys at a shop or a workbench would buy and craft items that nobody asked for.
    if memory.style.mashes and thing.do == "use" and not (thing.via or last or idle):
        rng = memory.style.rng(key_for(thing), record.ever)
        mash = tuple(rng.randint(0, _LONGEST_GAP_FRAMES) for _ in range(rng.randint(*_MASHES)))
    hand = tuple(filter(None, (thing.hand, thing.verb)))
    is_an_option = any(option.id == thing.id for option in memory.now.options)
    is_hotspot = is_an_option or (memory.now.pointing and thing.clickable)
    click = thing.do == "use" and (is_hotspot or thing.inset or memory.now.position is None)
    arguments = Arguments(
        attempt=attempt, via=thing.via, hand=hand, action=thing.action, mash=mash, click=click
    )
    action = Action(skill=thing.do, target=thing.id, label=label_of(thing), position=thing.position)
    return action.given(arguments)


def clicking(target: str, label: str) -> Action:
    """Returns the action that clicks on a node, wherever it is on screen."""
    return Action(skill="use", target=target, label=label, seconds=20).given(Arguments(click=True))


def other_clicks(clicks: Sequence[Action]) -> list[Action]:
    """Returns each of these clicks as a double click and as a right click."""
    return [
        click.but(label=f"{click.label} ({name})").given(Arguments(action=key))
        for name, key in _OTHER_CLICKS.items()
        for click in clicks
    ]


def drags_on(seen: Observation) -> list[Action]:
    """Returns the actions that drag each draggable object or button onto each drop zone."""
    draggables = {it.id: it.name for it in seen.things if it.clickable and not it.avoid}
    draggables |= {it.id: it.label for it in seen.options if it.draggable and not it.avoid}
    return [
        Action(
            skill="use", target=zone.id, label=f"{name} onto {zone.name}", position=zone.position
        ).given(Arguments(drag=source))
        for source, name in draggables.items()
        for zone in seen.drop_zones
        if zone.id != source
    ]


def with_options(action: Action, options: Mapping[str, Any], seen: Observation) -> Action:
    """Returns the action with a goal's options added, and a dragged button named by its id."""
    options = {**options, **action.options}
    dragged = options.get("drag")
    if isinstance(dragged, str) and (button := find_item(seen.options, dragged)):
        options["drag"] = button.id
    return action.but(options=options)


def label_of(thing: Thing) -> str:
    """Returns the name of an object's offer, such as "Shop > Buy > Rope"."""
    return " > ".join((thing.name or thing.id, *thing.via))


def step_of(observation: Observation, steps: Sequence[RoutineStep]) -> Action | None:
    """Returns a routine's first step, carrying the rest, or None if this screen lacks it."""
    kind, value = steps[0]
    action: Action | None = None
    if kind == "press":
        action = Action(skill="press", target=value)
    elif kind == "wait":
        action = waiting(float(value))
    elif kind == "type":
        fields = [option for option in observation.options if option.kind == "field"]
        if field := next((f for f in fields if f.focused), next(iter(fields), None)):
            action = typing(field, value)
    elif (option := find(observation.options, value)) and not option.disabled:
        action = choosing(option)
    return action and action.given(Arguments(then=tuple(steps[1:])))


def typing(field: Option, text: str, *, submit: bool = False) -> Action:
    """Returns the action that fills in a text field."""
    label = f"submit {field.label}" if submit else field.label
    action = Action(skill="type", target=field.id, label=label, seconds=20)
    return action.given(Arguments(text=text, submit=submit))
