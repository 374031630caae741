"""Turns a written step into an action of the bot, if the step's target is there now."""

from collections.abc import Collection, Iterator
from typing import Any, NamedTuple

from pytest_playtest.agent.actions import typing, waiting
from pytest_playtest.agent.memory.memory import Memory
from pytest_playtest.agent.offers import on_offer
from pytest_playtest.core.decisions import Action, choosing
from pytest_playtest.core.observation import FPS, Observation, Option, Position
from pytest_playtest.core.skills import Arguments
from pytest_playtest.engine.session import Session
from pytest_playtest.model.lookups import LocatedNode, Lookup
from pytest_playtest.model.steps import ON_OPTIONS, RAW, WHEEL, Step, Target, Verb
from pytest_playtest.walkthroughs.formatter import action_of
from pytest_playtest.walkthroughs.locators import (
    Match,
    node_among,
    node_target,
    option_by_words,
    option_target,
)
from pytest_playtest.walkthroughs.words import numbers

_SKILLS = {Verb.GO: "goto", Verb.PASS: "goto", Verb.FIGHT: "fight", Verb.FOLLOW: "follow"}
_SECONDS_TO_EDGE_UP = 1.5
# Effects are looked for between two actions, so a leader is followed a little at a time.
_FOLLOWING_SECONDS = 5
_POINTING_FRAMES = 3
_DRAGGING_FRAMES = 12


class Aim(NamedTuple):
    """The action that does a step, its node, and the step as it would be written now."""

    action: Action
    step: Step
    thing: LocatedNode | None = None


def aim_at_an_option(step: Step, option: Option, options: tuple[Option, ...]) -> Aim:
    """Returns the action that chooses an option, or types into it."""
    is_typed = step.verb is Verb.TYPE
    action = typing(option, step.text, submit=step.submits) if is_typed else choosing(option)
    return Aim(action, step.but(target=option_target(option, options)))


def aim_at_an_offer(step: Step, seen: Observation, memory: Memory) -> Aim | None:
    """Returns the action that a `do` step names, if it is among those offered to a model."""
    action = on_offer(seen, memory).get(step.text) if step.is_for(seen) else None
    return Aim(action, step) if action else None


def is_on_screen(step: Step, seen: Observation, memory: Memory) -> bool:
    """Returns whether the present screen offers the step's action or choice."""
    if step.verb is Verb.DO:
        return aim_at_an_offer(step, seen, memory) is not None
    if step.verb in ON_OPTIONS and step.target and step.is_for(seen):
        return option_by_words(step.target, seen.usable) is not None
    return False


def aim_in_the_world(step: Step, session: Session, taken: Collection[str]) -> Aim | None:
    """Returns a step's action, or None if its node is absent. `taken` are other steps' nodes."""
    hold = step.frames or round(step.seconds * FPS)
    if step.verb is Verb.WAIT and not hold:
        return Aim(waiting(0), step)
    if step.verb in (*RAW, Verb.WAIT) and not step.target:
        keys = (*step.keys, step.key, WHEEL.get(step.text))
        held = {"keys": [_key(it, session) for it in keys if it], "by": step.by}
        return Aim(_gesture(step, held | {"frames": max(hold, 1)}), step)
    if step.verb is Verb.PRESS:
        press = Action(skill="press", target=_key(step.key, session), seconds=hold / FPS + 5)
        return Aim(press.given(Arguments(hold=hold)), step)
    if step.clip:
        seconds = step.clip.frames / FPS
        clip = Action(skill="clip", label=step.text, seconds=seconds + 1)
        return Aim(clip.given(Arguments(inputs=step.clip.inputs, seconds=seconds)), step)
    assert step.target is not None
    target = _find(step.target, session, taken)
    onto = _find(step.onto, session, taken) if step.onto else target
    if target is None or onto is None:
        return None
    if target.is_healed:
        step = step.but(target=node_target(target.found))
    if step.onto and onto.is_healed:
        step = step.but(onto=node_target(onto.found))
    thing = target.found if target.found.id else None
    if step.verb is Verb.HOVER and thing:
        return Aim(_action("hover", thing, step), step, thing)
    if step.verb in (Verb.HOVER, Verb.SCROLL) or (step.onto and not thing):
        return Aim(_by_pointer(step, target.found, onto.found), step, thing)
    is_pointed = step.verb in (Verb.CLICK, Verb.DRAG)
    arguments = Arguments(
        action=_key(step.key, session) or "mouse:1" * is_pointed,
        click=is_pointed,
        drag=target.found.id if step.onto else "",
        on_screen=any(it.on_screen for it in (step.onto, step.target) if it),
        through=step.verb is Verb.PASS,
        hold=hold,
    )
    action = _action(_SKILLS.get(step.verb, "use"), onto.found, step)
    return Aim(action.given(arguments), step, thing)


