"""Gives a red run the pictures of its steps, and a short film of the fault."""

from contextlib import suppress
from itertools import pairwise
from pathlib import Path

from pytest_playtest.core.errors import SetupError
from pytest_playtest.core.failure import Category, Stop
from pytest_playtest.core.observation import FPS
from pytest_playtest.core.settings import Settings
from pytest_playtest.engine.display import has_a_virtual_screen
from pytest_playtest.engine.recording import recordings_in
from pytest_playtest.report import FILM_FILE, RunRecord
from pytest_playtest.report.steps import StepRow
from pytest_playtest.run.folders import scratch_folder
from pytest_playtest.run.replay.cues import Staging
from pytest_playtest.run.replay.differences import differences
from pytest_playtest.run.replay.playback import play_back
from pytest_playtest.run.replay.step_pictures import add_pictures, step_cues

_SHOWN = (Category.STORY, Category.STUCK, Category.OUTDATED, Category.SCRIPT, Category.ENGINE)
_MOST_STEPS = 100
_SECONDS_BEFORE = 3
_SECONDS_AFTER = 2
_FRAMES_A_SECOND = 4
_LAST_FRAME_MSEC = 1500
_LARGEST = 480, 480


def picture_the_trouble(folder: Path, run: RunRecord, settings: Settings) -> bool:
    """By a replay on a virtual screen, as far as the failed step. Returns whether that could be."""
    diagnosis, recordings = run.ended and run.ended.diagnosis, recordings_in(folder)
    if not (settings.film and diagnosis and diagnosis.category in _SHOWN and run.stages):
        return False
    failed = run.steps.failed
    if run.coverage or not (failed and recordings and has_a_virtual_screen()):
        return False
    is_lost = run.summary().stop in (Stop.HANG, Stop.CRASH, Stop.GAME_QUIT)
    end = max([failed.end.frame, *(it.frame for it in failed.errors if not it.allowed)])
    last = max(min(end, run.frames - is_lost), 1)
    rows = [row for row in run.steps.replayable() if row.number <= failed.number]
    drawn = settings.but(display="virtual", pace="fast")
    with suppress(SetupError, OSError), scratch_folder() as scratch:
        steps = step_cues(recordings[-1], rows[-_MOST_STEPS:], last)
        acted = next((it["frame"] for it in steps if it["frame"] >= failed.start.frame), last)
        fault = last if is_lost else _frame_of_the_fault(failed, acted)
        first = max(fault - _SECONDS_BEFORE * FPS, 0)
        frames = range(min(fault + _SECONDS_AFTER * FPS, last), first, -FPS // _FRAMES_A_SECOND)
        film = ({"frame": frame, "picture": "film"} for frame in frames)
        staging = Staging(pictures=(*steps, *film), cut_at=last)
        playback = play_back(recordings[-1], drawn, staging, scratch, lambda _: None)
        parted = differences(recordings[-1], playback.recording, stages=False, keeps_time=True)
        if any(it.frame < last for it in parted):
            return False  # They would show another play.
        taken = [it.file for it in playback.pictures if it.why == "film"]
        _write_film([playback.recording.folder / name for name in taken], folder / FILM_FILE)
        return add_pictures(folder, run, playback) > 0
    return False


def _frame_of_the_fault(failed: StepRow, acted: int) -> int:
    """That of its error, or where its walk first came to a stop, or else where it first acted."""
    errors = (it.frame for it in failed.errors if not it.allowed)
    points = list(failed.path)
    stops = (now[0] for now, then in pairwise(points) if points[0][1:] != now[1:] == then[1:])
    return next(errors, None) or max(round(next(stops, 0) * FPS), acted)


def _write_film(pictures: list[Path], file: Path) -> None:
    from PIL import Image

    frames = []
    for picture in pictures:
        with Image.open(picture) as image:
            image.thumbnail(_LARGEST)
            frames.append(image.quantize(128))
    if frames:
        durations = [1000 // _FRAMES_A_SECOND] * (len(frames) - 1) + [_LAST_FRAME_MSEC]
        frames[0].save(file, save_all=True, append_images=frames[1:], duration=durations, loop=0)
