"""How a checkpoint is stored: a profile's files, and a record of what they should restore."""

import hashlib
import re
import shutil
from pathlib import Path
from typing import Any

from pydantic import Field, ValidationError

from pytest_playtest.core.effects import differences
from pytest_playtest.core.frozen import Frozen
from pytest_playtest.core.lexicon import says
from pytest_playtest.core.observation import Mode
from pytest_playtest.engine.cache import explaining_disk_errors, read_record, write_record
from pytest_playtest.engine.session import Session

FORMAT = 1
UNSTEADY = "\0unsteady"
"""Replaces a value that changes by itself, and so cannot show whether a save was loaded."""

_NO_SAVES = frozenset({"shader_cache", "vulkan", "logs"})


class State(Frozen):
    """A snapshot of a game. `told` is what the adapter reports; `variables` are the autoloads'."""

    stage: str = ""
    mode: Mode = Mode.WORLD
    told: dict[str, Any] = Field(default={})
    variables: dict[str, Any] = Field(default={})

    @classmethod
    def of(cls, game: Session) -> "State":
        """Return the game's state as it is now."""
        now, autoloads = game.observation, game.launched.project.autoloads
        told: dict[str, Any] = {"stage": now.stage}
        told |= {f"items[{name}]": count for name, count in now.items.items() if count}
        told |= {f"facts[{name}]": value for name, value in now.facts.items()}
        variables = {
            name: value
            for name, value in game.variables().items()
            if re.split(r"[./]", name)[0] in autoloads
        }
        variables |= {"area": now.area, "hand": now.hand}
        return cls(stage=now.stage, mode=now.mode, told=told, variables=variables)

    def shared_with(self, other: "State") -> "State":
        """Return this state, with each value that differs in `other` marked as not comparable."""
        told, variables = (
            _mark_unsteady(self.told, other.told),
            _mark_unsteady(self.variables, other.variables),
        )
        return self.but(told=told, variables=variables)


class Checkpoint(Frozen):
    """The record of a save: how it was reached, and the state that loading it should restore."""

    format: int = FORMAT
    made_from: str = ""
    """A hash of the game, the adapter and everything else that would change the save."""
    by_the_bot: bool = False
    """False if the bot found no way to save, and the files are the game's own autosave."""
    stages: tuple[str, ...] = ()
    """The stages that were seen before saving."""
    choices: tuple[str, ...] = ()
    """The entries of the test's `choices` that were taken before saving."""
    start: State = State()
    saved: State
    resets: tuple[str, ...] = ()
    """The numbers that the game itself reset before saving, which do not count as progress."""
    files: dict[str, str] = Field(default={})
    """The digest of each file of the profile."""


def saves_in(profile: Path) -> list[Path]:
    """Return a profile's files, except the engine's logs and caches."""
    names = (file.relative_to(profile) for file in profile.rglob("*") if file.is_file())
    return sorted(n for n in names if n.parts[0] != "cache" and _NO_SAVES.isdisjoint(n.parts))


def contains_a_save(profile: Path) -> bool:
    """Return whether a profile has a file whose name does not suggest the game's settings."""
    return any(not says("buttons.aside", name.stem) for name in saves_in(profile))


def digests_of(profile: Path) -> dict[str, str]:
    """Return the digest of each of a profile's files, by its name."""
    return {
        name.as_posix(): hashlib.sha256((profile / name).read_bytes()).hexdigest()[:32]
        for name in saves_in(profile)
    }


def copy_saves(source: Path, target: Path) -> None:
    """Copy the save files from one profile to another."""
    with explaining_disk_errors():
        for name in saves_in(source):
            (target / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy2(source / name, target / name)


def write_checkpoint(record: Path, profile: Path, checkpoint: Checkpoint) -> Checkpoint:
    """Write a checkpoint's record, with the digests of the profile's files as they are now."""
    with explaining_disk_errors():
        checkpoint = checkpoint.but(files=digests_of(profile))
        write_record(record, checkpoint.model_dump(mode="json"))
    return checkpoint


def read_checkpoint(record: Path, profile: Path) -> Checkpoint | None:
    """Read a checkpoint. Return None if it is missing, damaged or in another format."""
    try:
        checkpoint = Checkpoint.model_validate(read_record(record))
        is_sound = checkpoint.format == FORMAT and checkpoint.files == digests_of(profile)
    except (ValidationError, OSError):
        return None
    return checkpoint if is_sound else None


def is_a_number(value: Any) -> bool:
    """Return whether a value is an int or a float, and not a bool."""
    return type(value) in (int, float)


def _mark_unsteady(before: dict[str, Any], after: dict[str, Any]) -> dict[str, Any]:
    return before | dict.fromkeys(differences(before, after), UNSTEADY)
