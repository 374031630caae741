"""Reads and starts a run folder's input recording, and keeps the profile it started from."""

import codecs
import json
import shutil
from collections.abc import Iterator
from itertools import count, takewhile
from pathlib import Path
from typing import Any, Literal

from pydantic import Field, NonNegativeInt, ValidationError

from pytest_playtest.core.errors import SetupError, explained
from pytest_playtest.core.frozen import Frozen
from pytest_playtest.engine.cache import explaining_disk_errors
from pytest_playtest.engine.profile import Profile
from pytest_playtest.engine.wire import decode

FORMAT = 3
"""Up to format 2, games had the real clock and other random numbers. 1 samples fewer variables."""

_FETCH_AGAIN = "Fetch the run folder again, or play again."
_MAKE_ROOM = "Free some space, or choose another folder with --playtest-output."


class Line(Frozen):
    """One line of replay.jsonl: an input, a sample or a marker at the end of a frame."""

    frame: NonNegativeInt
    input: dict[str, Any] | None = None
    window: tuple[int, int] | None = None
    seed_delay: int | None = None
    """From now on, the game gets the random numbers of so many frames earlier."""
    stage: str | None = None
    mark: str | None = None
    """A milestone that a person named."""
    check: dict[str, Any] | None = None
    """A check that a person picked."""
    resumes: str | None = None
    """The milestone at which a walkthrough handed over to a person."""
    back_to: NonNegativeInt | None = None
    """The frame back to which a person undid their steps."""
    state: dict[str, Any] | None = None
    """The values that changed since the previous sample. A value that disappeared is None."""
    player: tuple[NonNegativeInt, ...] = ()
    look: bool = False
    """Whether the bot read everything from the adapter on this frame."""
    speed: Literal["fast", "real", "wait"] | None = None
    wall: int = Field(default=0, ge=0)
    """Milliseconds since launch."""
    last: bool = False
    """Whether the following lines were written at the orderly end of the run."""
    world: dict[str, Any] | None = None
    end: str | None = None
    """The last stage."""
    memory: str = ""
    """A hash of the adapter's own variables."""


class Recording(Frozen):
    """The input recording of one launch. A run that restarts its game has several."""

    folder: Path
    number: int = 1

    @classmethod
    def begin(cls, folder: Path, profile: Profile) -> "Recording":
        """Save the profile that a launch starts from, and start the recording of that launch."""
        recording = cls(folder=folder, number=len(recordings_in(folder)) + 1)
        _copy_saves(profile.path, recording.profile)
        recording._write_opening()
        return recording

    def begin_again(self, profile: Profile) -> None:
        """Put the profile back as it was at the launch, and drop what was recorded."""
        with explaining_disk_errors():
            for name in profile.saves():
                (profile.path / name).unlink()
        _copy_saves(self.profile, profile.path)
        self._write_opening()

    @property
    def format(self) -> int:
        """The format version that the file was written in."""
        return self._format_of(next(self._raw_lines(), b""))

    @property
    def file(self) -> Path:
        """The file with the input, stages and state, by frame."""
        return self.folder / f"replay{self._suffix}.jsonl"

    @property
    def profile(self) -> Path:
        """The folder with the profile as it was at launch. An empty profile has no folder."""
        return self.folder / f"perfil_inicial{self._suffix}"

    @property
    def _suffix(self) -> str:
        return "" if self.number == 1 else f"_{self.number}"

    def lines(self) -> Iterator[Line]:
        """Yield the lines after the opening one. A last line that a crash cut short is skipped."""
        texts = self._raw_lines()
        self._format_of(next(texts, b""))
        for number, text in enumerate(texts, start=2):
            try:
                yield Line.model_validate(decode(text))
            except ValidationError:
                if text.strip() and text.endswith(b"\n"):
                    raise self._damaged(f"line {number}") from None

    def inputs_between(self, first: int, last: int) -> tuple[dict[str, Any], ...]:
        """Return the input from frame `first` until `last`, with frames counted from `first`."""
        given = (line for line in self.lines() if line.input and first <= line.frame < last)
        return tuple({"frame": line.frame - first, "input": line.input} for line in given)

    def restore_profile(self, folder: Path) -> Profile:
        """Make a profile in `folder` that equals the one that the launch started from."""
        _copy_saves(self.profile, folder)
        return Profile(folder)

    def _raw_lines(self) -> Iterator[bytes]:
        with explained(f"Cannot read {self.file}", _FETCH_AGAIN), self.file.open("rb") as file:
            yield from file

    def _write_opening(self) -> None:
        with explained(f"Cannot write {self.file}", _MAKE_ROOM):
            # Python writes this line so that a game that dies at start-up can be replayed too.
            self.file.write_text(json.dumps({"frame": 0, "format": FORMAT}) + "\n")

    def _format_of(self, opening: bytes) -> int:
        version = decode(opening.removeprefix(codecs.BOM_UTF8)).get("format")
        if not isinstance(version, int):
            raise self._damaged("the opening line")
        if version > FORMAT:
            raise SetupError(
                f"{self.file} is in replay format {version}, and this pytest-playtest reads up to "
                f"format {FORMAT}. Upgrade it: pip install --upgrade FOLDER_OR_GIT_URL"
            )
        return version

    def _damaged(self, part: str) -> SetupError:
        return SetupError(f"In {self.file}, {part} is damaged. {_FETCH_AGAIN}")


def recordings_in(folder: Path) -> list[Recording]:
    """Return a run's recordings, in the order of its launches."""
    possible = (Recording(folder=folder, number=number) for number in count(1))
    return list(takewhile(lambda recording: recording.file.is_file(), possible))


def _copy_saves(source: Path, target: Path) -> None:
    with explained(f"Cannot copy the profile {source}", _MAKE_ROOM):
        for name in Profile(source).saves():
            (target / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy2(source / name, target / name)
