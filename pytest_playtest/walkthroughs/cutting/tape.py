"""The raw input of a play, from which clips are cut."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from typing import Any

from pytest_playtest.core.beats import Beat
from pytest_playtest.core.observation import Position
from pytest_playtest.walkthroughs.steps import Clip

Cue = dict[str, Any]

_KEY_FIELDS = ("kind", "physical_keycode", "keycode", "button_index", "axis", "action", "index")
_STILL_FRAMES = 6


class Tape:
    """Cues in order of frame, from the frame `first` on which the game first took input."""

    def __init__(self, cues: Iterable[Cue], first: int, beats: Sequence[Beat]) -> None:
        self.first = first
        self._cues = [cue for cue in cues if {"input", "window", "hold_msec"} & {*cue}]
        self._frames = [cue["frame"] for cue in self._cues]
        self._places = [
            (it.frame, it.position) for it in beats if it.kind == "press" and it.position
        ]

    def clip(self, begin: int, end: int, *, goes_on: bool, follows: bool = False) -> Clip:
        """With the keys that are down at either end, unless the clip beside it sees to those."""
        start, stop = bisect_left(self._frames, begin), bisect_left(self._frames, end)
        opening = [] if follows else self._state_at(start)
        inputs = [cue | {"frame": 0} for cue in opening]
        inputs += [cue | {"frame": cue["frame"] - begin} for cue in self._cues[start:stop]]
        held = [] if goes_on else _held(self._cues[:stop])
        inputs += [{"frame": end - begin, "input": _released(cue["input"])} for cue in held]
        return Clip(frames=end - begin + bool(held), inputs=tuple(inputs))

    def rests_between(self, begin: int, end: int) -> list[int]:
        """The frames on which a key went down after a moment with none."""
        start, stop = bisect_left(self._frames, begin), bisect_left(self._frames, end)
        down = {_key(cue) for cue in _held(self._cues[:start])}
        rests, free_since = [], begin - _STILL_FRAMES
        for cue in filter(_is_a_key, self._cues[start:stop]):
            if _is_down(cue) and not down and cue["frame"] - free_since >= _STILL_FRAMES:
                rests.append(cue["frame"])
            (down.add if _is_down(cue) else down.discard)(_key(cue))
            free_since = cue["frame"]
        return rests

    def place_at(self, frame: int) -> Position | None:
        """Where the player was at a press on this frame."""
        index = bisect_right(self._places, frame - 1, key=lambda it: it[0])
        return next((place for at, place in self._places[index:][:1] if at <= frame + 1), None)

    def _state_at(self, index: int) -> list[Cue]:
        """The window's size, the pointer's place and the keys that are down."""
        earlier = self._cues[:index]
        last = {}
        for cue in earlier:
            if "window" in cue:
                last["window"] = cue
            elif cue.get("input", {}).get("kind") == "InputEventMouseMotion":
                still = {k: v for k, v in cue["input"].items() if k.endswith(("kind", "position"))}
                last["pointer"] = {"input": still}
        return [*last.values(), *_held(earlier)]


def _is_a_key(cue: Cue) -> bool:
    return "input" in cue and not cue["input"]["kind"].endswith(("MouseMotion", "Drag", "Gesture"))


def _is_down(cue: Cue) -> bool:
    return bool(cue["input"].get("pressed") or cue["input"].get("axis_value"))


def _key(cue: Cue) -> tuple[Any, ...]:
    return tuple(map(cue["input"].get, _KEY_FIELDS))


def _held(cues: Iterable[Cue]) -> list[Cue]:
    last = {_key(cue): cue for cue in cues if _is_a_key(cue)}
    return [cue for cue in last.values() if _is_down(cue)]


def _released(event: dict[str, Any]) -> dict[str, Any]:
    gone = ("pressed", "axis_value", "echo", "button_mask", "double_click")
    return {name: value for name, value in event.items() if name not in gone}
