"""Works out which nodes the keys steer, and which way, from how everything moved in a play."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence

from pytest_playtest.model.parts import Avatar, Event, SteeringKey
from pytest_playtest.recording.notes import Movements

_LEAST_LOOKS = 3
# The share of all movement under a key that must go one way.
_LEAST_AGREEMENT = 0.6
# The share of a node's movement that may happen while no key is held, as in a cutscene.
_MOST_UNSTEERED = 0.6
# Seen from the side, the avatar comes down by itself about as far as it goes up.
_GRAVITY = 0.3
_MOST_AVATARS = 4
MODIFIERS = {"key:Shift", "key:Ctrl", "key:Alt"}
_LEFT, _UP, _RIGHT, _DOWN = range(4194319, 4194323)
# Each set is left, right, up and down, so a direction that was never pressed can be told.
_KEY_SETS = (tuple(map(ord, "ADWS")), (_LEFT, _RIGHT, _UP, _DOWN))
_USUAL_KEYS = {f"key:{name}" for name in (*"WASD", "Up", "Down", "Left", "Right")}
# The share of a known key's step by which another must turn the avatar aside.
_LEAST_TURN = 0.4

_Steps = dict[str, tuple[tuple[float, float], float]]


def avatars_in(movements: Sequence[Movements], presses: Mapping[str, Event]) -> tuple[Avatar, ...]:
    """The likeliest first."""
    scripts = Counter(it.script for it in movements)
    ranked = []
    for moved in movements:
        steps = _steps_by_key(moved)
        is_a_body = moved.type.startswith("CharacterBody")
        steered = sum(sums[0] for keys, sums in moved.by_keys.items() if keys)
        unsteered = moved.by_keys.get("", (0,))[0]
        if len(steps) < 2 - is_a_body or unsteered > _MOST_UNSTEERED * (steered + unsteered):
            continue
        score = sum(weight for _, weight in steps.values()) * steered / (steered + unsteered)
        score *= 1.5 if is_a_body else 0.5 if moved.type.startswith("Camera") else 1
        keys = [SteeringKey(name=k, press=presses[k], step=it[0]) for k, it in steps.items()]
        keys = _without_jumps(keys, moved)
        fields = {"name": moved.name, "script": moved.script, "keys": _with_opposites(keys)}
        if keys:
            ranked.append(
                (score, Avatar.model_validate(fields | {"is_alone": scripts[moved.script] == 1}))
            )
    ranked.sort(key=lambda it: -it[0])
    return tuple(avatar for _, avatar in ranked[:_MOST_AVATARS])


def _steps_by_key(moved: Movements) -> _Steps:
    """For each key that moved it one way when held alone: its step, and the evidence for that."""
    sums: dict[str, list[float]] = {}
    for held, own in moved.by_keys.items():
        keys = set(held.split()) - MODIFIERS - {"coasting"}
        if len(keys) == 1:
            total = sums.setdefault(keys.pop(), [0.0] * len(own))
            total[:] = map(sum, zip(total, own, strict=True))
    steps = {}
    for key, (looks, right, down, length, _) in sums.items():
        way = math.hypot(right, down)
        # Falling blurs a way across, so that alone may agree.
        agreement = max(way, abs(right) * 1.5) / length if length else 0
        if looks >= _LEAST_LOOKS and agreement >= _LEAST_AGREEMENT:
            is_across = abs(right) > abs(down)
            step = (right, down * (abs(down) > abs(right) / 2 or not is_across))
            steps[key] = (round(step[0] / looks, 4), round(step[1] / looks, 4)), looks * agreement
    return steps | _steps_of_diagonals(moved, steps)


def _steps_of_diagonals(moved: Movements, known: _Steps) -> _Steps:
    """For a usual key that was only held along with a known one: what it added to the way."""
    found: _Steps = {}
    for held, (looks, right, down, *_) in moved.by_keys.items():
        keys = set(held.split()) - MODIFIERS
        new = keys - known.keys()
        if len(keys) == 2 and len(new) == 1 and new <= _USUAL_KEYS and looks >= _LEAST_LOOKS:
            (x, y), _ = known[(keys - new).pop()]
            across = (down * x - right * y) / (x * x + y * y) / looks
            if abs(across) > _LEAST_TURN:
                side = math.copysign(1, across)
                found[new.pop()] = (-y * side, x * side), looks / 2
    return found


def _without_jumps(keys: list[SteeringKey], moved: Movements) -> list[SteeringKey]:
    if moved.type.endswith("3D"):
        return keys
    downward = {key.name for key in keys if key.step[1] > 2 * abs(key.step[0])}
    rise = sum(sums[4] - sums[2] for sums in moved.by_keys.values())
    fall = sum(
        s[4]
        for held, s in moved.by_keys.items()
        if not downward & {*held.split(), "coasting"} and held != "coasting"
    )
    if downward or fall <= _GRAVITY * rise:
        return keys
    across = (key for key in keys if abs(key.step[0]) > abs(key.step[1]) / 2)
    return [key.model_copy(update={"step": (key.step[0], 0)}) for key in across]


def _with_opposites(keys: list[SteeringKey]) -> list[SteeringKey]:
    """Steering must be able to turn back, though the person never did."""
    known, added = [key.press.get("physical_keycode") for key in keys], []
    for key in keys:
        code, press = key.press.get("physical_keycode"), dict(key.press)
        codes = next((it for it in _KEY_SETS if code in it), None)
        if codes and (other := codes[codes.index(code) ^ 1]) not in known:
            press = {"kind": press["kind"], "pressed": True}
            press |= {"keycode": other, "physical_keycode": other}
        elif (
            "axis_value" in press
            and sum(it.press.get("axis") == press.get("axis") for it in keys) == 1
        ):
            press["axis_value"] = -press["axis_value"]
        else:
            continue
        added.append(SteeringKey(name="", press=press, step=(-key.step[0], -key.step[1])))
    return keys + added
