"""A save as it is kept: the profile's files, and a record of what they should bring back."""

import hashlib
import shutil
from pathlib import Path

from pydantic import Field, ValidationError

from pytest_playtest.core.frozen import Frozen
from pytest_playtest.core.lexicon import says
from pytest_playtest.engine.cache import explaining_disk_errors, read_record, write_record
from pytest_playtest.run.checkpoints.state import State

FORMAT = 1

_NO_SAVES = frozenset({"shader_cache", "vulkan", "logs"})


class Checkpoint(Frozen):
    """What is known of a save."""

    format: int = FORMAT
    made_from: str = ""
    """Stands for the game, the adapter and all else that would change it."""
    by_the_bot: bool = False
    """False if the bot found no way to save, and the files are the game's own autosave."""
    stages: tuple[str, ...] = ()
    """All that were seen on the way."""
    choices: tuple[str, ...] = ()
    """Those of the test's `choices` that were taken on the way."""
    start: State = State()
    saved: State
    resets: tuple[str, ...] = ()
    """The numbers that the game itself put back on the way, which are no progress."""
    files: dict[str, str] = Field(default={})
    """The digest of each file of the profile."""


def saves_in(profile: Path) -> list[Path]:
    """A profile's files, less the engine's logs and caches."""
    names = (file.relative_to(profile) for file in profile.rglob("*") if file.is_file())
    return sorted(n for n in names if n.parts[0] != "cache" and _NO_SAVES.isdisjoint(n.parts))


def holds_a_save(profile: Path) -> bool:
    """Whether it has a file that is not named for the game's settings."""
    return any(not says("buttons.aside", name.stem) for name in saves_in(profile))


def digests_of(profile: Path) -> dict[str, str]:
    """Stands for the content of each of them."""
    return {
        name.as_posix(): hashlib.sha256((profile / name).read_bytes()).hexdigest()[:32]
        for name in saves_in(profile)
    }


def copy_saves(source: Path, target: Path) -> None:
    """From one profile to another."""
    with explaining_disk_errors():
        for name in saves_in(source):
            (target / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy2(source / name, target / name)


def write_checkpoint(record: Path, profile: Path, checkpoint: Checkpoint) -> Checkpoint:
    """Vouch for the profile as it is now."""
    with explaining_disk_errors():
        checkpoint = checkpoint.but(files=digests_of(profile))
        write_record(record, checkpoint.model_dump(mode="json"))
    return checkpoint


def read_checkpoint(record: Path, profile: Path) -> Checkpoint | None:
    """None if it is missing or in another format, or if it or its profile has been damaged."""
    try:
        checkpoint = Checkpoint.model_validate(read_record(record))
        is_sound = checkpoint.format == FORMAT and checkpoint.files == digests_of(profile)
    except (ValidationError, OSError):
        return None
    return checkpoint if is_sound else None
