"""How far the last test from the TEST window got, and the save that Continue goes on from."""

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
    """Where a test ended. `actions` counts those of the tests that it continued too."""

    format: int = FORMAT
    game: Path
    ended: float
    """By `time.time`."""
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
    """How much of the way to an ending is behind, as the panel shows it."""
    endings = story.endings or story.stages[-1:]
    if set(endings) & set(stages_seen):
        return 100
    places = [place for place, stage in enumerate(story.stages) if stage in stages_seen]
    if not places:
        return None
    return 100 * places[-1] // max(len(story.stages) - (story.stages[-1] in endings), 1)


def write_progress(folder: Path, progress: Progress) -> None:
    """Keep it in a run folder, for the next TEST window."""
    with suppress(OSError):  # The run has said by now that its folder cannot be written to.
        write_record(folder / _PROGRESS_RECORD, progress.model_dump(mode="json"))


def last_tests(settings: Settings) -> tuple[Progress | None, SavedTest | None]:
    """The game's newest test, and the newest with a sound save. The bot's own saves go first."""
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
