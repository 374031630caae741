"""Tells what holds the story from the rest, by how it behaved over a whole play."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from statistics import median
from typing import Any

from pytest_playtest.core.beats import Beat
from pytest_playtest.core.observation import Mode
from pytest_playtest.walkthroughs.cutting.gestures import is_for_using

AFTERMATH_FRAMES = 45
"""What changes so soon after a press or a touch is taken to be its doing."""

_UNPROMPTED_CHANGES = 3
_UNPROMPTED_SHARE = 0.3
_LEAST_TICKS = 10
_LEAST_MOVING_PRESSES = 4
_LONGEST_NAME = 40
# Sentences change with the language, and serial numbers with every run.
_NO_NAME = re.compile(r"\s.*\s|\s$|[.!?:\u2026\u3002]$|@|\d{7}")


@dataclass
class _Track:
    frames: list[int] = field(default_factory=list)
    unprompted: int = 0
    in_motion: int = 0
    with_a_scene: int = 0
    returns: bool = False
    held: set[str] = field(default_factory=set)
    is_noise: bool = False


class Traits:
    """What is known of each variable, thing and key."""

    def __init__(self, beats: Sequence[Beat]) -> None:
        looks = [beat for beat in beats if beat.kind == "look"]
        strides = [pair for pair in pairwise(looks) if _is_a_stride(*pair)]
        self._tracks: defaultdict[str, _Track] = defaultdict(_Track)
        self._last_came = {thing.id: beat.frame for beat in looks for thing in beat.came}
        self._moving_keys = _keys_that_move(beats, {two.frame for _, two in strides})
        self._follow(beats, {beat.frame for pair in strides for beat in pair})
        for name, track in self._tracks.items():
            track.is_noise = _is_noise(name, track)

    def counts(self, name: str, value: Any) -> bool:
        """Whether it could be an effect at all, unlike a clock or a line of dialogue."""
        if isinstance(value, str) and (len(value) > _LONGEST_NAME or _NO_NAME.search(value)):
            return False
        return not self._tracks[name].is_noise

    def only_goes_on(self, name: str) -> bool:
        """Whether it never went back to an earlier value, as a flag or a quest does not."""
        return not self._tracks[name].returns

    def tells_the_place(self, name: str) -> bool:
        """Whether it changed again and again, and only with the scene."""
        track = self._tracks[name]
        return track.with_a_scene == len(track.frames) > 1

    def comes_after(self, thing: str, frame: int) -> bool:
        """Whether a thing with this id appeared later on."""
        return self._last_came.get(thing, -1) > frame

    def steers(self, press: Beat) -> bool:
        """Whether its key moves the player, by its name or by what it was seen to do."""
        return press.steers or (press.key in self._moving_keys and press.mode is Mode.WORLD)

    def _follow(self, beats: Sequence[Beat], moves: set[int]) -> None:
        stirred = touched = arrived = -AFTERMATH_FRAMES
        for beat in beats:
            is_a_look = beat.kind == "look"
            touched = beat.frame if is_a_look and (beat.things or beat.went) else touched
            arrived = beat.frame if beat.level or beat.is_put else arrived
            if beat.screen or (beat.kind == "press" and not self.steers(beat)):
                stirred = beat.frame
            for name, (was, now) in beat.changes.items():
                track = self._tracks[name]
                track.held.add(repr(was))
                track.returns |= repr(now) in track.held
                track.frames.append(beat.frame)
                track.unprompted += beat.frame - max(stirred, touched, arrived) > AFTERMATH_FRAMES
                is_a_gain = is_a_number(now) and beat.frame - touched <= AFTERMATH_FRAMES // 2
                track.in_motion += beat.frame in moves and not is_a_gain
                track.with_a_scene += beat.frame - arrived <= AFTERMATH_FRAMES


def is_a_number(value: Any) -> bool:
    """Unlike true and false."""
    return isinstance(value, int | float) and not isinstance(value, bool)


def _is_noise(name: str, track: _Track) -> bool:
    changes = len(track.frames)
    if name.endswith("]") and not track.returns:
        return False
    # Such as the way that the player faces. A stock may well be picked up in passing.
    if track.returns and track.in_motion * 2 > changes and not name.endswith("]"):
        return True
    if track.unprompted >= max(_UNPROMPTED_CHANGES, changes * _UNPROMPTED_SHARE):
        return True
    gaps = [later - earlier for earlier, later in pairwise(track.frames)]
    if len(gaps) < _LEAST_TICKS or not track.unprompted:
        return False
    beat = median(gaps)
    return sum(abs(gap - beat) <= max(beat / 4, 4) for gap in gaps) * 3 > len(gaps) * 2


def _is_a_stride(one: Beat, other: Beat) -> bool:
    is_soon = other.frame - one.frame <= AFTERMATH_FRAMES // 2
    return is_soon and one.position != other.position and not (other.level or other.is_put)


def _keys_that_move(beats: Sequence[Beat], moves: set[int]) -> set[str]:
    """Such as a jump or a dash whose name does not say so."""
    moved: defaultdict[str, list[bool]] = defaultdict(list)
    for beat in beats:
        is_a_key = beat.kind == "press" and beat.pointer is None and beat.mode is Mode.WORLD
        if is_a_key and not is_for_using(beat):
            soon = range(beat.frame + 1, beat.frame + AFTERMATH_FRAMES // 2)
            moved[beat.key].append(not moves.isdisjoint(soon))
    return {
        key
        for key, each in moved.items()
        if len(each) >= _LEAST_MOVING_PRESSES and sum(each) * 5 >= len(each) * 4
    }
