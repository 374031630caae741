"""Makes and finds run folders, and hides them and the user's folder of tests from Godot."""

import itertools
import re
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import datetime
from pathlib import Path

from pytest_playtest.core.errors import SetupError
from pytest_playtest.core.events import Launched, Started
from pytest_playtest.core.log import EVENTS_FILE
from pytest_playtest.core.long_paths import allow_long_paths
from pytest_playtest.core.user_files import write_missing
from pytest_playtest.report.reader import read_events
from pytest_playtest.run.options import OUTPUT, PLAYTHROUGHS

_LONGEST_NAME = 60


def make_output_folder(output: Path) -> None:
    """Make the parent of the run folders, out of a game's imports and exports, and out of Git."""
    output.mkdir(parents=True, exist_ok=True)
    if _may_be_hidden(output, OUTPUT) and not (output / ".gitignore").exists():
        write_missing({output / ".gdignore": "", output / ".gitignore": "*\n"})


def make_tests_folder(folder: Path) -> None:
    """Make a folder for walkthroughs and their tests, out of a game's imports and exports."""
    if _may_be_hidden(folder, PLAYTHROUGHS):
        write_missing({folder / ".gdignore": ""})


def _may_be_hidden(folder: Path, usual_name: str) -> bool:
    """Return whether a folder is ours to hide. Any other may be a game or a repository."""
    return folder.name == usual_name or not any(folder.glob("*"))


def new_run_folder(output: Path, name: str, started: datetime) -> Path:
    """Create and return a new run folder directly under `output`."""
    allow_long_paths()
    label = re.sub(r"[^\w.-]+", "-", name.rpartition("::")[2])[:_LONGEST_NAME].strip("-.")
    stem = f"{started:%Y%m%d-%H%M%S}-{label or 'run'}"
    try:
        make_output_folder(output)
        for number in itertools.count(1):
            folder = output / (stem if number == 1 else f"{stem}-{number}")
            with suppress(FileExistsError):
                folder.mkdir()
                break
        (folder / ".gdignore").touch()
    except OSError as error:
        raise SetupError(
            f"Cannot make a run folder in {output}: {error.strerror}. Correct that, or choose "
            "another folder with --playtest-output."
        ) from None
    return folder


def runs_in(output: Path) -> list[tuple[Path, Started]]:
    """Return each run folder directly under `output` with its first event, the newest first."""
    found = [(folder, opening_of(folder)) for folder in output.iterdir() if not folder.is_symlink()]
    runs = [(folder, started) for folder, started in found if started]
    return sorted(runs, key=lambda run: (run[1].started, run[0].name), reverse=True)


def launch_of(folder: Path) -> Launched | None:
    """Return the event that says which game and engine a run launched, if it launched one."""
    with suppress(SetupError, OSError):
        return next((e for e in read_events(folder) if isinstance(e, Launched)), None)
    return None


def opening_of(folder: Path) -> Started | None:
    """Return the first event of a run folder's log, or None if the folder is not a run's."""
    with suppress(SetupError, OSError):
        if (folder / EVENTS_FILE).is_file():
            started = next(read_events(folder))
            return started if isinstance(started, Started) else None
    return None


@contextmanager
def scratch_folder() -> Iterator[Path]:
    """Provide a temporary folder for runs and replays that must leave nothing behind."""
    with tempfile.TemporaryDirectory(prefix="playtest-", ignore_cleanup_errors=True) as folder:
        yield Path(folder).resolve()
