"""Chooses the Godot that plays a game, and has it installed if need be."""

from __future__ import annotations

import os
import re
import shutil
import subprocess
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING

from pytest_playtest.core.errors import SetupError
from pytest_playtest.core.secrets import without_secrets
from pytest_playtest.engine.cache import Say, cache_folder, read_record, short_hash, write_record
from pytest_playtest.engine.install.installer import (
    install_any_engine,
    install_engine,
    installed_engines,
)
from pytest_playtest.engine.install.places import usual_programs
from pytest_playtest.engine.install.releases import (
    OLDEST,
    Series,
    declared_series,
    release_for,
    series_of,
)

if TYPE_CHECKING:
    from pytest_playtest.engine.project.project import Project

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
        return series_of(self.version)


def find_engine(
    explicit: Path | None,
    *,
    install: bool,
    say: Say,
    project: Project | None = None,
    retry: bool = False,
) -> Engine:
    """The engine named by `explicit` or GODOT, else the project's version, else the nearest.

    An engine that was asked for by name is never swapped for another. With `retry`, an install
    that failed a short while ago is tried again.
    """
    obstacle = ""
    if explicit is not None:
        engine = _named(explicit, "--playtest-godot")
    elif variable := os.environ.get("GODOT"):
        engine = _named(Path(variable), "GODOT")
    else:
        engine, obstacle = _choose(project, install, retry, say)
    if project:
        project.check_runs_on(engine)
        if difference := version_difference(project, engine):
            say(f"{project.name} was {difference}{obstacle and '. '}{obstacle}")
    return engine


def version_difference(project: Project, engine: Engine) -> str:
    """Words that begin "made with", if the engine is not of the project's series."""
    declared = declared_series(project)
    if declared is None or declared == engine.series:
        return ""
    words = "made with Godot {}.{}, and is played with ".format(*declared) + engine.version
    if declared < OLDEST:
        return f"{words}, since " + "{}.{} is the oldest that can be used".format(*OLDEST)
    return f"{words}; to use another, run `playtest install`, or name it with --playtest-godot"


def _choose(project: Project | None, install: bool, retry: bool, say: Say) -> tuple[Engine, str]:
    """An engine, and what kept the project's own version from being installed."""
    wanted = release_for(project)
    series, declared = series_of(wanted.version), declared_series(project) if project else None
    others, passed_over = [], ""
    on_path = map(Path, filter(None, map(shutil.which, _NAMES_ON_PATH)))
    for program in chain(on_path, installed_engines(), usual_programs()):
        try:
            engine = _examine(program)
        except EngineError as error:
            passed_over += f"{error} "
            continue
        if not _can_play(engine, project):
            passed_over += f"{program} is Godot {engine.version}, unfit for this game. "
        elif declared is None or engine.series == series:
            return engine, ""
        else:
            others.append(engine)

    may_install = install and os.environ.get("PLAYTEST_NO_INSTALL", "") in ("", "0")
    if not others:
        if not may_install:
            raise EngineError(
                f"{passed_over}No usable Godot is on PATH, in {cache_folder()} or in the usual "
                f"places, and installing is turned off. {_CURE}, or run `playtest install` "
                "without PLAYTEST_NO_INSTALL."
            )
        if passed_over:
            say(passed_over.strip())
        return _examine(install_any_engine(say, _works, wanted)), ""
    if declared != series:  # It is too old to be used, and a download would not be it either.
        return _nearest(others, series), ""
    if not may_install:
        return _nearest(others, series), "Installing is turned off."
    try:
        return _examine(install_engine(say, _works, wanted, retry=retry)), ""
    except SetupError as error:
        return _nearest(others, series), str(error)


def _nearest(engines: list[Engine], series: Series) -> Engine:
    """A later engine opens an earlier project more safely than the other way round."""
    if later := [engine for engine in engines if engine.series > series]:
        return min(later, key=lambda engine: engine.series)
    return max(engines, key=lambda engine: engine.series)


def _can_play(engine: Engine, project: Project | None) -> bool:
    try:
        if project:
            project.check_runs_on(engine)
    except SetupError:
        return False
    return True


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