def going_to(place: Position) -> Action:
    """Returns the action that walks to the position from which a step is done."""
    return Action(skill="goto", label=f"({numbers(place)})", position=place)


def facing_actions(step: Step) -> Iterator[Action]:
    """Yields the actions that stand exactly and turn, since the target may be a few pixels wide."""
    if step.facing and len(step.stand) == 2:
        walk = going_to(step.stand).given(Arguments(within=1))
        yield walk.but(seconds=_SECONDS_TO_EDGE_UP)
    if step.facing:
        yield Action(skill="press", target=step.facing)


def _find(target: Target, session: Session, taken: Collection[str]) -> Match | None:
    if target.is_a_point:
        return Match(LocatedNode(id="", at=target.at))
    lookup = Lookup(id=target.name, kind=target.kind, at=target.at)
    return node_among(target, session.look_up(lookup).candidates, taken)


def _key(name: str, session: Session) -> str:
    """Returns a key's full name. "E" or "Escape" is a key unless an input action has that name."""
    may_be_a_key = ":" not in name and (name[:1].isupper() or len(name) == 1)
    is_a_key = may_be_a_key and name not in session.look_up(Lookup(lists_names=True)).actions
    return f"key:{name}" if is_a_key else name


def _by_pointer(step: Step, start: LocatedNode, end: LocatedNode) -> Action:
    """Returns the gesture of a hover, a scroll or a drag."""

    def position(found: LocatedNode, target: Target | None) -> dict[str, object]:
        return {"id": found.id, "at": found.at, "on_screen": bool(target and target.on_screen)}

    phases: list[dict[str, object]] = [{"to": position(start, step.target), "frames": 1}]
    phases.append({"frames": _POINTING_FRAMES})
    if step.verb is Verb.SCROLL:
        phases.append({"keys": [WHEEL[step.text]], "frames": 1})
    elif step.onto:
        # What is dragged may trail behind the pointer, so the button stays down a little longer.
        held = {"keys": [step.key or "mouse:1"], "frames": _DRAGGING_FRAMES}
        moving = held | {"to": position(end, step.onto)}
        phases += [held, moving, held, {"frames": _POINTING_FRAMES}]
    return _gesture(step, *phases)


def _gesture(step: Step, *phases: dict[str, Any]) -> Action:
    seconds = sum(it["frames"] for it in phases) / FPS + 1
    action = Action(skill="gesture", label=action_of(step), seconds=seconds)
    return action.given(Arguments(inputs=phases))


def _action(skill: str, thing: LocatedNode, step: Step) -> Action:
    name = "/".join(thing.id.split("/")[-2:]) or f"({numbers(thing.at or ())})"
    label = thing.kind if "@" in name else name
    longest = 120 + step.seconds + step.frames / FPS + step.within
    seconds = _FOLLOWING_SECONDS if skill == "follow" else longest
    return Action(skill=skill, target=thing.id, label=label, position=thing.at, seconds=seconds)
