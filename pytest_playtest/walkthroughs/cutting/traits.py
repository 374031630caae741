"""Tells the variables that hold the story from the rest, by how each behaved over a whole play."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from pytest_playtest.core.beats import Beat

AFTERMATH_FRAMES = 45
"""What changes so soon after a press or a touch is taken to be its doing."""

_UNPROMPTED_CHANGES = 3
_UNPROMPTED_SHARE = 0.3
_LONGEST_NAME = 40
# Sentences change with the language, and serial numbers with every run.
_NO_NAME = re.compile(r"\s.*\s|[.!?:\u2026\u3002]$|@|\d{7}")


@dataclass
class _Track:
    changes: int = 0
    unprompted: int = 0
    by_walking: int = 0
    with_a_scene: int = 0
    returns: bool = False
    held: set[str] = field(default_factory=set)


class Traits:
    """What is known of each variable."""

    def __init__(self, beats: Sequence[Beat]) -> None:
        self._tracks: defaultdict[str, _Track] = defaultdict(_Track)
        pressed = stirred = arrived = -AFTERMATH_FRAMES
        for beat in beats:
            if beat.kind == "press" and (beat.options or not beat.steers):
                pressed = stirred = beat.frame
            elif beat.kind == "look" and (beat.things or beat.went or beat.screen or beat.level):
                stirred = beat.frame
                arrived = beat.frame if beat.level else arrived
            for name, (was, now) in beat.changes.items():
                track = self._tracks[name]
                track.held.add(repr(was))
                track.returns |= repr(now) in track.held
                track.changes += 1
                track.unprompted += beat.frame - stirred > AFTERMATH_FRAMES
                track.by_walking += beat.steers and beat.frame - pressed > AFTERMATH_FRAMES
                track.with_a_scene += beat.frame - arrived <= AFTERMATH_FRAMES

    def counts(self, name: str, value: Any) -> bool:
        """Whether it could be an effect at all, unlike a clock or a line of dialogue."""
        track = self._tracks[name]
        if isinstance(value, str) and (len(value) > _LONGEST_NAME or _NO_NAME.search(value)):
            return False
        if track.returns and track.by_walking and not is_a_number(value):
            return False
        is_often = track.unprompted >= _UNPROMPTED_CHANGES
        return not (is_often and track.unprompted > track.changes * _UNPROMPTED_SHARE)

    def only_goes_on(self, name: str) -> bool:
        """Whether it never went back to an earlier value, as a flag or a quest does not."""
        return not self._tracks[name].returns

    def tells_the_place(self, name: str) -> bool:
        """Whether it went back and forth with the scene, or changed only with that."""
        track = self._tracks[name]
        return track.with_a_scene == track.changes > 1


def is_a_number(value: Any) -> bool:
    """Unlike true and false."""
    return isinstance(value, int | float) and not isinstance(value, bool)
