"""A Godot program, and what it says of its version."""

import os
import re
import subprocess
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from pytest_playtest.core.errors import SetupError
from pytest_playtest.core.secrets import without_secrets
from pytest_playtest.engine.cache import cache_folder, read_record, short_hash, write_record
from pytest_playtest.engine.install.releases import OLDEST, Series, series_of

_VERSION_LINE = re.compile(r"^(\d+\.\d+(?:\.\d+)*)\.(?:stable|dev|alpha|beta|rc)\S*", re.MULTILINE)
_PROBE_SECONDS = 30


class EngineError(SetupError):
    """There is no Godot that can play."""


@dataclass(frozen=True)
class Engine:
    """A Godot program. `version` is its number alone, such as "4.6.3"."""

    path: Path
    version: str
    dotnet: bool

    @property
    def series(self) -> Series:
        """The major and minor version."""
        return series_of(self.version)


def examine(program: Path) -> Engine:
    """The engine that a program is, if it works and is new enough. Each build is asked once."""
    program, status = program.absolute(), program.stat()
    stamp = [status.st_size, status.st_mtime_ns, status.st_ctime_ns]
    memory = cache_folder() / "versions" / short_hash(str(program))
    if not (known := read_record(memory, stamp=stamp)):
        line = _version_line(program)
        known = {"stamp": stamp, "version": line[1], "dotnet": ".mono" in line[0]}
        with suppress(OSError):  # Only speed is lost.
            write_record(memory, known)
    engine = Engine(program, known["version"], known["dotnet"])
    if engine.series < OLDEST:
        raise EngineError(f"{program} is Godot {engine.version}, which is too old.")
    return engine


def _version_line(program: Path) -> re.Match[str]:
    try:
        answer = subprocess.run(
            [program, "--headless", "--version"],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            env=without_secrets(os.environ),
            timeout=_PROBE_SECONDS,
            check=False,  # Godot 3 prints its version and then reports failure.
        ).stdout.decode(errors="replace")
    except subprocess.TimeoutExpired:
        raise EngineError(f"{program} did not answer --version in {_PROBE_SECONDS} s.") from None
    except OSError as error:
        raise EngineError(f"{program} cannot be run: {error.strerror}.") from None
    if line := _VERSION_LINE.search(answer):
        return line
    said = answer.strip()[:200]
    raise EngineError(f"{program} is not a working Godot: to --version it said {said!r}.")
