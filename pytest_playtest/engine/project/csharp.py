"""Tells C# that a game runs from C# that an addon merely ships."""

import os
from collections.abc import Iterable
from pathlib import Path

from pytest_playtest.engine.project.sources import visible_files

_MAY_NAME_SCRIPTS = (".tscn", ".tres", ".gd")


def runs_csharp(folder: Path, starts: Iterable[str]) -> bool:
    """Whether the game uses any C#. `starts` are the settings of its main scene and autoloads."""
    every = [file.relative_to(folder) for file in visible_files(folder) if file.is_file()]
    scripts = [file for file in every if file.suffix == ".cs"]
    if not all(map(_is_in_addon, scripts)):
        return True
    if not scripts:
        return False
    files = {it: (folder / it).read_bytes() for it in every if it.suffix in _MAY_NAME_SCRIPTS}
    own = [text for file, text in files.items() if not _is_in_addon(file)]
    games = b"\n".join([*own, *map(os.fsencode, starts)])
    # An addon's GDScript often loads its C# only where there is .NET. A scene has no such choice.
    scenes = {file for file in files if _is_in_addon(file) and file.suffix != ".gd"}
    found = set(scripts)
    while found:
        names = [name for file in found for name in _names(folder, file)]
        if any(name in games for name in names):
            return True
        found = {scene for scene in scenes if any(name in files[scene] for name in names)}
        scenes -= found
    return False


def _is_in_addon(file: Path) -> bool:
    return "addons" in file.parts


def _names(folder: Path, file: Path) -> list[bytes]:
    """Its path and its uid, each up to the closing quote."""
    sidecar = folder / f"{file}.uid"
    header = (sidecar if sidecar.is_file() else folder / file).read_bytes().partition(b"\n")[0]
    uid = header.partition(b"uid://")[2].partition(b'"')[0].strip()
    return [os.fsencode(f'res://{file.as_posix()}"'), *([b'uid://%b"' % uid] if uid else [])]
