"""Explains failures that come from limiting a run to one input device, such as the gamepad."""

from collections.abc import Sequence
from itertools import chain, takewhile
from typing import Literal

from pytest_playtest.core.decisions import Attempt, Purpose, Result
from pytest_playtest.core.failure import Category, Failure, Line, Stop
from pytest_playtest.core.frozen import Frozen
from pytest_playtest.core.lexicon import says
from pytest_playtest.core.observation import Mode, Observation, Option, Sense
from pytest_playtest.model.steps import Step, Verb
from pytest_playtest.run.loop import Loop
from pytest_playtest.run.playback.progress import StepProgress

# The fault and the cure for each kind of missing input, with the most informative kind first.
_KINDS = {
    "focus": ("button out of reach", "give a button of that screen the focus, and a way to it"),
    "field": ("text cannot be typed", "give the field a default text, or a keyboard on screen"),
    "action": ("missing binding", "bind it in the project's input map"),
    "key": ("missing binding", "read it through an input action that has such a binding"),
    "pointer": ("pointer needed", "let the game offer another way, or record with this device"),
}
# A game whose scripts use one of these names may read the device without any input action.
_READ_DIRECTLY = {
    "pad": (
        *("InputEventJoypadButton", "InputEventJoypadMotion", "is_joy_button_pressed"),
        *("get_joy_axis", "get_connected_joypads", "joy_connection_changed", "ui_select"),
    ),
    "keyboard": ("InputEventKey", "is_key_pressed", "is_physical_key_pressed"),
    "mouse": ("InputEventMouseButton", "is_mouse_button_pressed", "input_event", "_input_event"),
}
_EVENTS = {"pad": "InputEventJoypad", "keyboard": "InputEventKey", "mouse": "InputEventMouse"}
# These skills give their input without knowing whether it worked.
_UNCHECKED = ("recorded", "clip", "gesture", "hover", "press")
_SIDE_BUTTONS = (Sense.CLOSE, Sense.ASIDE, Sense.SAVE, Sense.HARMFUL)
_LEAST_LETTERS = 10
# A menu may take the focus, or accept input, only after an animation has ended.
_PATIENCE_SECONDS = 20
_NO_POINTER = "a person may get the same done without the pointer"


class MissingInput(Frozen):
    """An input that the device could not give, as input/device.gd reports it."""

    kind: Literal["focus", "field", "action", "key", "pointer"]
    name: str
    text: str
    key: str = ""
    """The key or action that was to be pressed."""
    has_own_cursor: bool = False
    """Whether the directions changed something in the menu other than the focus."""


def missing_inputs(attempt: Attempt, loop: Loop) -> list[MissingInput]:
    """Returns the missing inputs that made an action fail, the most informative first."""
    action, outcome = attempt.action, attempt.outcome
    worked = outcome.found.answered_by or not (outcome.result.failed or action.skill in _UNCHECKED)
    is_in_a_menu = action.skill == "probe" and attempt.before.mode is not Mode.WORLD
    if "lacks" not in outcome.evidence or worked or is_in_a_menu:
        return []
    is_pointed = action.arguments.click or action.arguments.drag
    meant = {*outcome.found.pressed[:1], *_walking_keys(attempt.before, loop)}
    needs = [
        missing
        for missing in map(MissingInput.model_validate, outcome.evidence["lacks"])
        if action.skill in (*_UNCHECKED, "choose", "type")
        or (is_pointed if missing.kind == "pointer" else missing.key in meant)
    ]
    needs = [it for it in needs if not (it.kind == "action" and says("actions.run", it.name))]
    return sorted(needs, key=lambda it: list(_KINDS).index(it.kind))


