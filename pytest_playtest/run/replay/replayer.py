"""Replays a recording's input in a fresh game with no bot, and records that game in turn.

The recording is first turned into a list of instructions, each of which tells the hooks what to do
on one frame: give an input, take a sample or a screenshot, pause, or stop.
"""

import heapq
import json
import tempfile
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from pytest_playtest.core.errors import SetupError
from pytest_playtest.core.events import Errored, Event, Pictured
from pytest_playtest.core.failure import Failure, ScriptError, Stop
from pytest_playtest.core.observation import FPS
from pytest_playtest.core.settings import Settings
from pytest_playtest.core.text import Printer
from pytest_playtest.engine.cache import explaining_disk_errors
from pytest_playtest.engine.connection import Connection
from pytest_playtest.engine.launch import launch
from pytest_playtest.engine.recording import Line, Recording

Instruction = dict[str, Any]

_REPLAYED_FIELDS = {"input", "window", "look", "seed_delay"}
# A game that hung, crashed or quit is given this long after its last recorded frame to do so again.
_FRAMES_TO_FAIL = 10 * FPS
# The bot notices that a wait is over within this many frames.
_NOTICING_FRAMES = 6
# A wait on the wall clock began at most this long before the bot slowed down for it.
_LONGEST_LEAD_MSEC = 10_000


@dataclass(frozen=True)
class ReplayOptions:
    """The options of one replay."""

    blind: bool = False
    """Whether the adapter is loaded only after the last frame."""
    thorough: bool = False
    reads_clock: bool = False
    """Whether the game can read real time, so that the run's slow frames must be slow again."""
    keeps_pace: bool = False
    """Whether to spend at least as long between samples as the run did."""
    ends_itself: bool = False
    """Whether the run ended with the game's hang, crash or quit."""
    last_frame: int = 0
    """The replay plays at least to this frame if the recording was cut off."""
    cut_at: int | None = None
    """The frame to stop on, if not the last."""
    watch_from: int | None = None
    pictures: tuple[Instruction, ...] | None = None
    """The instructions for screenshots, besides the usual ones. None takes no screenshots."""


@dataclass
class ReplayResult:
    """The result of a replay: its own recording, and what happened in it."""

    recording: Recording
    fingerprint: str
    godot: str
    failure: Failure | None = None
    """The game's hang, crash or quit."""
    errors: list[tuple[int, ScriptError]] = field(default_factory=list)
    """The game's script errors, each with its frame."""
    pictures: list[Pictured] = field(default_factory=list)

    def take(self, event: Event) -> None:
        """Keep an event if it is a screenshot or a script error."""
        if isinstance(event, Pictured):
            self.pictures.append(event)
        elif isinstance(event, Errored):
            self.errors.append((event.frame, event.error))


def run_replay(
    original: Recording, settings: Settings, options: ReplayOptions, scratch: Path, say: Printer
) -> ReplayResult:
    """Replay one recording, in a new folder under `scratch`."""
    __tracebackhide__ = True
    with explaining_disk_errors():
        folder = Path(tempfile.mkdtemp(dir=scratch))
        file = folder / "instructions.jsonl"
        lines = (json.dumps(it) + "\n" for it in instructions_for(original, options))
        file.write_text("".join(lines), encoding="utf-8")
    profile = original.restore_profile(folder / "perfil")
    recording = Recording.begin(folder, profile)
    hooks: dict[str, Any] = {"entry": "runtime/replay_driver.gd", "thorough": options.thorough}
    hooks["recording"] = recording.file.as_posix()
    hooks["shoots"] = options.pictures is not None
    hooks["replay"] = {
        "cues": file.as_posix(),
        "blind": options.blind,
        "watched": options.watch_from is not None,
    }
    with launch(settings, profile, folder, say=say, hooks=hooks) as launched:
        result = ReplayResult(recording, launched.copy.fingerprint, launched.engine.version)
        connection = Connection(launched, settings, result.take)
        if connection.open():
            connection.await_exit()
        result.failure = connection.ending
    if result.failure and result.failure.stop == Stop.SETUP_ERROR:
        raise SetupError("\n".join(text for _, text in result.failure.lines))
    return result


def instructions_for(recording: Recording, options: ReplayOptions) -> Iterator[Instruction]:
    """Yield a replay's instructions in order of frame. The last one stops the game."""
    last, closed = 0, False
    for line in recording.lines():
        last, closed = line.frame, line.end is not None
    if not closed:
        last = max(last, options.last_frame)
    last = min(last, options.cut_at or last)
    added = list(options.pictures or ())
    if options.pictures is not None:
        added.append({"frame": last, "picture": "end"})
    if options.watch_from is not None:
        added.append({"frame": options.watch_from, "real_time": True})
    if options.reads_clock:
        added += _pauses(recording.lines())
    added.sort(key=_frame)
    merged = heapq.merge(_recorded(recording.lines(), options), added, key=_frame)
    yield from (it for it in merged if options.cut_at is None or it["frame"] <= last)
    yield {"frame": last + (_FRAMES_TO_FAIL if options.ends_itself else 0), "stop": True}


def _frame(instruction: Instruction) -> int:
    return int(instruction["frame"])


def _recorded(lines: Iterable[Line], options: ReplayOptions) -> Iterator[Instruction]:
    closing, wall = False, None
    for line in lines:
        closing |= line.last
        if line.state is not None:
            yield {"frame": line.frame, "last_sample" if closing else "sample": line.player}
            if options.keeps_pace and wall is not None:
                yield {"frame": line.frame, "hold_msec": min(line.wall - wall, _LONGEST_LEAD_MSEC)}
            wall = line.wall
        elif line.speed is not None:
            watching = options.watch_from is not None and line.frame >= options.watch_from
            if options.reads_clock and not watching:
                yield {"frame": line.frame, "real_time": line.speed == "real"}
        elif given := line.model_dump(include=_REPLAYED_FIELDS, exclude_unset=True):
            yield {"frame": line.frame, **given}


def _pauses(lines: Iterable[Line]) -> list[Instruction]:
    """Return pauses that make each wait on the wall clock end on the same frame as in the run.

    Playing those frames at real speed would end it only near that frame. So they are played fast,
    and all their time passes just before the frame on which the game moved on.
    """
    pauses: list[Instruction] = []
    began: Line | None = None
    ended = Line(frame=0)
    changed, owed, nothing_changed = -1, 0, False
    for line in lines:
        if line.state or line.stage is not None:
            changed = line.frame
        if line.speed == "wait":
            began, owed = line, min(line.wall - ended.wall, _LONGEST_LEAD_MSEC)
            if nothing_changed and line.frame - ended.frame <= 1:  # The previous wait continues.
                owed += pauses.pop()["hold_msec"]
        elif line.speed is not None and began is not None:
            earliest = max(began.frame, line.frame - _NOTICING_FRAMES)
            nothing_changed = changed < earliest
            frame = earliest if nothing_changed else changed
            pauses.append({"frame": frame - 1, "hold_msec": owed + line.wall - began.wall})
            began, ended = None, line
    return pauses
