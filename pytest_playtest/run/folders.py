"""Finds the run folders in an output folder."""

from contextlib import suppress
from pathlib import Path

from pytest_playtest.core.errors import SetupError
from pytest_playtest.core.events import Launched, Started
from pytest_playtest.core.log import EVENTS_FILE
from pytest_playtest.report.reader import read_events


def runs_in(output: Path) -> list[tuple[Path, Started]]:
    """Each folder directly under `output` whose log opens as ours do, the newest first."""
    found = [(folder, opening_of(folder)) for folder in output.iterdir() if not folder.is_symlink()]
    runs = [(folder, started) for folder, started in found if started]
    return sorted(runs, key=lambda run: (run[1].started, run[0].name), reverse=True)


def launch_of(folder: Path) -> Launched | None:
    """What a run played, and with what; None if the game never started."""
    with suppress(SetupError, OSError):
        return next((e for e in read_events(folder) if isinstance(e, Launched)), None)
    return None


def opening_of(folder: Path) -> Started | None:
    """The opening line of a run folder's log; None for any other folder."""
    with suppress(SetupError, OSError):
        if (folder / EVENTS_FILE).is_file():
            started = next(read_events(folder))
            return started if isinstance(started, Started) else None
    return None
