"""The recording in a run folder, and the profile that the game started from."""

import codecs
import json
import shutil
from collections.abc import Iterator
from itertools import count, takewhile
from pathlib import Path
from typing import Any, Literal

from pydantic import Field, NonNegativeInt, ValidationError

from pytest_playtest.errors import SetupError
from pytest_playtest.godot.profile import Profile
from pytest_playtest.godot.wire import Disconnected, decode
from pytest_playtest.model import Frozen

FORMAT = 1

_CACHES = ("cache", "shader_cache")


class Line(Frozen):
    """One thing that happened at the end of a frame."""

    frame: NonNegativeInt
    input: dict[str, Any] | None = None
    warp: tuple[float, float] | None = None
    window: tuple[int, int] | None = None
    stage: str | None = None
    state: dict[str, Any] | None = None
    """The values that changed since the sample before. One that is gone is None."""
    player: tuple[NonNegativeInt, ...] = ()
    look: bool = False
    """The bot asked the adapter all that it knows."""
    speed: Literal["fast", "real", "wait"] | None = None
    wall: int = Field(default=0, ge=0)
    """Milliseconds since launch."""
    last: bool = False
    """The lines that follow were written at the run's orderly end."""
    world: dict[str, Any] | None = None
    end: str | None = None
    """The last stage."""
    memory: str = ""
    """Stands for the adapter's own variables."""


class Recording(Frozen):
    """One launch of the game in a run folder. A run that restarts its game has several."""

    folder: Path
    number: int = 1

    @property
    def file(self) -> Path:
        """The input, stages and state, by frame."""
        return self.folder / f"replay{self._suffix}.jsonl"

    @property
    def profile(self) -> Path:
        """The profile as it was at launch. It is absent if that was empty."""
        return self.folder / f"perfil_inicial{self._suffix}"

    @property
    def _suffix(self) -> str:
        return "" if self.number == 1 else f"_{self.number}"

    def lines(self) -> Iterator[Line]:
        """All but the opening line, and a last one that a crash tore."""
        try:
            with self.file.open("rb") as file:
                self._check_format(_fields(file.readline().removeprefix(codecs.BOM_UTF8)))
                for number, text in enumerate(file, start=2):
                    try:
                        yield Line.model_validate(_fields(text))
                    except ValidationError:
                        if text.strip() and text.endswith(b"\n"):
                            raise self._damaged(f"line {number}") from None
        except OSError as error:
            raise SetupError(f"Cannot read {self.file}: {error.strerror}.") from None

    def restore_profile(self, folder: Path) -> Profile:
        """A new profile in `folder`, as the game found its own."""
        _copy_saves(self.profile, folder)
        return Profile(folder)

    def _check_format(self, opening: dict[str, Any]) -> None:
        version = opening.get("format")
        if not isinstance(version, int):
            raise self._damaged("the opening line")
        if version > FORMAT:
            raise SetupError(
                f"{self.file} is in replay format {version}, and this pytest-playtest reads up to "
                f"format {FORMAT}. Upgrade it: pip install --upgrade pytest-playtest"
            )

    def _damaged(self, part: str) -> SetupError:
        return SetupError(
            f"In {self.file}, {part} is damaged. Fetch the run folder again, or play again."
        )


def recordings_in(folder: Path) -> list[Recording]:
    """A run's recordings, in the order of its launches."""
    possible = (Recording(folder=folder, number=number) for number in count(1))
    return list(takewhile(lambda recording: recording.file.is_file(), possible))


def start_recording(folder: Path, profile: Profile, *, thorough: bool) -> dict[str, Any]:
    """Keep what a launch starts from, and return the recorder's part of the hooks' config.

    A `thorough` recording ends with the state of every node.
    """
    recording = Recording(folder=folder, number=len(recordings_in(folder)) + 1)
    _copy_saves(profile.path, recording.profile)
    try:
        # A game may die before the recorder starts, and that can be replayed too.
        recording.file.write_text(json.dumps({"frame": 0, "format": FORMAT}) + "\n")
    except OSError as error:
        raise SetupError(
            f"Cannot write {recording.file}: {error.strerror}. Free some space, or choose another "
            "folder with --playtest-output."
        ) from None
    return {"recording": recording.file.as_posix(), "thorough": thorough}


def _fields(text: bytes) -> dict[str, Any]:
    try:
        return decode(text)
    except Disconnected:
        return {}


def _copy_saves(source: Path, target: Path) -> None:
    try:
        for file in source.rglob("*"):
            name = file.relative_to(source)
            is_cache = name.parts[0] in _CACHES or _CACHES[1] in name.parts
            if file.is_file() and not is_cache:
                (target / name).parent.mkdir(parents=True, exist_ok=True)
                shutil.copy2(file, target / name)
    except OSError as error:
        raise SetupError(f"Cannot copy the profile {source}: {error}.") from None