def missing_inputs_of_step(progress: StepProgress, loop: Loop) -> list[MissingInput]:
    """Returns the missing inputs of a failed step, or else of a text field still on screen."""
    if loop.settings.device == "any":
        return []
    step, latest_first = progress.step, list(reversed(loop.memory.recent))
    played = [it for it in latest_first if it.action.skill == "recorded" and step.recorded]
    tried = missing_inputs(played[0], loop) if played else []
    # A recording also contains accidental key presses, so only the step's own key counts.
    named = [it for it in tried if it.kind != "key" or it.name == step.key]
    needs = (missing_inputs(progress.last, loop) if progress.last else []) or named
    if needs or not _fields_on(loop.now):
        return needs
    earlier = (missing for it in latest_first for missing in missing_inputs(it, loop))
    return [it for it in earlier if it.kind == "field"][:1]


def explain_a_step(failure: Failure, progress: StepProgress, loop: Loop) -> Failure:
    """Returns the failure of a walkthrough's step, rewritten if the device may have caused it."""
    step, device = progress.step, loop.settings.device
    if device == "any":
        return failure
    needs = missing_inputs_of_step(progress, loop)
    is_a_field = bool(needs) and needs[0].kind == "field"
    if needs and not (is_a_field and failure.category is Category.OUTDATED):
        buttons = (it for it in loop.now.options if step.target and it.label == step.target.name)
        tries_buttons = step.verb is not Verb.TYPE if is_a_field else step.verb is Verb.CHOOSE
        doubt = _doubt(needs[0], loop, loop.now, next(buttons, None), tries_buttons)
        facts = [it for it in failure.lines if it[0] in ("step", "before", "wanted", "now")]
        return _failure(needs, _NO_POINTER if step.verb is Verb.CLICK else doubt, facts)
    earlier = {need.text: None for it in loop.memory.recent for need in missing_inputs(it, loop)}
    failure = doubt_for_mouse_look(failure, loop)
    if failure.category is Category.STORY and (earlier or _has_other_input(step, device)):
        why = f"the test has input of another device, which the {device} may lack"
        failure = failure.with_doubt(why)
    return failure.adding(("device", "\n".join(earlier)))


def why_stuck(loop: Loop) -> Failure | None:
    """Returns a failure as soon as the device cannot do what the bot needs, and else None."""
    if loop.settings.device == "any":
        return None
    now, progress = loop.now, loop.memory.progress
    lately = [it for it in loop.memory.recent if it.ended > progress.story_at]
    latest = {it.action.id: it for it in lately}
    for attempt in sorted(latest.values(), key=lambda it: not _was_asked_for(it)):
        seen, button, needs = attempt.before, attempt.chosen, missing_inputs(attempt, loop)
        is_left_behind = _is_a_side_button(button) and button not in now.options
        is_a_detour = now.mode is Mode.WORLD and now.goals and not _was_asked_for(attempt)
        if not needs or is_left_behind or is_a_detour:
            continue
        if progress.stuck_since is not None or _keeps_failing(attempt, lately, loop):
            tries_buttons = attempt.action.skill in ("choose", "type")
            doubt = _doubt(needs[0], loop, seen, button, tries_buttons)
            has_others = needs[0].kind == "focus" and any(it.focused for it in seen.options)
            if not _was_asked_for(attempt) and (has_others or seen.mode in (Mode.WORLD, Mode.BUSY)):
                doubt = doubt or "the bot only guessed that the story needs this"
            return _failure(needs, doubt, [("step", attempt.action.id)])
    return None


def doubt_for_mouse_look(failure: Failure, loop: Loop) -> Failure:
    """Takes the blame off a game with mouse look: the bot needs a mouse to look up or down."""
    is_blamed = failure.category is Category.STORY and loop.settings.device in ("pad", "keyboard")
    if is_blamed and loop.session.launched.copy.mentions("MOUSE_MODE_CAPTURED"):
        return failure.with_doubt("the game has mouse look, and the bot aims poorly without it")
    return failure


