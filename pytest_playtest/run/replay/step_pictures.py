"""Chooses the frames on which a replay pictures a run's steps, and adds what it took to the run."""

import heapq
import math
import shutil
from bisect import bisect_left
from collections.abc import Mapping, Sequence
from pathlib import Path

from pytest_playtest.core import events
from pytest_playtest.core.errors import SetupError
from pytest_playtest.core.log import EVENTS_FILE
from pytest_playtest.core.user_files import write_whole
from pytest_playtest.engine.recording import Line, Recording
from pytest_playtest.report import RunRecord, read_run, write_reports
from pytest_playtest.report.steps import StepRow
from pytest_playtest.run.replay.cues import Cue
from pytest_playtest.run.replay.playback import Playback

_TILTED = 0.5


def step_cues(recording: Recording, rows: Sequence[StepRow], last: int) -> tuple[Cue, ...]:
    """One picture for each step, and one of where the last one ended, at `last` at the latest.

    A step is pictured as its first press is given. The screen is ready for input then, so the same
    picture shows the settled result of the step before.
    """
    inputs = [line for line in recording.lines() if line.input]
    frames = [line.frame for line in inputs]
    cues: list[Cue] = []
    for row in rows:
        since = row.end.frame if row.acts_from is None else row.acts_from
        given = inputs[bisect_left(frames, since) : bisect_left(frames, row.end.frame)]
        path = [point[1:] for point in row.path]
        cue = {"frame": row.start.frame, "path": path * (len(set(path)) > 1)}
        cues.append(cue | _first_press(given))
    cues += [{"frame": min(row.end.frame, last)} for row in rows[-1:]]
    by_frame = {cue["frame"]: cue | {"picture": "step"} for cue in cues}
    return tuple(by_frame.values())


def add_pictures(folder: Path, run: RunRecord, playback: Playback) -> int:
    """Add the steps' pictures, and the usual ones too if the run has none. Returns how many."""
    taken = [it for it in playback.pictures if it.why != "film"]
    taken = [it for it in taken if it.why == "step" or not run.pictures.count]
    if taken:
        note = events.Noted(topic="replay", text="Screenshots were taken in a replay of this run.")
        files = {it.file: playback.recording.folder / it.file for it in taken}
        add_to_run(folder, [note, *taken], files)
    return len(taken)


def add_to_run(folder: Path, added: Sequence[events.Event], files: Mapping[str, Path]) -> None:
    """Put events into a finished run's log and files into its folder, and rewrite its reports."""
    log = folder / EVENTS_FILE
    try:
        for name, source in files.items():
            shutil.copyfile(source, folder / name)
        opening, *lines = log.read_text("utf-8-sig", errors="replace").rstrip().split("\n")
        merged = heapq.merge(lines, (it.model_dump_json() for it in added), key=_place_in_the_log)
        write_whole(log, "\n".join([opening, *merged]) + "\n")
    except OSError as error:
        raise SetupError(
            f"Screenshots cannot be put in {folder}: {error.strerror}. Make it writable, or "
            "replay with --display headless."
        ) from None
    write_reports(read_run(folder), folder, final=True)


def _first_press(given: Sequence[Line]) -> Cue:
    """Its frame, and for a click the points of the window where it went down and came up."""
    inputs = [line.input or {} for line in given]
    for index, event in enumerate(inputs):
        if event.get("pressed") or abs(event.get("axis_value", 0)) >= _TILTED:
            alike = [it for it in inputs[index:] if it.get("kind") == event.get("kind")]
            click = [it["position"] for it in alike[:2] if "position" in it]
            return {"frame": given[index].frame, "click": click}
    return {}


def _place_in_the_log(line: str) -> float:
    try:
        event = events.Event.model_validate_json(line)
    except ValueError:
        return -math.inf
    return math.inf if event.kind == "end" else event.frame
