"""Chooses the Godot that plays a game, and has it installed if need be."""

import os
import shutil
from itertools import chain
from pathlib import Path

from pytest_playtest.core.errors import SetupError
from pytest_playtest.core.text import Printer
from pytest_playtest.engine.cache import cache_folder, game_cache
from pytest_playtest.engine.install import installer, usual_locations
from pytest_playtest.engine.install.releases import OLDEST, Engine, examine, release_for
from pytest_playtest.engine.project.project import Project

_NAMES_ON_PATH = ("godot", "godot4", "godot-4", "godot-mono", "Godot")
# A project saved by a slightly newer editor usually runs. A larger gap is refused.
_MINOR_VERSIONS_AHEAD = 2
_CURE = "Point --playtest-godot or GODOT at Godot {}.{} or newer".format(*OLDEST)


def find_engine(
    explicit: Path | None,
    *,
    install: bool,
    say: Printer,
    project: Project | None = None,
    retry: bool = False,
) -> Engine:
    """Return the engine named by `explicit` or GODOT, or the project's version, or the nearest.

    An engine that was asked for by name is never swapped for another. With `retry`, an install
    that failed a short while ago is tried again.
    """
    why_not = ""
    if explicit is not None:
        engine = _named_engine(explicit, "--playtest-godot")
    elif variable := os.environ.get("GODOT"):
        engine = _named_engine(Path(variable), "GODOT")
    else:
        engine, why_not = _choose(project, install, retry, say)
    if project and (reason := _why_unusable(project, engine)):
        raise SetupError(reason)
    if project and (difference := version_difference(project, engine)):
        was_played = (game_cache(project.folder) / engine.folder_name).exists()
        if why_not or not was_played:
            say(f"{project.name} was {difference}{why_not and '. '}{why_not}")
    return engine


def version_difference(project: Project, engine: Engine) -> str:
    """Return a phrase "made with…" if the engine is not of the project's series, or else ""."""
    if project.series is None or project.series == engine.series:
        return ""
    words = "made with Godot {}.{}, and is played with ".format(*project.series) + engine.version
    if project.series < OLDEST:
        return words + ", since playtest needs {}.{} or any later version".format(*OLDEST)
    return f"{words}; to use another, run `playtest install`, or name it with --playtest-godot"


def _why_unusable(project: Project, engine: Engine) -> str:
    """Return the cause and the cure if this engine cannot run the game, or else ""."""
    if project.uses_csharp and not engine.dotnet:
        return (
            f"{project.name} uses C#, but {engine.path} is a Godot without .NET. Point "
            "--playtest-godot or GODOT at the .NET build of Godot."
        )
    major, minor = engine.series
    if project.series and project.series > (major, minor + _MINOR_VERSIONS_AHEAD):
        needed = "Godot {}.{}".format(*project.series)
        return (
            f"{project.name} was made with {needed}, and {engine.path} is {engine.version}, "
            f"which is too old for it. Point --playtest-godot or GODOT at {needed}."
        )
    return ""


def _choose(
    project: Project | None, install: bool, retry: bool, say: Printer
) -> tuple[Engine, str]:
    """Return an engine, and why the project's own version was not installed if it was not."""
    wanted = release_for(project)
    series, declared = wanted.series, project.series if project else None
    others, rejected = [], ""
    on_path = map(Path, filter(None, map(shutil.which, _NAMES_ON_PATH)))
    for program in chain(on_path, installer.installed_engines(), usual_locations.usual_programs()):
        try:
            engine = examine(program)
        except SetupError as error:
            rejected += f"{error} "
            continue
        if project and _why_unusable(project, engine):
            rejected += f"{program} is Godot {engine.version}, which cannot run this game. "
        elif declared is None or engine.series == series:
            return engine, ""
        else:
            others.append(engine)

    may_install = install and os.environ.get("PLAYTEST_NO_INSTALL", "") in ("", "0")
    if not others:
        if not may_install:
            raise SetupError(
                f"{rejected}No usable Godot is on PATH, in {cache_folder()} or in the usual "
                f"places, and installing is turned off. {_CURE}, or run `playtest install` "
                "without PLAYTEST_NO_INSTALL."
            )
        if rejected:
            say(rejected.strip())
        return installer.install_any_engine(say, wanted), ""
    # A later engine opens an earlier project more safely than the other way round.
    later = [engine.series for engine in others if engine.series > series]
    best = min(later, default=max(engine.series for engine in others))
    nearest = next(engine for engine in others if engine.series == best)
    if declared != series:  # The project's version is too old, so a download would not match.
        return nearest, ""
    if not may_install:
        return nearest, "Installing is turned off."
    try:
        return installer.install_engine(say, wanted, retry=retry), ""
    except SetupError as error:
        return nearest, str(error)


def _named_engine(path: Path, source: str) -> Engine:
    program = path.expanduser()
    if program.suffix == ".app":
        program = program / "Contents" / "MacOS" / "Godot"
    if not program.is_file():
        program = Path(shutil.which(program) or program)
    if not program.is_file():
        problem = "is a folder, not the program" if program.is_dir() else "does not exist"
        raise SetupError(f"{source} names {path}, which {problem}. {_CURE}.")
    try:
        return examine(program)
    except SetupError as error:
        raise SetupError(f"{error} {_CURE}, or leave both out to have one installed.") from None