def _keeps_failing(attempt: Attempt, lately: Sequence[Attempt], loop: Loop) -> bool:
    """Returns whether an action has failed for long enough. A guess needs all else to fail too."""
    # When the player cannot move, the bot retries with probes, so those count as tries.
    is_immobile = attempt.outcome.result is Result.IMMOBILE
    tries = [it for it in lately if it.action.id in (attempt.action.id, "probe" * is_immobile)]
    tries = [*takewhile(lambda it: missing_inputs(it, loop), reversed(tries))][::-1] or [attempt]
    since = (it for it in lately if it.ended > tries[0].ended and it.action.skill != "wait")
    is_a_button = attempt.action.skill in ("choose", "type")
    # The bot tries keys before clicks, so during a cutscene the mouse would wrongly be blamed.
    may_be_held = is_immobile and loop.settings.device == "mouse"
    is_the_only_way = is_a_button and all(it.outcome.result.failed for it in since)
    has_lasted = tries[-1].ended - tries[0].ended >= _PATIENCE_SECONDS
    return has_lasted and (_was_asked_for(attempt) or is_the_only_way) and not may_be_held


def _failure(needs: Sequence[MissingInput], doubt: str, facts: Sequence[Line]) -> Failure:
    kind, cure = _KINDS[needs[0].kind]
    cause = "\n".join(it.text for it in needs if it.kind in (needs[0].kind, "action"))
    lines = (*facts, ("cause", cause), ("unsure", doubt), ("cure", cure))
    category = Category.STUCK if doubt else Category.STORY
    return Failure.of(Stop.BLOCKED, category, kind, *lines, subject=needs[0].name)


def _doubt(
    missing: MissingInput, loop: Loop, seen: Observation, button: Option | None, tries_buttons: bool
) -> str:
    """Returns why a person with this device might succeed where the bot did not, or ""."""
    device = loop.settings.device
    others = [it for it in seen.options if not it.disabled and it.kind != "field"]
    if missing.kind == "field":
        if sum(len(it.text) == 1 for it in others) >= _LEAST_LETTERS:
            return "the screen has buttons for letters, which a test can choose one by one"
        if all(it.value for it in _fields_on(seen)):
            return "the field has a text already, which may do"
        others = [it for it in others if not _is_a_side_button(it)]
    if missing.kind == "pointer" or missing.name.startswith(("mouse:", "double:", "touch")):
        return _NO_POINTER
    if missing.kind == "focus" and (missing.has_own_cursor or _is_a_side_button(button)):
        return "the game may operate that button in its own way, without the focus"
    if others and (not tries_buttons or (device == "mouse" and missing.kind != "field")):
        return "a button on screen may do the same"
    if similar := loop.beliefs.controls.bindings.alike_but_only_on(device, missing.name):
        return f'the action "{similar[0]}" may do the same'
    if loop.session.launched.copy.mentions(*_READ_DIRECTLY[device]):
        return f"the game also reads the {device} in its own way, which may do the same"
    return ""


def _walking_keys(seen: Observation, loop: Loop) -> list[str]:
    """Returns the likeliest movement keys, or all candidates if the game has no such actions."""
    movement = loop.beliefs.controls.known().movement
    guidance = loop.beliefs.controls.for_moving(is_3d=len(seen.position or ()) == 3)
    sets = [list(it.values()) for it in guidance.directions if movement != "click"]
    if movement or not any(it[0].startswith("ui_") for it in sets[:1]):
        sets = sets[:1]
    return [*chain(*sets), *(guidance.moves["jump"] if movement == "side" else ())]


def _has_other_input(step: Step, device: str) -> bool:
    lines = (line for part in step.recorded.parts for line in part.inputs) if step.recorded else ()
    return any(not it["input"]["kind"].startswith(_EVENTS[device]) for it in lines if "input" in it)


def _was_asked_for(attempt: Attempt) -> bool:
    """Returns whether the story is known to need the action. Walking always counts as needed."""
    is_a_probe = attempt.action.skill == "probe"
    return is_a_probe or attempt.decision.purpose in (Purpose.ASKED, Purpose.GOAL)


def _is_a_side_button(button: Option | None) -> bool:
    """Returns whether it is a button, such as Close, for which games often have a shortcut."""
    return button is not None and (button.hud or button.sense in _SIDE_BUTTONS)


def _fields_on(seen: Observation) -> list[Option]:
    return [it for it in seen.usable if it.kind == "field"]
