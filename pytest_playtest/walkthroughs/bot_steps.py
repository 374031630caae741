"""Converts the actions that the bot took into the steps of a walkthrough."""

from collections.abc import Iterable, Iterator

from pytest_playtest.core import events
from pytest_playtest.core.decisions import Action, Result
from pytest_playtest.core.observation import FPS, Mode, Observation, Position, Thing
from pytest_playtest.core.skills import Evidence, read_evidence
from pytest_playtest.model.steps import Clip, Step, Target, Verb
from pytest_playtest.walkthroughs.locators import option_target, rounded
from pytest_playtest.walkthroughs.parser import read_step
from pytest_playtest.walkthroughs.words import Words

_VERBS = {"use": Verb.USE, "goto": Verb.GO, "fight": Verb.FIGHT, "follow": Verb.FOLLOW}
_LEAST_WAIT_SECONDS = 2


def steps_for(
    action: Action, result: str, found: Evidence, before: Observation, after: Observation
) -> Iterator[Step]:
    """Yields the steps for one action. Failed actions and advancing a dialogue yield none."""
    key, arguments = found.answered_by or "".join(found.pressed[-1:]), action.arguments
    has_walked = after.position not in (None, before.position) and after.area == before.area
    option = next((it for it in before.options if it.id == action.target), None)
    if action.skill in ("recorded", "gesture"):
        step = read_step(Words(action.label))
        yield from [step] * (action.skill == "gesture" or step.verb not in (Verb.CLIP, Verb.WAIT))
    elif action.skill == "clip":
        clip = Clip(frames=round(arguments.seconds * FPS), inputs=arguments.inputs)
        yield Step(verb=Verb.CLIP, clip=clip)
    elif result not in (Result.DONE, Result.NO_EFFECT, Result.INTERRUPTED):
        return
    elif action.skill == "choose" and option and (found.pressed or result != Result.INTERRUPTED):
        if before.mode is not Mode.DIALOGUE or len(before.usable) > 1:
            yield Step(verb=Verb.CHOOSE, target=option_target(option, before.options))
    elif action.skill == "type" and option:
        target = option_target(option, before.options)
        text = arguments.text or option.value
        yield Step(verb=Verb.TYPE, target=target, text=text, submits=arguments.submit)
    elif action.skill == "press" and (key or action.target):
        yield Step(verb=Verb.PRESS, key=key or action.target, screen=before.mode)
    elif action.skill == "wait" and before.mode is after.mode is Mode.WORLD:
        seconds = round(after.elapsed - before.elapsed, 1)
        yield from [Step(verb=Verb.WAIT, seconds=seconds)] * (seconds >= _LEAST_WAIT_SECONDS)
    elif action.skill in _VERBS and (result != Result.INTERRUPTED or not has_walked):
        yield from _steps_at_a_node(action, key, before)
    elif action.skill in (*_VERBS, "roam") and has_walked:
        yield Step(verb=Verb.GO, target=Target(at=rounded(after.position or ())))


def paging(action: Action, found: Evidence, before: Observation) -> Iterator[Step]:
    """Yields the key press that advanced a dialogue, for callers that need the exact press."""
    if action.skill == "advance" and (key := found.answered_by or "".join(found.pressed[-1:])):
        yield Step(verb=Verb.PRESS, key=key, screen=before.mode)


def steps_in(log: Iterable[events.Event | None]) -> list[Step]:
    """Returns the steps for a run's log, without the actions that the run undid."""
    timed: list[tuple[int, Step]] = []
    pages: list[Step] = []
    before, known_things = Observation(), dict[str, Thing]()
    action: Action | None = None
    acted: events.Acted | None = None
    for event in (*log, None):
        if isinstance(event, events.Decided):
            action, acted = event.details, None
        elif isinstance(event, events.Acted):
            acted = event
        elif isinstance(event, events.Restored):
            timed = [it for it in timed if it[0] <= event.frame]
        elif isinstance(event, events.Observed):
            after = event.observation
            if action and acted:
                found = read_evidence(acted.evidence)
                steps = list(steps_for(action, acted.result, found, before, after))
                pages = [] if steps else [*pages, *paging(action, found, before)]
                timed += [(event.frame, step) for step in steps]
                action = None
            known_things |= {thing.id: thing for thing in after.things}
            before = after.but(things=tuple(known_things.values()))
    if action:  # The game ended during this action.
        timed += [(0, it) for it in steps_for(action, Result.DONE, Evidence(), before, before)]
    return [*(step for _, step in timed), *pages]


def _steps_at_a_node(action: Action, key: str, seen: Observation) -> Iterator[Step]:
    target = _target(action.target, action.position, seen)
    if dragged := action.arguments.drag:
        source = _target(dragged, None, seen)
        yield Step(verb=Verb.DRAG, target=source, onto=target, screen=seen.mode)
        return
    for tool in action.arguments.hand:
        if button := next((it for it in seen.options if tool in (it.id, it.label)), None):
            yield Step(verb=Verb.CHOOSE, target=option_target(button, seen.options))
    verb = Verb.CLICK if action.arguments.click else _VERBS[action.skill]
    default_key = "mouse:1" if verb is Verb.CLICK else ""
    has_a_key = verb in (Verb.USE, Verb.FIGHT, Verb.CLICK) and key != default_key
    if target.at or not target.is_a_point:
        yield Step(verb=verb, target=target, key=key if has_a_key else "")


def _target(name: str, position: Position | None, seen: Observation) -> Target:
    things = (*seen.things, *seen.drop_zones, *(it for goal in seen.goals for it in goal.targets))
    thing = next((it for it in things if it.id == name), Thing(id=name))
    at = rounded(position or thing.position or ())
    return Target(name="" if "@" in name else name, kind=thing.kind, at=at)
