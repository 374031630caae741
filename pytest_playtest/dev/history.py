"""Stores how far each test from the TEST window got, and finds the save that Continue loads."""

from contextlib import suppress
from pathlib import Path

from pydantic import ValidationError

from pytest_playtest.core.frozen import Frozen
from pytest_playtest.core.observation import Story
from pytest_playtest.core.settings import Settings
from pytest_playtest.engine.cache import read_record, write_record
from pytest_playtest.run.checkpoints.store import Checkpoint, read_checkpoint
from pytest_playtest.run.playthrough import PROFILE_FOLDER

FORMAT = 1
SAVE_RECORD = "save.record"

_PROGRESS_RECORD = "progress.record"


class Progress(Frozen):
    """Where a test ended. `actions` includes the actions of the tests that it continued."""

    format: int = FORMAT
    game: Path
    ended: float  # A Unix time.
    stop: str
    stage: str
    chapter: str
    percent: int | None
    actions: int


class SavedTest(Frozen):
    """A test that can be continued."""

    progress: Progress
    checkpoint: Checkpoint
    profile: Path


def percent_of(stages_seen: list[str], story: Story) -> int | None:
    """Return how much of the story has been played, or None if no listed stage was seen."""
    endings = story.endings or story.stages[-1:]
    if set(endings) & set(stages_seen):
        return 100
    places = [place for place, stage in enumerate(story.stages) if stage in stages_seen]
    if not places:
        return None
    return 100 * places[-1] // max(len(story.stages) - (story.stages[-1] in endings), 1)


def write_progress(folder: Path, progress: Progress) -> None:
    """Store a test's progress in its run folder, for the TEST window to show next time."""
    with suppress(OSError):  # The run has already reported that its folder is not writable.
        write_record(folder / _PROGRESS_RECORD, progress.model_dump(mode="json"))


def last_tests(settings: Settings) -> tuple[Progress | None, SavedTest | None]:
    """Return the newest test, and the newest with a usable save, preferring the bot's saves."""
    tests = {}
    for record in settings.output.glob(f"*/{_PROGRESS_RECORD}"):
        with suppress(ValidationError):
            progress = Progress.model_validate(read_record(record))
            if progress.format == FORMAT and progress.game == settings.game:
                tests[record.parent] = progress
    folders = sorted(tests, key=lambda folder: -tests[folder].ended)
    saved = None
    for folder in folders:
        profile = folder / PROFILE_FOLDER
        checkpoint = read_checkpoint(folder / SAVE_RECORD, profile)
        if checkpoint and (checkpoint.by_the_bot or saved is None):
            saved = SavedTest(progress=tests[folder], checkpoint=checkpoint, profile=profile)
            if checkpoint.by_the_bot:
                break
    return (tests[folders[0]] if folders else None), saved
