"""Adds screenshots from a replay to a finished run: one for each step, and a film of a failure."""

import heapq
import math
import shutil
from bisect import bisect_left
from collections.abc import Mapping, Sequence
from contextlib import suppress
from itertools import pairwise
from pathlib import Path

from pytest_playtest.core import events
from pytest_playtest.core.errors import SetupError
from pytest_playtest.core.failure import Category, Stop
from pytest_playtest.core.log import EVENTS_FILE
from pytest_playtest.core.observation import FPS
from pytest_playtest.core.settings import Settings
from pytest_playtest.core.user_files import write_whole
from pytest_playtest.engine.display import has_a_virtual_screen
from pytest_playtest.engine.recording import Line, Recording, recordings_in
from pytest_playtest.report import FILM_FILE, RunRecord, read_run, write_reports
from pytest_playtest.report.steps import StepRow
from pytest_playtest.run.folders import scratch_folder
from pytest_playtest.run.replay.differences import differences
from pytest_playtest.run.replay.replayer import Instruction, ReplayOptions, ReplayResult, run_replay

# A stick that is tilted this far counts as a press.
_TILTED = 0.5
_FILMED = (Category.STORY, Category.STUCK, Category.OUTDATED, Category.SCRIPT, Category.ENGINE)
_MOST_STEPS = 100
_SECONDS_BEFORE = 3
_SECONDS_AFTER = 2
_FRAMES_A_SECOND = 4
_LAST_FRAME_MSEC = 1500
_FILM_SIZE = 480, 480


def add_failure_pictures(folder: Path, run: RunRecord, settings: Settings) -> bool:
    """Replay a failed run on a virtual screen for its pictures, and return whether it got any."""
    diagnosis, recordings = run.ended and run.ended.diagnosis, recordings_in(folder)
    if not (settings.film and diagnosis and diagnosis.category in _FILMED and run.stages):
        return False
    failed = run.steps.failed
    if run.coverage or not (failed and recordings and has_a_virtual_screen()):
        return False
    game_ended = run.summary().stop in (Stop.HANG, Stop.CRASH, Stop.GAME_QUIT)
    end = max([failed.end.frame, *(it.frame for it in failed.errors if not it.allowed)])
    last = max(min(end, run.frames - game_ended), 1)
    rows = [row for row in run.steps.replayable() if row.number <= failed.number]
    drawn = settings.but(display="virtual", pace="fast")
    with suppress(SetupError, OSError), scratch_folder() as scratch:
        steps = step_screenshots(recordings[-1], rows[-_MOST_STEPS:], last)
        acted = next((it["frame"] for it in steps if it["frame"] >= failed.start.frame), last)
        fault = last if game_ended else _frame_of_the_fault(failed, acted)
        first = max(fault - _SECONDS_BEFORE * FPS, 0)
        frames = range(min(fault + _SECONDS_AFTER * FPS, last), first, -FPS // _FRAMES_A_SECOND)
        film = ({"frame": frame, "picture": "film"} for frame in frames)
        options = ReplayOptions(pictures=(*steps, *film), cut_at=last)
        replayed = run_replay(recordings[-1], drawn, options, scratch, lambda _: None)
        found = differences(recordings[-1], replayed.recording, stages=False, reads_clock=True)
        if any(it.frame < last for it in found):
            return False  # The replay went differently, so its pictures would mislead.
        taken = [it.file for it in replayed.pictures if it.why == "film"]
        _write_film([replayed.recording.folder / name for name in taken], folder / FILM_FILE)
        return add_pictures(folder, run, replayed) > 0
    return False


def step_screenshots(
    recording: Recording, rows: Sequence[StepRow], last: int
) -> tuple[Instruction, ...]:
    """Return instructions for a screenshot of each step, and of the end, by frame `last`.

    A step's screenshot is taken at its first press. The screen is ready for input then, so the same
    screenshot shows the settled result of the previous step.
    """
    inputs = [line for line in recording.lines() if line.input]
    frames = [line.frame for line in inputs]
    shots: list[Instruction] = []
    for row in rows:
        since = row.end.frame if row.acts_from is None else row.acts_from
        given = inputs[bisect_left(frames, since) : bisect_left(frames, row.end.frame)]
        path = [point[1:] for point in row.path]
        shot = {"frame": row.start.frame, "path": path * (len(set(path)) > 1)}
        shots.append(shot | _first_press(given))
    shots += [{"frame": min(row.end.frame, last)} for row in rows[-1:]]
    by_frame = {shot["frame"]: shot | {"picture": "step"} for shot in shots}
    return tuple(by_frame.values())


def add_pictures(folder: Path, run: RunRecord, replayed: ReplayResult) -> int:
    """Add a replay's screenshots of steps, or all if the run has none, and return how many."""
    taken = [it for it in replayed.pictures if it.why != "film"]
    taken = [it for it in taken if it.why == "step" or not run.pictures.count]
    if taken:
        note = events.Noted(topic="replay", text="Screenshots were taken in a replay of this run.")
        files = {it.file: replayed.recording.folder / it.file for it in taken}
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


def _first_press(given: Sequence[Line]) -> Instruction:
    """Return the frame of the first press, and for a click where it went down and came up."""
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


def _frame_of_the_fault(failed: StepRow, acted: int) -> int:
    """Return the frame of the step's error, or where its walk stopped, or where it first acted."""
    errors = (it.frame for it in failed.errors if not it.allowed)
    points = list(failed.path)
    stops = (now[0] for now, then in pairwise(points) if points[0][1:] != now[1:] == then[1:])
    return next(errors, None) or max(round(next(stops, 0) * FPS), acted)


def _write_film(pictures: list[Path], file: Path) -> None:
    from PIL import Image

    frames = []
    for picture in pictures:
        with Image.open(picture) as image:
            image.thumbnail(_FILM_SIZE)
            frames.append(image.quantize(128))
    if frames:
        # The loop begins with its last frame, since a viewer shows the first one as the still.
        *earlier, last = frames
        durations = [_LAST_FRAME_MSEC] + [1000 // _FRAMES_A_SECOND] * len(earlier)
        last.save(file, save_all=True, append_images=earlier, duration=durations, loop=0)
