"""Works out which release of Godot a project needs, and which release a program is."""

import os
import re
import subprocess
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from pytest_playtest.core.errors import SetupError
from pytest_playtest.core.secrets import without_secrets
from pytest_playtest.engine.cache import cache_folder, read_record, short_hash, write_record
from pytest_playtest.engine.project.project import Project

Series = tuple[int, int]

OLDEST: Series = (4, 5)
RETRY = "Try again, or download Godot yourself and point GODOT at it."

# A project names only its major and minor version. An unlisted series gets its first release.
_LAST_PATCH = {(4, 5): "4.5.2", (4, 6): "4.6.3", (4, 7): "4.7.2"}
_VERSION_LINE = re.compile(r"^(\d+\.\d+(?:\.\d+)*)\.(?:stable|dev|alpha|beta|rc)\S*", re.MULTILINE)
_PROBE_SECONDS = 30


@dataclass(frozen=True)
class Release:
    """A version and edition of Godot. The default serves a project that declares no version."""

    version: str = _LAST_PATCH[4, 6]
    dotnet: bool = False

    def __str__(self) -> str:
        return f"{self.version} .NET" if self.dotnet else self.version

    @property
    def series(self) -> Series:
        """The major and minor version."""
        major, minor, *_ = self.version.split(".")
        return int(major), int(minor)

    @property
    def folder_name(self) -> str:
        """The name of this release's folders in the cache."""
        return f"{self.version}-dotnet" if self.dotnet else self.version


@dataclass(frozen=True, kw_only=True)
class Engine(Release):
    """A release that is installed on this machine."""

    path: Path


def release_for(project: Project | None) -> Release:
    """Return the release to install for a project."""
    if project is None:
        return Release()
    series = max(project.series or Release().series, OLDEST)
    return Release(_LAST_PATCH.get(series, "{}.{}".format(*series)), project.uses_csharp)


def examine(program: Path) -> Engine:
    """Return which engine a program is, or raise if it is broken or too old. This is cached."""
    program, status = program.absolute(), program.stat()
    stamp = [status.st_size, status.st_mtime_ns, status.st_ctime_ns]
    record = cache_folder() / "versions" / short_hash(str(program))
    if not (known := read_record(record, stamp=stamp)):
        line = _version_line(program)
        known = {"stamp": stamp, "version": line[1], "dotnet": ".mono" in line[0]}
        with suppress(OSError):  # Without the record, the next run only asks again.
            write_record(record, known)
    engine = Engine(known["version"], known["dotnet"], path=program)
    if engine.series < OLDEST:
        raise SetupError(f"{program} is Godot {engine.version}, which is too old.")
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
        raise SetupError(f"{program} did not answer --version in {_PROBE_SECONDS} s.") from None
    except OSError as error:
        raise SetupError(f"{program} cannot be run: {error.strerror}.") from None
    if line := _VERSION_LINE.search(answer):
        return line
    printed = answer.strip()[:200]
    raise SetupError(f"{program} is not a working Godot: --version printed {printed!r}.")
