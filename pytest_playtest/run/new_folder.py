"""Makes the folder that a run leaves its evidence in."""

import itertools
import re
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from pytest_playtest.core.errors import SetupError
from pytest_playtest.core.long_paths import allow_long_paths
from pytest_playtest.run.options import OUTPUT

_LONGEST_NAME = 60
# These keep run folders out of a game's imports and exports, and out of Git.
_MARKS = {".gdignore": "", ".gitignore": "*\n"}


def make_output_folder(output: Path) -> None:
    """Make the parent of the run folders."""
    output.mkdir(parents=True, exist_ok=True)
    # A folder that holds other things may be a game or a repository, which must not be hidden.
    ours = output.name == OUTPUT or not any(output.iterdir())
    if ours and not (output / ".gitignore").exists():
        for mark, text in _MARKS.items():
            (output / mark).write_text(text, encoding="utf-8")


def new_run_folder(output: Path, name: str, started: datetime) -> Path:
    """A folder directly under `output` that nobody has used."""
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
