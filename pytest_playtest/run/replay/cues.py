"""Turns a recording into the instructions that the hooks follow in a replay."""

import heapq
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from pytest_playtest.core.observation import FPS
from pytest_playtest.engine.recording import Line, Recording

Cue = dict[str, Any]

# A game that hung, crashed or quit is given this long after its last recorded frame to do so again.
_FRAMES_TO_FAIL = 10 * FPS
# The bot notices that a wait is over within so many frames.
_NOTICING_FRAMES = 6
# A wait on the wall clock began at most this long before the bot slowed down for it.
_LONGEST_LEAD_MSEC = 10_000


@dataclass(frozen=True)
class Staging:
    """How one replay is to be played."""

    blind: bool = False
    """Whether the adapter is loaded only after the last frame."""
    thorough: bool = False
    keeps_time: bool = False
    """Whether the game can tell real time, so that the run's slow frames must be slow again."""
    dawdles: bool = False
    """Whether to spend at least as long between samples as the run did."""
    ends_itself: bool = False
    """Whether the run ended with the game's hang, crash or quit."""
    last_frame: int = 0
    """The least frame to play to, if the recording was cut off."""
    cut_at: int | None = None
    """The frame to stop on, if not the last."""
    watch_from: int | None = None
    pictures: tuple[Cue, ...] | None = None
    """The cues for screenshots, besides the usual ones. None for no pictures."""


def cues_for(recording: Recording, staging: Staging) -> Iterator[Cue]:
    """All cues in order of frame. The last one stops the game."""
    last, closed = 0, False
    for line in recording.lines():
        last, closed = line.frame, line.end is not None
    if not closed:
        last = max(last, staging.last_frame)
    last = min(last, staging.cut_at or last)
    added = list(staging.pictures or ())
    if staging.pictures is not None:
        added.append({"frame": last, "picture": "end"})
    if staging.watch_from is not None:
        added.append({"frame": staging.watch_from, "real_time": True})
    if staging.keeps_time:
        added += _holds(recording.lines())
    added.sort(key=_frame)
    cues = heapq.merge(_recorded(recording.lines(), staging), added, key=_frame)
    yield from (cue for cue in cues if staging.cut_at is None or cue["frame"] <= last)
    yield {"frame": last + (_FRAMES_TO_FAIL if staging.ends_itself else 0), "stop": True}


def _frame(cue: Cue) -> int:
    return int(cue["frame"])


def _recorded(lines: Iterable[Line], staging: Staging) -> Iterator[Cue]:
    closing, wall = False, None
    for line in lines:
        closing |= line.last
        if line.state is not None:
            yield {"frame": line.frame, "last_sample" if closing else "sample": line.player}
            if staging.dawdles and wall is not None:
                yield {"frame": line.frame, "hold_msec": min(line.wall - wall, _LONGEST_LEAD_MSEC)}
            wall = line.wall
        elif line.speed is not None:
            watching = staging.watch_from is not None and line.frame >= staging.watch_from
            if staging.keeps_time and not watching:
                yield {"frame": line.frame, "real_time": line.speed == "real"}
        elif cue := line.model_dump(include={"input", "window", "look"}, exclude_unset=True):
            yield {"frame": line.frame, **cue}


def _holds(lines: Iterable[Line]) -> list[Cue]:
    """Pauses that make each wait on the wall clock end on the frame that it did in the run.

    Playing those frames at real speed would end it only near that frame. So they are played fast,
    and all their time passes just before the frame on which the game moved on.
    """
    holds: list[Cue] = []
    began: Line | None = None
    ended = Line(frame=0)
    changed, owed, in_vain = -1, 0, False
    for line in lines:
        if line.state or line.stage is not None:
            changed = line.frame
        if line.speed == "wait":
            began, owed = line, min(line.wall - ended.wall, _LONGEST_LEAD_MSEC)
            if in_vain and line.frame - ended.frame <= 1:  # The same wait goes on.
                owed += holds.pop()["hold_msec"]
        elif line.speed is not None and began is not None:
            earliest = max(began.frame, line.frame - _NOTICING_FRAMES)
            in_vain = changed < earliest
            frame = earliest if in_vain else changed
            holds.append({"frame": frame - 1, "hold_msec": owed + line.wall - began.wall})
            began, ended = None, line
    return holds
