"""Gives a red run its pictures, and a short film of the seconds before the trouble."""

from contextlib import suppress
from pathlib import Path

from pytest_playtest.core.errors import SetupError
from pytest_playtest.core.failure import GIVING_UP, Category, Stop
from pytest_playtest.core.observation import FPS
from pytest_playtest.core.settings import Settings
from pytest_playtest.engine.display import has_a_virtual_screen
from pytest_playtest.engine.recording import recordings_in
from pytest_playtest.report import FILM_FILE, RunRecord, read_run, write_reports
from pytest_playtest.run.folders import scratch_folder
from pytest_playtest.run.replay.cues import Staging
from pytest_playtest.run.replay.differences import differences
from pytest_playtest.run.replay.playback import play_back
from pytest_playtest.run.replay.rerun import add_pictures

_SHOWN = (Category.STORY, Category.STUCK, Category.OUTDATED, Category.SCRIPT, Category.ENGINE)
_SECONDS = 4
_FRAMES_A_SECOND = 4
_LAST_FRAME_MSEC = 1500
_LARGEST = 480, 480


def picture_the_trouble(folder: Path, run: RunRecord, settings: Settings) -> bool:
    """By a replay on a virtual screen, as far as the trouble. Returns whether that could be."""
    diagnosis, recordings = run.ended and run.ended.diagnosis, recordings_in(folder)
    if not (settings.film and diagnosis and diagnosis.category in _SHOWN and run.stages):
        return False
    if run.coverage or not recordings or not has_a_virtual_screen():
        return False
    last = _frame_of_the_trouble(run)
    frames = range(last, max(last - _SECONDS * FPS, 0), -FPS // _FRAMES_A_SECOND)
    staging = Staging(pictures=tuple((frame, "film") for frame in frames[::-1]), cut_at=last)
    drawn = settings.but(display="virtual", pace="fast")
    with suppress(SetupError, OSError), scratch_folder() as scratch:
        playback = play_back(recordings[-1], drawn, staging, scratch, lambda _: None)
        parted = differences(recordings[-1], playback.recording, stages=False, keeps_time=True)
        if any(it.frame < last for it in parted):
            return False  # They would show another play.
        film = [playback.recording.folder / it.file for it in playback.pictures if it.why == "film"]
        _write_film(film, folder / FILM_FILE)
        playback.pictures = [
            it for it in playback.pictures if it.why != "film" and not run.pictures
        ]
        if not add_pictures(folder, playback):
            write_reports(read_run(folder), folder, final=True)
        return True
    return False


def _frame_of_the_trouble(run: RunRecord) -> int:
    """A bot that is stuck wanders off, so for it that is where it first was in its last stage."""
    assert run.ended is not None
    stuck = (it.frame for _, it in run.stuck if it.stage == run.stage.name)
    first = next(stuck, None) if run.ended.stop in GIVING_UP else None
    is_lost = run.ended.stop in (Stop.HANG, Stop.CRASH, Stop.GAME_QUIT)
    return max(min(first, run.frames) if first else run.frames - is_lost, 1)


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
