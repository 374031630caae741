"""Tells C# that a game runs from C# that an addon merely ships."""

import os
from collections.abc import Iterable
from pathlib import Path

_MAY_NAME_SCRIPTS = (".tscn", ".tres", ".gd")


def runs_csharp(folder: Path, starts: Iterable[str]) -> bool:
    """`starts` are the settings that name the main scene and the autoloads."""
    scripts = _files(folder, (".cs",))
    if not all(map(_is_in_addon, scripts)):
        return True
    if not scripts:
        return False
    files = {file: (folder / file).read_bytes() for file in _files(folder, _MAY_NAME_SCRIPTS)}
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


def _files(folder: Path, suffixes: tuple[str, ...]) -> list[Path]:
    found = (file.relative_to(folder) for suffix in suffixes for file in folder.rglob(f"*{suffix}"))
    return [
        file
        for file in found
        if ".godot" not in file.parts
        and file.parts[:2] != ("godot", "mono")
        and (folder / file).is_file()
    ]


def _is_in_addon(file: Path) -> bool:
    return "addons" in file.parts


def _names(folder: Path, file: Path) -> list[bytes]:
    """Its path and its uid, each up to the closing quote."""
    sidecar = folder / f"{file}.uid"
    header = (sidecar if sidecar.is_file() else folder / file).read_bytes().partition(b"\n")[0]
    uid = header.partition(b"uid://")[2].partition(b'"')[0].strip()
    return [os.fsencode(f'res://{file.as_posix()}"'), *([b'uid://%b"' % uid] if uid else [])]
