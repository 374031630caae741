"""Finds a Godot that can play, and installs one if there is none."""

import os
import re
import shutil
import subprocess
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from pytest_playtest.core.errors import SetupError
from pytest_playtest.core.secrets import without_secrets
from pytest_playtest.engine.cache import Say, cache_folder, read_record, short_hash, write_record
from pytest_playtest.engine.install.installer import install_engine, installed_engine

OLDEST = (4, 5)

_NAMES_ON_PATH = ("godot", "godot4", "godot-4", "godot-mono", "Godot")
_VERSION_LINE = re.compile(r"^(\d+\.\d+(?:\.\d+)*)\.(?:stable|dev|alpha|beta|rc)\S*", re.MULTILINE)
_PROBE_SECONDS = 30
_CURE = "Point --playtest-godot or GODOT at Godot {}.{} or newer".format(*OLDEST)


class EngineError(SetupError):
    """There is no Godot that can play."""


@dataclass(frozen=True)
class Engine:
    """A Godot program. `version` is its number alone, such as "4.6.3"."""

    path: Path
    version: str
    dotnet: bool

    @property
    def series(self) -> tuple[int, int]:
        """The major and minor version."""
        major, minor, *_ = self.version.split(".")
        return int(major), int(minor)


def find_engine(explicit: Path | None, *, install: bool, say: Say) -> Engine:
    """The engine named by `explicit` or GODOT, else one on PATH, in the cache, or newly installed.

    An engine that was asked for by name is never swapped for another.
    """
    if explicit is not None:
        return _named(explicit, "--playtest-godot")
    if variable := os.environ.get("GODOT"):
        return _named(Path(variable), "GODOT")

    passed_over = ""
    for found in filter(None, map(shutil.which, _NAMES_ON_PATH)):
        try:
            return _examine(Path(found))
        except EngineError as error:
            passed_over += f"{error} "

    if (cached := installed_engine()) and _works(cached):
        return _examine(cached)
    if not install or os.environ.get("PLAYTEST_NO_INSTALL", "") not in ("", "0"):
        raise EngineError(
            f"{passed_over}No usable Godot is on PATH or in {cache_folder()}, and installing is "
            f"turned off. {_CURE}, or run `playtest install` without PLAYTEST_NO_INSTALL."
        )
    if passed_over:
        say(passed_over.strip())
    return _examine(install_engine(say, works=_works))


def _works(program: Path) -> bool:
    try:
        _examine(program)
    except EngineError:
        return False
    return True


def _named(path: Path, source: str) -> Engine:
    program = path.expanduser()
    if program.suffix == ".app":
        program = program / "Contents" / "MacOS" / "Godot"
    if not program.is_file():
        program = Path(shutil.which(program) or program)
    if not program.is_file():
        problem = "is a folder, not the program" if program.is_dir() else "does not exist"
        raise EngineError(f"{source} names {path}, which {problem}. {_CURE}.")
    try:
        return _examine(program)
    except EngineError as error:
        raise EngineError(f"{error} {_CURE}, or leave both out to have one installed.") from None


def _examine(program: Path) -> Engine:
    program = program.absolute()
    engine = _remembered_probe(program)
    if engine.series < OLDEST:
        raise EngineError(f"{program} is Godot {engine.version}, which is too old.")
    return engine


def _remembered_probe(program: Path) -> Engine:
    status = program.stat()
    stamp = [status.st_size, status.st_mtime_ns, status.st_ctime_ns]
    memory = cache_folder() / "versions" / short_hash(str(program))
    known = read_record(memory)
    if known.get("stamp") == stamp:
        return Engine(program, known["version"], known["dotnet"])
    engine = _probe(program)
    with suppress(OSError):  # Only speed is lost.
        write_record(memory, {"stamp": stamp, "version": engine.version, "dotnet": engine.dotnet})
    return engine


def _probe(program: Path) -> Engine:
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
    line = _VERSION_LINE.search(answer)
    if line is None:
        raise EngineError(
            f"{program} is not a working Godot: to --version it said {answer.strip()[:200]!r}."
        )
    return Engine(program, version=line[1], dotnet=".mono" in line[0])
