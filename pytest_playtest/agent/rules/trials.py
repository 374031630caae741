"""The rules of last resort, which try each input and each click, whatever the mode.

Each trial is made once on a screen. run/recovery.py undoes those that do harm.
"""

from collections.abc import Iterable

from pytest_playtest.agent.actions import IDENTIFY, PROBE, clicking, is_typing, other_clicks
from pytest_playtest.agent.chooser import Proposals, propose
from pytest_playtest.agent.memory.memory import Memory
from pytest_playtest.core.decisions import Action, choosing
from pytest_playtest.core.observation import InputKind, Mode, Observation, Sense
from pytest_playtest.core.skills import Arguments

# A screen that has shown nothing new for this long is probably waiting for the player.
_STILL_SECONDS = 15
_MOST_BUTTONS = 12
_NO_WAY_ON = (Sense.HARMFUL, Sense.ASIDE, Sense.SAVE)
# A cheat key may act after a delay, and a long press keeps its effect within the same action.
_LONG_PRESS = Arguments(hold=120)


def try_gently(seen: Observation, memory: Memory) -> Proposals:
    """Tries what a person would before a long wait: the directions, and other ways to click."""
    is_still = seen.elapsed - memory.progress.progress_at > _STILL_SECONDS
    has_helped = any(it.action.is_trial and it.before.scene == seen.scene for it in memory.recent)
    if memory.is_held(seen) and (is_still or has_helped):
        looks = [IDENTIFY] * (seen.position is None and not memory.progress.has_walked)
        keys = _presses(seen, InputKind.DIRECTION)
        yield from _untried([*keys, *looks, *_other_clicks(seen)], seen, memory)


def try_everything(seen: Observation, memory: Memory) -> Proposals:
    """Tries every other input of the game's, and everything that can be clicked."""
    if memory.is_held(seen):
        hud = (it for it in seen.options if it.hud and it.sense not in _NO_WAY_ON)
        actions = [PROBE] * (seen.mode is not Mode.WORLD and not seen.paused)
        actions += [clicking(it.id, it.name) for it in seen.hotspots]
        actions += [choosing(it) for it in hud if not it.disabled][:_MOST_BUTTONS]
        actions += _presses(seen, InputKind.CANCEL)
    else:
        actions = _other_clicks(seen) * seen.pointing
    actions += [IDENTIFY] * (seen.position is None or not memory.progress.has_walked)
    actions += _presses(seen, InputKind.NAMED)
    actions += [it.given(_LONG_PRESS) for it in _presses(seen, InputKind.UNKNOWN)]
    yield from _untried(actions, seen, memory)


def _presses(seen: Observation, kind: InputKind) -> list[Action]:
    return [Action(skill="press", target=key) for key, own in seen.inputs.items() if own is kind]


def _other_clicks(seen: Observation) -> list[Action]:
    buttons = (it for it in seen.options if it.kind == "button" and it.sense is Sense.OTHER)
    clicks = [clicking(it.id, it.label) for it in buttons if not (it.disabled or "#" in it.id)]
    return other_clicks(clicks[:_MOST_BUTTONS]) * (seen.mode is not Mode.DIALOGUE)


def _untried(actions: Iterable[Action], seen: Observation, memory: Memory) -> Proposals:
    """Proposes new trials, unless they could skip the test's choice or type into a field."""
    if not (is_typing(seen) or memory.choices.due(seen) or memory.loading.is_due):
        for action in actions:
            if not memory.was_tried(seen, action):
                yield propose(action.but(is_trial=True), "nothing else has led on")
