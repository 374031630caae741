"""The part of a recording that a walkthrough is made of: from a handover, less what was undone."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from pytest_playtest.core.errors import SetupError
from pytest_playtest.engine.recording import Line, Recording, recordings_in
from pytest_playtest.run.replay.cues import Cue, Staging, cues_for


class OwnInput(NamedTuple):
    """All frames are those of the game that it is to be given to."""

    cues: list[Cue]
    asides: list[Cue]
    """Each has a "mark" or a "check"."""
    last: int
    delay: int
    """How many frames later than in the recording that game got to the handover."""


def recording_in(folder: Path) -> Recording:
    """That of a run which began with a new game."""
    recordings = recordings_in(folder)
    if not recordings:
        raise SetupError(
            f"{folder} has no {Recording(folder=folder).file.name}. Name a run's folder."
        )
    if recordings[0].profile.exists():
        raise SetupError(
            f"{folder} began from a save, and a walkthrough begins with a new game. Take a run "
            "that was played without start_at."
        )
    return recordings[0]


def own_input(
    recording: Recording, staging: Staging, now: int, *, is_resumed: bool, keeps_stages: bool
) -> OwnInput:
    """For a game that is at the frame `now`. Each milestone's name counts where it first comes."""
    lines, every = list(recording.lines()), list(cues_for(recording, staging))
    start = next(n for n, it in enumerate(lines) if it.resumes) if is_resumed else 0
    began = lines[start].frame if is_resumed else 0
    delay = now - began if is_resumed else 0
    undone = next((it.back_to for it in lines if it.back_to is not None), None)
    last = every[-1]["frame"] if undone is None else undone
    cues = [_cue(it, "window") for it in lines[:start] if it.window]
    asides, named = [], {it.stage for it in lines[:start]} if keeps_stages else set()
    for line in (it for it in lines[start:] if undone is None or it.frame < undone):
        cues += [_cue(line, "input", "window")] if line.input or line.window else []
        asides += [_cue(line, "check")] if line.check else []
        if (name := line.mark or (line.stage if keeps_stages else "")) and name not in named:
            named.add(name)
            asides.append({"frame": line.frame, "mark": name})
    cues += [it for it in every if "hold_msec" in it and it["frame"] >= began]
    cues, asides = (
        in_order([it | {"frame": max(it["frame"] + delay, now)} for it in each])
        for each in (cues, asides)
    )
    return OwnInput(cues, asides, last + delay, delay)


def in_order(cues: Sequence[Cue]) -> list[Cue]:
    """By frame."""
    return sorted(cues, key=lambda cue: cue["frame"])


def releases(recording: Recording) -> tuple[Cue, ...]:
    """The input that lets go, at once, of all that is down at the end of a recording."""
    down = {}
    for event in (it.input for it in recording.lines() if it.input):
        key = (
            event.get(it) for it in ("kind", "keycode", "physical_keycode", "button_index", "axis")
        )
        down[*key] = event
    held = (it for it in down.values() if it.get("pressed") or it.get("axis_value"))
    up = {"pressed": False, "echo": False, "axis_value": 0, "button_mask": 0}
    return tuple({"frame": 0, "input": it | up} for it in held)


def _cue(line: Line, *fields: str) -> Cue:
    return line.model_dump(include={"frame", *fields}, exclude_unset=True)
